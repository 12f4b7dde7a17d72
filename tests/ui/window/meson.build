window_deps = declare_dependency(
  dependencies: [chat_deps, test_sync_dep],
  include_directories: '../../sync',
)
window_test_dep = declare_dependency(
  link_with: static_library('test-window', 'ags-test-window.c', dependencies: window_deps),
  dependencies: [ui_dep, window_deps],
)
foreach name : ['inbox', 'window']
  unit_tests += [['ui', name, files('test-@0@.c'.format(name)), window_test_dep]]
endforeach
unit_tests += [['ui', 'machines', files('test-machines.c'), [window_test_dep, test_machine_dep]]]
