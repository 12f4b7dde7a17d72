machines_sources = files(
  'ags-folder-browser.c',
  'ags-machine-sign-in.c',
  'ags-ssh-question.c',
)
