local_sources = files(
  'ags-invitation.c',
  'ags-local-agent.c',
  'ags-local-server.c',
)

executable('agent-shell-host', 'host.c',
  include_directories: includes,
  dependencies: host_dep,
  install: true,
  install_dir: pkglibexecdir,
)

executable('agent-shell-guard', 'guard.c',
  include_directories: includes,
  install: true,
  install_dir: pkglibexecdir,
)

# For running without installing.
helper_path = [meson.current_build_dir(), meson.project_build_root() / 'src' / 'demo']
meson.add_devenv({'AGS_HELPER_PATH': helper_path})
