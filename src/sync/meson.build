subdir('conversation')
subdir('link')
subdir('search')
subdir('sessions')

sync_deps = [backends_dep, export_dep, host_dep, store_dep, workspace_dep]

sync_lib = static_library('sync',
  'ags-agents.c',
  'ags-catalog.c',
  'ags-check.c',
  'ags-connection.c',
  'ags-credentials.c',
  'ags-engine-local.c',
  'ags-engine-remote.c',
  'ags-engine-sessions.c',
  'ags-engine.c',
  'ags-invitation.c',
  'ags-local-agent.c',
  'ags-local-server.c',
  'ags-machine.c',
  'ags-machines.c',
  'ags-outage-log.c',
  'ags-own-agent.c',
  'ags-parting.c',
  'ags-report.c',
  'ags-sweep.c',
  'ags-wording.c',
  conversation_sources,
  link_sources,
  sync_search_sources,
  sync_sessions_sources,
  dependencies: sync_deps,
)

sync_dep = declare_dependency(link_with: sync_lib, dependencies: sync_deps)
