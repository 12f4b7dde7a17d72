/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-stream.h"

#include "net/ags-json.h"

typedef struct
{
  AgsBackend *backend;
  AgsT3Request *request;
  gboolean is_synchronized; /* by the items in hand */
  gint64 missed_until;      /* the last event that a check found */
} AgsT3StreamPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsT3Stream, ags_t3_stream, AGS_TYPE_STREAM)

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

static AgsT3Request *
subscribe (AgsT3Stream *self, gint64 after)
{
  AgsT3StreamClass *klass = AGS_T3_STREAM_GET_CLASS (self);
  g_autoptr (JsonObject) payload = json_object_new ();

  if (klass->name_topic != NULL)
    klass->name_topic (self, payload);
  if (after >= 0)
    ags_json_set_int (payload, "afterSequence", after);
  ags_json_set_boolean (payload, "requestCompletionMarker", TRUE);
  return ags_t3_rpc_subscribe (ags_t3_get_rpc (ags_t3_stream_get_backend (self)), klass->method,
                               payload);
}

/* One counter serves the whole server, so only a replay can tell whether any event was ours. The
 * request also has the socket itself checked. */
static gboolean
ags_t3_stream_check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsT3Stream *self = AGS_T3_STREAM (stream);
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);
  g_autoptr (AgsT3Request) replay = subscribe (self, get_sequence (self));
  gint64 newest = 0;
  JsonArray *items;

  do
    {
      items = ags_t3_request_read (replay, error);
      if (items == NULL)
        return FALSE;

      for (guint i = 0; i < ags_json_length (items); i++)
        {
          JsonObject *item = ags_json_object_at (items, i);

          newest = MAX (newest, ags_json_int (item, "snapshot.snapshotSequence",
                                              ags_t3_item_get_sequence (item)));
        }
      *behind = newest > get_sequence (self);
    }
  while (!*behind && !is_synchronized (items));

  priv->missed_until = newest;
  return TRUE;
}

static void
ags_t3_stream_close (AgsStream *stream)
{
  AgsT3Stream *self = AGS_T3_STREAM (stream);
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  /* A socket that has lost one subscription may lose the next. */
  if (priv->missed_until > MAX (get_sequence (self), 0))
    ags_t3_request_distrust (priv->request);
  ags_t3_request_cancel (priv->request);
}

static void
ags_t3_stream_finalize (GObject *object)
{
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (AGS_T3_STREAM (object));

  ags_t3_request_free (priv->request);
  g_object_unref (priv->backend);

  G_OBJECT_CLASS (ags_t3_stream_parent_class)->finalize (object);
}

static void
ags_t3_stream_class_init (AgsT3StreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_t3_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_t3_stream_close;
  AGS_STREAM_CLASS (klass)->check = ags_t3_stream_check;
}

static void
ags_t3_stream_init (AgsT3Stream *self)
{
}

void
ags_t3_stream_start (AgsT3Stream *self, AgsBackend *backend, AgsStreamFunc follow)
{
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  priv->backend = g_object_ref (backend);
  priv->request = subscribe (self, get_sequence (self));
  ags_stream_run (AGS_STREAM (self), follow);
}

AgsBackend *
ags_t3_stream_get_backend (AgsT3Stream *self)
{
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  return priv->backend;
}

JsonArray *
ags_t3_stream_read (AgsT3Stream *self, GError **error)
{
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);
  JsonArray *items;

  if (priv->is_synchronized)
    ags_stream_emit_synced (AGS_STREAM (self));

  items = ags_t3_request_read (priv->request, error);
  priv->is_synchronized = is_synchronized (items);
  if (items != NULL)
    ags_stream_emit_alive (AGS_STREAM (self));
  return items;
}

void
ags_t3_stream_start_over (AgsT3Stream *self)
{
  AgsT3StreamPrivate *priv = ags_t3_stream_get_instance_private (self);

  if (ags_stream_is_closed (AGS_STREAM (self)))
    return;

  ags_t3_request_free (priv->request);
  priv->request = subscribe (self, -1);
  priv->is_synchronized = FALSE;
}

gint64
ags_t3_item_get_sequence (JsonObject *item)
{
  return ags_json_int (item, "event.sequence", ags_json_int (item, "sequence", 0));
}
