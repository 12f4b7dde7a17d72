terminal_sources = files('ags-terminal-panel.c', 'ags-terminal.c')

shared_module('agent-shell-vte', 'ags-vte.c',
  dependencies: vte_dep,
  include_directories: includes,
  install: true,
  install_dir: pkglibexecdir,
)
terminal_build_dir = meson.current_build_dir()
