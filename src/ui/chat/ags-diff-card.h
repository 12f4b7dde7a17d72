/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a diff does to one file, under Review’s heading. It draws the start, and offers more. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_DIFF_CARD (ags_diff_card_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffCard, ags_diff_card, AGS, DIFF_CARD, GtkBox)

/* @diff is unified. With a @path of NULL, the file goes by the name in there. */
GtkWidget *ags_diff_card_new (const char *diff, gsize length, const char *path);

G_END_DECLS
