/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-prompts.h"

#include "backends/stigmer/ags-stigmer-session.h"
#include "backends/stigmer/ags-stigmer-setup.h"
#include "base/ags-util.h"

static const char *
get_option (const AgsPromptRecord *prompt, const char *key)
{
  const char *value = ags_get_chosen (prompt->options, key);
  return ags_is_empty (value) ? NULL : value;
}

/* Whatever became of a step before the last, the prompt has not run. */
static gboolean
fail_before_creating (GTask *task, const GError *error)
{
  g_autoptr (GError) certain = error != NULL ? g_error_copy (error) : NULL;

  if (certain != NULL && ags_error_is_doubtful (certain))
    certain->code = ags_error_is_transport (certain) ? AGS_ERROR_UNREACHABLE : AGS_ERROR_BUSY;
  return ags_stigmer_fail (task, certain);
}

static void
return_receipt (GTask *task, JsonObject *execution, const GError *error)
{
  if (!ags_stigmer_fail (task, error))
    g_task_return_pointer (task, g_strdup (ags_stigmer_get_id (execution)), g_free);
}

static void
create_execution (GTask *task, JsonObject *session, const GError *error)
{
  JsonObject *execution = g_task_get_task_data (task);

  if (fail_before_creating (task, error))
    return;

  ags_json_set_string (execution, "metadata.org", ags_json_string (session, "metadata.org"));
  ags_json_set_string (execution, "spec.sessionId", ags_stigmer_get_id (session));
  ags_stigmer_call (task, AGS_STIGMER_TURNS ("Command", "create"), json_object_ref (execution),
                    return_receipt);
}

static void
loaded_for_sending_cb (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsStigmerSession) loaded = ags_stigmer_session_load_finish (result, &error);
  const char *name = ags_json_string (g_task_get_task_data (task), "metadata.name");
  const char *agent = ags_stigmer_recall (task, "agent");
  JsonObject *earlier;

  if (fail_before_creating (task, error))
    return;

  earlier = ags_stigmer_session_find (loaded, "metadata.name", name, NULL);
  if (earlier != NULL)
    return_receipt (task, earlier, NULL);
  else if (agent == NULL || ags_json_is (loaded->session, "spec.agentInstanceId", agent))
    create_execution (task, loaded->session, NULL);
  else
    {
      /* An update replaces the whole session, so it is made from a copy that is a moment old. */
      ags_json_set_string (loaded->session, "spec.agentInstanceId", agent);
      ags_stigmer_call (task, AGS_STIGMER_SESSIONS ("Command", "update"),
                        json_object_ref (loaded->session), create_execution);
    }
}

static void
receipt_checked (GTask *task, JsonObject *execution, const GError *error)
{
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    g_task_return_int (task, AGS_ARRIVAL_NO);
  else if (!ags_stigmer_fail (task, error))
    g_task_return_int (task, AGS_ARRIVAL_YES);
}

static void
loaded_for_finding_cb (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsStigmerSession) loaded = ags_stigmer_session_load_finish (result, &error);
  const char *name = ags_stigmer_recall (task, "prompt");

  /* A request that is held up on its way may arrive at any time, and nothing can void it. */
  if (!ags_stigmer_fail (task, error))
    g_task_return_int (task, ags_stigmer_session_find (loaded, "metadata.name", name, NULL) != NULL
                                 ? AGS_ARRIVAL_YES
                                 : AGS_ARRIVAL_UNKNOWN);
}

void
ags_stigmer_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                  GTask *task)
{
  JsonObject *execution = ags_stigmer_new_resource ("AgentExecution", prompt->id, NULL);

  ags_json_set_string (execution, "spec.message", prompt->text);
  ags_json_set_string (execution, "spec.executionConfig.modelName",
                       get_option (prompt, AGS_OPTION_MODEL));
  ags_json_set_string (execution, "spec.executionConfig.interactionMode",
                       get_option (prompt, AGS_OPTION_MODE));
  g_task_set_task_data (task, execution, (GDestroyNotify) json_object_unref);
  ags_stigmer_keep (task, "agent", get_option (prompt, AGS_STIGMER_OPTION_AGENT));
  ags_stigmer_session_load_async (backend, topic->id, g_task_get_cancellable (task),
                                  loaded_for_sending_cb, task);
}

void
ags_stigmer_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                         GTask *task)
{
  g_autoptr (GTask) owned = task;

  ags_stigmer_keep (task, "prompt", prompt->id);
  /* An execution may exist before it is listed. */
  if (prompt->receipt != NULL)
    ags_stigmer_call (task, AGS_STIGMER_TURNS ("Query", "get"),
                      ags_stigmer_request ("value", prompt->receipt, NULL), receipt_checked);
  else
    ags_stigmer_session_load_async (backend, topic->id, g_task_get_cancellable (task),
                                    loaded_for_finding_cb, g_steal_pointer (&owned));
}
