/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A prompt that is a review’s comments, shown as those. */

#define AGS_TYPE_COMMENT_CARDS (ags_comment_cards_get_type ())
G_DECLARE_FINAL_TYPE (AgsCommentCards, ags_comment_cards, AGS, COMMENT_CARDS, GtkBox)

/* NULL if @prompt is not one, or has too many to lay out. */
GtkWidget *ags_comment_cards_new (const char *prompt);

G_END_DECLS
