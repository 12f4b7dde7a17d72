/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds text in a conversation, loaded or not. */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"
#include "ui/chat/ags-transcript-view.h"

G_BEGIN_DECLS

#define AGS_TYPE_FIND_BAR (ags_find_bar_get_type ())
G_DECLARE_FINAL_TYPE (AgsFindBar, ags_find_bar, AGS, FIND_BAR, AdwBin)

void ags_find_bar_set_view (AgsFindBar *self, AgsTranscriptView *view);
/* NULL for none. It closes the bar. */
void ags_find_bar_set_conversation (AgsFindBar *self, AgsConversation *conversation);
void ags_find_bar_open (AgsFindBar *self);
/* Opens it on @query, and goes to the match in that part once that has been loaded. */
void ags_find_bar_show_match (AgsFindBar *self, const char *execution_id, const char *part_id,
                              const char *query);

G_END_DECLS
