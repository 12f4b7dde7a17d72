net_test_dep = declare_dependency(
  link_with: static_library('net-test', 'ags-test-server.c', dependencies: net_dep),
  dependencies: net_dep,
  include_directories: '.',
  compile_args: '-DCERTIFICATE_DIR="@0@"'.format(meson.current_source_dir() / 'certificates'),
)

foreach name : [
  'address', 'connect-subscriber', 'connecting', 'http', 'json', 'sse-parser', 'sse-subscriber',
  'web-socket',
]
  unit_tests += [['net', name, files('test-@0@.c'.format(name)), net_test_dep]]
endforeach
