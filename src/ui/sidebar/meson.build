sidebar_sources = files(
  'ags-folder-row.c',
  'ags-heading.c',
  'ags-server-row.c',
  'ags-session-menu.c',
  'ags-session-row.c',
  'ags-sidebar-model.c',
  'ags-sidebar-row.c',
  'ags-sidebar.c',
)
