/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Has a session summed up, by a request to its server or else by a command of its agent’s. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* @instructions may be empty. If it fails, nothing has been sent, and @error says why. Later
 * trouble is a "problem" of the conversation’s. */
gboolean ags_conversation_compact (AgsConversation *self, const char *instructions, GError **error);

G_END_DECLS
