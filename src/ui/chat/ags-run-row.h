/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The line that a run of steps folds into. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_RUN_ROW (ags_run_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsRunRow, ags_run_row, AGS, RUN_ROW, GtkBox)

GtkWidget *ags_run_row_new (AgsRow *row);

G_END_DECLS
