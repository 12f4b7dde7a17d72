search_sources = files(
  'ags-export.c',
  'ags-find-bar.c',
  'ags-marks.c',
  'ags-matches.c',
  'ags-picker.c',
  'ags-search-dialog.c',
  'ags-switcher.c',
  'ags-text-dialog.c',
)

search_sources += gnome.compile_resources('ags-search-resources', 'search.gresource.xml',
  c_name: 'ags_search',
)
