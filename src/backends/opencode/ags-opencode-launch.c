/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-launch.h"

#include "backends/opencode/ags-opencode-message.h"

#define FIRST_LOOK_MS 40
#define SLOWEST_LOOK_MS 1000
/* A command's template may run programs first. */
#define DEADLINE_MS 600000

typedef struct
{
  char *session_id;
  char *folder;
  char *command_id;
  guint interval;

  GCancellable *hang_up;
  gboolean is_answered;
  GError *error;
} Launch;

static void look_later (GTask *task);

static void
free_launch (gpointer data)
{
  Launch *launch = data;

  g_free (launch->session_id);
  g_free (launch->folder);
  g_free (launch->command_id);
  g_object_unref (launch->hang_up);
  g_clear_error (&launch->error);
  g_free (launch);
}

static void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Launch *launch = g_task_get_task_data (task);
  AgsHttpResponse *response = ags_http_send_finish (AGS_HTTP (source), result, &launch->error);

  g_clear_pointer (&response, ags_http_response_unref);
  launch->is_answered = TRUE;
}

static void
return_whether_begun (GTask *look, AgsOpencodeRound *answers)
{
  Launch *launch = g_task_get_task_data (look);
  JsonObject *statuses = ags_opencode_round_get_object (answers, "statuses");
  JsonObject *message = ags_opencode_round_get_object (answers, "message");

  g_task_return_boolean (look, json_object_has_member (statuses, launch->session_id)
                                   && !ags_opencode_message_awaits_expansion (message));
}

static void
looked_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Launch *launch = g_task_get_task_data (task);
  GError *error = NULL;
  gboolean has_begun = g_task_propagate_boolean (G_TASK (result), &error);

  if (!has_begun && error == NULL)
    {
      look_later (task);
      return;
    }

  g_cancellable_cancel (launch->hang_up);
  if (has_begun)
    g_task_return_boolean (task, TRUE);
  /* The call may have been carried out, whatever went wrong with looking. */
  else if (error->domain == AGS_ERROR && !ags_error_is_doubtful (error))
    g_task_return_error (task, g_error_new_literal (AGS_ERROR, AGS_ERROR_DROPPED, error->message));
  else
    g_task_return_error (task, g_error_copy (error));
  g_clear_error (&error);
}

static void
look_cb (gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Launch *launch = g_task_get_task_data (task);
  g_autoptr (GTask) look = NULL;
  AgsOpencodeRound *round;

  if (launch->is_answered)
    {
      if (launch->error != NULL)
        g_task_return_error (task, g_steal_pointer (&launch->error));
      else
        g_task_return_boolean (task, TRUE);
      return;
    }

  look = g_task_new (g_task_get_source_object (task), g_task_get_cancellable (task), looked_cb,
                     g_object_ref (task));
  g_task_set_task_data (look, launch, NULL);
  round = ags_opencode_round_new (look);
  ags_opencode_round_add (round, AGS_OPENCODE_GET_STATUSES (launch->folder));
  if (launch->command_id != NULL)
    ags_opencode_round_add (round,
                            AGS_OPENCODE_GET_MESSAGE (launch->session_id, launch->command_id, 0));
  ags_opencode_round_then (round, return_whether_begun);
}

static void
look_later (GTask *task)
{
  Launch *launch = g_task_get_task_data (task);

  launch->interval = CLAMP (launch->interval * 2, FIRST_LOOK_MS, SLOWEST_LOOK_MS);
  g_timeout_add_once (launch->interval, look_cb, g_object_ref (task));
}

void
ags_opencode_launch_async (AgsBackend *backend, const AgsTopic *topic, const AgsOpencodeCall *call,
                           const char *command_id, GCancellable *cancellable,
                           GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (backend, cancellable, callback, user_data);
  g_autofree char *path = call->path;
  Launch *launch = g_new0 (Launch, 1);

  launch->session_id = g_strdup (topic->id);
  launch->folder = g_strdup (topic->folder);
  launch->command_id = g_strdup (command_id);
  launch->hang_up = g_cancellable_new ();
  g_task_set_source_tag (task, ags_opencode_launch_async);
  g_task_set_task_data (task, launch, free_launch);

  ags_http_send_async (
      ags_backend_get_http (backend),
      &(AgsHttpRequest){
          .method = call->method, .path = path, .body = call->body, .deadline_ms = DEADLINE_MS },
      launch->hang_up, answered_cb, g_object_ref (task));
  look_later (task);
}

gboolean
ags_opencode_launch_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}
