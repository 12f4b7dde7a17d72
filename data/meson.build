datadir = get_option('datadir')

desktop_file = i18n.merge_file(
  input: app_id + '.desktop.in',
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'applications',
)

metainfo_file = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: meson.project_source_root() / 'po',
  install: true,
  install_dir: datadir / 'metainfo',
)

configure_file(
  input: app_id + '.service.in',
  output: app_id + '.service',
  configuration: {'app_id': app_id, 'bindir': prefix / get_option('bindir')},
  install_dir: datadir / 'dbus-1' / 'services',
)

install_man('agent-shell.1')
install_data(app_id + '.gschema.xml', install_dir: schemadir)
install_subdir('icons', install_dir: datadir)

gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: find_program('gtk4-update-icon-cache', 'gtk-update-icon-cache',
    required: false,
  ).found(),
)

validators = {
  'desktop-file-validate': [desktop_file],
  'appstreamcli': ['validate', '--no-net', metainfo_file],
  'glib-compile-schemas': ['--strict', '--dry-run', meson.current_source_dir()],
}

foreach name, arguments : validators
  validator = find_program(name, required: false)
  if validator.found()
    test(name, validator, args: arguments, suite: 'data')
  endif
endforeach
