/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A changed file in a list: its path, what became of it, and its counts. */

#pragma once

#include <gtk/gtk.h>

#include "diff/ags-changed-file.h"

G_BEGIN_DECLS

#define AGS_TYPE_CHANGE_ROW (ags_change_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsChangeRow, ags_change_row, AGS, CHANGE_ROW, GtkBox)

/* It also names its parent, which is what a screen reader meets. */
void ags_change_row_show (AgsChangeRow *self, AgsChangedFile *file);

G_END_DECLS
