/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-sessions.h"

#include "backends/opencode/ags-opencode-job.h"
#include "backends/opencode/ags-opencode-launch.h"
#include "backends/opencode/ags-opencode-tracker.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

static void
patch (GTask *task, const AgsTopic *topic, JsonObject *body)
{
  ags_opencode_call (task, AGS_OPENCODE_PATCH_SESSION (topic->id, body), ags_opencode_return_true);
  g_object_unref (task);
}

gboolean
ags_opencode_refuse_if_busy (GTask *task, AgsOpencodeRound *answers, const char *session_id)
{
  if (!json_object_has_member (ags_opencode_round_get_object (answers, "statuses"), session_id))
    return FALSE;

  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED, "%s",
                           _ ("The agent is at work. Stop it, or wait until it is done."));
  return TRUE;
}

/* Removing */

static void
delete_session (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);

  ags_opencode_call (
      task,
      &(AgsOpencodeCall){ .method = "DELETE",
                          .path = ags_http_format_path ("/session/%s", job->session_id),
                          .do_without = AGS_OPENCODE_IF_GONE },
      ags_opencode_return_true);
}

/* Compacting */

static void
compacting_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  GError *error = NULL;

  if (ags_opencode_launch_finish (result, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

static void
compact_if_idle (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  if (ags_opencode_refuse_if_busy (task, answers, job->session_id))
    return;

  ags_json_set_string (body, "providerID", job->settings->provider_id);
  ags_json_set_string (body, "modelID", job->settings->model_id);
  ags_opencode_launch_async (
      g_task_get_source_object (task),
      &(AgsTopic){ job->session_id, ags_json_string (job->settings->session, "directory") },
      &(AgsOpencodeCall){ .method = "POST",
                          .path = ags_http_format_path ("/session/%s/summarize", job->session_id),
                          .body = body },
      NULL, g_task_get_cancellable (task), compacting_cb, g_object_ref (task));
}

static void
ask_whether_idle (GTask *task, AgsOpencodeRound *answers)
{
  AgsOpencodeJob *job = g_task_get_task_data (task);

  ags_opencode_call (
      task, AGS_OPENCODE_GET_STATUSES (ags_json_string (job->settings->session, "directory")),
      compact_if_idle);
}

void
ags_opencode_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GTask *task)
{
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (body, "title", title);
  patch (task, topic, body);
}

void
ags_opencode_archive (AgsBackend *backend, const AgsTopic *topic, gboolean archived, GTask *task)
{
  g_autoptr (JsonObject) body = json_object_new ();

  /* The time cannot be unset. */
  ags_json_set_int (body, "time.archived",
                    archived ? g_get_real_time () / G_TIME_SPAN_MILLISECOND : 0);
  patch (task, topic, body);
}

void
ags_opencode_remove (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  /* A turn would go on running in a deleted session. */
  ags_opencode_job_add (task, topic, NULL);
  ags_opencode_call (
      task,
      &(AgsOpencodeCall){ .method = "POST",
                          .path = ags_http_format_path ("/session/%s/abort", topic->id),
                          .do_without = AGS_OPENCODE_IF_FAILING },
      delete_session);
  g_object_unref (task);
}

void
ags_opencode_compact (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  ags_opencode_job_add (task, topic, NULL);
  ags_opencode_job_load_settings (task, ask_whether_idle);
}
