executable('engine', 'engine.c', 'hurried-clock.c', '../backends/view.c', dependencies: sync_dep)
