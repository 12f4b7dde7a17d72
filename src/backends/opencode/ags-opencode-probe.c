/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-probe.h"

#include "backends/opencode/ags-opencode-prompts.h"
#include "backends/opencode/ags-opencode-round.h"
#include "backends/opencode/ags-opencode-stream.h"
#include "net/ags-json.h"
#include "net/ags-sse-subscriber.h"

/* The running step, and a prompt or two that wait for it. */
#define N_NEWEST 3
#define LISTEN_MS 800
/* Lets a healthy stream deliver what we have just heard. */
#define HEAD_START_MS 100

typedef struct
{
  char *session_id;
  char *folder;
  AgsOpencodeTracker *tracker;
  AgsOpencodeActivity *activity;

  AgsSseSubscriber *listener;
  guint timer;
  gboolean heard;
} Probe;

static void
free_probe (gpointer data)
{
  Probe *probe = data;

  ags_opencode_activity_unref (probe->activity);
  g_free (probe->session_id);
  g_free (probe->folder);
  g_free (probe);
}

/* Takes @error, and the reference that listening held. */
static void
stop_listening (GTask *task, GError *error)
{
  Probe *probe = g_task_get_task_data (task);

  g_clear_handle_id (&probe->timer, g_source_remove);
  ags_sse_subscriber_close (probe->listener);
  g_clear_object (&probe->listener);

  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, probe->heard);
  g_object_unref (task);
}

static void
time_up_cb (gpointer task)
{
  Probe *probe = g_task_get_task_data (task);

  probe->timer = 0;
  stop_listening (task, NULL);
}

static void
listen_for (GTask *task, guint milliseconds)
{
  Probe *probe = g_task_get_task_data (task);

  g_clear_handle_id (&probe->timer, g_source_remove);
  probe->timer = g_timeout_add_once (milliseconds, time_up_cb, task);
}

static void
opened_cb (GTask *task)
{
  listen_for (task, LISTEN_MS);
}

static void
event_cb (GTask *task, const AgsSseEvent *event)
{
  Probe *probe = g_task_get_task_data (task);
  g_autofree char *session_id = ags_opencode_peek_session (event->data);

  if (probe->heard
      || !ags_opencode_activity_is_within (probe->activity, session_id, probe->session_id))
    return;

  probe->heard = TRUE;
  listen_for (task, HEAD_START_MS);
}

static void
ended_cb (GTask *task, const GError *error)
{
  stop_listening (task, g_error_copy (error));
}

/* History withholds text while it streams, so the only way to learn of more is to hear it. */
static void
start_listening (GTask *task)
{
  Probe *probe = g_task_get_task_data (task);
  g_autofree char *path = ags_http_format_path ("/event?directory=%s", probe->folder);

  probe->listener = ags_sse_subscriber_new (ags_backend_get_http (g_task_get_source_object (task)),
                                            &(AgsHttpRequest){ .path = path });
  g_object_ref (task);
  g_signal_connect_swapped (probe->listener, "opened", G_CALLBACK (opened_cb), task);
  g_signal_connect_swapped (probe->listener, "event", G_CALLBACK (event_cb), task);
  g_signal_connect_swapped (probe->listener, "ended", G_CALLBACK (ended_cb), task);
}

static void
got_newest (GTask *task, AgsOpencodeRound *answers)
{
  Probe *probe = g_task_get_task_data (task);

  if (ags_opencode_tracker_is_behind (
          probe->tracker, ags_opencode_round_get_object (answers, "session"),
          ags_opencode_round_get_array (answers, "messages"), probe->activity,
          ags_opencode_is_starting (g_task_get_source_object (task), probe->session_id)))
    g_task_return_boolean (task, TRUE);
  else if (ags_opencode_activity_summarize (probe->activity, probe->session_id)
           == AGS_STATUS_WORKING)
    start_listening (task);
  else
    g_task_return_boolean (task, FALSE);
}

static void
activity_loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Probe *probe = g_task_get_task_data (task);
  AgsOpencodeRound *round;
  GError *error = NULL;

  if (!ags_opencode_activity_load_finish (result, &error))
    {
      g_task_return_error (task, error);
      return;
    }

  round = ags_opencode_round_new (task);
  ags_opencode_round_add (round, AGS_OPENCODE_GET_SESSION (probe->session_id));
  ags_opencode_round_add (round, AGS_OPENCODE_GET_NEWEST (probe->session_id, N_NEWEST));
  ags_opencode_round_then (round, got_newest);
}

void
ags_opencode_probe_async (AgsBackend *backend, const AgsTopic *topic, AgsOpencodeTracker *tracker,
                          GCancellable *cancellable, GAsyncReadyCallback callback,
                          gpointer user_data)
{
  GTask *task = g_task_new (backend, cancellable, callback, user_data);
  Probe *probe = g_new0 (Probe, 1);

  probe->session_id = g_strdup (topic->id);
  probe->folder = g_strdup (topic->folder);
  probe->tracker = tracker;
  probe->activity = ags_opencode_activity_new ();

  g_task_set_source_tag (task, ags_opencode_probe_async);
  g_task_set_task_data (task, probe, free_probe);
  ags_opencode_activity_load_async (probe->activity, backend, topic->folder, cancellable,
                                    activity_loaded_cb, task);
}

gboolean
ags_opencode_probe_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
