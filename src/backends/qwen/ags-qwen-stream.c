/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-stream.h"

#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "backends/qwen/ags-qwen-images.h"
#include "backends/qwen/ags-qwen-translator.h"
#include "base/ags-property.h"
#include "net/ags-sse-subscriber.h"

#include <glib/gi18n.h>

#define EPOCH_HEADER "X-Qwen-Event-Epoch"
/* The most that the daemon allows. With its default, a burst of text cuts the connection. */
#define MAX_QUEUED 2048
#define CHECK_DEADLINE_MS 5000

struct _AgsQwenStream
{
  AgsStream parent_instance;

  AgsBackend *backend;
  AgsSessionRecord session;
  AgsQwenTranslator *translator; /* NULL until there is a cursor */
  AgsSseSubscriber *subscriber;  /* NULL while a snapshot is being fetched */
  gboolean is_reloading;         /* from asking for a snapshot until the stream has caught up */
};

G_DEFINE_FINAL_TYPE (AgsQwenStream, ags_qwen_stream, AGS_TYPE_STREAM)

/* A second subscription from where the stream stands, to see whether it replays anything. */
typedef struct
{
  AgsQwenStream *stream;
  AgsFuture *is_behind;
} Check;

/* What an event has left for a fiber to do. It lasts only until that first waits. */
typedef struct
{
  AgsQwenStream *stream;
  JsonObject *event;
  AgsBatch *batch;
} Sequel;

static void subscribe (AgsQwenStream *self);

static AgsSseSubscriber *
new_subscriber (AgsQwenStream *self)
{
  g_autofree char *path =
      ags_http_format_path ("/session/%s/events?maxQueued=%u", self->session.id, MAX_QUEUED);
  g_autofree char *id =
      g_strdup_printf ("%" G_GINT64_FORMAT, ags_qwen_translator_get_event_id (self->translator));
  const char *headers[] = { "Last-Event-ID", id, EPOCH_HEADER,
                            ags_qwen_translator_get_epoch (self->translator), NULL };

  return ags_sse_subscriber_new (ags_backend_get_http (self->backend),
                                 &(AgsHttpRequest){ .path = path, .headers = headers });
}

static void
drop_subscriber (AgsSseSubscriber *subscriber)
{
  ags_sse_subscriber_close (subscriber);
  g_object_unref (subscriber);
}

/* 0 for an event that has no place in the sequence. */
static gint64
get_event_id (const AgsSseEvent *event)
{
  gint64 id = 0;

  if (event->has_id)
    g_ascii_string_to_signed (event->id, 10, 1, G_MAXINT64, &id, NULL);

  return id;
}

static gboolean
start_from_snapshot (AgsStream *stream, GError **error)
{
  AgsQwenStream *self = AGS_QWEN_STREAM (stream);
  g_autoptr (AgsBatch) batch = ags_qwen_fetch_session (
      self->backend, &(AgsTopic){ self->session.id, self->session.folder }, NULL, error);

  /* Closing does not make the last steps of a fetch fail. */
  if (batch == NULL || ags_stream_is_closed (stream))
    return batch != NULL;

  /* A snapshot opens with its session. */
  ags_session_record_update (&self->session, &ags_batch_get_change (batch, 0)->session);
  g_clear_pointer (&self->translator, ags_qwen_translator_free);
  self->translator = ags_qwen_translator_new_from_cursor (&self->session, batch->cursor);
  if (self->session.shelf != AGS_SHELF_ARCHIVED)
    subscribe (self);

  ags_stream_emit_alive (stream);
  ags_stream_emit_batch (stream, batch);

  /* Nothing can happen in an archived session. */
  if (self->session.shelf == AGS_SHELF_ARCHIVED)
    {
      ags_stream_emit_synced (stream);
      ags_stream_end (stream, NULL);
    }

  return TRUE;
}

/* For a fiber beside which a snapshot may replace the session's strings. */
static AgsTopic
copy_topic (AgsQwenStream *self)
{
  return ags_topic_copy (&(AgsTopic){ self->session.id, self->session.folder });
}

/* They follow in a batch of their own, so as not to hold up the turn. */
static void
fetch_images (gpointer data)
{
  const Sequel *sequel = data;
  g_autoptr (AgsQwenStream) self = g_object_ref (sequel->stream);
  g_autoptr (AgsBatch) batch = ags_batch_ref (sequel->batch);
  g_autoptr (AgsBatch) images = ags_batch_new (AGS_BATCH_LIVE);
  AgsTopic topic = copy_topic (self);

  ags_qwen_fetch_images (self->backend, &topic, batch, images);
  ags_topic_clear (&topic);
  ags_stream_emit_batch (AGS_STREAM (self), images);
}

