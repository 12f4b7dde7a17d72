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

typedef struct
{
  AgsHttp *http;
  AgsHttpRequest request; /* with copies of its members */
  GCancellable *cancellable;
  guint n_pauses;
  AgsQwenReply reply;
  gpointer user_data;
} Call;

static void send_call (Call *call);

static void
call_free (Call *call)
{
  g_object_unref (call->http);
  g_free ((char *) call->request.method);
  g_free ((char *) call->request.path);
  g_clear_pointer (&call->request.body, json_object_unref);
  g_clear_pointer (&call->request.bytes, g_bytes_unref);
  g_strfreev ((GStrv) call->request.headers);
  g_clear_object (&call->cancellable);
  g_free (call);
}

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

static gboolean
paused_cb (gpointer call)
{
  send_call (call);
  return G_SOURCE_REMOVE;
}

static void
sent_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  Call *call = user_data;
  g_autoptr (GError) cause = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (source), result, &cause);
  g_autoptr (GError) error = cause != NULL ? ags_qwen_error_explain (cause) : NULL;
  JsonObject *answer = response != NULL ? ags_http_response_get_object (response) : NULL;

  if (call->reply != NULL && is_locked (answer, error) && call->n_pauses++ < MAX_LOCK_PAUSES)
    {
      g_timeout_add (LOCK_PAUSE_MS, paused_cb, call);
      return;
    }

  if (call->reply != NULL)
    call->reply (answer, error, call->user_data);
  call_free (call);
}

static void
send_call (Call *call)
{
  ags_http_send_async (call->http, &call->request, call->cancellable, sent_cb, call);
}

void
ags_qwen_request (AgsBackend *backend, const AgsHttpRequest *request, GCancellable *cancellable,
                  AgsQwenReply reply, gpointer user_data)
{
  g_autoptr (GStrvBuilder) headers = g_strv_builder_new ();
  Call *call = g_new0 (Call, 1);

  for (const char *const *header = request->headers; header != NULL && *header != NULL; header += 2)
    if (header[1] != NULL)
      g_strv_builder_add_many (headers, header[0], header[1], NULL);

  call->http = g_object_ref (ags_backend_get_http (backend));
  call->request = *request;
  call->request.method = g_strdup (request->method);
  call->request.path = g_strdup (request->path);
  call->request.body = request->body != NULL ? json_object_ref (request->body) : NULL;
  call->request.bytes = request->bytes != NULL ? g_bytes_ref (request->bytes) : NULL;
  call->request.headers = (const char *const *) g_strv_builder_end (headers);
  g_set_object (&call->cancellable, cancellable);
  call->reply = reply;
  call->user_data = user_data;
  send_call (call);
}

void
ags_qwen_request_for_task (GTask *task, const AgsHttpRequest *request, AgsQwenReply reply)
{
  ags_qwen_request (g_task_get_source_object (task), request, g_task_get_cancellable (task), reply,
                    task);
}

gboolean
ags_qwen_fail_task (GTask *task, const GError *error)
{
  if (error == NULL)
    return FALSE;

  g_task_return_error (task, g_error_copy (error));
  g_object_unref (task);
  return TRUE;
}

void
ags_qwen_finish_task (JsonObject *answer, const GError *error, gpointer task)
{
  if (ags_qwen_fail_task (task, error))
    return;

  g_task_return_boolean (task, TRUE);
  g_object_unref (task);
}

gboolean
ags_qwen_fail_loaded_task (GTask *task, const GError *error)
{
  g_autoptr (GError) passing = NULL;

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE)
      || ags_error_has_code (error, "invalid_client_id"))
    error = passing = ags_qwen_error_new_unloaded ();

  return ags_qwen_fail_task (task, error);
}

void
ags_qwen_refuse_task (GTask *task, const char *message)
{
  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED, "%s", message);
  g_object_unref (task);
}

char *
ags_qwen_format_workspace_path (const char *folder, const char *route)
{
  g_autofree char *workspace =
      folder != NULL ? ags_http_format_path ("/workspaces/%s", folder) : NULL;

  return g_strconcat (workspace != NULL ? workspace : "", route, NULL);
}

gboolean
ags_qwen_error_is_archived (const GError *error)
{
  return ags_error_has_code (error, "session_archived");
}

GError *
ags_qwen_error_new_unloaded (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC,
                              _ ("The server has to load this session again."));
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
                   _ ("Qwen Code is not signed in to a model provider. Run “qwen” on the server "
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
    return reword (error, AGS_ERROR_RESYNC, _ ("The server is still loading this session."));

  return g_error_copy (error);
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
