workspace_deps = [backends_dep, diff_dep, host_dep, store_dep]

workspace_lib = static_library('workspace',
  'ags-authorship.c',
  'ags-checkout.c',
  'ags-clearance.c',
  'ags-evidence.c',
  'ags-excess.c',
  'ags-files.c',
  'ags-git.c',
  'ags-listed-file.c',
  'ags-listing.c',
  'ags-locate.c',
  'ags-objects.c',
  'ags-publish.c',
  'ags-recorder.c',
  'ags-rewrite.c',
  'ags-snapshot.c',
  'ags-worktree.c',
  'ags-writer.c',
  dependencies: workspace_deps,
)

workspace_dep = declare_dependency(link_with: workspace_lib, dependencies: workspace_deps)
