/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For widgets of one line that draw their own text. Places count from the start of the line. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The left edge of what has that place and width. */
double ags_line_mirror (GtkWidget *widget, double x, double width);

/* @alignment goes from 0 at the start of the @room to 1 at its end. Returns the width taken.
 * @command is the part of @text that is one, or NULL. */
int ags_line_paint_text (GtkWidget *widget, GtkSnapshot *snapshot, const char *text,
                         const char *command, double x, double room, double alignment,
                         const GdkRGBA *color);

G_END_DECLS
