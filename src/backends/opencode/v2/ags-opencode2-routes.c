/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-routes.h"

#include "backends/ags-pager.h"
#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-http.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* For loading a folder, scaling images down, or copying a long session. */
#define LONG_DEADLINE_MS 120000
#define SESSIONS_PER_PAGE 500

/* A session outlives its folder, so that is no reason to take it for gone. */
static gboolean
await (AgsFuture *future, GError **error)
{
  g_autoptr (GError) failure = NULL;
  JsonObject *body;

  if (ags_future_await (future, NULL, &failure))
    return TRUE;

  body = ags_error_get_body (failure);
  if (ags_json_is (body, "_tag", "LocationNotFoundError"))
    return ags_opencode_refuse_folder (error, ags_json_string (body, "location.directory") ?: "");

  g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static gpointer
require (gpointer data, GError **error)
{
  if (data == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());
  return data;
}

static JsonObject *
get_answer (AgsFuture *future)
{
  return ags_http_response_get_object (ags_http_await (future, NULL));
}

AgsFuture *
ags_opencode2_ask_folder (AgsBackend *backend, const char *route, const char *folder)
{
  g_autofree char *query = ags_http_format_path ("%s=%s", AGS_OPENCODE_LOCATION, folder ?: "");
  const char *joint = strchr (route, '?') != NULL ? "&" : "?";

  return ags_opencode_start (backend, "GET",
                             g_strconcat (route, ags_is_empty (folder) ? NULL : joint, query, NULL),
                             NULL, LONG_DEADLINE_MS);
}

AgsFuture *
ags_opencode2_get_active (AgsBackend *backend)
{
  return AGS_OPENCODE_GET (backend, "/api/session/active");
}

AgsFuture *
ags_opencode2_get_session (AgsBackend *backend, const char *id)
{
  return AGS_OPENCODE_GET (backend, "/api/session/%s", id);
}

AgsFuture *
ags_opencode2_get_inbox (AgsBackend *backend, const char *session_id)
{
  return AGS_OPENCODE_GET (backend, "/api/session/%s/inbox", session_id);
}

AgsFuture *
ags_opencode2_get_message (AgsBackend *backend, const char *session_id, const char *id)
{
  return AGS_OPENCODE_GET (backend, "/api/session/%s/message/%s", session_id, id);
}

AgsFuture *
ags_opencode2_get_messages (AgsBackend *backend, const char *session_id, guint count,
                            const char *cursor)
{
  if (cursor == NULL)
    return AGS_OPENCODE_GET (backend, "/api/session/%s/message?limit=%u", session_id, count);

  return AGS_OPENCODE_GET (backend, "/api/session/%s/message?limit=%u&cursor=%s", session_id, count,
                           cursor);
}

AgsFuture *
ags_opencode2_tell_session (AgsBackend *backend, const char *method, const char *id,
                            const char *route, JsonObject *body)
{
  static const char *const slow[] = { "/command", "/fork", "/revert", "/revert/stage", NULL };
  g_autofree char *path = ags_http_format_path ("/api/session/%s", id);
  gboolean is_slow = g_strv_contains (slow, route) || ags_json_has (body, "files");

  return ags_opencode_start (backend, method, g_strconcat (path, route, NULL), body,
                             is_slow ? LONG_DEADLINE_MS : 0);
}

JsonObject *
ags_opencode2_await_object (AgsFuture *future, GError **error)
{
  return await (future, error) ? require (ags_json_object (get_answer (future), "data"), error)
                               : NULL;
}

JsonArray *
ags_opencode2_await_array (AgsFuture *future, GError **error)
{
  return await (future, error) ? require (ags_json_array (get_answer (future), "data"), error)
                               : NULL;
}

gboolean
ags_opencode2_finish (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;

  return await (taken, error);
}

JsonObject *
ags_opencode2_finish_object (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;
  JsonObject *data = ags_opencode2_await_object (taken, error);

  return data != NULL ? json_object_ref (data) : NULL;
}

JsonArray *
ags_opencode2_finish_array (AgsFuture *future, GError **error)
{
  g_autoptr (AgsFuture) taken = future;
  JsonArray *data = ags_opencode2_await_array (taken, error);

  return data != NULL ? json_array_ref (data) : NULL;
}

char *
ags_opencode2_find_folder (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) session = NULL;

  if (topic->folder != NULL || topic->id == NULL)
    return g_strdup (topic->folder ?: "");

  session = ags_opencode2_finish_object (ags_opencode2_get_session (backend, topic->id), error);
  return session != NULL ? g_strdup (ags_opencode_read_session (session).folder ?: "") : NULL;
}

GPtrArray *
ags_opencode2_list_sessions (AgsBackend *backend, const char *parent_id, GError **error)
{
  g_autoptr (GPtrArray) sessions =
      g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_auto (AgsPager) pager = { 0 };

  for (;;)
    {
      g_autoptr (AgsFuture) asked = AGS_OPENCODE_GET (backend, "/api/session?limit=%u&%s=%s", SESSIONS_PER_PAGE, pager.cursor != NULL ? "cursor" : "parentID", pager.cursor ?: parent_id ?: "null");
      JsonArray *page = ags_opencode2_await_array (asked, error);

      if (page == NULL)
        return NULL;

      for (guint i = 0; i < ags_json_length (page); i++)
        if (ags_json_string (ags_json_object_at (page, i), "id") != NULL)
          g_ptr_array_add (sessions, json_object_ref (ags_json_object_at (page, i)));

      if (ags_json_length (page) < SESSIONS_PER_PAGE
          || !ags_pager_advance (&pager, ags_json_string (get_answer (asked), "cursor.next")))
        return g_steal_pointer (&sessions);
    }
}

GPtrArray *
ags_opencode2_list_descendants (AgsBackend *backend, const char *session_id, GError **error)
{
  g_autoptr (GPtrArray) family = ags_opencode2_list_sessions (backend, session_id, error);
  g_autoptr (GHashTable) asked = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; family != NULL && i < family->len; i++)
    {
      const char *id = ags_json_string (family->pdata[i], "id");
      GPtrArray *children;

      if (!g_hash_table_add (asked, (char *) id))
        continue;

      children = ags_opencode2_list_sessions (backend, id, error);
      if (children == NULL)
        return NULL;
      g_ptr_array_extend_and_steal (family, children);
    }

  return g_steal_pointer (&family);
}
