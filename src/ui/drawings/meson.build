drawings_sources = files()
