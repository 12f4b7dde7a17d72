/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One attempt to follow a topic. It never reopens itself: when it ends, its owner decides.
 *
 * Signals, none of which comes before ags_backend_open_stream () has returned:
 *   batch (AgsBatch *)  Changes. A stream that cannot resume from its cursor begins with a
 *                       snapshot. Repeats are dropped. A new event that changes nothing gives an
 *                       empty batch; a greeting or a heartbeat gives none.
 *   synced ()           Once: all up to now has been delivered, and the rest will be live.
 *   alive ()            Bytes arrived, of any kind.
 *   ended (GError *)    Once, and last. NULL if the server has said that there is no more: at the
 *                       end of a log or, where only executions have streams, when none is live.
 *
 * Its owner closes it before dropping it, which a handler may do too. */

#pragma once

#include <gio/gio.h>

#include "base/ags-fiber.h"
#include "model/ags-batch.h"

G_BEGIN_DECLS

#define AGS_TYPE_STREAM (ags_stream_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsStream, ags_stream, AGS, STREAM, GObject)

struct _AgsStreamClass
{
  GObjectClass parent_class;

  /* Lets go of sockets and requests. Called once, when the stream is closed, ends or is disposed.
   */
  void (*close) (AgsStream *self);

  /* Asks by a second route, on a fresh connection, whether the server has anything that this
   * stream should have delivered by now. It runs in a fiber, disturbs nothing, and takes about a
   * second at most on a good link. */
  gboolean (*check) (AgsStream *self, gboolean *behind, GError **error);
};

void ags_stream_close (AgsStream *self);

void ags_stream_check_async (AgsStream *self, GCancellable *cancellable,
                             GAsyncReadyCallback callback, gpointer user_data);
gboolean ags_stream_check_finish (AgsStream *self, GAsyncResult *result, gboolean *behind,
                                  GError **error);

/* The first wait that the server named, in milliseconds, or 0. */
gint64 ags_stream_get_retry_hint (AgsStream *self);

/* For subclasses. All do nothing once the stream is closed. */
gboolean ags_stream_is_closed (AgsStream *self);
/* Cancelled when the stream closes. */
GCancellable *ags_stream_get_cancellable (AgsStream *self);
void ags_stream_set_retry_hint (AgsStream *self, gint64 milliseconds);
void ags_stream_emit_batch (AgsStream *self, AgsBatch *batch);
void ags_stream_emit_synced (AgsStream *self);
void ags_stream_emit_alive (AgsStream *self);
void ags_stream_end (AgsStream *self, const GError *error);

/* Runs @func in a fiber that holds a reference to the stream, and is cancelled when that closes.
 * An error ends the stream, but never within this call. */
typedef gboolean (*AgsStreamFunc) (AgsStream *self, GError **error);
void ags_stream_run (AgsStream *self, AgsStreamFunc func);

G_END_DECLS
