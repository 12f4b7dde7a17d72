/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-request.h"

#include <glib/gi18n.h>

/* The JSON-RPC code with which the agent asks for a provider. */
#define AUTHENTICATION_REQUIRED (-32000)
/* Unloading, archiving and deleting lock a session against reading, and the reverse, for a moment.
 * The daemon refuses whichever comes second instead of queueing it. */
#define LOCK_PAUSE_MS 100
#define MAX_LOCK_PAUSES 40

static GError *
reword (const GError *error, AgsError code, const char *message)
{
  GError *copy = g_error_copy (error);

  copy->code = code;
  if (message != NULL)
    {
      g_free (copy->message);
      copy->message = g_strdup (message);
    }

  return copy;
}

/* The routes that take a list of sessions say so only in words. */
static gboolean
is_locked (JsonObject *answer, const GError *error)
{
  const char *failure =
      ags_json_string (ags_json_object_at (ags_json_array (answer, "errors"), 0), "error");

  return ags_error_has_code (error, "session_archiving")
         || (failure != NULL && strstr (failure, "is being archived or unarchived") != NULL);
}

JsonObject *
ags_qwen_request (AgsBackend *backend, const AgsHttpRequest *request, GError **error)
{
  for (guint n_pauses = 0;; n_pauses++)
    {
      g_autoptr (AgsFuture) future = ags_http_start (ags_backend_get_http (backend), request);
      g_autoptr (GError) cause = NULL;
      AgsHttpResponse *response = ags_http_await (future, &cause);
      JsonObject *answer = response != NULL ? ags_http_response_get_object (response) : NULL;

      if (is_locked (answer, cause) && n_pauses < MAX_LOCK_PAUSES)
        {
          if (!ags_fiber_sleep (LOCK_PAUSE_MS, error))
            return NULL;
        }
      else if (response == NULL)
        {
          g_propagate_error (error, ags_qwen_error_explain (cause));
          return NULL;
        }
      else
        return answer != NULL ? json_object_ref (answer) : json_object_new ();
    }
}

static JsonObject *
request_below (AgsBackend *backend, const char *prefix, AgsHttpRequest request, GError **error)
{
  g_autofree char *path = g_strconcat (prefix, request.path, NULL);

  request.path = path;
  return ags_qwen_request (backend, &request, error);
}

JsonObject *
ags_qwen_request_in_workspace (AgsBackend *backend, const char *folder,
                               const AgsHttpRequest *request, GError **error)
{
  g_autofree char *workspace = ags_http_format_path ("/workspaces/%s", folder);

  return request_below (backend, folder != NULL ? workspace : "", *request, error);
}

JsonObject *
ags_qwen_request_in_session (AgsBackend *backend, const char *session_id,
                             const AgsHttpRequest *request, GError **error)
{
  g_autofree char *session = ags_http_format_path ("/session/%s", session_id);

  return request_below (backend, session, *request, error);
}

JsonObject *
ags_qwen_request_in_loaded (AgsBackend *backend, const char *session_id,
                            const AgsHttpRequest *request, GError **error)
{
  JsonObject *answer = ags_qwen_request_in_session (backend, session_id, request, error);

  ags_qwen_error_blame_unloading (error);
  return answer;
}

gboolean
ags_qwen_succeeded (JsonObject *answer)
{
  if (answer == NULL)
    return FALSE;

  json_object_unref (answer);
  return TRUE;
}

JsonArray *
ags_qwen_require_array (JsonObject *answer, const char *name, GError **error)
{
  JsonArray *array = ags_json_array (answer, name);

  if (answer != NULL && array == NULL)
    g_propagate_error (error, ags_error_new_unreadable ());
  return array;
}

gboolean
ags_qwen_unload (AgsBackend *backend, const char *session_id, GError **error)
{
  g_autoptr (JsonObject) answer = ags_qwen_request_in_session (
      backend, session_id, &(AgsHttpRequest){ .method = "DELETE", .path = "" }, error);

  return answer != NULL || ags_error_excuse (error, AGS_ERROR_GONE);
}

GError *
ags_qwen_error_new_unloaded (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC,
                              _ ("The agent has to load this session again."));
}

void
ags_qwen_error_blame_unloading (GError **error)
{
  if (g_error_matches (*error, AGS_ERROR, AGS_ERROR_GONE)
      || ags_error_has_code (*error, "invalid_client_id"))
    {
      g_clear_error (error);
      g_propagate_error (error, ags_qwen_error_new_unloaded ());
    }
}

GError *
ags_qwen_error_explain (const GError *error)
{
  JsonObject *body = ags_error_get_body (error);

  if (ags_qwen_error_is_wrong_host (error))
    return reword (
        error, AGS_ERROR_REFUSED,
        _ ("Qwen Code refused the request because its “Host” header names another address. Use the "
           "server’s own port, or have the proxy rewrite that header."));

  if (ags_json_int (body, "code", 0) == AUTHENTICATION_REQUIRED)
    return reword (error, AGS_ERROR_REFUSED,
                   _ ("Qwen Code is not signed in to a model provider. Run “qwen” on its computer "
                      "and type “/auth”."));

  if (ags_qwen_error_is_archived (error))
    return reword (error, AGS_ERROR_REFUSED, _ ("This session is archived. Unarchive it first."));

  if (ags_error_has_code (error, "session_busy")
      || ags_error_has_code (error, "branch_while_prompt_active"))
    return reword (error, AGS_ERROR_REFUSED,
                   _ ("The agent is still working. Stop it, or wait until it has finished."));

  /* A load meets a conflict while a creation whose answer was lost is still under way. */
  if (ags_error_has_code (error, "restore_in_progress")
      || ags_error_has_code (error, "session_id_conflict")
      || ags_error_has_code (error, "session_archiving")
      || ags_error_has_code (error, "session_closing"))
    return reword (error, AGS_ERROR_RESYNC, _ ("The agent is still loading this session."));

  return g_error_copy (error);
}

gboolean
ags_qwen_error_is_archived (const GError *error)
{
  return ags_error_has_code (error, "session_archived");
}

gboolean
ags_qwen_error_is_wrong_host (const GError *error)
{
  return ags_json_is (ags_error_get_body (error), "error", "Invalid Host header");
}

GStrv
ags_qwen_read_folders (JsonObject *capabilities)
{
  const char *primary = ags_json_string (capabilities, "workspaceCwd");
  JsonArray *workspaces = ags_json_array (capabilities, "workspaces");
  g_autoptr (GStrvBuilder) folders = g_strv_builder_new ();

  if (primary != NULL)
    g_strv_builder_add (folders, primary);

  for (guint i = 0; i < ags_json_length (workspaces); i++)
    {
      JsonObject *workspace = ags_json_object_at (workspaces, i);
      const char *folder = ags_json_string (workspace, "cwd");

      if (folder != NULL && g_strcmp0 (folder, primary) != 0
          && ags_json_boolean (workspace, "trusted"))
        g_strv_builder_add (folders, folder);
    }

  return g_strv_builder_end (folders);
}
