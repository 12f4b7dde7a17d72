test_env.set('AGS_HELPER_PATH', helper_path)

foreach name : ['daemon', 'hosts', 'programs', 'ssh-destination']
  unit_tests += [['host', name, files('test-@0@.c'.format(name)) + isolated_dirs, host_dep]]
endforeach

test_machine_dep = declare_dependency(
  link_with: static_library('test-machine', 'ags-test-machine.c', dependencies: host_dep),
  include_directories: include_directories('.'),
  dependencies: host_dep,
)
foreach name : ['ssh-host', 'trunk']
  sources = files('test-@0@.c'.format(name), '../sync/ags-fake-clock.c') + isolated_dirs
  unit_tests += [['host', name, sources, [test_machine_dep, store_dep]]]
endforeach

test_kept_dep = declare_dependency(
  link_with: static_library('test-kept', 'ags-test-kept.c', 'ags-test-link.c',
    dependencies: test_machine_dep,
  ),
  dependencies: test_machine_dep,
  compile_args: '-DFROZEN_DIR="@0@"'.format(meson.current_source_dir() / 'relay-1'),
)
foreach name : ['keeper', 'kept', 'kept-frozen', 'kept-local', 'kept-random']
  unit_tests += [['host', name, files('test-@0@.c'.format(name)) + isolated_dirs, test_kept_dep]]
endforeach
foreach name : ['forward', 'kept-daemon']
  sources = files('test-@0@.c'.format(name)) + isolated_dirs
  unit_tests += [['host', name, sources, [test_machine_dep, net_test_dep]]]
endforeach
