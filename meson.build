project('agent-shell', 'c',
  version: '0.1.0',
  license: 'GPL-3.0-or-later',
  meson_version: '>= 1.0.0',
  default_options: ['c_std=gnu11', 'warning_level=2', 'buildtype=debugoptimized'],
)

gnome = import('gnome')
i18n = import('i18n')
cc = meson.get_compiler('c')

app_id = 'org.example.AgentShell'
prefix = get_option('prefix')
pkglibexecdir = get_option('libexecdir') / meson.project_name()
schemadir = get_option('datadir') / 'glib-2.0' / 'schemas'

# The floor is Debian 12.
gio_dep = [dependency('gio-2.0', version: '>= 2.74'), dependency('gio-unix-2.0')]
soup_dep = dependency('libsoup-3.0', version: '>= 3.2')
json_dep = dependency('json-glib-1.0', version: '>= 1.6')
sqlite_dep = dependency('sqlite3', version: '>= 3.40')
secret_dep = dependency('libsecret-1', version: '>= 0.20')
cmark_dep = [dependency('libcmark-gfm'), cc.find_library('cmark-gfm-extensions')]
gtk_dep = [
  dependency('gtk4', version: '>= 4.8'),
  dependency('libadwaita-1', version: '>= 1.2'),
  dependency('gtksourceview-5', version: '>= 5.6'),
]
gmodule_dep = dependency('gmodule-no-export-2.0')
vte_dep = dependency('vte-2.91-gtk4', version: '>= 0.70')
math_dep = cc.find_library('m', required: false)

config = configuration_data()
config.set_quoted('APP_ID', app_id)
config.set_quoted('PACKAGE_VERSION', meson.project_version())
config.set_quoted('GETTEXT_PACKAGE', meson.project_name())
config.set_quoted('LOCALEDIR', prefix / get_option('localedir'))
config.set_quoted('PKGLIBEXECDIR', prefix / pkglibexecdir)
config.set_quoted('SCHEMADIR', prefix / schemadir)
configure_file(output: 'config.h', configuration: config)

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DG_LOG_DOMAIN="agent-shell"',
  '-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_74',
  '-DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_74',
  cc.get_supported_arguments(
    '-Wduplicated-branches',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wredundant-decls',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    '-Wno-unused-parameter',
  ),
  language: 'c',
)

if get_option('fuzzer')
  add_project_arguments('-fsanitize=fuzzer-no-link', language: 'c')
endif

includes = include_directories('.', 'src')

subdir('data')
subdir('src')
subdir('po')

if get_option('tests')
  subdir('tests')
endif
