backend_sources = files(
  'ags-backend-calls.c',
  'ags-backend.c',
  'ags-detect.c',
  'ags-folder-gate.c',
  'ags-folder-trust.c',
  'ags-gated-stream.c',
  'ags-hooks.c',
  'ags-http-backend.c',
  'ags-pager.c',
  'ags-protocol.c',
  'ags-protocols.c',
  'ags-questions.c',
  'ags-revert-plan.c',
  'ags-sign-in.c',
  'ags-stream.c',
)

subdir('acp')
subdir('opencode')
subdir('qwen')
subdir('stigmer')
subdir('t3')

backends_deps = [diff_dep, host_dep, model_dep, net_dep]
backends_lib = static_library('backends', backend_sources, dependencies: backends_deps)
backends_dep = declare_dependency(link_with: backends_lib, dependencies: backends_deps)
