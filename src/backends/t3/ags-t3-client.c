/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-client.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-failure.h"
#include "net/ags-json.h"

#define HTTP_NOT_FOUND 404
#define MAX_COMMAND_ID_LENGTH 200

typedef struct
{
  AgsT3Rpc *rpc;
  AgsT3Directory *directory;
} AgsT3ClientPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsT3Client, ags_t3_client, AGS_TYPE_HTTP_BACKEND)

static AgsT3ClientPrivate *
get_private (gpointer self)
{
  return ags_t3_client_get_instance_private (AGS_T3_CLIENT (self));
}

static void
ags_t3_client_finalize (GObject *object)
{
  g_object_unref (get_private (object)->rpc);
  g_object_unref (get_private (object)->directory);

  G_OBJECT_CLASS (ags_t3_client_parent_class)->finalize (object);
}

static void
ags_t3_client_class_init (AgsT3ClientClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_t3_client_finalize;
}

static void
ags_t3_client_init (AgsT3Client *self)
{
  get_private (self)->rpc = ags_t3_rpc_new (ags_backend_get_http (self));
  get_private (self)->directory = ags_t3_directory_new ();
}

AgsT3Rpc *
ags_t3_get_rpc (AgsBackend *backend)
{
  return get_private (backend)->rpc;
}

AgsT3Directory *
ags_t3_get_directory (AgsBackend *backend)
{
  return get_private (backend)->directory;
}

JsonObject *
ags_t3_http (AgsBackend *backend, const AgsHttpRequest *request, GError **error)
{
  g_autoptr (AgsFuture) future = ags_http_start (ags_backend_get_http (backend), request);
  AgsHttpResponse *response = ags_http_await (future, error);
  JsonObject *answer;

  if (response == NULL)
    return NULL;

  answer = ags_http_response_get_object (response);
  return answer != NULL ? json_object_ref (answer) : json_object_new ();
}

JsonObject *
ags_t3_call (AgsBackend *backend, const char *method, JsonObject *payload, GError **error)
{
  return ags_t3_rpc_call (ags_t3_get_rpc (backend), method, payload, error);
}

JsonObject *
ags_t3_get_list (AgsBackend *backend, GError **error)
{
  return ags_t3_http (backend, &(AgsHttpRequest){ .path = "/api/orchestration/shell" }, error);
}

gboolean
ags_t3_learn_projects (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonObject) list = ags_t3_get_list (backend, error);

  ags_t3_directory_add_projects (ags_t3_get_directory (backend), list);
  return list != NULL;
}

JsonObject *
ags_t3_get_archive (AgsBackend *backend, GError **error)
{
  return ags_t3_call (backend, "orchestration.getArchivedShellSnapshot", NULL, error);
}

JsonObject *
ags_t3_get_config (AgsBackend *backend, GError **error)
{
  return ags_t3_call (backend, "server.getConfig", NULL, error);
}

JsonObject *
ags_t3_get_thread (AgsBackend *backend, const char *id, guint n_turns, const char *cursor,
                   GError **error)
{
  g_autofree char *path =
      cursor != NULL
          ? ags_http_format_path ("/api/orchestration/threads/%s?turnLimit=%u&beforeCursor=%s", id,
                                  n_turns, cursor)
          : ags_http_format_path ("/api/orchestration/threads/%s?turnLimit=%u", id, n_turns);
  JsonObject *snapshot = ags_t3_http (
      backend, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION }, error);

  if (ags_error_get_status (*error) == HTTP_NOT_FOUND
      && ags_json_is (ags_error_get_body (*error), "reason", "thread_not_found"))
    {
      g_clear_error (error);
      g_propagate_error (error, ags_t3_failure_of_missing_thread ());
    }

  return snapshot;
}

void
ags_t3_explain_missing_thread (AgsBackend *backend, const char *id, GError **error)
{
  g_autoptr (JsonObject) archive =
      ags_error_excuse (error, AGS_ERROR_GONE) ? ags_t3_get_archive (backend, error) : NULL;

  if (ags_json_find (ags_json_array (archive, "threads"), "id", id))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("T3 Code does not show an archived session. Unarchive it first."));
  else if (archive != NULL)
    g_propagate_error (error, ags_t3_failure_of_missing_thread ());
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

gboolean
ags_t3_dispatch (AgsBackend *backend, JsonObject *command, GError **error)
{
  g_autoptr (JsonObject) receipt = NULL;

  while ((receipt = ags_t3_call (backend, "orchestration.dispatchCommand", command, error)) == NULL
         && ags_t3_failure_is_remembered (*error))
    {
      /* Every run of the app tries the same ids in the same order, so it still runs once. */
      g_autofree char *next_id = g_strconcat (ags_json_string (command, "commandId"), "+", NULL);

      if (strlen (next_id) >= MAX_COMMAND_ID_LENGTH)
        return FALSE;

      g_clear_error (error);
      ags_json_set_string (command, "commandId", next_id);
    }

  /* A proxy may pass no WebSocket. This route gives no reason for a refusal. */
  if (ags_error_excuse (error, AGS_ERROR_FOREIGN))
    receipt =
        ags_t3_http (backend,
                     &(AgsHttpRequest){
                         .method = "POST", .path = "/api/orchestration/dispatch", .body = command },
                     error);

  return receipt != NULL;
}
