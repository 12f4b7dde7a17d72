# The programs that the Python tests run.
executable('drive', 'backends/drive.c', 'backends/view.c', dependencies: backends_dep)
executable('dial', 'host/dial.c', dependencies: host_dep)
shared_module('pam-ask', 'host/pam-ask.c', name_prefix: '')
subdir('faults')
subdir('bench')

if not get_option('unit_tests')
  subdir_done()
endif

test_env = environment({
  'G_DEBUG': 'gc-friendly',
  'G_SLICE': 'always-malloc',
  'GIO_USE_VFS': 'local',
  'GSETTINGS_BACKEND': 'memory',
  'GTK_A11Y': 'test',
  'GTK_IM_MODULE': 'gtk-im-context-simple',
  'GSK_RENDERER': 'cairo',
  'LC_ALL': 'C.UTF-8',
  # Public test cases are not ours to ship; tests that read them skip when the folder is absent.
  'AGS_TEST_DATA': meson.project_source_root() / '..' / 'shared' / 'data',
})

# Each folder adds [suite, name, sources, dependencies].
unit_tests = []
isolated_dirs = files('isolated-dirs.c')

subdir('wire')
subdir('base')
subdir('model')
subdir('markdown')
subdir('net')
subdir('store')
subdir('host')
subdir('backends')
subdir('workspace')
subdir('sync')
subdir('sessions')
subdir('ui')
subdir('renderer')
subdir('fuzz')

foreach unit : unit_tests
  test(unit[1],
    executable('test-@0@-@1@'.format(unit[0], unit[1]), unit[2], 'load-time-memory.c',
      dependencies: unit[3],
    ),
    suite: unit[0],
    env: test_env,
    protocol: 'tap',
    # Windows on one display would take the focus from each other.
    is_parallel: unit[0] != 'ui',
    timeout: 300,
  )
endforeach
