unit_tests += [
  ['ui', 'find', files('test-find.c') + pane_sources, chat_test_dep],
  ['sync', 'document', files('test-document.c'), [sync_dep, test_transcript_dep]],
]
