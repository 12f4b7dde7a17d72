local_sources = files(
  'ags-agent-process.c',
  'ags-invitation.c',
  'ags-local-agent.c',
  'ags-local-server.c',
  'ags-programs.c',
  'ags-sandbox.c',
)

executable('agent-shell-host', 'host.c', 'ags-programs.c',
  include_directories: includes,
  dependencies: gio_dep,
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
