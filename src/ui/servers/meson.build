servers_sources = files(
  'ags-certificate-view.c',
  'ags-header-group.c',
)

servers_sources += gnome.compile_resources('ags-servers-resources', 'servers.gresource.xml',
  c_name: 'ags_servers',
)
