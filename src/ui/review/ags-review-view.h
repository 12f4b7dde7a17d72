/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

/* The files that a turn, a session or a branch changed, and the way from there to a commit. It
 * relies on the actions "chat.hide-details", "chat.open-file" (su), and those of AgsDiffPane. */

#define AGS_TYPE_REVIEW_VIEW (ags_review_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsReviewView, ags_review_view, AGS, REVIEW_VIEW, GtkBox)

/* Of the whole session, if @execution_id is NULL. @settings may be NULL too. */
GtkWidget *ags_review_view_new (AgsConversation *conversation, const char *execution_id,
                                GSettings *settings);

G_END_DECLS
