/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One line of a diff, or two side by side, with their numbers. It draws all of that itself, since
 * a list keeps hundreds of rows. */

#pragma once

#include "ui/review/ags-diff-text.h"

G_BEGIN_DECLS

#define AGS_TYPE_DIFF_ROW (ags_diff_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffRow, ags_diff_row, AGS, DIFF_ROW, GtkWidget)

/* @index is that of one of the file’s pairs if @is_split, and otherwise of one of its lines. */
void ags_diff_row_show (AgsDiffRow *self, AgsDiffText *text, guint index, gboolean is_split);
/* A row out of view paints nothing, so call this whenever its list scrolls or changes size. */
void ags_diff_row_catch_up (AgsDiffRow *self);
/* For a screen reader. */
char *ags_diff_row_describe (AgsDiffRow *self);

G_END_DECLS
