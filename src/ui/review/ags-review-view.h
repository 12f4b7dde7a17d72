/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files that a turn or a session changed. It relies on the actions "chat.hide-details" and
 * "chat.quote" (s, Markdown for the composer). */

#pragma once

#include <adwaita.h>

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

#define AGS_TYPE_REVIEW_VIEW (ags_review_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsReviewView, ags_review_view, AGS, REVIEW_VIEW, GtkBox)

/* Of the whole session, if @execution_id is NULL. @settings may be NULL too. */
GtkWidget *ags_review_view_new (AgsConversation *conversation, const char *execution_id,
                                GSettings *settings);

G_END_DECLS
