sidebar_sources = files(
  'ags-age-label.c',
  'ags-folder-row.c',
  'ags-heading.c',
  'ags-machine-row.c',
  'ags-server-row.c',
  'ags-session-menu.c',
  'ags-session-row.c',
  'ags-sidebar-model.c',
  'ags-sidebar-row.c',
  'ags-sidebar.c',
)
