sync_search_sources = files(
  'ags-searcher.c',
)
