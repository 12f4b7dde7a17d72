/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Decodes images that nobody vouches for: one at a time, on another thread, within limits. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* A PNG, JPEG, GIF or WebP image, turned upright and scaled down to fit that size. An error says
 * why not, in words for the user. */
void ags_load_image_async (const char *base64, int max_width, int max_height,
                           GCancellable *cancellable, GAsyncReadyCallback callback,
                           gpointer user_data);
void ags_load_image_bytes_async (GBytes *bytes, int max_width, int max_height,
                                 GCancellable *cancellable, GAsyncReadyCallback callback,
                                 gpointer user_data);
GdkTexture *ags_load_image_finish (GAsyncResult *result, GError **error);

G_END_DECLS
