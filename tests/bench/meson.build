executable('empty-window', 'empty-window.c', dependencies: dependency('libadwaita-1'))
