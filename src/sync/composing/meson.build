sync_composing_sources = files(
  'ags-attachment.c',
  'ags-conversation-attachments.c',
  'ags-conversation-setup.c',
  'ags-outbox-requests.c',
)
