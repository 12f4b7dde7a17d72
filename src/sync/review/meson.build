sync_review_sources = files('ags-conversation-changes.c')
