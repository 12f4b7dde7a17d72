/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Searches what is stored of all servers, and knows which sessions are not all stored.
 *
 * Properties: n-partial, downloading, problem. */

#pragma once

#include "store/ags-search.h"
#include "sync/ags-engine.h"

G_BEGIN_DECLS

#define AGS_TYPE_SEARCHER (ags_searcher_get_type ())
G_DECLARE_FINAL_TYPE (AgsSearcher, ags_searcher, AGS, SEARCHER, GObject)

AgsSearcher *ags_searcher_new (AgsEngine *engine);

/* Gives a GPtrArray of AgsHit. */
void ags_searcher_search_async (AgsSearcher *self, const char *query, guint limit,
                                GCancellable *cancellable, GAsyncReadyCallback callback,
                                gpointer user_data);
GPtrArray *ags_searcher_search_finish (AgsSearcher *self, GAsyncResult *result, GError **error);

/* Of AgsSession, newest first: those of which the server may have more than the store. */
GPtrArray *ags_searcher_get_partial (AgsSearcher *self);

/* Fetches those, one at a time, until it is stopped or disposed of. */
void ags_searcher_download (AgsSearcher *self);
void ags_searcher_stop (AgsSearcher *self);
gboolean ags_searcher_is_downloading (AgsSearcher *self);
/* Why the last download left a session out, or NULL. */
const char *ags_searcher_get_problem (AgsSearcher *self);

G_END_DECLS
