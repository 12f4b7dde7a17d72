/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Wraps text whose characters are all equally wide, by counting them. That tells the height of a
 * line without the cost of laying it out. */

#pragma once

#include <pango/pango.h>

G_BEGIN_DECLS

#define AGS_TAB_COLUMNS 4

guint ags_columns_count_rows (const char *text, guint n_columns);
/* Returns @text with a newline between those rows, and moves @attributes to match. */
char *ags_columns_wrap (const char *text, guint n_columns, PangoAttrList *attributes);

G_END_DECLS
