pane_tests += [['find', files('test-find.c')]]
unit_tests += [['sync', 'document', files('test-document.c'), [sync_dep, test_transcript_dep]]]
