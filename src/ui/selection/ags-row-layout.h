/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where a row’s text is on screen. It finds that in whatever labels and text views the row is made
 * of, so no kind of row needs to know of selection. A row that shows its text in none, such as a
 * drawing, is selected whole or not at all. Valid until the widgets change. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

typedef struct _AgsRowLayout AgsRowLayout;

/* Places are in @target, an ancestor of the row’s @widget. Offsets are those of its text. */
AgsRowLayout *ags_row_layout_new (AgsRow *row, GtkWidget *widget, GtkWidget *target);
void ags_row_layout_free (AgsRowLayout *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsRowLayout, ags_row_layout_free)

/* Whether @widget shows some of the text. */
gboolean ags_row_layout_has_widget (AgsRowLayout *self, GtkWidget *widget);
/* The one that shows @offset, or NULL; and where that is in it, in characters. */
GtkWidget *ags_row_layout_find_widget (AgsRowLayout *self, gsize offset, int *position);

gsize ags_row_layout_pick (AgsRowLayout *self, graphene_point_t point);
/* The offset nearest to @cursor on the next line below or above it. Returns whether there is one.
 */
gboolean ags_row_layout_pick_beyond (AgsRowLayout *self, graphene_rect_t cursor, gboolean forward,
                                     gsize *offset);

graphene_rect_t ags_row_layout_locate (AgsRowLayout *self, gsize offset);
/* Scrolls within the row, and returns whether that moved anything. */
gboolean ags_row_layout_uncover (AgsRowLayout *self, gsize offset);
void ags_row_layout_paint (AgsRowLayout *self, gsize start, gsize end, const GdkRGBA *tint,
                           GtkSnapshot *snapshot);

G_END_DECLS
