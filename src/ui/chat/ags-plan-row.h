/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A plan, as a checklist. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_PLAN_ROW (ags_plan_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsPlanRow, ags_plan_row, AGS, PLAN_ROW, GtkBox)

GtkWidget *ags_plan_row_new (AgsRow *row);

/* @steps is of AGS_PLAN_TYPE. */
char *ags_plan_describe (GVariant *steps);
void ags_plan_list_steps (GVariant *steps, GtkBox *box);

G_END_DECLS
