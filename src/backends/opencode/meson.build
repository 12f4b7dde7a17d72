backend_sources += files(
  'ags-opencode-activity.c',
  'ags-opencode-backend.c',
  'ags-opencode-choices.c',
  'ags-opencode-commands.c',
  'ags-opencode-diffs.c',
  'ags-opencode-feed.c',
  'ags-opencode-fields.c',
  'ags-opencode-files.c',
  'ags-opencode-follower.c',
  'ags-opencode-glance.c',
  'ags-opencode-http.c',
  'ags-opencode-ledger.c',
  'ags-opencode-link.c',
  'ags-opencode-listener.c',
  'ags-opencode-media.c',
  'ags-opencode-protocol.c',
  'ags-opencode-roster.c',
  'ags-opencode-rulebook.c',
  'ags-opencode-service.c',
  'ags-opencode-tools.c',
)

subdir('v1')
subdir('v2')
