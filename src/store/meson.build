store_deps = [model_dep, sqlite_dep, secret_dep]

store_lib = static_library('store',
  'ags-backlog.c',
  'ags-database.c',
  'ags-erasure.c',
  'ags-fold.c',
  'ags-index.c',
  'ags-journal.c',
  'ags-keyring.c',
  'ags-needle.c',
  'ags-read.c',
  'ags-salvage.c',
  'ags-schema.c',
  'ags-search.c',
  'ags-sql.c',
  'ags-store.c',
  'ags-unsaved.c',
  'ags-write.c',
  dependencies: store_deps,
)

store_dep = declare_dependency(link_with: store_lib, dependencies: store_deps)
