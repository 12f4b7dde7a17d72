link_sources = files(
  'ags-ladder.c',
  'ags-policy.c',
  'ags-poller.c',
  'ags-subscription.c',
  'ags-supervisor.c',
  'ags-watchdog.c',
)
