/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/conversation/ags-conversation.h"
#include "ui/chat/ags-transcript-view.h"

G_BEGIN_DECLS

/* Scrolls a view to the start of a turn, once that is there, and loads older ones until it is. */

#define AGS_TYPE_TURN_SEEKER (ags_turn_seeker_get_type ())
G_DECLARE_FINAL_TYPE (AgsTurnSeeker, ags_turn_seeker, AGS, TURN_SEEKER, GObject)

/* It must not outlast @view, or that view’s rows. */
AgsTurnSeeker *ags_turn_seeker_new (AgsTranscriptView *view, AgsConversation *conversation,
                                    const char *execution_id);

G_END_DECLS
