/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-session-stream.h"

#include "backends/opencode/ags-opencode-history.h"
#include "backends/opencode/ags-opencode-probe.h"
#include "backends/opencode/ags-opencode-round.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

struct _AgsOpencodeSessionStream
{
  AgsOpencodeStream parent_instance;

  char *session_id;
  char *folder;
  AgsOpencodeTracker *tracker; /* from the snapshot on */
  guint n_events;
};

G_DEFINE_FINAL_TYPE (AgsOpencodeSessionStream, ags_opencode_session_stream,
                     AGS_TYPE_OPENCODE_STREAM)

static void
fetch (AgsOpencodeStream *stream, AgsBackend *backend, GCancellable *cancellable,
       GAsyncReadyCallback callback, gpointer user_data)
{
  ags_opencode_history_fetch_async (backend, AGS_OPENCODE_SESSION_STREAM (stream)->session_id, NULL,
                                    cancellable, callback, user_data);
}

static AgsBatch *
fetch_finish (AgsOpencodeStream *stream, GAsyncResult *result, GError **error)
{
  return ags_opencode_history_fetch_finish (result, &AGS_OPENCODE_SESSION_STREAM (stream)->tracker,
                                            error);
}

/* Most events of other sessions, and the text of sub-agents, are never parsed. */
static AgsBatch *
translate (AgsOpencodeSessionStream *self, const AgsSseEvent *event, GError **error)
{
  g_autofree char *type = ags_opencode_peek_type (event->data);
  g_autofree char *session_id = ags_opencode_peek_session (event->data);
  g_autoptr (JsonObject) object = NULL;

  if (type != NULL && session_id != NULL && !g_str_equal (session_id, self->session_id)
      && g_str_has_prefix (type, "message."))
    return ags_opencode_tracker_follows (self->tracker, session_id) ? ags_batch_new (AGS_BATCH_LIVE)
                                                                    : NULL;

  object = ags_sse_event_parse (event, error);
  if (ags_json_is (object, "type", "server.instance.disposed"))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC,
                         _ ("The server reloaded the session’s folder."));

  return ags_opencode_tracker_apply (self->tracker, object, error);
}

static void
receive (AgsOpencodeStream *stream, const AgsSseEvent *event)
{
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (stream);
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsBatch) batch = translate (self, event, &error);

  if (batch != NULL)
    {
      self->n_events++;
      ags_stream_emit_batch (AGS_STREAM (self), batch);
    }

  if (error != NULL)
    ags_stream_end (AGS_STREAM (self), error);
}

static void
probed_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsOpencodeSessionStream *self = g_task_get_source_object (task);
  gboolean has_delivered = self->n_events != GPOINTER_TO_UINT (g_task_get_task_data (task));
  GError *error = NULL;
  gboolean has_news = ags_opencode_probe_finish (result, &error);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, has_news && !has_delivered);
}

static void
check (AgsStream *stream, GTask *task)
{
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (stream);

  /* Even the snapshot is still owed. */
  if (self->tracker == NULL)
    {
      g_task_return_boolean (task, TRUE);
      g_object_unref (task);
      return;
    }

  g_task_set_task_data (task, GUINT_TO_POINTER (self->n_events), NULL);
  ags_opencode_probe_async (ags_opencode_stream_get_backend (AGS_OPENCODE_STREAM (self)),
                            &(AgsTopic){ self->session_id, self->folder }, self->tracker,
                            g_task_get_cancellable (task), probed_cb, task);
}

static void
subscribe (AgsOpencodeSessionStream *self, const char *folder)
{
  g_autofree char *path = ags_http_format_path ("/event?directory=%s", folder);

  self->folder = g_strdup (folder);
  ags_opencode_stream_subscribe (AGS_OPENCODE_STREAM (self), path);
}

static void
folder_found_cb (GObject *source, GAsyncResult *result, gpointer ticket)
{
  g_autoptr (AgsOpencodeStream) stream = ags_stream_redeem (ticket);
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = g_task_propagate_pointer (G_TASK (result), &error);

  if (stream != NULL && error != NULL)
    ags_stream_end (AGS_STREAM (stream), error);
  else if (stream != NULL)
    subscribe (AGS_OPENCODE_SESSION_STREAM (stream), folder);
}

static void
return_folder (GTask *task, AgsOpencodeRound *answers)
{
  JsonObject *session = ags_opencode_round_get_object (answers, "session");

  g_task_return_pointer (task, g_strdup (ags_json_string (session, "directory")), g_free);
}

static void
ags_opencode_session_stream_finalize (GObject *object)
{
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (object);

  g_clear_pointer (&self->tracker, ags_opencode_tracker_free);
  g_free (self->session_id);
  g_free (self->folder);

  G_OBJECT_CLASS (ags_opencode_session_stream_parent_class)->finalize (object);
}

static void
ags_opencode_session_stream_class_init (AgsOpencodeSessionStreamClass *klass)
{
  AgsOpencodeStreamClass *stream_class = AGS_OPENCODE_STREAM_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_opencode_session_stream_finalize;
  AGS_STREAM_CLASS (klass)->check_task = check;

  stream_class->fetch = fetch;
  stream_class->fetch_finish = fetch_finish;
  stream_class->receive = receive;
}

static void
ags_opencode_session_stream_init (AgsOpencodeSessionStream *self)
{
}

AgsStream *
ags_opencode_session_stream_new (AgsBackend *backend, const AgsTopic *topic)
{
  AgsOpencodeStream *stream = ags_opencode_stream_new (AGS_TYPE_OPENCODE_SESSION_STREAM, backend);
  AgsOpencodeSessionStream *self = AGS_OPENCODE_SESSION_STREAM (stream);

  self->session_id = g_strdup (topic->id);
  if (topic->folder != NULL)
    subscribe (self, topic->folder);
  else
    {
      g_autoptr (GTask) task = g_task_new (backend, ags_stream_get_cancellable (AGS_STREAM (self)),
                                           folder_found_cb, ags_stream_new_ticket (stream));

      ags_opencode_call (task, AGS_OPENCODE_GET_SESSION (topic->id), return_folder);
    }

  return AGS_STREAM (self);
}
