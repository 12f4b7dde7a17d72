/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-session-stream.h"

#include "backends/stigmer/ags-stigmer-resource.h"
#include "backends/stigmer/ags-stigmer-session.h"
#include "backends/stigmer/ags-stigmer-turn.h"
#include "net/ags-connect-subscriber.h"

struct _AgsStigmerSessionStream
{
  AgsStream parent_instance;

  AgsBackend *backend;
  char *name;
  AgsConnectSubscriber *subscriber;
  JsonObject *execution; /* as last delivered */
};

G_DEFINE_FINAL_TYPE (AgsStigmerSessionStream, ags_stigmer_session_stream, AGS_TYPE_STREAM)

static gboolean load (AgsStream *stream, GError **error);

static gboolean
is_over (JsonObject *execution)
{
  return ags_phase_is_terminal (ags_stigmer_get_phase (execution));
}

static void
remember (AgsStigmerSessionStream *self, JsonObject *execution)
{
  g_clear_pointer (&self->execution, json_object_unref);
  self->execution = json_object_ref (execution);
}

static void
snapshot_cb (AgsStigmerSessionStream *self, JsonObject *execution)
{
  g_autoptr (AgsStream) stream = g_object_ref (AGS_STREAM (self));

  if (!json_object_equal (execution, self->execution))
    {
      g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

      remember (self, execution);
      ags_stigmer_put_turn (batch, execution);
      ags_stream_emit_batch (stream, batch);
    }
  ags_stream_emit_synced (AGS_STREAM (self));

  /* The server does not always close a stream that has nothing more to say. */
  if (is_over (execution) && !ags_stream_is_closed (stream))
    {
      g_clear_object (&self->subscriber);
      ags_stream_run (stream, load);
    }
}

static void
follow (AgsStigmerSessionStream *self, JsonObject *execution)
{
  g_autoptr (JsonObject) request =
      ags_stigmer_request ("value", ags_stigmer_get_id (execution), NULL);

  remember (self, execution);
  self->subscriber = ags_connect_subscriber_new (ags_backend_get_http (self->backend),
                                                 AGS_STIGMER_TURNS ("Query", "subscribe"), request,
                                                 AGS_CONNECT_SNAPSHOTS);
  g_signal_connect_swapped (self->subscriber, "alive", G_CALLBACK (ags_stream_emit_alive), self);
  g_signal_connect_swapped (self->subscriber, "message", G_CALLBACK (snapshot_cb), self);
  g_signal_connect_swapped (self->subscriber, "ended", G_CALLBACK (ags_stream_end), self);

  /* One that has not started may stay silent, which is no fault of the connection. */
  if (ags_stigmer_get_phase (execution) == AGS_PHASE_PENDING)
    ags_stream_emit_synced (AGS_STREAM (self));
}

/* The list may lag behind the stream that has just ended. */
static void
correct_listing (AgsStigmerSessionStream *self, AgsStigmerSession *session)
{
  guint index;

  if (ags_stigmer_session_find (session, "metadata.id", ags_stigmer_get_id (self->execution),
                                &index)
      == NULL)
    return;

  json_object_unref (session->executions->pdata[index]);
  session->executions->pdata[index] = json_object_ref (self->execution);
}

static gboolean
load (AgsStream *stream, GError **error)
{
  AgsStigmerSessionStream *self = AGS_STIGMER_SESSION_STREAM (stream);
  g_autoptr (AgsStigmerSession) session =
      ags_stigmer_session_load (self->backend, self->name, error);
  g_autoptr (AgsBatch) batch = NULL;
  JsonObject *live = NULL;

  if (session == NULL)
    return FALSE;

  correct_listing (self, session);
  batch = ags_stigmer_session_to_batch (session, NULL);
  ags_stream_emit_batch (stream, batch);

  for (guint i = session->executions->len; i > 0 && !is_over (session->executions->pdata[i - 1]);
       i--)
    live = session->executions->pdata[i - 1];

  if (live == NULL)
    ags_stream_end (stream, NULL);
  else if (!ags_stream_is_closed (stream))
    follow (self, live);
  return TRUE;
}

static gboolean
ags_stigmer_session_stream_check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsStigmerSessionStream *self = AGS_STIGMER_SESSION_STREAM (stream);
  g_autoptr (JsonObject) execution =
      ags_stigmer_get (self->backend, AGS_STIGMER_TURNS ("Query", "get"),
                       ags_stigmer_get_id (self->execution), error);

  *behind = execution != NULL && !json_object_equal (execution, self->execution);
  return execution != NULL;
}

static void
ags_stigmer_session_stream_close (AgsStream *stream)
{
  g_clear_object (&AGS_STIGMER_SESSION_STREAM (stream)->subscriber);
}

static void
ags_stigmer_session_stream_finalize (GObject *object)
{
  AgsStigmerSessionStream *self = AGS_STIGMER_SESSION_STREAM (object);

  g_object_unref (self->backend);
  g_free (self->name);
  json_object_unref (self->execution);

  G_OBJECT_CLASS (ags_stigmer_session_stream_parent_class)->finalize (object);
}

static void
ags_stigmer_session_stream_class_init (AgsStigmerSessionStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_stigmer_session_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_stigmer_session_stream_close;
  AGS_STREAM_CLASS (klass)->check = ags_stigmer_session_stream_check;
}

static void
ags_stigmer_session_stream_init (AgsStigmerSessionStream *self)
{
  self->execution = json_object_new ();
}

AgsStream *
ags_stigmer_session_stream_new (AgsBackend *backend, const char *name)
{
  AgsStigmerSessionStream *self = g_object_new (AGS_TYPE_STIGMER_SESSION_STREAM, NULL);

  self->backend = g_object_ref (backend);
  self->name = g_strdup (name);
  ags_stream_run (AGS_STREAM (self), load);
  return AGS_STREAM (self);
}