static void
reload (AgsQwenStream *self)
{
  if (self->is_reloading)
    {
      g_autoptr (GError) error = ags_qwen_error_new_unloaded ();

      ags_stream_end (AGS_STREAM (self), error);
      return;
    }

  self->is_reloading = TRUE;
  g_clear_pointer (&self->subscriber, drop_subscriber);
  ags_stream_run (AGS_STREAM (self), start_from_snapshot);
}

/* For the turn that the event ends. */
static void
compare_with_disk (gpointer data)
{
  const Sequel *sequel = data;
  g_autoptr (AgsQwenStream) self = g_object_ref (sequel->stream);
  g_autofree char *turn = g_strdup (ags_qwen_event_get_ended_turn (sequel->event));
  const AgsQwenTally *tally = ags_qwen_translator_get_tally (self->translator, turn);
  AgsQwenTally streamed = tally != NULL ? *tally : (AgsQwenTally){ 0 }, stored;
  g_autoptr (AgsQwenHistory) history = NULL;
  g_autoptr (GError) ignored = NULL;
  AgsTopic topic;
  guint index;

  if (streamed.n_answers == 0)
    return;

  topic = copy_topic (self);
  history = ags_qwen_read_turns (self->backend, &topic, AGS_QWEN_READ_DISK, turn, 0, &ignored);
  ags_topic_clear (&topic);
  if (history == NULL || !ags_qwen_history_find_turn (history, turn, &index))
    return;

  stored = ags_qwen_tally_events (ags_qwen_history_get_events (history, index));
  if (ags_qwen_tally_has_dropped_text (&streamed, &stored) && !self->is_reloading)
    reload (self);
}

static void
follow (AgsQwenStream *self, gint64 event_id, JsonObject *event)
{
  GCancellable *cancellable = ags_stream_get_cancellable (AGS_STREAM (self));
  g_autoptr (AgsBatch) batch = ags_qwen_translator_follow (self->translator, event_id, event);
  Sequel sequel = { self, event, batch };

  if (batch == NULL)
    return;

  if (ags_qwen_event_is_good_end (event))
    ags_fiber_start (cancellable, compare_with_disk, &sequel);
  ags_stream_emit_batch (AGS_STREAM (self), batch);
  /* Not sooner: those in the cache come at once. */
  if (ags_qwen_lacks_images (batch))
    ags_fiber_start (cancellable, fetch_images, &sequel);
}

/* A snapshot without turns would leave all of ours in place. */
static void
take_rewind (AgsQwenStream *self, JsonObject *event)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  batch->undoes_all = ags_json_int (event, "data.targetTurnIndex", -1) == 0;
  ags_stream_emit_batch (AGS_STREAM (self), batch);
  if (!ags_stream_is_closed (AGS_STREAM (self)))
    reload (self);
}

static void
event_cb (AgsQwenStream *self, const AgsSseEvent *event)
{
  g_autoptr (JsonObject) object = NULL;
  g_autoptr (GError) error = NULL;

  if (g_str_equal (event->type, "replay_complete"))
    {
      self->is_reloading = FALSE;
      ags_stream_emit_synced (AGS_STREAM (self));
      return;
    }

  /* After a hole the daemon carries on as if there were none. */
  if (g_str_equal (event->type, "state_resync_required")
      || g_str_equal (event->type, "session_closed"))
    {
      reload (self);
      return;
    }

  object = ags_sse_event_parse (event, &error);
  if (error != NULL)
    {
      ags_stream_end (AGS_STREAM (self), error);
      return;
    }

  if (g_str_equal (event->type, "session_rewound"))
    take_rewind (self, object);
  else
    follow (self, get_event_id (event), object);
}

static void
retry_cb (AgsStream *self, guint milliseconds)
{
  ags_stream_set_retry_hint (self, milliseconds);
}

static void
ended_cb (AgsQwenStream *self, const GError *cause)
{
  g_autoptr (GError) error = ags_qwen_error_explain (cause);

  /* Only a load can tell a stored session from one that is gone. */
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE) || ags_qwen_error_is_archived (error))
    reload (self);
  else
    ags_stream_end (AGS_STREAM (self), error);
}

static void
subscribe (AgsQwenStream *self)
{
  self->subscriber = new_subscriber (self);
  AGS_WATCH (self, self->subscriber, "alive", ags_stream_emit_alive);
  AGS_WATCH (self, self->subscriber, "event", event_cb);
  AGS_WATCH (self, self->subscriber, "retry", retry_cb);
  AGS_WATCH (self, self->subscriber, "ended", ended_cb);
}

static void
changed_on_disk_cb (AgsQwenStream *self, const char *session_id)
{
  if (g_str_equal (session_id, self->session.id) && !self->is_reloading
      && !ags_stream_is_closed (AGS_STREAM (self))
      && ags_qwen_take_change (self->backend, session_id))
    reload (self);
}

