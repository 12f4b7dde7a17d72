pane_sources += files('ags-fake-changes.c')

pane_tests += [['review', files('test-review.c')], ['files', files('test-files.c')]]
pane_tests += [['commands', files('test-commands.c')]]
