/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A unified diff, as a card for each file. Of many files it draws the first and offers more. */
#define AGS_TYPE_PATCH_VIEW (ags_patch_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsPatchView, ags_patch_view, AGS, PATCH_VIEW, GtkWidget)

GtkWidget *ags_patch_view_new (void);
/* NULL is empty. A lone file goes by @short_path, if its path ends in that or it has none. */
void ags_patch_view_set_text (AgsPatchView *self, const char *text, const char *short_path);

G_END_DECLS
