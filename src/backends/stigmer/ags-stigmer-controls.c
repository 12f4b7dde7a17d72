/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-controls.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-client.h"
#include "backends/stigmer/ags-stigmer-event.h"
#include "backends/stigmer/ags-stigmer-resource.h"
#include "backends/stigmer/ags-stigmer-turn.h"

static gboolean
is_wrong_phase (const GError *error)
{
  return ags_error_has_code (error, "failed_precondition");
}

static gboolean
fail_with (GError **error, const GError *cause)
{
  g_propagate_error (error, g_error_copy (cause));
  return FALSE;
}

static gboolean
fail_as_gone (GError **error)
{
  g_propagate_error (error, ags_error_new_unawaited ());
  return FALSE;
}

static gboolean
order (AgsBackend *backend, gboolean is_workflow, const char *execution_id, const char *name,
       GError **error)
{
  g_autofree char *method = g_strconcat (is_workflow ? AGS_STIGMER_WORKFLOWS ("Command", "")
                                                     : AGS_STIGMER_TURNS ("Command", ""),
                                         name, NULL);

  return ags_stigmer_tell (backend, method, ags_stigmer_request ("id", execution_id, NULL), error);
}

static JsonObject *
get_execution (AgsBackend *backend, gboolean is_workflow, const char *id, GError **error)
{
  return ags_stigmer_get (backend,
                          is_workflow ? AGS_STIGMER_WORKFLOWS ("Query", "get")
                                      : AGS_STIGMER_TURNS ("Query", "get"),
                          id, error);
}

static gboolean
submit_approval (AgsBackend *backend, const char *execution_id, const char *call_id,
                 const char *action, GError **error)
{
  return ags_stigmer_tell (backend, AGS_STIGMER_TURNS ("Command", "submitApproval"),
                           ags_stigmer_request ("agentExecutionId", execution_id, "toolCallId",
                                                call_id, "action", action, NULL),
                           error);
}

/* If an execution that has not ended is in the wrong phase for that, @refused gets it. */
static gboolean
cancel (AgsBackend *backend, gboolean is_workflow, const char *id, JsonObject **refused,
        GError **error)
{
  g_autoptr (GError) refusal = NULL;
  g_autoptr (JsonObject) execution = NULL;

  if (order (backend, is_workflow, id, "cancel", &refusal))
    return TRUE;
  if (!is_wrong_phase (refusal))
    return fail_with (error, refusal);

  execution = get_execution (backend, is_workflow, id, error);
  if (execution == NULL)
    return FALSE;
  if (ags_phase_is_terminal (ags_stigmer_get_phase (execution)))
    return TRUE;

  *refused = g_steal_pointer (&execution);
  return fail_with (error, refusal);
}

/* Has the caller ask again in a moment, in place of the refusal in @error. */
static gboolean
fail_as_busy (GError **error)
{
  g_clear_error (error);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC, _ ("The server is busy."));
  return FALSE;
}

gboolean
ags_stigmer_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                  GError **error)
{
  g_autoptr (JsonObject) refused = NULL;
  g_autoptr (JsonObject) refused_again = NULL;
  JsonObject *pending;
  AgsPhase phase;

  if (cancel (backend, topic->is_log, execution_id, &refused, error))
    return TRUE;
  if (refused == NULL || topic->is_log)
    return FALSE;

  /* An agent that waits or is paused cannot be cancelled until it goes on. */
  phase = ags_stigmer_get_phase (refused);
  pending = ags_json_object_at (ags_json_array (refused, "status.pendingApprovals"), 0);
  if (phase != AGS_PHASE_PAUSED && pending == NULL)
    return phase == AGS_PHASE_WAITING ? fail_as_busy (error) : FALSE;

  g_clear_error (error);
  if (phase == AGS_PHASE_PAUSED)
    order (backend, FALSE, execution_id, "resume", error);
  else
    submit_approval (backend, execution_id, ags_json_string (pending, "toolCallId"),
                     AGS_STIGMER_REJECT, error);
  if (*error != NULL && !is_wrong_phase (*error))
    return FALSE;

  g_clear_error (error);
  if (cancel (backend, FALSE, execution_id, &refused_again, error))
    return TRUE;
  return refused_again != NULL ? fail_as_busy (error) : FALSE;
}

