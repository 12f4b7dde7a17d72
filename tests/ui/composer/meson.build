pane_sources += files('ags-fake-setup.c')
pane_tests += [['composer', files('test-composer.c')]]
