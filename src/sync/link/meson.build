link_sources = files(
  'ags-clock.c',
  'ags-policy.c',
  'ags-subscription-polling.c',
  'ags-subscription.c',
  'ags-supervisor.c',
  'ags-watchdog.c',
)
