/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/drawings/ags-drawing.h"

G_BEGIN_DECLS

/* The content of a dialog that shows a drawing as large as fits, and lets one zoom, drag and copy.
 */
#define AGS_TYPE_DRAWING_DIALOG (ags_drawing_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsDrawingDialog, ags_drawing_dialog, AGS, DRAWING_DIALOG, GtkWidget)

void ags_drawing_dialog_present (GtkWidget *parent, AgsDrawing *drawing);

G_END_DECLS
