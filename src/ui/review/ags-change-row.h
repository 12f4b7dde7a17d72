/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A changed file in a list: its path, what became of it, who changed it, and its counts. */

#pragma once

#include <gtk/gtk.h>

#include "workspace/ags-listed-file.h"

G_BEGIN_DECLS

#define AGS_TYPE_CHANGE_ROW (ags_change_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsChangeRow, ags_change_row, AGS, CHANGE_ROW, GtkBox)

/* Returns what a screen reader should call it. One that @is_brief names no authors. */
char *ags_change_row_show (AgsChangeRow *self, AgsListedFile *file, gboolean is_brief);

G_END_DECLS
