/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For pollable streams that have no descriptor, and change only on the main thread. */

#pragma once

#include <gio/gio.h>

G_BEGIN_DECLS

/* As their create_source (). */
GSource *ags_own_stream_create_input_source (GPollableInputStream *stream,
                                             GCancellable *cancellable);
GSource *ags_own_stream_create_output_source (GPollableOutputStream *stream,
                                              GCancellable *cancellable);

/* Ends a close_async (), which GIO would run on another thread. Its own finish functions take this
 * result. */
void ags_own_stream_return_closed (gpointer stream, GAsyncReadyCallback callback,
                                   gpointer user_data);

G_END_DECLS
