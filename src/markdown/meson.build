markdown_sources = files(
  'ags-block.c',
  'ags-chunk.c',
  'ags-dialect.c',
  'ags-display-maths.c',
  'ags-fence.c',
  'ags-file-link.c',
  'ags-flatten.c',
  'ags-inlines.c',
  'ags-markdown.c',
  'ags-references.c',
  'ags-spans.c',
  'ags-splitter.c',
)

markdown_dep = declare_dependency(
  link_with: static_library('ags-markdown', markdown_sources,
    dependencies: [gio_dep, cmark_dep],
    include_directories: includes,
  ),
  dependencies: [gio_dep, cmark_dep],
  include_directories: includes,
)
