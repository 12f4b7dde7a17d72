/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-session-stream.h"

#include "backends/opencode/ags-opencode-feed.h"
#include "backends/opencode/ags-opencode-history.h"
#include "backends/opencode/ags-opencode-probe.h"
#include "backends/opencode/ags-opencode-routes.h"

/* The server replays nothing. So this joins the feed, holds its events back while a snapshot is
 * fetched, and then lets them through. */
struct _AgsOpencodeSessionStream
{
  AgsStream parent_instance;

  AgsBackend *backend;
  char *session_id;
  char *folder;

  AgsOpencodeFeed *feed;
  gboolean has_own_trouble;    /* it ends for a reason that says nothing about the feed */
  GPtrArray *held;             /* NULL once the snapshot is out */
  AgsOpencodeTracker *tracker; /* from the snapshot on */
  guint n_events;
};

G_DEFINE_FINAL_TYPE (AgsOpencodeSessionStream, ags_opencode_session_stream, AGS_TYPE_STREAM)

static void
end_alone (AgsOpencodeSessionStream *self, const GError *error)
{
  self->has_own_trouble = TRUE;
  ags_stream_end (AGS_STREAM (self), error);
}

static void
event_cb (AgsOpencodeSessionStream *stream, JsonObject *event)
{
  g_autoptr (AgsOpencodeSessionStream) self = g_object_ref (stream);
  g_autoptr (AgsBatch) batch = NULL;
  g_autoptr (GError) error = NULL;

  if (self->held != NULL)
    g_ptr_array_add (self->held, json_object_ref (event));
  else
    batch = ags_opencode_tracker_apply (self->tracker, event, &error);

  if (batch != NULL)
    {
      self->n_events++;
      ags_stream_emit_batch (AGS_STREAM (self), batch);
    }

  if (error != NULL)
    end_alone (self, error);
}

/* Of a sub-agent's event, a new snapshot has all that we need. */
static void
lost_cb (AgsOpencodeSessionStream *self, const char *session_id, const GError *error)
{
  g_autoptr (GError) resync = g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC, error->message);

  if (session_id == NULL || g_str_equal (session_id, self->session_id))
    end_alone (self, error);
  else if (self->tracker == NULL || ags_opencode_tracker_follows (self->tracker, session_id))
    end_alone (self, resync);
}

static gboolean
join_feed (AgsOpencodeSessionStream *self, GError **error)
{
  if (self->folder == NULL)
    self->folder = ags_opencode_find_folder (self->backend, &(AgsTopic){ self->session_id }, error);
  if (self->folder == NULL)
    return FALSE;

  self->feed = ags_opencode_feed_join (self->backend, self->folder, self->session_id);
  g_signal_connect_swapped (self->feed, "alive", G_CALLBACK (ags_stream_emit_alive), self);
  g_signal_connect_swapped (self->feed, "event", G_CALLBACK (event_cb), self);
  g_signal_connect_swapped (self->feed, "lost", G_CALLBACK (lost_cb), self);
  g_signal_connect_swapped (self->feed, "ended", G_CALLBACK (ags_stream_end), self);
  return ags_opencode_feed_await_greeting (self->feed, error);
}

static gboolean
follow (AgsStream *stream, GError **error)
{
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (stream);
  g_autoptr (AgsBatch) snapshot = NULL;
  g_autoptr (GPtrArray) held = NULL;

  if (!join_feed (self, error))
    return FALSE;

  snapshot =
      ags_opencode_history_fetch (self->backend, self->session_id, NULL, &self->tracker, error);
  if (snapshot == NULL)
    {
      self->has_own_trouble = !ags_error_is_transport (*error);
      return FALSE;
    }

  held = g_steal_pointer (&self->held);
  ags_stream_emit_batch (stream, snapshot);
  for (guint i = 0; !ags_stream_is_closed (stream) && i < held->len; i++)
    event_cb (self, held->pdata[i]);
  ags_stream_emit_synced (stream);
  return TRUE;
}

static gboolean
check (AgsStream *stream, gboolean *behind, GError **error)
{
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (stream);
  guint n_events = self->n_events;

  /* Even the snapshot is still owed. */
  if (self->tracker == NULL)
    *behind = TRUE;
  else
    *behind = ags_opencode_probe (self->backend, &(AgsTopic){ self->session_id, self->folder },
                                  self->tracker, error)
              && self->n_events == n_events;

  return *error == NULL;
}

static void
ags_opencode_session_stream_close (AgsStream *stream)
{
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (stream);

  g_clear_pointer (&self->held, g_ptr_array_unref);
  if (self->feed == NULL)
    return;

  /* Our owner does not say why it closes a stream. */
  if (!self->has_own_trouble)
    ags_opencode_feed_give_up (self->feed, self->session_id);
  g_signal_handlers_disconnect_by_data (self->feed, self);
  g_clear_object (&self->feed);
}

static void
ags_opencode_session_stream_finalize (GObject *object)
{
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (object);

  g_clear_pointer (&self->tracker, ags_opencode_tracker_free);
  g_free (self->session_id);
  g_free (self->folder);
  g_object_unref (self->backend);

  G_OBJECT_CLASS (ags_opencode_session_stream_parent_class)->finalize (object);
}

static void
ags_opencode_session_stream_class_init (AgsOpencodeSessionStreamClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_opencode_session_stream_finalize;
  AGS_STREAM_CLASS (klass)->close = ags_opencode_session_stream_close;
  AGS_STREAM_CLASS (klass)->check = check;
}

static void
ags_opencode_session_stream_init (AgsOpencodeSessionStream *self)
{
  self->held = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
}

AgsStream *
ags_opencode_session_stream_new (AgsBackend *backend, const AgsTopic *topic)
{
  AgsOpencodeSessionStream *self = g_object_new (AGS_TYPE_OPENCODE_SESSION_STREAM, NULL);

  self->backend = g_object_ref (backend);
  self->session_id = g_strdup (topic->id);
  self->folder = g_strdup (topic->folder);
  ags_stream_run (AGS_STREAM (self), follow);
  return AGS_STREAM (self);
}
