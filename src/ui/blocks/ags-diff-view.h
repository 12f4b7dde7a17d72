/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A unified diff, as a card for each file. Of many files it draws the first and offers more. */
#define AGS_TYPE_DIFF_VIEW (ags_diff_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffView, ags_diff_view, AGS, DIFF_VIEW, GtkWidget)

GtkWidget *ags_diff_view_new (void);
/* NULL is empty. A file whose path ends in @short_path, if that is given, goes by that. */
void ags_diff_view_set_text (AgsDiffView *self, const char *text, const char *short_path);

G_END_DECLS
