/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Has a session summed up, by a request to its server or else by a command of its agent’s. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* @instructions may be empty. Finishes once the request has been made, or the command is on disk.
 * On an error nothing has been sent. Later trouble is a "problem" of the conversation’s. */
void ags_conversation_compact_async (AgsConversation *self, const char *instructions,
                                     GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_conversation_compact_finish (AgsConversation *self, GAsyncResult *result,
                                          GError **error);

G_END_DECLS
