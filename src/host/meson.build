host_deps = [base_dep]

host_lib = static_library('host',
  'ags-agent-process.c',
  'ags-programs.c',
  'ags-sandbox.c',
  dependencies: host_deps,
)

host_dep = declare_dependency(link_with: host_lib, dependencies: host_deps)
