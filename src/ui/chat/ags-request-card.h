/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An open approval or question. It answers through the AgsAnswerActions of an ancestor. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_REQUEST_CARD (ags_request_card_get_type ())
G_DECLARE_FINAL_TYPE (AgsRequestCard, ags_request_card, AGS, REQUEST_CARD, GtkBox)

GtkWidget *ags_request_card_new (AgsRow *row);
/* With the request’s Markdown too, such as a plan, for which a conversation has rows of its own. */
GtkWidget *ags_request_card_new_whole (AgsRow *row);

/* Has it take no answer for a moment, as it does by itself when it appears or moves. */
void ags_request_card_hold (AgsRequestCard *self);

/* For answers with one key. Each returns FALSE, and does nothing, if the card has no such choice,
 * is held or is sending an answer, or if the key is only repeating. */
gboolean ags_request_card_allow_once (AgsRequestCard *self);
/* Declines a question. */
gboolean ags_request_card_reject (AgsRequestCard *self);
/* Gives the focus to the field for the reason of a rejection. */
gboolean ags_request_card_ask_reason (AgsRequestCard *self);
/* @number counts from 1. It submits once each question has its one option. */
gboolean ags_request_card_pick_option (AgsRequestCard *self, guint number);

G_END_DECLS
