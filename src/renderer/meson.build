libraries = get_option('drawing_libraries')
has_renderer = libraries != ''

renderer_deps = [gio_dep]
foreach name, version : {
  'fontconfig': '>= 2.14',
  'javascriptcoregtk-6.0': '>= 2.40',
  'librsvg-2.0': '>= 2.54',
  'libseccomp': '>= 2.5',
  'pangocairo': '>= 1.50',
}
  renderer_deps += dependency(name, version: version, required: has_renderer, disabler: true)
endforeach

# Without the libraries nothing runs this, but it can still be checked.
renderer_lib = static_library('ags-renderer',
  'ags-confinement.c',
  'ags-fonts.c',
  'ags-limits.c',
  'ags-scripts.c',
  'main.c',
  dependencies: renderer_deps,
  include_directories: includes,
  build_by_default: false,
)

if not has_renderer
  subdir_done()
endif

libraries = meson.project_source_root() / libraries

renderer_program = executable('agent-shell-renderer',
  gnome.compile_resources('ags-renderer-resources', 'renderer.gresource.xml', source_dir: libraries),
  link_whole: renderer_lib,
  dependencies: renderer_deps,
  install: true,
  install_dir: pkglibexecdir,
)

foreach name, file : {
  'beautiful-mermaid': 'LICENSE',
  'elkjs': 'LICENSE.md',
  'entities': 'LICENSE',
  'mathjax': 'LICENSE',
}
  install_data(libraries / name / file,
    install_dir: get_option('datadir') / 'licenses' / meson.project_name() / name,
  )
endforeach
