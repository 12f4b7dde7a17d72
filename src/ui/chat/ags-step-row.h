/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A tool call or reasoning in one line, which expands. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_STEP_ROW (ags_step_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsStepRow, ags_step_row, AGS, STEP_ROW, GtkBox)

GtkWidget *ags_step_row_new (AgsRow *row);

G_END_DECLS
