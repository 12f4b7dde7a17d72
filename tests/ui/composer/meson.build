pane_tests += [['composer', files('test-composer.c')]]
