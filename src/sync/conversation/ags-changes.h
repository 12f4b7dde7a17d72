/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* One unified diff: the net changes of that execution or, for NULL, of the session. Fails with
 * G_IO_ERROR_NOT_SUPPORTED where the server cannot tell, and at once while it is out of reach. */
void ags_changes_list_async (AgsConversation *conversation, const char *execution_id,
                             GCancellable *cancellable, GAsyncReadyCallback callback,
                             gpointer user_data);
char *ags_changes_list_finish (AgsConversation *conversation, GAsyncResult *result, GError **error);

/* For fibers that are never cancelled. Sends the comments of its notes as one prompt. */
gboolean ags_changes_send_comments (AgsConversation *conversation, GError **error);

G_END_DECLS
