executable('agent-shell-guard', 'main.c',
  include_directories: includes,
  install: true,
  install_dir: pkglibexecdir,
)
