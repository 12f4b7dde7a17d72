/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where the text of a label or a text view is on screen. Offsets count characters, and places are
 * in @target, an ancestor of the widget. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The text views and selectable labels that @parent shows, in reading order. */
GPtrArray *ags_shown_text_collect (GtkWidget *parent);
char *ags_shown_text_dup (GtkWidget *widget);

/* A graphene_rect_t for each stretch of a line that lies from @start to @end, less what is scrolled
 * out of sight within @target. */
GArray *ags_shown_text_measure (GtkWidget *widget, int start, int end, GtkWidget *target);
/* Of a cursor at @offset; it has no width. */
graphene_rect_t ags_shown_text_locate (GtkWidget *widget, int offset, GtkWidget *target);
/* The offset nearest to @point. */
int ags_shown_text_pick (GtkWidget *widget, graphene_point_t point, GtkWidget *target);
/* The address of the link at @point, or NULL. It moves the label’s cursor. */
const char *ags_shown_text_pick_link (GtkLabel *label, graphene_point_t point, GtkWidget *target);

/* Scrolls whatever holds @widget inside @target until that text is in sight. Returns whether that
 * moved anything. */
gboolean ags_shown_text_uncover (GtkWidget *widget, int start, int end, GtkWidget *target);

G_END_DECLS
