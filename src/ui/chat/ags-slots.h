/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Which of a list view’s AgsRowSlots are filled. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The height of @item, a child of @list, in view or not. */
int ags_slots_measure (GtkWidget *list, GtkWidget *item);

/* These return whether they filled any. */
gboolean ags_slots_fill_in_view (GtkWidget *list);
gboolean ags_slots_fill_last_page (GtkWidget *list);
/* For a few milliseconds, fills slots, nearest to the view first, and empties the heavy ones far
 * from it. Returns whether it changed any. @in_view is a child of @list, or NULL. Without
 * @fills_heavy, the heavy ones near the view are left as they are. */
gboolean ags_slots_tend (GtkWidget *list, GtkWidget *in_view, gboolean fills_heavy);

G_END_DECLS
