/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-probe.h"

#include "backends/opencode/ags-opencode-memory.h"
#include "backends/opencode/ags-opencode-routes.h"
#include "net/ags-json.h"
#include "net/ags-sse-subscriber.h"

/* The running step, and a prompt or two that wait for it. */
#define N_NEWEST 3
#define LISTEN_MS 800
/* Lets a healthy stream deliver what we have just heard. */
#define HEAD_START_MS 100

typedef struct
{
  const char *session_id;
  AgsOpencodeActivity *activity;
  AgsFuture *end;
  guint timer;
  gboolean heard;
} Listener;

static void
time_up_cb (gpointer data)
{
  Listener *self = data;

  self->timer = 0;
  ags_future_settle (self->end, NULL, NULL);
}

static void
listen_for (Listener *self, guint milliseconds)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add_once (milliseconds, time_up_cb, self);
}

static void
opened_cb (Listener *self)
{
  listen_for (self, LISTEN_MS);
}

static void
event_cb (Listener *self, const AgsSseEvent *event)
{
  g_autoptr (JsonObject) object = self->heard ? NULL : ags_sse_event_parse (event, NULL);

  if (!ags_opencode_activity_is_within (
          self->activity, ags_json_string (object, "properties.sessionID"), self->session_id))
    return;

  self->heard = TRUE;
  listen_for (self, HEAD_START_MS);
}

static void
ended_cb (Listener *self, const GError *error)
{
  ags_future_settle (self->end, NULL, g_error_copy (error));
}

/* History withholds text while it streams, so the only way to learn of more is to hear it. That
 * takes a socket of its own, since the folder's feed is what is in doubt. */
static gboolean
hears_news (AgsBackend *backend, const AgsTopic *topic, AgsOpencodeActivity *activity,
            GError **error)
{
  g_autofree char *path = ags_http_format_path ("/event?directory=%s", topic->folder);
  g_autoptr (AgsSseSubscriber) subscriber =
      ags_sse_subscriber_new (ags_backend_get_http (backend), &(AgsHttpRequest){ .path = path });
  g_autoptr (AgsFuture) end = ags_future_new (NULL, NULL);
  Listener self = { topic->id, activity, end };
  gboolean has_listened;

  g_signal_connect_swapped (subscriber, "opened", G_CALLBACK (opened_cb), &self);
  g_signal_connect_swapped (subscriber, "event", G_CALLBACK (event_cb), &self);
  g_signal_connect_swapped (subscriber, "ended", G_CALLBACK (ended_cb), &self);
  has_listened = ags_future_await (end, NULL, error);

  g_clear_handle_id (&self.timer, g_source_remove);
  ags_sse_subscriber_close (subscriber);
  return has_listened && self.heard;
}

gboolean
ags_opencode_probe (AgsBackend *backend, const AgsTopic *topic, AgsOpencodeTracker *tracker,
                    GError **error)
{
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();
  g_autoptr (AgsFuture) messages = NULL;
  g_autoptr (JsonObject) session = NULL;
  JsonArray *newest;

  if (!ags_opencode_activity_load (activity, backend, topic->folder, error))
    return FALSE;

  messages = ags_opencode_get_messages (backend, topic->id, N_NEWEST, NULL);
  session = ags_opencode_finish_object (ags_opencode_get_session (backend, topic->id), error);
  newest = session != NULL ? ags_http_await_array (messages, error) : NULL;
  if (newest == NULL)
    return FALSE;

  if (ags_opencode_tracker_is_behind (tracker, session, newest, activity,
                                      ags_opencode_is_starting (backend, topic->id)))
    return TRUE;

  return ags_opencode_activity_summarize (activity, topic->id) == AGS_STATUS_WORKING
         && hears_news (backend, topic, activity, error);
}
