/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* A table block, which scrolls sideways when it is too wide. */
#define AGS_TYPE_TABLE_VIEW (ags_table_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsTableView, ags_table_view, AGS, TABLE_VIEW, GtkWidget)

GtkWidget *ags_table_view_new (void);
void ags_table_view_show (AgsTableView *self, AgsBlock *block);

G_END_DECLS
