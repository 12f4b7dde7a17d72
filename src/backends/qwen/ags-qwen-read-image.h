/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The daemon does not pass on an image that a tool read, so it is taken from the workspace. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* Gives the bytes of the file at @path in @folder, unless it has changed since @time, in
 * milliseconds on the server’s clock, or is too large: then NULL, and no error. */
void ags_qwen_read_image_async (AgsBackend *backend, const char *folder, const char *path,
                                gint64 time, GCancellable *cancellable,
                                GAsyncReadyCallback callback, gpointer user_data);
GBytes *ags_qwen_read_image_finish (GAsyncResult *result, GError **error);

G_END_DECLS
