/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-routes.h"

#include "backends/opencode/ags-opencode-http.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

const char *
ags_opencode1_get_cursor (AgsFuture *page)
{
  AgsHttpResponse *response = ags_http_await (page, NULL);

  return response != NULL ? ags_http_response_get_header (response, "X-Next-Cursor") : NULL;
}

char *
ags_opencode1_locate_events (const char *folder)
{
  return ags_http_format_path ("/event?directory=%s", folder);
}

AgsFuture *
ags_opencode1_get_statuses (AgsBackend *backend, const char *folder)
{
  return AGS_OPENCODE_GET (backend, "/session/status?directory=%s", folder);
}

AgsFuture *
ags_opencode1_get_session (AgsBackend *backend, const char *id)
{
  return AGS_OPENCODE_GET (backend, "/session/%s", id);
}

AgsFuture *
ags_opencode1_get_message (AgsBackend *backend, const char *session_id, const char *id)
{
  return AGS_OPENCODE_GET (backend, "/session/%s/message/%s", session_id, id);
}

AgsFuture *
ags_opencode1_get_messages (AgsBackend *backend, const char *session_id, guint count,
                            const char *before)
{
  if (before == NULL)
    return AGS_OPENCODE_GET (backend, "/session/%s/message?limit=%u", session_id, count);

  return AGS_OPENCODE_GET (backend, "/session/%s/message?limit=%u&before=%s", session_id, count,
                           before);
}

gboolean
ags_opencode1_patch_session (AgsBackend *backend, const char *id, JsonObject *patch, GError **error)
{
  g_autoptr (AgsFuture) session = AGS_OPENCODE_SEND (backend, "PATCH", patch, "/session/%s", id);

  return ags_http_await_object (session, error) != NULL;
}

gboolean
ags_opencode1_delete_message (AgsBackend *backend, const char *session_id, const char *id,
                              GError **error)
{
  g_autoptr (AgsFuture) deleted =
      AGS_OPENCODE_SEND (backend, "DELETE", NULL, "/session/%s/message/%s", session_id, id);

  return ags_future_await (deleted, NULL, error) || ags_error_excuse (error, AGS_ERROR_GONE);
}

char *
ags_opencode1_find_folder (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) session = NULL;

  if (topic->folder != NULL || topic->id == NULL)
    return g_strdup (topic->folder ?: "");

  session = ags_opencode_finish_object (ags_opencode1_get_session (backend, topic->id), error);
  return session != NULL ? g_strdup (ags_json_string (session, "directory") ?: "") : NULL;
}

gboolean
ags_opencode1_require_idle (AgsBackend *backend, JsonObject *session, GError **error)
{
  g_autoptr (JsonObject) statuses = ags_opencode_finish_object (
      ags_opencode1_get_statuses (backend, ags_json_string (session, "directory")), error);

  if (statuses == NULL)
    return FALSE;
  if (!json_object_has_member (statuses, ags_json_string (session, "id") ?: ""))
    return TRUE;

  return ags_opencode_refuse_busy (error);
}
