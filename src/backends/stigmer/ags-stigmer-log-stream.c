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
  AgsFuture *loaded; /* while checks wait for a page */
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

static gboolean
catch_up (AgsStream *stream, GError **error)
{
  AgsStigmerLogStream *self = AGS_STIGMER_LOG_STREAM (stream);

  self->is_loading = TRUE;
  do
    {
      g_autoptr (AgsBatch) batch = NULL;
      g_autoptr (AgsFuture) loaded = NULL;
      gboolean is_news = FALSE;

      self->must_load_again = FALSE;
      batch = ags_stigmer_log_load (self->log, self->backend, &is_news, error);
      if (is_news)
        ags_stream_emit_batch (stream, batch);

      loaded = g_steal_pointer (&self->loaded);
      if (loaded != NULL)
        ags_future_settle (loaded, NULL, batch == NULL ? g_error_copy (*error) : NULL);
      if (batch == NULL)
        return FALSE;

      self->must_load_again |= batch->has_more || self->loaded != NULL;
    }
  while (self->must_load_again);
  self->is_loading = FALSE;

  if (self->has_ended || ags_phase_is_terminal (ags_stigmer_log_get_phase (self->log)))
    ags_stream_end (stream, NULL);
  else if (!ags_stream_is_closed (stream)
           && (self->subscriber == NULL
               || self->streamed > ags_stigmer_log_get_sequence (self->log)))
    subscribe (self); /* in the second case, the log has begun anew */
  return TRUE;
}

static void
load (AgsStigmerLogStream *self)
{
  if (self->is_loading)
    self->must_load_again = TRUE;
  else if (!ags_stream_is_closed (AGS_STREAM (self)))
    ags_stream_run (AGS_STREAM (self), catch_up);
}

/* The server's stream lags its log by design, so it is behind only if it still owes what an earlier
 * check has found. */
static gboolean
ags_stigmer_log_stream_check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsStigmerLogStream *self = AGS_STIGMER_LOG_STREAM (stream);

  *behind = self->streamed < ags_stigmer_log_get_sequence (self->log);
  if (*behind)
    return TRUE;

  if (!self->is_loading)
    load (self);
  if (self->loaded == NULL)
    self->loaded = ags_future_new (NULL, NULL);
  return ags_future_await (self->loaded, NULL, error);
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
  g_clear_pointer (&self->loaded, ags_future_unref);

  G_OBJECT_CLASS (ags_stigmer_log_stream_parent_class)->finalize (object);
}

static void
ags_stigmer_log_stream_class_init (AgsStigmerLogStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_stigmer_log_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_stigmer_log_stream_close;
  AGS_STREAM_CLASS (klass)->check = ags_stigmer_log_stream_check;
}

static void
ags_stigmer_log_stream_init (AgsStigmerLogStream *self)
{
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
