/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-stream.h"

#include "base/ags-property.h"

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

  signals[BATCH] = AGS_SIGNAL (klass, "batch", 1, AGS_TYPE_BATCH | G_SIGNAL_TYPE_STATIC_SCOPE);
  signals[SYNCED] = AGS_SIGNAL (klass, "synced", 0);
  signals[ALIVE] = AGS_SIGNAL (klass, "alive", 0);
  signals[ENDED] = AGS_SIGNAL (klass, "ended", 1, G_TYPE_ERROR);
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

static void
run_check (gpointer data)
{
  g_autoptr (GTask) task = data;
  AgsStream *self = g_task_get_source_object (task);
  gboolean behind = FALSE;
  GError *error = NULL;

  if (AGS_STREAM_GET_CLASS (self)->check (self, &behind, &error))
    g_task_return_boolean (task, behind);
  else
    g_task_return_error (task, error);
}

void
ags_stream_check_async (AgsStream *self, GCancellable *cancellable, GAsyncReadyCallback callback,
                        gpointer user_data)
{
  GTask *task = g_task_new (self, cancellable, callback, user_data);

  g_task_set_source_tag (task, ags_stream_check_async);
  ags_fiber_start (cancellable, run_check, task);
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

static void
ran_cb (GObject *self, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;

  if (!g_task_propagate_boolean (G_TASK (result), &error))
    ags_stream_end (AGS_STREAM (self), error);
}

static void
run (gpointer data)
{
  g_autoptr (GTask) task = data;
  AgsStreamFunc func = g_task_get_task_data (task);
  GError *error = NULL;

  if (func (g_task_get_source_object (task), &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

void
ags_stream_run (AgsStream *self, AgsStreamFunc func)
{
  GTask *task = g_task_new (self, NULL, ran_cb, NULL);

  g_task_set_task_data (task, func, NULL);
  ags_fiber_start (ags_stream_get_cancellable (self), run, task);
}
