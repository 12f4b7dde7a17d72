connection_sources = files(
  'ags-check-group.c',
  'ags-connection-dialog.c',
  'ags-outage-group.c',
)
