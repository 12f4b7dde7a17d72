sync_search_sources = files(
  'ags-document-json.c',
  'ags-document-markdown.c',
  'ags-document.c',
  'ags-searcher.c',
  'ags-whole-history.c',
)
