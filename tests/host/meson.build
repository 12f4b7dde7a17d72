test_env.set('AGS_HELPER_PATH', helper_path)

foreach name : ['daemon', 'hosts', 'programs']
  unit_tests += [['host', name, files('test-@0@.c'.format(name)) + isolated_dirs, host_dep]]
endforeach
