review_sources = files(
  'ags-change-row.c',
  'ags-changes-button.c',
  'ags-columns.c',
  'ags-diff-row.c',
  'ags-diff-text.c',
  'ags-file-diff.c',
  'ags-positions.c',
  'ags-review-view.c',
  'ags-review.c',
  'ags-tab-stop.c',
)

review_sources += gnome.compile_resources('ags-review-resources', 'review.gresource.xml',
  c_name: 'ags_review',
)
