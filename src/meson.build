# One library a layer, lowest first: each can only link the ones above it in this list.
subdir('model')
subdir('markdown')
subdir('net')
subdir('store')
subdir('backends')
subdir('sync')
subdir('ui')
subdir('demo')

executable(meson.project_name(), 'main.c', dependencies: ui_dep, install: true)
