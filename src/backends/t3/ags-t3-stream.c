/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-stream.h"

#include "net/ags-json.h"

typedef struct
{
  AgsT3Backend *backend;
  guint request;
  JsonArray *items;    /* the chunk that is being prepared for */
  gint64 missed_until; /* the last event that a check found */
} AgsT3StreamPrivate;

typedef struct
{
  guint request;
  gint64 newest;
} Check;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsT3Stream, ags_t3_stream, AGS_TYPE_STREAM)

static AgsT3Rpc *
get_rpc (AgsT3Stream *self)
{
  return ags_t3_backend_get_rpc (ags_t3_stream_get_backend (self));
}

static gint64
get_sequence (AgsT3Stream *self)
{
  return AGS_T3_STREAM_GET_CLASS (self)->get_sequence (self);
}

static gboolean
is_synchronized (JsonArray *items)
{
  return ags_json_find (items, "kind", "synchronized") != NULL;
}

static guint
subscribe (AgsT3Stream *self, gint64 after, const AgsT3Handler *handler, gpointer user_data)
{
  AgsT3StreamClass *klass = AGS_T3_STREAM_GET_CLASS (self);
  g_autoptr (JsonObject) payload = json_object_new ();

  if (klass->name_topic != NULL)
    klass->name_topic (self, payload);
  if (after >= 0)
    ags_json_set_int (payload, "afterSequence", after);
  ags_json_set_boolean (payload, "requestCompletionMarker", TRUE);
  return ags_t3_rpc_request (get_rpc (self), klass->method, payload, handler, user_data);
}

static void follow (AgsT3Stream *self, gint64 after);

static void
prepared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsT3Stream) self = user_data;
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);
  g_autoptr (JsonArray) items = g_steal_pointer (&priv->items);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) prepared = g_task_propagate_pointer (G_TASK (result), &error);

  if (error != NULL)
    ags_stream_end (AGS_STREAM (self), error);
  else if (AGS_T3_STREAM_GET_CLASS (self)->take (self, items, prepared))
    {
      ags_t3_rpc_acknowledge (get_rpc (self), priv->request);
      if (is_synchronized (items))
        ags_stream_emit_synced (AGS_STREAM (self));
    }
  else if (!ags_stream_is_closed (AGS_STREAM (self)))
    follow (self, -1);
}

static GTask *
new_task (AgsT3Stream *self, GAsyncReadyCallback callback)
{
  GTask *task =
      g_task_new (ags_t3_stream_get_backend (self), ags_stream_get_cancellable (AGS_STREAM (self)),
                  callback, g_object_ref (self));

  g_task_set_task_data (task, self, NULL);
  return task;
}

static void
chunk_cb (JsonArray *items, gpointer user_data)
{
  AgsT3Stream *self = user_data;
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);
  g_autoptr (GTask) task = NULL;

  /* A chunk that was not waited for would overtake the one in hand. */
  if (priv->items != NULL)
    {
      ags_t3_rpc_distrust (get_rpc (self), priv->request);
      return;
    }

  priv->items = items != NULL ? json_array_ref (items) : json_array_new ();
  task = new_task (self, prepared_cb);
  AGS_T3_STREAM_GET_CLASS (self)->prepare (self, priv->items, task);
  ags_stream_emit_alive (AGS_STREAM (self));
}

static void
ended_cb (JsonObject *value, const GError *error, gpointer user_data)
{
  AgsT3StreamClass *klass = AGS_T3_STREAM_GET_CLASS (user_data);

  if (klass->fail != NULL)
    klass->fail (user_data, error);
  else
    ags_stream_end (user_data, error);
}

static void
follow (AgsT3Stream *self, gint64 after)
{
  static const AgsT3Handler handler = { chunk_cb, ended_cb };
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  ags_t3_rpc_cancel (get_rpc (self), priv->request);
  priv->request = subscribe (self, after, &handler, self);
}

static void
replayed_cb (JsonArray *items, gpointer user_data)
{
  GTask *task = user_data;
  AgsT3Stream *self = g_task_get_source_object (task);
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);
  Check *check = g_task_get_task_data (task);

  for (guint i = 0; i < ags_json_length (items); i++)
    {
      JsonObject *item = ags_json_object_at (items, i);

      check->newest = MAX (check->newest, ags_json_int (item, "snapshot.snapshotSequence",
                                                        ags_t3_item_get_sequence (item)));
    }

  if (check->newest <= get_sequence (self) && !is_synchronized (items))
    {
      ags_t3_rpc_acknowledge (get_rpc (self), check->request);
      return;
    }

  if (!g_cancellable_is_cancelled (g_task_get_cancellable (task)))
    priv->missed_until = check->newest;
  ags_t3_rpc_cancel (get_rpc (self), check->request);
  g_task_return_boolean (task, check->newest > get_sequence (self));
  g_object_unref (task);
}

static void
replay_failed_cb (JsonObject *value, const GError *error, gpointer task)
{
  g_task_return_error (task, g_error_copy (error));
  g_object_unref (task);
}

/* One counter serves the whole server, so only a replay can tell whether any event was ours. The
 * request also has the socket itself checked. */
static void
ags_t3_stream_check (AgsStream *stream, GTask *task)
{
  static const AgsT3Handler handler = { replayed_cb, replay_failed_cb };
  AgsT3Stream *self = AGS_T3_STREAM (stream);
  Check *check = g_new0 (Check, 1);

  g_task_set_task_data (task, check, g_free);
  check->request = subscribe (self, get_sequence (self), &handler, task);
}

static void
ags_t3_stream_close (AgsStream *stream)
{
  AgsT3Stream *self = AGS_T3_STREAM (stream);
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  /* A socket that has lost one subscription may lose the next. */
  if (priv->missed_until > MAX (get_sequence (self), 0))
    ags_t3_rpc_distrust (get_rpc (self), priv->request);
  ags_t3_rpc_cancel (get_rpc (self), priv->request);
}

static void
ags_t3_stream_finalize (GObject *object)
{
  g_object_unref (ags_t3_stream_get_backend (AGS_T3_STREAM (object)));

  G_OBJECT_CLASS (ags_t3_stream_parent_class)->finalize (object);
}

static void
ags_t3_stream_class_init (AgsT3StreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_t3_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_t3_stream_close;
  AGS_STREAM_CLASS (klass)->check_task = ags_t3_stream_check;
}

static void
ags_t3_stream_init (AgsT3Stream *self)
{
}

void
ags_t3_stream_start (AgsT3Stream *self, AgsT3Backend *backend)
{
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  priv->backend = g_object_ref (backend);
  follow (self, get_sequence (self));
}

AgsT3Backend *
ags_t3_stream_get_backend (AgsT3Stream *self)
{
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  return priv->backend;
}

static void
task_done_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsStream) stream = user_data;
  g_autoptr (GError) error = NULL;

  if (!g_task_propagate_boolean (G_TASK (result), &error))
    ags_stream_end (stream, error);
}

GTask *
ags_t3_stream_new_task (AgsT3Stream *self)
{
  return new_task (self, task_done_cb);
}

void
ags_t3_stream_prepared (GTask *task, JsonObject *answer)
{
  g_task_return_pointer (task, answer != NULL ? json_object_ref (answer) : NULL,
                         answer != NULL ? (GDestroyNotify) json_object_unref : NULL);
}

gint64
ags_t3_item_get_sequence (JsonObject *item)
{
  return ags_json_int (item, "event.sequence", ags_json_int (item, "sequence", 0));
}
