unit_tests += [
  ['renderer', 'guard', files('test-guard.c'), declare_dependency(
    link_with: renderer_lib,
    dependencies: renderer_deps,
    include_directories: includes,
  )],
]

# The test says where the renderer is: the real one, one that is broken, or none.
renderer_path = has_renderer ? renderer_program.full_path() : ''
unit_tests += [
  ['ui', 'drawings', files('test-drawings.c'), declare_dependency(
    compile_args: [
      '-DRENDERER="@0@"'.format(renderer_path),
      '-DSAMPLES="@0@"'.format(meson.current_source_dir() / 'samples.md'),
    ],
    link_args: '-Wl,--wrap=ags_find_helper',
    dependencies: ui_dep,
  )],
]
