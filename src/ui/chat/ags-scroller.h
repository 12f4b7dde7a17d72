/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decides where a list view is scrolled to: at its end, or still around the row being read.
 * Emits "settled" when a layout has left the list where it should be. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row-model.h"

G_BEGIN_DECLS

#define AGS_TYPE_SCROLLER (ags_scroller_get_type ())
G_DECLARE_FINAL_TYPE (AgsScroller, ags_scroller, AGS, SCROLLER, GObject)

/* The rows of @list, which is in @window, are AgsRowSlots. Holds no reference to either. */
AgsScroller *ags_scroller_new (GtkScrolledWindow *window, GtkListView *list);

void ags_scroller_follow (AgsScroller *self);
gboolean ags_scroller_is_following (AgsScroller *self);
/* Stops following, so that what is in view stays there when a row grows. */
void ags_scroller_hold (AgsScroller *self);
/* Like that, until it is called off, even at the very end. */
void ags_scroller_set_pinned (AgsScroller *self, gboolean pinned);
void ags_scroller_scroll_pages (AgsScroller *self, double n_pages);
gboolean ags_scroller_is_near_top (AgsScroller *self);
gboolean ags_scroller_is_near_bottom (AgsScroller *self);
/* While more rows are to come below, to reach the last one is not to follow. */
void ags_scroller_set_open_ended (AgsScroller *self, gboolean open_ended);

/* Like gtk_widget_child_focus () for a child of the list, but also for one that is out of view. */
gboolean ags_scroller_move_focus (AgsScroller *self, GtkWidget *item, GtkDirectionType direction);
void ags_scroller_reveal_focus (AgsScroller *self);

/* Finds the spot to be shown in a row's @widget, within @list. Returns FALSE if that takes another
 * layout. */
typedef gboolean (*AgsLocateFunc) (GtkWidget *widget, GtkWidget *list, graphene_rect_t *bounds,
                                   gpointer user_data);
/* Brings a spot in @row into view, however far away. A @row of NULL calls that off. */
void ags_scroller_seek (AgsScroller *self, AgsRow *row, AgsLocateFunc locate, gpointer user_data);

/* Call before the list view hears of a change to its model. */
void ags_scroller_expect_rows (AgsScroller *self, guint position, guint n_added);
/* Whether to fill one more new slot at once, which spares a layout. Only a few in a frame may be:
 * the scroller fills the others, those in view first. */
gboolean ags_scroller_may_build_ahead (AgsScroller *self);

G_END_DECLS
