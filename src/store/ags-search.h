/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Searching the history of all servers but those that were removed. Finish each call with
 * ags_store_run_finish (). */

#pragma once

#include "model/ags-session.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

typedef struct
{
  char *server_id;
  char *session_id;
  char *execution_id;
  char *part_id;
  gint64 time;
  gint64 position;

  /* One line around the first match, which lies between these byte offsets. */
  char *snippet;
  guint match_start;
  guint match_end;
  gboolean is_command; /* or its output */
} AgsHit;

typedef struct
{
  char *server_id;
  char *session_id;
} AgsSessionKey;

/* Gives a GPtrArray of AgsHit, one for each part that holds @query, newest first. Of more than
 * @limit, it gives those that were stored last. */
void ags_search_async (AgsStore *store, const char *query, guint limit, GCancellable *cancellable,
                       GAsyncReadyCallback callback, gpointer user_data);

/* Gives a GPtrArray of AgsSessionKey, newest first: the sessions of which the server may have more
 * than the store does. */
void ags_search_list_partial_async (AgsStore *store, GCancellable *cancellable,
                                    GAsyncReadyCallback callback, gpointer user_data);
/* Says that the store has, or is about to have, the newest messages of @session as it is now. */
void ags_search_note_current (AgsStore *store, AgsSession *session);

G_END_DECLS
