/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Matches where they are on screen. They are painted over whatever labels and text views a row is
 * made of, so no kind of row needs to know of them. */

#pragma once

#include <gtk/gtk.h>

#include "store/ags-needle.h"

G_BEGIN_DECLS

#define AGS_NO_MARK G_MAXUINT

/* Paints the matches in @row onto @target, and stresses the one numbered @current. If the row does
 * not show that one, it is outlined as a whole. */
void ags_marks_paint (GtkWidget *row, const AgsNeedle *needle, guint current, GtkWidget *target,
                      GtkSnapshot *snapshot);

/* Has @row show more of its text, or scroll inside itself, until it shows that match. Returns
 * whether it does, or never will; otherwise call again after a layout. */
gboolean ags_marks_uncover (GtkWidget *row, const AgsNeedle *needle, guint index);
/* Where that match is in @target, or else the row. */
graphene_rect_t ags_marks_locate (GtkWidget *row, const AgsNeedle *needle, guint index,
                                  GtkWidget *target);

G_END_DECLS
