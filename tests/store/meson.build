test_store_dep = declare_dependency(
  link_with: static_library('test-store', 'ags-test-store.c', dependencies: store_dep),
  include_directories: '.',
  dependencies: [store_dep, test_transcript_dep],
)

store_fixture = files('fixture.c') + isolated_dirs
unit_tests += [['store', 'store', files('test-store.c') + store_fixture, test_store_dep]]

version_1 = declare_dependency(
  compile_args: '-DVERSION_1_PATH="@0@"'.format(meson.current_source_dir() / 'version-1.sql'),
)
unit_tests += [['store', 'search', files('test-search.c') + store_fixture, [test_store_dep, version_1]]]
