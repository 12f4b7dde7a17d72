workspace_test_dep = declare_dependency(
  link_with: static_library('test-repository', 'ags-lossy-host.c', 'ags-test-repository.c',
                            dependencies: workspace_dep),
  dependencies: workspace_dep,
)

foreach name : ['checkpoints', 'files', 'hand-edits', 'lost-links', 'machines', 'publishing', 'rewrites']
  unit_tests += [['workspace', name, files('test-@0@.c'.format(name)), workspace_test_dep]]
endforeach
unit_tests += [['workspace', 'relayed', files('test-relayed.c') + isolated_dirs,
                [workspace_dep, test_machine_dep]]]
