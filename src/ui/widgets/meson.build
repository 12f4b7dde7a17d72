widgets_sources = files(
  'ags-attachment-chip.c',
  'ags-compat.c',
  'ags-figures.c',
  'ags-folder-names.c',
  'ags-image-dialog.c',
  'ags-image-loader.c',
  'ags-side-pane.c',
  'ags-text.c',
  'ags-thumbnail.c',
  'ags-tool-looks.c',
  'ags-widget-util.c',
  'ags-wrap-box.c',
)
