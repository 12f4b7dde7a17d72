/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Model objects, read from the store. Finish each call with ags_store_run_finish (). */

#pragma once

#include "model/ags-batch.h"
#include "model/ags-execution.h"
#include "model/ags-outgoing.h"
#include "model/ags-server.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

typedef struct
{
  GPtrArray *servers;     /* AgsServer, with their sessions */
  GPtrArray *with_outbox; /* AgsSession */
  AgsSession *last_opened;
  GPtrArray *machines; /* GStrv: its destination, and then its home if that is known */
} AgsStoredServers;

typedef struct
{
  GPtrArray *executions; /* oldest first, with no hole among them */
  gboolean more;         /* the store may hold earlier ones */

  /* Only from ags_read_session_async (). */
  GPtrArray *outbox;
  char *draft;
  char *cursor;
  GVariant *options;     /* AGS_CHOSEN_TYPE, or NULL */
  GVariant *grants;      /* AGS_GRANTS_TYPE, or NULL */
  GVariant *notes;       /* AGS_REVIEW_NOTES_TYPE, or NULL */
  GVariant *attachments; /* the draft’s: AGS_ATTACHMENTS_TYPE, or NULL */
} AgsStoredSession;

void ags_stored_servers_free (AgsStoredServers *stored);
void ags_stored_session_free (AgsStoredSession *stored);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsStoredServers, ags_stored_servers_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsStoredSession, ags_stored_session_free)

/* Gives AgsStoredServers. */
void ags_read_servers_async (AgsStore *store, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);

/* These give AgsStoredSession: with its newest executions; with a page of those before @position,
 * or after it; and with our copies of those in @page. */
void ags_read_session_async (AgsStore *store, AgsSession *session, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
void ags_read_older_async (AgsStore *store, AgsSession *session, gint64 position,
                           GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data);
void ags_read_newer_async (AgsStore *store, AgsSession *session, gint64 position,
                           GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data);
void ags_read_copies_async (AgsStore *store, AgsSession *session, AgsBatch *page,
                            GCancellable *cancellable, GAsyncReadyCallback callback,
                            gpointer user_data);

G_END_DECLS
