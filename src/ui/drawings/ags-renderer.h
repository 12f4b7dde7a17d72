/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The app's end of agent-shell-renderer, which runs from the first request until it has had none
 * for a while. It takes the newest request first, since that is the likeliest to be in view. */

#pragma once

#include <gtk/gtk.h>

#include "base/ags-drawing-protocol.h"

G_BEGIN_DECLS

/* An error's code is an AgsDrawingStatus, and its message the detail, which may be empty. */
#define AGS_RENDERER_ERROR (ags_renderer_error_quark ())
GQuark ags_renderer_error_quark (void);

/* FALSE in a build without the libraries. */
gboolean ags_renderer_is_installed (void);

/* Cancelling withdraws a request whose turn has not come. */
void ags_renderer_draw_async (gpointer source_object, AgsDrawingKind kind, const char *source,
                              const char *font_family, const AgsDrawingCanvas *canvas,
                              GCancellable *cancellable, GAsyncReadyCallback callback,
                              gpointer user_data);
/* @texture is set only if the canvas had pixels. */
gboolean ags_renderer_draw_finish (GAsyncResult *result, AgsDrawingSize *size, GdkTexture **texture,
                                   GError **error);

G_END_DECLS
