/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The actions through which an AgsRequestCard answers. Both name an execution and a request.
 *
 *   answer.give (ssv)  An approval's choice and the reason for it, or "", as (ss); a question's
 *                      answers; or anything else to decline.
 *   answer.grant (ss)  Enabled while grants can be made. */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_ANSWER_ACTIONS (ags_answer_actions_get_type ())
G_DECLARE_FINAL_TYPE (AgsAnswerActions, ags_answer_actions, AGS, ANSWER_ACTIONS, GSimpleActionGroup)

/* Has the cards inside @host answer to @conversation, which it holds until this is called with
 * another, or with NULL. If the focus is inside @host when one answers, @host grabs it. */
void ags_answer_actions_install (GtkWidget *host, AgsConversation *conversation);

G_END_DECLS
