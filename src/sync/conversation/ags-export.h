/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "export/ags-document.h"
#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* Loads the whole session, and writes it without its server's secrets. If not all could be had,
 * the text says so, and so does @problem. */
void ags_document_export_async (AgsConversation *conversation, AgsFormat format,
                                GAsyncReadyCallback callback, gpointer user_data);
char *ags_document_export_finish (AgsConversation *conversation, GAsyncResult *result,
                                  char **problem);

G_END_DECLS
