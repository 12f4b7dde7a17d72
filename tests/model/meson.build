test_transcript_dep = declare_dependency(
  link_with: static_library('test-transcript', 'ags-test-transcript.c', dependencies: model_dep),
  include_directories: '.',
  dependencies: model_dep,
)

unit_tests += [['model', 'transcript', files('test-transcript.c'), test_transcript_dep]]
unit_tests += [['model', 'properties', files('test-properties.c'), model_dep]]
unit_tests += [['model', 'trace', files('test-trace.c'), model_dep]]
unit_tests += [['model', 'leak-check', files('test-leak-check.c'), model_dep]]
