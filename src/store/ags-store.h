/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The database, on a thread of its own. Jobs happen in the order they were asked for, and between
 * them the thread brings the full-text index up to date.
 *
 * A write that fails is owed: it is tried again until it is done, and later ones wait behind it.
 * Meanwhile reads see what the disk holds.
 *
 * Properties:
 *   problem                  What keeps it from saving or erasing now, or NULL.
 * Signals:
 *   replaced (const char *)  The file was damaged, and has been replaced by what could be read of
 *                            it, so write again whatever is held in memory.
 *   whole (AgsSession *)     After ags_search_note_current(), the store lacks nothing of it. */

#pragma once

#include "store/ags-sql.h"

G_BEGIN_DECLS

#define AGS_TYPE_STORE (ags_store_get_type ())
G_DECLARE_FINAL_TYPE (AgsStore, ags_store, AGS, STORE, GObject)

/* Runs on the store's thread, in a transaction. It may run any number of times. */
typedef gpointer (*AgsStoreJob) (AgsSql *sql, gpointer data);

typedef enum
{
  AGS_JOB_READS = 0,
  AGS_JOB_WRITES = 1 << 0,  /* its data is freed on the store's thread */
  AGS_JOB_DURABLE = 1 << 1, /* its changes survive a power cut, not only a crash */
  AGS_JOB_ONCE = 1 << 2,    /* it fails rather than be owed */
} AgsJobFlags;

AgsStore *ags_store_new (const char *directory);

const char *ags_store_get_problem (AgsStore *self);
/* Whether writes are owed. */
gboolean ags_store_is_behind (AgsStore *self);
/* Whether there are damaged databases beside it. Known once any job has finished. */
gboolean ags_store_has_set_aside (AgsStore *self);
/* Tries what is owed now, rather than in a moment. */
void ags_store_catch_up (AgsStore *self);

/* Has later writes mask this too. Returns whether it is new. */
gboolean ags_store_conceal (AgsStore *self, const char *secret);

/* Whether the thread has yet to report on anything. */
gboolean ags_store_is_busy (AgsStore *self);
/* Waits for the jobs already queued, and tries what is owed a last time. Later jobs fail. */
void ags_store_close (AgsStore *self);

void ags_store_run_async (AgsStore *self, AgsStoreJob job, gpointer data, GDestroyNotify free_data,
                          GDestroyNotify free_result, AgsJobFlags flags, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data);
gpointer ags_store_run_finish (AgsStore *self, GAsyncResult *result, GError **error);

G_END_DECLS
