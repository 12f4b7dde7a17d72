/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-log-stream.h"

#include "backends/stigmer/ags-stigmer-event.h"
#include "backends/stigmer/ags-stigmer-log.h"
#include "net/ags-connect-subscriber.h"

struct _AgsStigmerLogStream
{
  AgsStream parent_instance;

  AgsBackend *backend;
  AgsStigmerLog *log;
  AgsConnectSubscriber *subscriber;
  gint64 streamed; /* the last event that the subscriber is past */
  gboolean has_ended;

  gboolean is_loading;
  gboolean must_load_again;
  GPtrArray *checks; /* GTask: they wait for the load */
};

G_DEFINE_FINAL_TYPE (AgsStigmerLogStream, ags_stigmer_log_stream, AGS_TYPE_STREAM)

static void load (AgsStigmerLogStream *self);

static void
event_cb (AgsStigmerLogStream *self, JsonObject *event)
{
  g_autoptr (AgsStream) stream = g_object_ref (AGS_STREAM (self));
  g_autoptr (AgsBatch) batch = ags_stigmer_log_read_event (self->log, event);

  self->streamed = MAX (self->streamed, ags_stigmer_event_get_sequence (event));
  if (batch == NULL)
    return;

  ags_stream_emit_batch (stream, batch);
  if (g_str_has_prefix (ags_json_string (event, "eventType") ?: "", "execution_"))
    load (self);
}

static void
ended_cb (AgsStigmerLogStream *self, const GError *error)
{
  self->has_ended = TRUE;
  if (error != NULL)
    ags_stream_end (AGS_STREAM (self), error);
  else
    load (self);
}

static void
subscribe (AgsStigmerLogStream *self)
{
  g_autoptr (JsonObject) request = ags_stigmer_log_new_request (self->log);
  gboolean is_first = self->subscriber == NULL;

  g_clear_object (&self->subscriber);
  self->streamed = ags_stigmer_log_get_sequence (self->log);
  self->subscriber = ags_connect_subscriber_new (ags_backend_get_http (self->backend),
                                                 AGS_STIGMER_WORKFLOWS ("Query", "subscribeEvents"),
                                                 request, AGS_CONNECT_EVENTS);
  g_signal_connect_swapped (self->subscriber, "alive", G_CALLBACK (ags_stream_emit_alive), self);
  g_signal_connect_swapped (self->subscriber, "message", G_CALLBACK (event_cb), self);
  g_signal_connect_swapped (self->subscriber, "ended", G_CALLBACK (ended_cb), self);

  /* The server sends not even its headers until there is an event. */
  if (is_first)
    ags_stream_emit_synced (AGS_STREAM (self));
}

static void
finish_checks (AgsStigmerLogStream *self, const GError *error)
{
  while (self->checks->len > 0)
    {
      g_autoptr (GTask) task = g_ptr_array_steal_index (self->checks, 0);

      if (!ags_stigmer_fail (task, error))
        g_task_return_boolean (task, FALSE);
    }
}

static void
loaded_cb (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsStream) stream = user_data;
  AgsStigmerLogStream *self = user_data;
  g_autoptr (GError) error = NULL;
  gboolean is_news = FALSE;
  g_autoptr (AgsBatch) batch = ags_stigmer_log_load_finish (self->log, result, &is_news, &error);

  self->is_loading = FALSE;
  if (is_news)
    ags_stream_emit_batch (stream, batch);
  finish_checks (self, error);

  if (batch == NULL)
    ags_stream_end (stream, error);
  else if (batch->has_more || self->must_load_again)
    load (self);
  else if (self->has_ended || ags_phase_is_terminal (ags_stigmer_log_get_phase (self->log)))
    ags_stream_end (stream, NULL);
  else if (!ags_stream_is_closed (stream)
           && (self->subscriber == NULL
               || self->streamed > ags_stigmer_log_get_sequence (self->log)))
    subscribe (self); /* in the second case, the log has begun anew */
}

static void
load (AgsStigmerLogStream *self)
{
  self->must_load_again = self->is_loading;
  if (self->is_loading || ags_stream_is_closed (AGS_STREAM (self)))
    return;

  self->is_loading = TRUE;
  ags_stigmer_log_load_async (self->log, self->backend,
                              ags_stream_get_cancellable (AGS_STREAM (self)), loaded_cb,
                              g_object_ref (self));
}

/* The server's stream lags its log by design, so it is behind only if it still owes what an earlier
 * check has found. */
static void
ags_stigmer_log_stream_check (AgsStream *stream, GTask *task)
{
  AgsStigmerLogStream *self = AGS_STIGMER_LOG_STREAM (stream);

  if (self->streamed < ags_stigmer_log_get_sequence (self->log))
    {
      g_task_return_boolean (task, TRUE);
      g_object_unref (task);
      return;
    }

  g_ptr_array_add (self->checks, task);
  if (!self->is_loading)
    load (self);
}

static void
ags_stigmer_log_stream_close (AgsStream *stream)
{
  g_clear_object (&AGS_STIGMER_LOG_STREAM (stream)->subscriber);
}

static void
ags_stigmer_log_stream_finalize (GObject *object)
{
  AgsStigmerLogStream *self = AGS_STIGMER_LOG_STREAM (object);

  g_object_unref (self->backend);
  ags_stigmer_log_free (self->log);
  g_ptr_array_unref (self->checks);

  G_OBJECT_CLASS (ags_stigmer_log_stream_parent_class)->finalize (object);
}

static void
ags_stigmer_log_stream_class_init (AgsStigmerLogStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_stigmer_log_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_stigmer_log_stream_close;
  AGS_STREAM_CLASS (klass)->check_task = ags_stigmer_log_stream_check;
}

static void
ags_stigmer_log_stream_init (AgsStigmerLogStream *self)
{
  self->checks = g_ptr_array_new ();
}

AgsStream *
ags_stigmer_log_stream_new (AgsBackend *backend, const char *workflow, const char *cursor)
{
  AgsStigmerLogStream *self = g_object_new (AGS_TYPE_STIGMER_LOG_STREAM, NULL);

  self->backend = g_object_ref (backend);
  self->log = ags_stigmer_log_new (workflow, cursor);
  load (self);
  return AGS_STREAM (self);
}
