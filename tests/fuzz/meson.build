fuzz_targets = static_library('fuzz', 'ags-fuzz.c', 'ags-fuzz-events.c', 'ags-fuzz-parsers.c',
  dependencies: [backends_dep, markdown_dep],
)

if get_option('fuzzer')
  executable('fuzz',
    link_whole: fuzz_targets,
    link_args: '-fsanitize=fuzzer',
    dependencies: [backends_dep, markdown_dep],
  )
endif
