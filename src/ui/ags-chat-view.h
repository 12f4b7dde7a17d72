/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The conversation pane below the header bar: banner, transcript and composer, and the details of
 * an execution. Of a session that takes no prompts, only the details.
 *
 * It relies on its window for the actions "win.open-uri" (s), "win.sign-in" (s, a server's id),
 * "win.open-session" (that, and a session's id) and "win.show-toast" (s, plain text). */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"
#include "ui/ags-panes.h"
#include "ui/chat/ags-view-state.h"
#include "ui/terminal/ags-terminal-panel.h"

G_BEGIN_DECLS

#define AGS_TYPE_CHAT_VIEW (ags_chat_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsChatView, ags_chat_view, AGS, CHAT_VIEW, AdwBin)

/* NULL for none. Grabbing the view's focus puts it in the composer. */
void ags_chat_view_set_conversation (AgsChatView *self, AgsConversation *conversation);
AgsViewState *ags_chat_view_get_view_state (AgsChatView *self);
AgsPanes *ags_chat_view_get_panes (AgsChatView *self);
/* Closes a pane that covers them. */
AgsTerminalPanel *ags_chat_view_reach_terminals (AgsChatView *self);
/* To the composer, which takes the focus. */
void ags_chat_view_add_text (AgsChatView *self, const char *text);
/* Takes it out again, if the draft still ends in it. */
void ags_chat_view_remove_text (AgsChatView *self, const char *text);
void ags_chat_view_show_turn (AgsChatView *self, const char *execution_id);
void ags_chat_view_find (AgsChatView *self);
void ags_chat_view_show_match (AgsChatView *self, const char *execution_id, const char *part_id,
                               const char *query);

G_END_DECLS
