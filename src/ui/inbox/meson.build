inbox_sources = files()
