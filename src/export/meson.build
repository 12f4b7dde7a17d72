export_deps = [markdown_dep, model_dep, net_dep]

export_lib = static_library('export',
  'ags-document-json.c',
  'ags-document-markdown.c',
  'ags-document.c',
  dependencies: export_deps,
)

export_dep = declare_dependency(link_with: export_lib, dependencies: export_deps)
