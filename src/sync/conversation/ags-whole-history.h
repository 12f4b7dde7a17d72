/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Brings all of a session into its transcript: from the store, and from the server where the store
 * has holes. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* It goes on if the conversation's view is closed. After an error, which says why, the transcript
 * holds as much as could be had. */
void ags_whole_history_load_async (AgsConversation *conversation, GCancellable *cancellable,
                                   GAsyncReadyCallback callback, gpointer user_data);
/* The same, but a long history goes only to the store. */
void ags_whole_history_store_async (AgsConversation *conversation, GCancellable *cancellable,
                                    GAsyncReadyCallback callback, gpointer user_data);
/* For both. */
gboolean ags_whole_history_load_finish (AgsConversation *conversation, GAsyncResult *result,
                                        GError **error);

G_END_DECLS
