test_store_dep = declare_dependency(
  link_with: static_library('test-store', 'ags-test-store.c', dependencies: store_dep),
  include_directories: '.',
  dependencies: [store_dep, test_transcript_dep],
)

store_fixture = files('fixture.c') + isolated_dirs
unit_tests += [['store', 'store', files('test-store.c') + store_fixture, test_store_dep]]

unit_tests += [['store', 'search', files('test-search.c') + store_fixture, test_store_dep]]

unit_tests += [['store', 'folding', files('test-folding.c'), store_dep]]

# Each store was written by the code that had its schema. Never make one again with later code.
released = declare_dependency(
  compile_args: '-DSTORES_DIR="@0@"'.format(meson.current_source_dir()),
)
unit_tests += [['store', 'keeping', files('test-keeping.c') + store_fixture, [test_store_dep, released]]]
unit_tests += [['store', 'reindexing', files('test-reindexing.c') + store_fixture, [test_store_dep, released]]]
