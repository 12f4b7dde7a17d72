executable('agent-shell-guard', 'main.c',
  dependencies: wire_dep,
  install: true,
  install_dir: pkglibexecdir,
)
