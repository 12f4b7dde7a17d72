widgets_sources = files(
  'ags-attachment-chip.c',
  'ags-chat-text.c',
  'ags-chat-widgets.c',
  'ags-compat.c',
  'ags-figures.c',
  'ags-folder-names.c',
  'ags-image-dialog.c',
  'ags-image-loader.c',
  'ags-side-pane.c',
  'ags-thumbnail.c',
  'ags-tool-looks.c',
  'ags-wrap-box.c',
)
