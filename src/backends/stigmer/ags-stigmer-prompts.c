/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-prompts.h"

#include "backends/stigmer/ags-stigmer-resource.h"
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
static char *
fail_before_creating (GError *error)
{
  if (error->domain == AGS_ERROR && ags_error_is_doubtful (error))
    error->code = ags_error_is_transport (error) ? AGS_ERROR_UNREACHABLE : AGS_ERROR_BUSY;
  return NULL;
}

/* The session as it is afterwards. With no @agent, it keeps the one that it has. */
static JsonObject *
set_agent (AgsBackend *backend, JsonObject *session, const char *agent, GError **error)
{
  if (agent == NULL || ags_json_is (session, "spec.agentInstanceId", agent))
    return json_object_ref (session);

  /* An update replaces the whole session, so it is made from a copy that is a moment old. */
  ags_json_set_string (session, "spec.agentInstanceId", agent);
  return ags_stigmer_call (backend, AGS_STIGMER_SESSIONS ("Command", "update"),
                           json_object_ref (session), error);
}

static JsonObject *
new_execution (JsonObject *session, const AgsPromptRecord *prompt)
{
  JsonObject *execution = ags_stigmer_new_resource ("AgentExecution", prompt->id,
                                                    ags_json_string (session, "metadata.org"));

  ags_json_set_string (execution, "spec.sessionId", ags_stigmer_get_id (session));
  ags_json_set_string (execution, "spec.message", prompt->text);
  ags_json_set_string (execution, "spec.executionConfig.modelName",
                       get_option (prompt, AGS_OPTION_MODEL));
  ags_json_set_string (execution, "spec.executionConfig.interactionMode",
                       get_option (prompt, AGS_OPTION_MODE));
  return execution;
}

char *
ags_stigmer_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                  GError **error)
{
  g_autoptr (AgsStigmerSession) loaded = ags_stigmer_session_load (backend, topic->id, error);
  g_autoptr (JsonObject) session = NULL;
  g_autoptr (JsonObject) execution = NULL;
  JsonObject *earlier;

  if (loaded == NULL)
    return fail_before_creating (*error);

  earlier = ags_stigmer_session_find (loaded, "metadata.name", prompt->id, NULL);
  if (earlier != NULL)
    return g_strdup (ags_stigmer_get_id (earlier));

  session =
      set_agent (backend, loaded->session, get_option (prompt, AGS_STIGMER_OPTION_AGENT), error);
  if (session == NULL)
    return fail_before_creating (*error);

  execution = ags_stigmer_call (backend, AGS_STIGMER_TURNS ("Command", "create"),
                                new_execution (session, prompt), error);
  return g_strdup (ags_stigmer_get_id (execution));
}

gboolean
ags_stigmer_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                         AgsArrival *arrival, GError **error)
{
  g_autoptr (AgsStigmerSession) loaded = NULL;

  /* An execution may exist before it is listed. */
  if (prompt->receipt != NULL)
    {
      g_autoptr (JsonObject) execution =
          ags_stigmer_get (backend, AGS_STIGMER_TURNS ("Query", "get"), prompt->receipt, error);

      *arrival = execution != NULL ? AGS_ARRIVAL_YES : AGS_ARRIVAL_NO;
      return execution != NULL || ags_error_excuse (error, AGS_ERROR_GONE);
    }

  loaded = ags_stigmer_session_load (backend, topic->id, error);
  if (loaded == NULL)
    return FALSE;

  /* A request that is held up on its way may arrive at any time, and nothing can void it. */
  *arrival = ags_stigmer_session_find (loaded, "metadata.name", prompt->id, NULL) != NULL
                 ? AGS_ARRIVAL_YES
                 : AGS_ARRIVAL_UNKNOWN;
  return TRUE;
}
