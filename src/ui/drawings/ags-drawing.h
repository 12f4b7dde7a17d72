/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "base/ags-drawing-protocol.h"

G_BEGIN_DECLS

/* A formula or diagram, shared by all that show the same source, and remembered for a while after
 * them, so that a row that comes back has its height at once. It is measured from the start.
 *
 * "is-shown": it has a size, and nobody has asked for its source. "problem": why it cannot be
 * drawn, for the user, or NULL. */
#define AGS_TYPE_DRAWING (ags_drawing_get_type ())
G_DECLARE_FINAL_TYPE (AgsDrawing, ags_drawing, AGS, DRAWING, GObject)

/* NULL if this build draws nothing. Give it back with ags_drawing_release (). */
AgsDrawing *ags_drawing_acquire (AgsDrawingKind kind, const char *source);
AgsDrawing *ags_drawing_hold (AgsDrawing *self);
void ags_drawing_release (AgsDrawing *self);

AgsDrawingKind ags_drawing_get_kind (AgsDrawing *self);
/* “Formula” or “Diagram”. */
const char *ags_drawing_get_name (AgsDrawing *self);
const char *ags_drawing_get_source (AgsDrawing *self);
/* NULL until it is known, and after a failure. */
const AgsDrawingSize *ags_drawing_get_size (AgsDrawing *self);
const char *ags_drawing_get_problem (AgsDrawing *self);
gboolean ags_drawing_is_shown (AgsDrawing *self);
void ags_drawing_set_prefers_source (AgsDrawing *self, gboolean prefers_source);

/* Pixels that are at hand, with no reference; or NULL. */
GdkTexture *ags_drawing_find_texture (AgsDrawing *self, const AgsDrawingCanvas *canvas);
/* NULL comes of it if it was cancelled, or if the drawing now has a problem. */
void ags_drawing_paint_async (AgsDrawing *self, const AgsDrawingCanvas *canvas,
                              GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer user_data);
GdkTexture *ags_drawing_paint_finish (AgsDrawing *self, GAsyncResult *result);

G_END_DECLS
