sync_sessions_sources = files(
  'ags-attention.c',
  'ags-carry-over.c',
  'ags-needs.c',
  'ags-revert.c',
  'ags-session-actions.c',
  'ags-task.c',
)
