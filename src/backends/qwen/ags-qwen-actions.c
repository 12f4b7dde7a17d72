/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-actions.h"

#include "backends/acp/ags-acp-tools.h"
#include "backends/qwen/ags-qwen-client.h"

#define MAX_CREATIONS 3

static gboolean
create (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  AgsQwenAttachments *attachments = ags_qwen_get_attachments (backend);
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) created = NULL;

  /* In any other scope, this would join a session that all clients share. */
  ags_json_set_string (body, "sessionScope", "thread");
  ags_json_set_string (body, "sessionId", topic->id);
  ags_json_set_string (body, "cwd", topic->folder);
  ags_json_set_string (body, "approvalMode", AGS_QWEN_ASKING_MODE);
  created = ags_qwen_request (
      backend, &(AgsHttpRequest){ .method = "POST", .path = "/session", .body = body }, error);

  if (created != NULL)
    ags_qwen_attachments_hold (attachments, topic->id, ags_json_string (created, "clientId"));
  if (!ags_error_has_code (*error, "session_id_conflict"))
    return created != NULL;

  g_clear_error (error);
  return ags_qwen_succeeded (
      ags_qwen_attachments_load (attachments, topic, AGS_QWEN_LOAD_TO_SEND, error));
}

char *
ags_qwen_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  /* A session that is being unloaded is in the way at first, and then not found. */
  for (guint n_creations = 1; !create (backend, topic, error); n_creations++)
    if (n_creations == MAX_CREATIONS || !ags_error_excuse (error, AGS_ERROR_GONE))
      {
        ags_qwen_error_blame_unloading (error);
        return NULL;
      }

  return g_strdup (topic->id);
}

gboolean
ags_qwen_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GError **error)
{
  g_autoptr (JsonObject) loaded = ags_qwen_attachments_load (ags_qwen_get_attachments (backend),
                                                             topic, AGS_QWEN_LOAD_TAIL, error);
  gboolean is_archived = ags_qwen_error_is_archived (*error);
  g_autofree char *path = ags_http_format_path ("/session/%s/metadata", topic->id);
  g_autoptr (JsonObject) body = json_object_new ();

  if (loaded == NULL && !is_archived)
    return FALSE;

  g_clear_error (error);
  ags_json_set_string (body, "displayName", title);
  return ags_qwen_succeeded (ags_qwen_request_in_workspace (
      backend, is_archived ? topic->folder : NULL,
      &(AgsHttpRequest){ .method = "PATCH", .path = path, .body = body }, error));
}

static gboolean
stop_turn (AgsBackend *backend, const char *session_id, const char *turn, GError **error)
{
  /* Unlike cancelling, withdrawing names its turn, and stops that if it runs. */
  g_autofree char *path = ags_http_format_path ("/pending-prompts/%s", turn);
  g_autoptr (JsonObject) withdrawn = ags_qwen_request_in_session (
      backend, session_id, &(AgsHttpRequest){ .method = "DELETE", .path = path }, error);
  g_autoptr (JsonObject) status = NULL;

  if (withdrawn == NULL || ags_json_boolean (withdrawn, "removed"))
    return withdrawn != NULL;

  /* A turn that the agent started by itself has no prompt to withdraw. */
  status = ags_qwen_request_in_session (
      backend, session_id,
      &(AgsHttpRequest){ .path = "/status", .flags = AGS_HTTP_FRESH_CONNECTION }, error);
  if (!ags_json_is (status, "backgroundTurn.turnId", turn))
    return status != NULL;

  return ags_qwen_succeeded (ags_qwen_request_in_session (
      backend, session_id, &(AgsHttpRequest){ .method = "POST", .path = "/cancel" }, error));
}

gboolean
ags_qwen_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GError **error)
{
  /* A session that is not loaded runs nothing. */
  return stop_turn (backend, topic->id, execution_id, error)
         || ags_error_excuse (error, AGS_ERROR_GONE);
}

gboolean
ags_qwen_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                 GError **error)
{
  g_autofree char *path = ags_http_format_path ("/permission/%s", answer->request_id);
  g_autoptr (JsonObject) body = ags_acp_new_decision (answer);

  return ags_qwen_succeeded (ags_qwen_request_in_session (
      backend, topic->id, &(AgsHttpRequest){ .method = "POST", .path = path, .body = body },
      error));
}
