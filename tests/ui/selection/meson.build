pane_tests += [['selection', files('test-selection.c')]]
