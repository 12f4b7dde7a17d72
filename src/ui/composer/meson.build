composer_sources = files(
  'ags-attachment-tray.c',
  'ags-choice-list.c',
  'ags-completer.c',
  'ags-composer-keys.c',
  'ags-composer-sending.c',
  'ags-composer.c',
  'ags-default-level.c',
  'ags-grant-list.c',
  'ags-notes.c',
  'ags-option.c',
  'ags-options-button.c',
  'ags-options-popover.c',
  'ags-own-commands.c',
  'ags-paster.c',
  'ags-recall.c',
  'ags-usage-meter.c',
)

composer_sources += gnome.compile_resources('ags-composer-resources', 'composer.gresource.xml',
  c_name: 'ags_composer',
)
