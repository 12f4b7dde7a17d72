/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-call.h"

#include "backends/t3/ags-t3-backend.h"
#include "backends/t3/ags-t3-failure.h"
#include "net/ags-json.h"

#define HTTP_NOT_FOUND 404
#define MAX_COMMAND_ID_LENGTH 200

typedef struct
{
  GTask *task;
  AgsT3Next next;
  JsonObject *command; /* if it is one */
  gboolean is_about_thread;
} Call;

static Call *
call_new (GTask *task, AgsT3Next next)
{
  return g_memdup2 (&(Call){ g_object_ref (task), next }, sizeof (Call));
}

static void
call_free (Call *call)
{
  g_object_unref (call->task);
  g_clear_pointer (&call->command, json_object_unref);
  g_free (call);
}

static void
finish (Call *call, JsonObject *answer, const GError *error)
{
  if (g_task_return_error_if_cancelled (call->task))
    ;
  else if (error == NULL)
    call->next.step (call->task, answer);
  else if (call->next.rescue == NULL || !call->next.rescue (call->task, error))
    g_task_return_error (call->task, g_error_copy (error));

  call_free (call);
}

static void
answered_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Call *call = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (source), result, &error);

  if (call->is_about_thread && error != NULL && ags_error_get_status (error) == HTTP_NOT_FOUND
      && ags_json_is (ags_error_get_body (error), "reason", "thread_not_found"))
    {
      g_clear_error (&error);
      error = ags_t3_failure_of_missing_thread ();
    }

  finish (call, response != NULL ? ags_http_response_get_object (response) : NULL, error);
}

static void
send_over_http (Call *call, const AgsHttpRequest *request)
{
  ags_http_send_async (ags_backend_get_http (g_task_get_source_object (call->task)), request,
                       g_task_get_cancellable (call->task), answered_cb, call);
}

static void send_on_socket (Call *call, const char *method, JsonObject *payload);

static void
exited_cb (JsonObject *value, const GError *error, gpointer user_data)
{
  Call *call = user_data;
  g_autofree char *next_id =
      g_strconcat (ags_json_string (call->command, "commandId") ?: "", "+", NULL);

  if (call->command != NULL && g_error_matches (error, AGS_ERROR, AGS_ERROR_FOREIGN))
    {
      /* A proxy may pass no WebSocket. This route gives no reason for a refusal. */
      send_over_http (call, &(AgsHttpRequest){ .method = "POST",
                                               .path = "/api/orchestration/dispatch",
                                               .body = call->command });
    }
  else if (call->command != NULL && error != NULL && ags_t3_failure_is_remembered (error)
           && strlen (next_id) < MAX_COMMAND_ID_LENGTH)
    {
      /* Every run of the app tries the same ids in the same order, so it still runs once. */
      ags_json_set_string (call->command, "commandId", next_id);
      send_on_socket (call, NULL, call->command);
    }
  else
    finish (call, value, error);
}

static void
send_on_socket (Call *call, const char *method, JsonObject *payload)
{
  static const AgsT3Handler handler = { .ended = exited_cb };

  ags_t3_rpc_request (ags_t3_backend_get_rpc (g_task_get_source_object (call->task)),
                      method ?: "orchestration.dispatchCommand", payload, &handler, call);
}

void
ags_t3_http (GTask *task, const AgsHttpRequest *request, AgsT3Next next)
{
  send_over_http (call_new (task, next), request);
}

void
ags_t3_get_thread (GTask *task, const char *id, guint n_turns, const char *cursor, AgsT3Next next)
{
  g_autofree char *path =
      cursor != NULL
          ? ags_http_format_path ("/api/orchestration/threads/%s?turnLimit=%u&beforeCursor=%s", id,
                                  n_turns, cursor)
          : ags_http_format_path ("/api/orchestration/threads/%s?turnLimit=%u", id, n_turns);
  Call *call = call_new (task, next);

  call->is_about_thread = TRUE;
  send_over_http (call, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION });
}

void
ags_t3_call (GTask *task, const char *method, JsonObject *payload, AgsT3Next next)
{
  send_on_socket (call_new (task, next), method, payload);
}

JsonObject *
ags_t3_command_new (const char *type, const char *id, const char *thread_id)
{
  JsonObject *command = json_object_new ();
  g_autofree char *new_id = g_uuid_string_random ();
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *date = g_date_time_format_iso8601 (now);

  ags_json_set_string (command, "type", type);
  ags_json_set_string (command, "commandId", id ?: new_id);
  ags_json_set_string (command, "threadId", thread_id);
  ags_json_set_string (command, "createdAt", date);
  return command;
}

void
ags_t3_dispatch (GTask *task, JsonObject *command, AgsT3Next next)
{
  Call *call = call_new (task, next);

  call->command = json_object_ref (command);
  send_on_socket (call, NULL, command);
}

void
ags_t3_succeed (GTask *task, JsonObject *answer)
{
  g_task_return_boolean (task, TRUE);
}

void
ags_t3_refuse (GTask *task, const char *message)
{
  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED, "%s", message);
}
