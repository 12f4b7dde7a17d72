/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* The header bar’s buttons for a session’s changes and its terminal. */

#define AGS_TYPE_WORKPLACE_BUTTONS (ags_workplace_buttons_get_type ())
G_DECLARE_FINAL_TYPE (AgsWorkplaceButtons, ags_workplace_buttons, AGS, WORKPLACE_BUTTONS, GtkBox)

/* @conversation may be NULL. In a window that @is_narrow, the title needs the room more. */
void ags_workplace_buttons_show (AgsWorkplaceButtons *self, AgsConversation *conversation,
                                 gboolean is_narrow);

/* The branch that a session is on, as text; or NULL. */
char *ags_conversation_dup_branch (AgsConversation *conversation);

G_END_DECLS
