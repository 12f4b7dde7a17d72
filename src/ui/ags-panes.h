/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"
#include "ui/chat/ags-view-state.h"

G_BEGIN_DECLS

/* What is open beside a conversation: the details of an execution, changes, or a file.
 * Its child is an AgsSidePane. It has the actions "chat.show-details" (s), "chat.show-changes" (s),
 * "chat.open-file" (su) and "chat.hide-details", and relies on "chat.focus-composer". */

#define AGS_TYPE_PANES (ags_panes_get_type ())
G_DECLARE_FINAL_TYPE (AgsPanes, ags_panes, AGS, PANES, AdwBin)

/* NULL for none. Of a session that takes no prompts, the details are all there is. */
void ags_panes_set_conversation (AgsPanes *self, AgsConversation *conversation,
                                 AgsViewState *view_state);
/* Where it keeps how changes are shown. With NULL, it forgets. */
void ags_panes_set_settings (AgsPanes *self, GSettings *settings);

/* Of the newest execution; of the whole session. */
void ags_panes_toggle_details (AgsPanes *self);
void ags_panes_toggle_changes (AgsPanes *self);
/* Closes what is open only if it hides the conversation. */
void ags_panes_uncover (AgsPanes *self);
/* The one that hides the conversation, or NULL. */
GtkWidget *ags_panes_get_cover (AgsPanes *self);

G_END_DECLS
