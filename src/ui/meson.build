subdir('blocks')
subdir('chat')
subdir('composer')
subdir('connection')
subdir('drawings')
subdir('execution')
subdir('inbox')
subdir('machines')
subdir('review')
subdir('search')
subdir('selection')
subdir('servers')
subdir('setup')
subdir('sidebar')
subdir('terminal')
subdir('widgets')

window_sources = files(
  'ags-application.c',
  'ags-background.c',
  'ags-chat-view.c',
  'ags-command-line.c',
  'ags-notifier.c',
  'ags-panes.c',
  'ags-preferences.c',
  'ags-quitting.c',
  'ags-revert-dialog.c',
  'ags-shortcuts.c',
  'ags-waiting-window.c',
  'ags-window-actions.c',
  'ags-window-session-actions.c',
  'ags-window.c',
  'ags-workplace-buttons.c',
  'ags-worktree-removal.c',
)

window_sources += gnome.compile_resources('ags-ui-resources', 'ui.gresource.xml',
  source_dir: ['.', meson.project_source_root() / 'data' / 'icons' / 'hicolor'],
  c_name: 'ags_ui',
)

# Calls from after our oldest versions warn, and calls that were deprecated since do not.
floor_dep = declare_dependency(compile_args: [
  '-DADW_VERSION_MIN_REQUIRED=ADW_VERSION_1_2',
  '-DADW_VERSION_MAX_ALLOWED=ADW_VERSION_1_2',
  '-DGDK_VERSION_MIN_REQUIRED=GDK_VERSION_4_8',
  '-DGDK_VERSION_MAX_ALLOWED=GDK_VERSION_4_8',
  '-DGTK_SOURCE_VERSION_MIN_REQUIRED=GTK_SOURCE_VERSION_5_6',
  '-DGTK_SOURCE_VERSION_MAX_ALLOWED=GTK_SOURCE_VERSION_5_6',
])

ui_deps = [floor_dep, gmodule_dep, gtk_dep, markdown_dep, math_dep, sync_dep]

ui_lib = static_library('ags-ui',
  blocks_sources,
  chat_sources,
  composer_sources,
  connection_sources,
  drawings_sources,
  execution_sources,
  inbox_sources,
  machines_sources,
  review_sources,
  search_sources,
  selection_sources,
  servers_sources,
  setup_sources,
  sidebar_sources,
  terminal_sources,
  widgets_sources,
  window_sources,
  dependencies: ui_deps,
  include_directories: includes,
)

# Linked whole, as nothing refers to the resources by name.
ui_dep = declare_dependency(
  link_whole: ui_lib,
  dependencies: ui_deps,
  include_directories: includes,
)
