drawings_sources = files(
  'ags-block-drawing.c',
  'ags-drawing-dialog.c',
  'ags-drawing-picture.c',
  'ags-drawing-view.c',
  'ags-drawing.c',
  'ags-drawings-style.c',
  'ags-inline-formulas.c',
  'ags-renderer.c',
  'ags-texture-cache.c',
)

drawings_sources += gnome.compile_resources('ags-drawings-resources', 'drawings.gresource.xml',
  c_name: 'ags_drawings',
)
