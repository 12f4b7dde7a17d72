# One library a layer, lowest first: each can only link the ones above it in this list.
subdir('wire')
subdir('base')
subdir('model')
subdir('markdown')
subdir('diff')
subdir('net')
subdir('store')
subdir('export')
subdir('host')
subdir('backends')
subdir('workspace')
subdir('sync')
subdir('ui')

# Small programs of their own.
helper_path = [terminal_build_dir]
foreach program : ['demo', 'guard', 'relay', 'renderer', 'stand-in']
  subdir(program)
  helper_path += meson.current_build_dir() / program
endforeach

# For running without installing.
meson.add_devenv({'AGS_HELPER_PATH': helper_path})

executable(meson.project_name(), 'main.c', dependencies: ui_dep, install: true)
