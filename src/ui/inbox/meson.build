inbox_sources = files(
  'ags-brief-request.c',
  'ags-inbox-entry.c',
  'ags-inbox-keys.c',
  'ags-inbox-list.c',
  'ags-inbox-page.c',
)
