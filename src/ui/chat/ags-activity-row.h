/* SPDX-License-Identifier: GPL-3.0-or-later */

/* “Working…”, with the time so far, the step under way and a command’s last lines. */

#pragma once

#include <gtk/gtk.h>

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

#define AGS_TYPE_ACTIVITY_ROW (ags_activity_row_get_type ())
G_DECLARE_FINAL_TYPE (AgsActivityRow, ags_activity_row, AGS, ACTIVITY_ROW, GtkBox)

GtkWidget *ags_activity_row_new (AgsRow *row);

G_END_DECLS
