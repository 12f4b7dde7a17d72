sync_sessions_sources = files(
  'ags-attention.c',
  'ags-carry-over.c',
  'ags-session-actions.c',
)
