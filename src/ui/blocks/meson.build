blocks_sources = files(
  'ags-block-view.c',
  'ags-blocks-style.c',
  'ags-code-view.c',
  'ags-counts.c',
  'ags-excerpt.c',
  'ags-languages.c',
  'ags-outcome.c',
  'ags-picture-view.c',
  'ags-prose.c',
  'ags-run-on.c',
  'ags-source-text.c',
  'ags-summary-view.c',
  'ags-table-grid.c',
  'ags-table-view.c',
)

blocks_sources += gnome.compile_resources('ags-blocks-resources', 'blocks.gresource.xml',
  c_name: 'ags_blocks',
)
