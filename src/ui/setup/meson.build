setup_sources = files(
  'ags-choice.c',
  'ags-command-view.c',
  'ags-connect-dialog.c',
  'ags-folder-entry.c',
  'ags-form-dialog.c',
  'ags-host-dialog.c',
  'ags-local-dialog.c',
  'ags-new-session-dialog.c',
  'ags-opening-page.c',
  'ags-options.c',
  'ags-rename-dialog.c',
  'ags-welcome-page.c',
)
