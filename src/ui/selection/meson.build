selection_sources = files()
