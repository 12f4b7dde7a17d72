window_test_dep = declare_dependency(
  link_with: static_library('test-window', 'ags-test-window.c', dependencies: [chat_deps, test_sync_dep]),
  dependencies: [ui_dep, test_sync_dep],
)
foreach name : ['inbox', 'window']
  unit_tests += [['ui', name, files('test-@0@.c'.format(name)) + isolated_dirs, window_test_dep]]
endforeach
