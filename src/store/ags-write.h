/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Changes to the store that happen together or not at all. Each call copies what it needs. */

#pragma once

#include "model/ags-outgoing.h"
#include "model/ags-server.h"
#include "store/ags-store.h"
#include "store/ags-unsaved.h"

G_BEGIN_DECLS

typedef struct _AgsWrite AgsWrite;

AgsWrite *ags_write_new (void);

/* For store/. @statement is a literal, and @format that of a tuple with its parameters. */
void ags_write_add (AgsWrite *self, const char *statement, const char *format, ...);

void ags_write_server (AgsWrite *self, AgsServer *server);
void ags_write_server_removal (AgsWrite *self, AgsServer *server);

/* @home may be NULL. */
void ags_write_machine (AgsWrite *self, const char *destination, const char *home);
void ags_write_machine_removal (AgsWrite *self, const char *destination);

void ags_write_session (AgsWrite *self, AgsSession *session);
void ags_write_session_removal (AgsWrite *self, AgsSession *session);
/* It survives a power cut, not only a crash. */
void ags_write_make_durable (AgsWrite *self);
/* Moves all that is stored of it to an id that no other has. Makes the whole write durable. */
void ags_write_session_id (AgsWrite *self, AgsSession *session, const char *id,
                           AgsSessionPresence presence);

/* These need their session to have been written. */
void ags_write_opening (AgsWrite *self, AgsSession *session);
void ags_write_draft (AgsWrite *self, AgsSession *session, const char *draft);
/* Replaces those of @outgoing, which is written first, or for NULL those of the draft.
 * @attachments is AGS_ATTACHMENTS_TYPE, or NULL. */
void ags_write_attachments (AgsWrite *self, AgsSession *session, AgsOutgoing *outgoing,
                            GVariant *attachments);
void ags_write_notes (AgsWrite *self, AgsSession *session, GVariant *notes);
void ags_write_options (AgsWrite *self, AgsSession *session, GVariant *chosen);
/* Makes the whole write durable. */
void ags_write_grants (AgsWrite *self, AgsSession *session, GVariant *grants);
/* Writes what is @unsaved, which it clears, and the cursor that covers it. */
void ags_write_transcript (AgsWrite *self, AgsSession *session, AgsUnsaved *unsaved,
                           const char *cursor);
/* The same for a stretch that is not the newest, and so has no cursor. */
void ags_write_executions (AgsWrite *self, AgsSession *session, AgsUnsaved *unsaved);
/* Makes the whole write durable. */
void ags_write_outgoing (AgsWrite *self, AgsSession *session, AgsOutgoing *outgoing);
void ags_write_outgoing_removal (AgsWrite *self, AgsSession *session, AgsOutgoing *outgoing);

/* Has what is deleted by then wiped from the file, its journal and any that were set aside. */
void ags_write_erasure (AgsWrite *self);
/* Masks a server's secret where commands printed it before it was known to be one. */
void ags_write_concealment (AgsWrite *self, const char *secret);

/* Takes @self, and finishes once it is on disk, however long that takes. It fails only if it never
 * could be. @callback may be NULL. */
void ags_write_commit (AgsWrite *self, AgsStore *store, GCancellable *cancellable,
                       GAsyncReadyCallback callback, gpointer user_data);
/* Likewise, but it fails and is forgotten if it cannot be written now. */
void ags_write_commit_once (AgsWrite *self, AgsStore *store, GCancellable *cancellable,
                            GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_write_commit_finish (AgsStore *store, GAsyncResult *result, GError **error);
/* Whole writes, of nothing else. */
void ags_write_commit_session (AgsSession *session, AgsStore *store);
void ags_write_commit_outgoing (AgsSession *session, AgsOutgoing *outgoing, AgsStore *store);
void ags_write_commit_place (AgsSession *session, AgsStore *store);
void ags_write_commit_server (AgsServer *server, AgsStore *store);

G_END_DECLS
