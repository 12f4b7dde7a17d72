test_sync_deps = [sync_dep, test_store_dep]
test_sync_lib = static_library('test-sync',
  'ags-fake-backend.c',
  'ags-fake-clock.c',
  'ags-fake-host.c',
  'ags-test-subscription.c',
  dependencies: test_sync_deps,
)
test_sync_dep = declare_dependency(link_with: test_sync_lib, dependencies: test_sync_deps)

foreach name : ['linking', 'retrying', 'silence', 'supervisor']
  unit_tests += [['sync', name, files('test-@0@.c'.format(name)), test_sync_dep]]
endforeach

test_conversation_dep = declare_dependency(
  link_with: static_library('test-conversation', 'ags-test-conversation.c', dependencies: test_sync_dep),
  dependencies: test_sync_dep,
)
foreach name : ['composing', 'conversation', 'holding', 'naming', 'reasons', 'record', 'resuming', 'scrollback']
  unit_tests += [['sync', name, files('test-@0@.c'.format(name)) + isolated_dirs, test_conversation_dep]]
endforeach

unit_tests += [
  ['sync', 'attachment', files('test-attachment.c') + isolated_dirs, sync_dep],
  ['sync', 'check', files('test-check.c'), [test_sync_dep, net_test_dep]],
  ['sync', 'erasing', files('test-erasing.c') + isolated_dirs, test_sync_dep],
  ['sync', 'health', files('test-health.c') + isolated_dirs, test_sync_dep],
  ['sync', 'own-agent', files('test-own-agent.c') + isolated_dirs, [test_sync_dep, test_machine_dep]],
  ['sync', 'preset', files('test-preset.c'), sync_dep],
]
unit_tests += [['sync', 'machines', files('test-machines.c') + isolated_dirs, [test_sync_dep, test_machine_dep]]]
