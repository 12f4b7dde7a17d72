/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The database, on a thread of its own. Reads and writes happen in the order they were asked for.
 * Between them, the thread brings the full-text index up to date.
 *
 * Signals:
 *   problem (const char *)   A job failed. Not repeated until a write has succeeded.
 *   replaced (const char *)  The file was damaged and has been replaced: its history is gone, and
 *                            perhaps more, so write again whatever is held in memory.
 *   whole (AgsSession *)     After ags_search_note_current(), the store lacks nothing of it. */

#pragma once

#include "store/ags-sql.h"

G_BEGIN_DECLS

#define AGS_TYPE_STORE (ags_store_get_type ())
G_DECLARE_FINAL_TYPE (AgsStore, ags_store, AGS, STORE, GObject)

/* Runs on the store's thread, in a transaction. It may run twice. */
typedef gpointer (*AgsStoreJob) (AgsSql *sql, gpointer data);

AgsStore *ags_store_new (const char *directory);

/* Why the file could not be used as it was found, or NULL. Known once any job has finished. */
const GError *ags_store_get_opening_problem (AgsStore *self);

/* Whether any job has yet to be reported. */
gboolean ags_store_is_busy (AgsStore *self);
/* Waits for the jobs already queued. Later ones fail. */
void ags_store_close (AgsStore *self);

/* Makes what was deleted unrecoverable from the file and its journal. Rewrites the whole file. */
void ags_store_scrub (AgsStore *self);

/* A @durable job's changes survive a power cut, not only a crash. */
void ags_store_run_async (AgsStore *self, AgsStoreJob job, gpointer data, GDestroyNotify free_data,
                          GDestroyNotify free_result, gboolean durable, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data);
gpointer ags_store_run_finish (AgsStore *self, GAsyncResult *result, GError **error);

G_END_DECLS
