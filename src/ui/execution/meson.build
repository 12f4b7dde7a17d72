execution_sources = files(
  'ags-event-line.c',
  'ags-event-row.c',
  'ags-execution-header.c',
  'ags-execution-view.c',
  'ags-lane.c',
  'ags-line-paint.c',
  'ags-span-paint.c',
  'ags-time-scale.c',
  'ags-timeline.c',
  'ags-trace-text.c',
  'ags-waterfall.c',
)
