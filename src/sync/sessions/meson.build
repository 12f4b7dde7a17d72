sync_sessions_sources = files(
  'ags-attention.c',
  'ags-session-actions.c',
)
