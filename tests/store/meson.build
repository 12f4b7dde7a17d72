test_store_dep = declare_dependency(
  link_with: static_library('test-store', 'ags-test-store.c', dependencies: store_dep),
  include_directories: '.',
  dependencies: [store_dep, test_transcript_dep],
)

store_fixture = files('fixture.c') + isolated_dirs
unit_tests += [['store', 'store', files('test-store.c') + store_fixture, test_store_dep]]

unit_tests += [['store', 'search', files('test-search.c') + store_fixture, test_store_dep]]

# Written by the release that had that schema. Never make one again with later code.
released = declare_dependency(
  compile_args: '-DSCHEMA_2_PATH="@0@"'.format(meson.current_source_dir() / 'schema-2.db'),
)
unit_tests += [['store', 'keeping', files('test-keeping.c') + store_fixture, [test_store_dep, released]]]
