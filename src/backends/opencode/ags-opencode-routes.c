/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-routes.h"

#include "net/ags-json.h"

#include <glib/gi18n.h>

AgsFuture *
ags_opencode_start (AgsBackend *backend, const char *method, char *path, JsonObject *body,
                    guint deadline_ms)
{
  g_autofree char *taken = path;
  /* The server keeps a connection for seconds only, and most requests follow an outage. */
  AgsHttpRequest request = {
    .method = method,
    .path = taken,
    .body = body,
    .flags = AGS_HTTP_FRESH_CONNECTION,
    .deadline_ms = deadline_ms,
  };

  return ags_http_start (ags_backend_get_http (backend), &request);
}

gboolean
ags_opencode_finish (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;

  return ags_future_await (taken, NULL, error);
}

JsonObject *
ags_opencode_finish_object (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;
  JsonObject *object = ags_http_await_object (taken, error);

  return object != NULL ? json_object_ref (object) : NULL;
}

JsonArray *
ags_opencode_finish_array (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;
  JsonArray *array = ags_http_await_array (taken, error);

  return array != NULL ? json_array_ref (array) : NULL;
}

gboolean
ags_opencode_excuse_failing (GError **error)
{
  return ags_error_excuse (error, AGS_ERROR_GONE) || ags_error_excuse (error, AGS_ERROR_SERVER);
}

void
ags_opencode_make_doubtful (GError **error)
{
  g_autoptr (GError) cause = NULL;

  if (ags_error_is_doubtful (*error))
    return;

  cause = g_steal_pointer (error);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_DROPPED, cause->message);
}

const char *
ags_opencode_get_cursor (AgsFuture *page)
{
  AgsHttpResponse *response = ags_http_await (page, NULL);

  return response != NULL ? ags_http_response_get_header (response, "X-Next-Cursor") : NULL;
}

AgsFuture *
ags_opencode_get_statuses (AgsBackend *backend, const char *folder)
{
  return AGS_OPENCODE_GET (backend, "/session/status?directory=%s", folder);
}

AgsFuture *
ags_opencode_get_session (AgsBackend *backend, const char *id)
{
  return AGS_OPENCODE_GET (backend, "/session/%s", id);
}

AgsFuture *
ags_opencode_get_message (AgsBackend *backend, const char *session_id, const char *id)
{
  return AGS_OPENCODE_GET (backend, "/session/%s/message/%s", session_id, id);
}

AgsFuture *
ags_opencode_get_messages (AgsBackend *backend, const char *session_id, guint count,
                           const char *before)
{
  if (before == NULL)
    return AGS_OPENCODE_GET (backend, "/session/%s/message?limit=%u", session_id, count);

  return AGS_OPENCODE_GET (backend, "/session/%s/message?limit=%u&before=%s", session_id, count,
                           before);
}

gboolean
ags_opencode_patch_session (AgsBackend *backend, const char *id, JsonObject *patch, GError **error)
{
  g_autoptr (AgsFuture) session = AGS_OPENCODE_SEND (backend, "PATCH", patch, "/session/%s", id);

  return ags_http_await_object (session, error) != NULL;
}

gboolean
ags_opencode_delete_message (AgsBackend *backend, const char *session_id, const char *id,
                             GError **error)
{
  g_autoptr (AgsFuture) deleted =
      AGS_OPENCODE_SEND (backend, "DELETE", NULL, "/session/%s/message/%s", session_id, id);

  return ags_future_await (deleted, NULL, error) || ags_error_excuse (error, AGS_ERROR_GONE);
}

char *
ags_opencode_find_folder (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) session = NULL;

  if (topic->folder != NULL || topic->id == NULL)
    return g_strdup (topic->folder ?: "");

  session = ags_opencode_finish_object (ags_opencode_get_session (backend, topic->id), error);
  return session != NULL ? g_strdup (ags_json_string (session, "directory") ?: "") : NULL;
}

gboolean
ags_opencode_require_idle (AgsBackend *backend, JsonObject *session, GError **error)
{
  g_autoptr (JsonObject) statuses = ags_opencode_finish_object (
      ags_opencode_get_statuses (backend, ags_json_string (session, "directory")), error);

  if (statuses == NULL)
    return FALSE;
  if (!json_object_has_member (statuses, ags_json_string (session, "id") ?: ""))
    return TRUE;

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                       _ ("The agent is at work. Stop it, or wait until it is done."));
  return FALSE;
}
