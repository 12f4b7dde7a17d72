diff_deps = [markdown_dep, model_dep]

diff_lib = static_library('diff',
  'ags-blame.c',
  'ags-changed-file.c',
  'ags-changed-words.c',
  'ags-comment-message.c',
  'ags-diff-quote.c',
  'ags-diff.c',
  'ags-edit-series.c',
  'ags-edits.c',
  'ags-hunks.c',
  'ags-lines.c',
  'ags-net-diff.c',
  'ags-unified-diff.c',
  dependencies: diff_deps,
)

diff_dep = declare_dependency(link_with: diff_lib, dependencies: diff_deps)
