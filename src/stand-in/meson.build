executable('agent-shell-stand-in', 'main.c',
  include_directories: includes,
  dependencies: host_dep,
  install: true,
  install_dir: pkglibexecdir,
)
