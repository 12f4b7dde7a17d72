subdir('composing')
subdir('local')
subdir('review')
subdir('search')
subdir('sessions')

sync_deps = [backends_dep, markdown_dep, store_dep]

sync_lib = static_library('sync',
  'ags-bookmark.c',
  'ags-catalog.c',
  'ags-check.c',
  'ags-clock.c',
  'ags-connection.c',
  'ags-controls.c',
  'ags-conversation-actions.c',
  'ags-conversation.c',
  'ags-credentials.c',
  'ags-engine.c',
  'ags-folder-trust.c',
  'ags-engine-local.c',
  'ags-engine-remote.c',
  'ags-engine-sessions.c',
  'ags-history.c',
  'ags-outage-log.c',
  'ags-outbox.c',
  'ags-permissions.c',
'ags-policy.c',
  'ags-report.c',
  'ags-scrollback.c',
  'ags-subscription-polling.c',
  'ags-subscription.c',
  'ags-supervisor.c',
  'ags-watchdog.c',
  'ags-wording.c',
  local_sources,
  sync_composing_sources,
  sync_review_sources,
  sync_search_sources,
  sync_sessions_sources,
  dependencies: sync_deps,
)

sync_dep = declare_dependency(link_with: sync_lib, dependencies: sync_deps)
