/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/drawings/ags-drawing.h"

G_BEGIN_DECLS

/* A drawing in the middle of this widget, in its colour, at the size of its font times a zoom, or
 * as much smaller as it takes to fit. It is painted for the very pixels that it covers. */
#define AGS_TYPE_DRAWING_PICTURE (ags_drawing_picture_get_type ())
G_DECLARE_FINAL_TYPE (AgsDrawingPicture, ags_drawing_picture, AGS, DRAWING_PICTURE, GtkWidget)

GtkWidget *ags_drawing_picture_new (void);
/* @drawing may be NULL. */
void ags_drawing_picture_set_drawing (AgsDrawingPicture *self, AgsDrawing *drawing);
AgsDrawing *ags_drawing_picture_get_drawing (AgsDrawingPicture *self);
/* It asks for the width of the first at the least, and grows as far as the second. 0 and 1 at
 * first. */
void ags_drawing_picture_set_zoom_range (AgsDrawingPicture *self, double smallest, double largest);
/* As it is now. */
double ags_drawing_picture_get_zoom (AgsDrawingPicture *self);
/* Puts it on the clipboard, on its background and large enough for a document. */
void ags_drawing_picture_copy (AgsDrawingPicture *self);

/* The size of a widget's font, in pixels. */
double ags_get_em (GtkWidget *widget);

G_END_DECLS
