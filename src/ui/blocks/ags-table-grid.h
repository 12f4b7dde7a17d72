/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* The cells of a table block. The blocks of a run share their columns’ widths. */
#define AGS_TYPE_TABLE_GRID (ags_table_grid_get_type ())
G_DECLARE_FINAL_TYPE (AgsTableGrid, ags_table_grid, AGS, TABLE_GRID, GtkWidget)

GtkWidget *ags_table_grid_new (void);
void ags_table_grid_show (AgsTableGrid *self, AgsBlock *block);

G_END_DECLS
