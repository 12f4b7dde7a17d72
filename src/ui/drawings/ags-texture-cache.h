/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The pixels of drawings, of which those that were used longest ago are let go. */

#pragma once

#include <gtk/gtk.h>

#include "base/ags-drawing-protocol.h"

G_BEGIN_DECLS

#define AGS_TEXTURE_CACHE_BYTES (32 << 20)

/* @id is a drawing's. It gives no reference. */
GdkTexture *ags_texture_cache_find (guint id, const AgsDrawingCanvas *canvas);
void ags_texture_cache_add (guint id, const AgsDrawingCanvas *canvas, GdkTexture *texture);

G_END_DECLS
