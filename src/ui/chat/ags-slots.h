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
/* Fills slots for a few milliseconds, nearest to the view first, and empties the heavy ones far
 * from it. @in_view is a child of @list, or NULL. */
gboolean ags_slots_tend (GtkWidget *list, GtkWidget *in_view);

G_END_DECLS
