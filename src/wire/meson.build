wire_lib = static_library('wire', 'ags-guard.c', 'ags-trunk-mux.c', 'ags-trunk-pace.c', 'ags-wire.c',
  include_directories: includes,
)

wire_dep = declare_dependency(link_with: wire_lib, include_directories: includes)
