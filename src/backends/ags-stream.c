/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-stream.h"

typedef struct
{
  GCancellable *cancellable;
  gint64 retry_hint;
  gboolean synced;
} AgsStreamPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsStream, ags_stream, G_TYPE_OBJECT)

enum
{
  BATCH,
  SYNCED,
  ALIVE,
  ENDED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void
ags_stream_dispose (GObject *object)
{
  ags_stream_close (AGS_STREAM (object));

  G_OBJECT_CLASS (ags_stream_parent_class)->dispose (object);
}

static void
ags_stream_finalize (GObject *object)
{
  AgsStreamPrivate *priv = ags_stream_get_instance_private (AGS_STREAM (object));

  g_object_unref (priv->cancellable);

  G_OBJECT_CLASS (ags_stream_parent_class)->finalize (object);
}

static void
ags_stream_class_init (AgsStreamClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->dispose = ags_stream_dispose;
  object_class->finalize = ags_stream_finalize;

  signals[BATCH] = g_signal_new ("batch", AGS_TYPE_STREAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, AGS_TYPE_BATCH | G_SIGNAL_TYPE_STATIC_SCOPE);
  signals[SYNCED] = g_signal_new ("synced", AGS_TYPE_STREAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                  G_TYPE_NONE, 0);
  signals[ALIVE] = g_signal_new ("alive", AGS_TYPE_STREAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
  signals[ENDED] = g_signal_new ("ended", AGS_TYPE_STREAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_ERROR);
}

static void
ags_stream_init (AgsStream *self)
{
  AgsStreamPrivate *priv = ags_stream_get_instance_private (self);

  priv->cancellable = g_cancellable_new ();
}

void
ags_stream_close (AgsStream *self)
{
  g_return_if_fail (AGS_IS_STREAM (self));

  if (ags_stream_is_closed (self))
    return;

  g_cancellable_cancel (ags_stream_get_cancellable (self));
  AGS_STREAM_GET_CLASS (self)->close (self);
}

void
ags_stream_check_async (AgsStream *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_source_tag (task, ags_stream_check_async);
  AGS_STREAM_GET_CLASS (self)->check (self, task);
}

gboolean
ags_stream_check_finish (AgsStream *self, GAsyncResult *result, gboolean *behind, GError **error)
{
  gboolean failed = g_task_had_error (G_TASK (result));

  *behind = g_task_propagate_boolean (G_TASK (result), error);
  return !failed;
}

gint64
ags_stream_get_retry_hint (AgsStream *self)
{
  AgsStreamPrivate *priv = ags_stream_get_instance_private (self);

  return priv->retry_hint;
}

gboolean
ags_stream_is_closed (AgsStream *self)
{
  return g_cancellable_is_cancelled (ags_stream_get_cancellable (self));
}

GCancellable *
ags_stream_get_cancellable (AgsStream *self)
{
  AgsStreamPrivate *priv = ags_stream_get_instance_private (self);

  return priv->cancellable;
}

void
ags_stream_set_retry_hint (AgsStream *self, gint64 milliseconds)
{
  AgsStreamPrivate *priv = ags_stream_get_instance_private (self);

  priv->retry_hint = milliseconds;
}

void
ags_stream_emit_batch (AgsStream *self, AgsBatch *batch)
{
  if (!ags_stream_is_closed (self))
    g_signal_emit (self, signals[BATCH], 0, batch);
}

void
ags_stream_emit_synced (AgsStream *self)
{
  AgsStreamPrivate *priv = ags_stream_get_instance_private (self);

  if (ags_stream_is_closed (self) || priv->synced)
    return;

  priv->synced = TRUE;
  g_signal_emit (self, signals[SYNCED], 0);
}

void
ags_stream_emit_alive (AgsStream *self)
{
  if (!ags_stream_is_closed (self))
    g_signal_emit (self, signals[ALIVE], 0);
}

void
ags_stream_end (AgsStream *self, const GError *error)
{
  g_autoptr (AgsStream) held = g_object_ref (self);
  /* Closing may free whatever owns @error. */
  g_autoptr (GError) cause = error != NULL ? g_error_copy (error) : NULL;

  if (ags_stream_is_closed (held))
    return;

  ags_stream_close (held);
  g_signal_emit (held, signals[ENDED], 0, cause);
}

gpointer
ags_stream_new_ticket (gpointer self)
{
  GWeakRef *ticket = g_new (GWeakRef, 1);

  g_weak_ref_init (ticket, self);
  return ticket;
}

gpointer
ags_stream_redeem (gpointer ticket)
{
  g_autoptr (AgsStream) self = g_weak_ref_get (ticket);

  g_weak_ref_clear (ticket);
  g_free (ticket);
  return self != NULL && !ags_stream_is_closed (self) ? g_steal_pointer (&self) : NULL;
}
