selection_sources = files(
  'ags-caret.c',
  'ags-row-layout.c',
  'ags-row-text.c',
  'ags-selected-text.c',
  'ags-selection-drag.c',
  'ags-selection-menu.c',
  'ags-selection.c',
  'ags-selector.c',
  'ags-spots.c',
  'ags-units.c',
)
