pane_sources += files('ags-fake-changes.c')

pane_tests += [['review', files('test-review.c')], ['files', files('test-files.c')]]
