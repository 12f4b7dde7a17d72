/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-listener.h"

#include "backends/ags-http-backend.h"
#include "backends/opencode/ags-opencode-glance.h"
#include "net/ags-sse-subscriber.h"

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
  g_autofree char *session_id = self->heard ? NULL : ags_opencode_peek_session (event->data);

  if (!ags_opencode_activity_is_within (self->activity, session_id, self->session_id))
    return;

  self->heard = TRUE;
  listen_for (self, HEAD_START_MS);
}

static void
ended_cb (Listener *self, const GError *error)
{
  ags_future_settle (self->end, NULL, g_error_copy (error));
}

gboolean
ags_opencode_hears_news (AgsBackend *backend, const char *path, const char *session_id,
                         AgsOpencodeActivity *activity, GError **error)
{

  g_autoptr (AgsSseSubscriber) subscriber =
      ags_sse_subscriber_new (ags_backend_get_http (backend), &(AgsHttpRequest){ .path = path });
  g_autoptr (AgsFuture) end = ags_future_new (NULL, NULL);
  Listener self = { session_id, activity, end };
  gboolean has_listened;

  g_signal_connect_swapped (subscriber, "opened", G_CALLBACK (opened_cb), &self);
  g_signal_connect_swapped (subscriber, "event", G_CALLBACK (event_cb), &self);
  g_signal_connect_swapped (subscriber, "ended", G_CALLBACK (ended_cb), &self);
  has_listened = ags_future_await (end, NULL, error);

  g_clear_handle_id (&self.timer, g_source_remove);
  ags_sse_subscriber_close (subscriber);
  return has_listened && self.heard;
}