gboolean
ags_stigmer_command (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                     AgsCommand command, GError **error)
{
  static const char *const names[] = { [AGS_COMMAND_PAUSE] = "pause",
                                       [AGS_COMMAND_RESUME] = "resume",
                                       [AGS_COMMAND_RECOVER] = "recover" };

  return order (backend, topic->is_log, execution_id, names[command], error);
}

static gboolean
answer_agent (AgsBackend *backend, const AgsAnswer *answer, GError **error)
{
  const char *call_id = ags_stigmer_get_call_id (answer->request_id);
  g_autoptr (GError) refusal = NULL;
  g_autoptr (JsonObject) execution = NULL;
  JsonObject *call;

  if (submit_approval (backend, answer->execution_id, call_id, answer->choice, &refusal))
    return TRUE;
  if (!g_error_matches (refusal, AGS_ERROR, AGS_ERROR_REFUSED))
    return fail_with (error, refusal);

  /* The same answer may have arrived before, and its reply been lost. */
  execution = get_execution (backend, FALSE, answer->execution_id, error);
  if (execution == NULL)
    return FALSE;

  call = ags_stigmer_find_call (execution, call_id);
  if (ags_json_is (call, "approvalAction", answer->choice))
    return TRUE;
  if (ags_json_has (call, "approvalAction")
      || ags_stigmer_get_status (execution) != AGS_STATUS_NEEDS_YOU)
    return fail_as_gone (error);
  return fail_with (error, refusal);
}

/* The event that made the request. The server would take a repeated answer as that to the task's
 * next request. */
static JsonObject *
get_open_request (AgsBackend *backend, const AgsAnswer *answer, GError **error)
{
  const char *task_name;
  gint64 sequence = ags_stigmer_parse_request_id (answer->request_id, &task_name);
  JsonObject *request =
      ags_stigmer_request ("executionId", answer->execution_id, "taskName", task_name, NULL);
  g_autoptr (JsonObject) page = NULL;
  JsonArray *events;
  JsonObject *event;
  gboolean is_open;

  ags_json_set_int (request, "afterSequence", sequence - 1);
  page = ags_stigmer_call (backend, AGS_STIGMER_WORKFLOWS ("Query", "getEventLog"), request, error);
  if (page == NULL)
    return NULL;

  events = ags_json_array (page, "events");
  event = ags_json_object_at (events, 0);
  is_open = ags_json_has (event, "approvalRequested");
  if (ags_json_string (event, "approvalRequested.toolCallId") == NULL)
    for (guint i = 1; i < ags_json_length (events); i++)
      is_open &= !ags_json_has (ags_json_object_at (events, i), "approvalResolved");

  if (is_open)
    return json_object_ref (event);

  fail_as_gone (error);
  return NULL;
}

static gboolean
answer_workflow (AgsBackend *backend, const AgsAnswer *answer, GError **error)
{
  g_autoptr (JsonObject) event = get_open_request (backend, answer, error);
  const char *call_id = ags_json_string (event, "approvalRequested.toolCallId");

  if (event == NULL)
    return FALSE;

  if (call_id != NULL)
    return ags_stigmer_tell (backend, AGS_STIGMER_WORKFLOWS ("Command", "submitApproval"),
                             ags_stigmer_request ("executionId", answer->execution_id, "toolCallId",
                                                  call_id, "action", answer->choice, "comment",
                                                  answer->reason, NULL),
                             error);

  return ags_stigmer_tell (backend, AGS_STIGMER_WORKFLOWS ("Command", "submitWorkflowTaskApproval"),
                           ags_stigmer_request ("executionId", answer->execution_id, "taskName",
                                                ags_json_string (event, "taskName"), "outcome",
                                                answer->choice, "comment", answer->reason, NULL),
                           error);
}

gboolean
ags_stigmer_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                    GError **error)
{
  return topic->is_log ? answer_workflow (backend, answer, error)
                       : answer_agent (backend, answer, error);
}