/* A snapshot would leave an interrupted turn in place, and an empty one all of them. */
static void
reverted_cb (AgsQwenStream *self, const char *session_id, GStrv turns)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  if (!g_str_equal (session_id, self->session.id))
    return;

  for (guint i = g_strv_length (turns); i-- > 0;)
    ags_batch_remove_execution (batch, turns[i]);
  ags_stream_emit_batch (AGS_STREAM (self), batch);
}

static void
check_event_cb (Check *check, const AgsSseEvent *event)
{
  if (g_str_equal (event->type, "replay_complete"))
    ags_future_settle (check->is_behind, GINT_TO_POINTER (FALSE), NULL);
  else if (g_str_equal (event->type, "state_resync_required")
           || get_event_id (event) > ags_qwen_translator_get_event_id (check->stream->translator))
    ags_future_settle (check->is_behind, GINT_TO_POINTER (TRUE), NULL);
}

static void
check_ended_cb (Check *check, const GError *error)
{
  /* The session has been unloaded, and the stream did not hear of it. */
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    ags_future_settle (check->is_behind, GINT_TO_POINTER (TRUE), NULL);
  else
    ags_future_settle (check->is_behind, NULL, ags_qwen_error_explain (error));
}

static gboolean
check_deadline_cb (gpointer is_behind)
{
  ags_future_settle (
      is_behind, NULL,
      g_error_new_literal (AGS_ERROR, AGS_ERROR_TIMED_OUT, _ ("Live updates do not get through.")));
  return G_SOURCE_REMOVE;
}

static gboolean
ags_qwen_stream_check (AgsStream *stream, gboolean *behind, GError **error)
{
  g_autoptr (AgsFuture) is_behind = ags_future_new (NULL, NULL);
  g_autoptr (GSource) deadline = g_timeout_source_new (CHECK_DEADLINE_MS);
  Check check = { AGS_QWEN_STREAM (stream), is_behind };
  AgsSseSubscriber *subscriber;
  gpointer verdict = NULL;
  gboolean is_answered;

  *behind = FALSE;
  if (check.stream->subscriber == NULL)
    return TRUE;

  subscriber = new_subscriber (check.stream);
  g_signal_connect_swapped (subscriber, "event", G_CALLBACK (check_event_cb), &check);
  g_signal_connect_swapped (subscriber, "ended", G_CALLBACK (check_ended_cb), &check);
  g_source_set_callback (deadline, check_deadline_cb, is_behind, NULL);
  g_source_attach (deadline, NULL);

  is_answered = ags_future_await (is_behind, &verdict, error);

  g_source_destroy (deadline);
  drop_subscriber (subscriber);
  *behind = GPOINTER_TO_INT (verdict);
  return is_answered;
}

static void
ags_qwen_stream_close (AgsStream *stream)
{
  AgsQwenStream *self = AGS_QWEN_STREAM (stream);

  g_clear_pointer (&self->subscriber, drop_subscriber);
  /* The daemon does not unload a session when its last stream ends, only when a client detaches. */
  ags_qwen_attachments_hold (ags_qwen_get_attachments (self->backend), self->session.id, NULL);
}

static void
ags_qwen_stream_finalize (GObject *object)
{
  AgsQwenStream *self = AGS_QWEN_STREAM (object);

  g_object_unref (self->backend);
  ags_session_record_clear (&self->session);
  g_clear_pointer (&self->translator, ags_qwen_translator_free);

  G_OBJECT_CLASS (ags_qwen_stream_parent_class)->finalize (object);
}

static void
ags_qwen_stream_class_init (AgsQwenStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_qwen_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_qwen_stream_close;
  AGS_STREAM_CLASS (klass)->check = ags_qwen_stream_check;
}

static void
ags_qwen_stream_init (AgsQwenStream *self)
{
}

AgsStream *
ags_qwen_stream_new (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  AgsQwenStream *self;

  g_return_val_if_fail (topic != NULL, NULL);

  self = g_object_new (AGS_TYPE_QWEN_STREAM, NULL);
  self->backend = g_object_ref (backend);
  ags_session_record_update (&self->session,
                             &(AgsSessionRecord){ .id = topic->id, .folder = topic->folder });
  AGS_WATCH (self, backend, "changed-on-disk", changed_on_disk_cb);
  AGS_WATCH (self, backend, "reverted", reverted_cb);

  if (!ags_qwen_take_change (backend, topic->id) && topic->folder != NULL)
    self->translator = ags_qwen_translator_new_from_cursor (&self->session, cursor);

  if (self->translator != NULL)
    subscribe (self);
  else
    reload (self);

  return AGS_STREAM (self);
}
