backend_sources = files(
  'ags-backend.c',
  'ags-backends.c',
  'ags-detect.c',
  'ags-hooks.c',
  'ags-revert-plan.c',
  'ags-stream.c',
  'ags-unified-diff.c',
)

subdir('opencode')
subdir('qwen')
subdir('stigmer')
subdir('t3')

backends_deps = [model_dep, net_dep]
backends_lib = static_library('backends', backend_sources, dependencies: backends_deps)
backends_dep = declare_dependency(link_with: backends_lib, dependencies: backends_deps)
