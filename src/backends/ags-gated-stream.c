/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/ags-gated-stream.h"

#include "base/ags-property.h"

#define AGS_TYPE_GATED_STREAM (ags_gated_stream_get_type ())
G_DECLARE_FINAL_TYPE (AgsGatedStream, ags_gated_stream, AGS, GATED_STREAM, AgsStream)

struct _AgsGatedStream
{
  AgsStream parent_instance;

  AgsBackend *backend;
  AgsTopic topic;
  char *cursor;
  AgsStream *inner;
};

G_DEFINE_FINAL_TYPE (AgsGatedStream, ags_gated_stream, AGS_TYPE_STREAM)

static gboolean
open_inner (AgsStream *stream, GError **error)
{
  AgsGatedStream *self = AGS_GATED_STREAM (stream);

  if (!ags_backend_reach_topic (self->backend, &self->topic, error))
    return FALSE;
  if (ags_stream_is_closed (stream))
    return TRUE;

  self->inner = AGS_BACKEND_GET_CLASS (self->backend)
                    ->open_stream (self->backend, &self->topic, self->cursor);
  AGS_WATCH (self, self->inner, "batch", ags_stream_emit_batch);
  AGS_WATCH (self, self->inner, "synced", ags_stream_emit_synced);
  AGS_WATCH (self, self->inner, "alive", ags_stream_emit_alive);
  AGS_WATCH (self, self->inner, "ended", ags_stream_end);
  return TRUE;
}

static void
ags_gated_stream_close (AgsStream *stream)
{
  AgsStream *inner = AGS_GATED_STREAM (stream)->inner;

  if (inner == NULL)
    return;

  ags_stream_set_retry_hint (stream, ags_stream_get_retry_hint (inner));
  ags_stream_close (inner);
}

static gboolean
check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsStream *inner = AGS_GATED_STREAM (stream)->inner;

  return inner == NULL || AGS_STREAM_GET_CLASS (inner)->check (inner, behind, error);
}

static void
ags_gated_stream_finalize (GObject *object)
{
  AgsGatedStream *self = AGS_GATED_STREAM (object);

  g_clear_object (&self->inner);
  g_free (self->cursor);
  ags_topic_clear (&self->topic);
  g_object_unref (self->backend);

  G_OBJECT_CLASS (ags_gated_stream_parent_class)->finalize (object);
}

static void
ags_gated_stream_class_init (AgsGatedStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_gated_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_gated_stream_close;
  AGS_STREAM_CLASS (klass)->check = check;
}

static void
ags_gated_stream_init (AgsGatedStream *self)
{
}

AgsStream *
ags_gated_stream_new (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  AgsGatedStream *self = g_object_new (AGS_TYPE_GATED_STREAM, NULL);

  self->backend = g_object_ref (backend);
  self->topic = ags_topic_copy (topic);
  self->cursor = g_strdup (cursor);
  ags_stream_run (AGS_STREAM (self), open_inner);
  return AGS_STREAM (self);
}
