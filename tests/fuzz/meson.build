fuzz_deps = [backends_dep, markdown_dep, relay_dep]
fuzz_dep = declare_dependency(
  link_with: static_library('fuzz', 'ags-fuzz.c', 'ags-fuzz-events.c', 'ags-fuzz-parsers.c',
    'ags-fuzz-trunk.c',
    'ags-fuzz-relay.c',
    dependencies: fuzz_deps,
  ),
  dependencies: fuzz_deps,
  compile_args: '-DCORPUS_DIR="@0@"'.format(meson.current_source_dir() / 'corpus'),
)

unit_tests += [['fuzz', 'corpus', files('test-corpus.c'), fuzz_dep]]

# A library, so that it is compiled and linted with no libFuzzer too.
fuzzer_lib = static_library('fuzzer', 'fuzzer.c', dependencies: fuzz_deps)

if get_option('fuzzer')
  executable('fuzz', link_whole: fuzzer_lib, link_args: '-fsanitize=fuzzer', dependencies: fuzz_dep)
endif
