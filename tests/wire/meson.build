unit_tests += [
  ['wire', 'frames', files('test-frames.c'), [wire_dep, gio_dep]],
  ['wire', 'mux', files('test-mux.c'), [relay_dep, gio_dep]],
]
