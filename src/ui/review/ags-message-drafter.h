/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* Has a session’s agent write a commit message, by asking it in the conversation.
 *
 * Signals:
 *   drafted (const char *)   NULL if it gave none. */

#define AGS_TYPE_MESSAGE_DRAFTER (ags_message_drafter_get_type ())
G_DECLARE_FINAL_TYPE (AgsMessageDrafter, ags_message_drafter, AGS, MESSAGE_DRAFTER, GObject)

/* @files is text, with a line for each. */
AgsMessageDrafter *ags_message_drafter_new (AgsConversation *conversation, const char *files,
                                            gboolean are_staged);

G_END_DECLS
