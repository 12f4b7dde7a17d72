/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/drawings/ags-drawing.h"

G_BEGIN_DECLS

/* A drawing as a block of a reply, with ways to enlarge and copy it. A wide one shrinks as far as
 * it stays legible, and then scrolls. Its source is there as text for assistive technology. */
#define AGS_TYPE_DRAWING_VIEW (ags_drawing_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsDrawingView, ags_drawing_view, AGS, DRAWING_VIEW, GtkWidget)

GtkWidget *ags_drawing_view_new (void);
/* One that has a size. With NULL it hides. */
void ags_drawing_view_set_drawing (AgsDrawingView *self, AgsDrawing *drawing);

G_END_DECLS
