model_lib = static_library('model',
  'ags-bar.c',
  'ags-batch.c',
  'ags-conceal.c',
  'ags-execution.c',
  'ags-grant.c',
  'ags-keyed-list.c',
  'ags-outgoing.c',
  'ags-part.c',
  'ags-records.c',
  'ags-review-notes.c',
  'ags-server.c',
  'ags-session.c',
  'ags-trace.c',
  'ags-transcript.c',
  include_directories: includes,
  dependencies: base_dep,
)

model_dep = declare_dependency(
  link_with: model_lib,
  include_directories: includes,
  dependencies: base_dep,
)
