host_deps = [base_dep, net_dep, wire_dep]

host_lib = static_library('host',
  'ags-command.c',
  'ags-daemon.c',
  'ags-flatpak-host.c',
  'ags-host.c',
  'ags-installer.c',
  'ags-native-host.c',
  'ags-once.c',
  'ags-process.c',
  'ags-programs.c',
  'ags-remote-shell.c',
  'ags-sandbox.c',
  'ags-ssh-host.c',
  'ags-ssh-bootstrap.c',
  'ags-ssh-client.c',
  'ags-ssh-config.c',
  'ags-ssh-destination.c',
  'ags-ssh-dialer.c',
  'ags-ssh-fifo.c',
  'ags-ssh-log.c',
  'ags-ssh-prompt.c',
  'ags-tail.c',
  dependencies: host_deps,
)

host_dep = declare_dependency(link_with: host_lib, dependencies: host_deps)
