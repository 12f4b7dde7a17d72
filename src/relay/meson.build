executable('agent-shell-relay', 'main.c',
  include_directories: includes,
  dependencies: host_dep,
  install: true,
  install_dir: pkglibexecdir,
)
