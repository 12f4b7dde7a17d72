/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-controls.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-call.h"
#include "backends/stigmer/ags-stigmer-event.h"
#include "backends/stigmer/ags-stigmer-turn.h"

static void cancel_turn (GTask *task);

static gboolean
is_wrong_phase (const GError *error)
{
  return ags_error_has_code (error, "failed_precondition");
}

static void
call_on_execution (GTask *task, const char *method, const char *key, AgsStigmerReply reply)
{
  ags_stigmer_call (task, method,
                    ags_stigmer_request (key, ags_stigmer_recall (task, "execution"), NULL), reply);
}

static void
submit_approval (GTask *task, const char *call_id, const char *action, AgsStigmerReply reply)
{
  ags_stigmer_call (task, AGS_STIGMER_TURNS ("Command", "submitApproval"),
                    ags_stigmer_request ("agentExecutionId", ags_stigmer_recall (task, "execution"),
                                         "toolCallId", call_id, "action", action, NULL),
                    reply);
}

static void
keep_refusal (GTask *task, const GError *error)
{
  g_task_set_task_data (task, g_error_copy (error), (GDestroyNotify) g_error_free);
}

static void
return_gone (GTask *task)
{
  g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_GONE, "%s",
                           _ ("The agent was no longer waiting for this answer."));
}

/* Stopping */

static void
unblocked (GTask *task, JsonObject *execution, const GError *error)
{
  ags_stigmer_keep (task, "unblocked", "");
  if (is_wrong_phase (error) || !ags_stigmer_fail (task, error))
    cancel_turn (task);
}

/* An agent that waits or is paused cannot be cancelled until it goes on. */
static void
stop_refusal_explained (GTask *task, JsonObject *execution, const GError *error)
{
  JsonObject *pending =
      ags_json_object_at (ags_json_array (execution, "status.pendingApprovals"), 0);
  AgsPhase phase = ags_stigmer_get_phase (execution);
  gboolean is_turn = ags_stigmer_recall (task, "workflow") == NULL;
  gboolean has_tried = ags_stigmer_recall (task, "unblocked") != NULL;

  if (error != NULL || ags_phase_is_terminal (phase))
    ags_stigmer_finish (task, execution, error);
  else if (is_turn && !has_tried && phase == AGS_PHASE_PAUSED)
    call_on_execution (task, AGS_STIGMER_TURNS ("Command", "resume"), "id", unblocked);
  else if (is_turn && !has_tried && pending != NULL)
    submit_approval (task, ags_json_string (pending, "toolCallId"), AGS_STIGMER_REJECT, unblocked);
  else if (is_turn && (has_tried || phase == AGS_PHASE_WAITING))
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_RESYNC, "%s", _ ("The server is busy."));
  else
    ags_stigmer_fail (task, g_task_get_task_data (task));
}

static void
cancelled (GTask *task, JsonObject *execution, const GError *error)
{
  if (!is_wrong_phase (error))
    {
      ags_stigmer_finish (task, execution, error);
      return;
    }

  keep_refusal (task, error);
  call_on_execution (task,
                     ags_stigmer_recall (task, "workflow") != NULL
                         ? AGS_STIGMER_WORKFLOWS ("Query", "get")
                         : AGS_STIGMER_TURNS ("Query", "get"),
                     "value", stop_refusal_explained);
}

static void
cancel_turn (GTask *task)
{
  call_on_execution (task, AGS_STIGMER_TURNS ("Command", "cancel"), "id", cancelled);
}

/* Answering an agent */

/* The same answer may have arrived before, and its reply been lost. */
static void
answer_refusal_explained (GTask *task, JsonObject *execution, const GError *error)
{
  JsonObject *call = ags_stigmer_find_call (execution, ags_stigmer_recall (task, "call"));

  if (error != NULL || ags_json_is (call, "approvalAction", ags_stigmer_recall (task, "choice")))
    ags_stigmer_finish (task, execution, error);
  else if (ags_json_has (call, "approvalAction")
           || ags_stigmer_get_status (execution) != AGS_STATUS_NEEDS_YOU)
    return_gone (task);
  else
    ags_stigmer_fail (task, g_task_get_task_data (task));
}

static void
answered (GTask *task, JsonObject *execution, const GError *error)
{
  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED))
    {
      ags_stigmer_finish (task, execution, error);
      return;
    }

  keep_refusal (task, error);
  call_on_execution (task, AGS_STIGMER_TURNS ("Query", "get"), "value", answer_refusal_explained);
}

/* Answering a workflow */

/* The server would take a repeat as the answer to the task's next request. */
static void
request_looked_up (GTask *task, JsonObject *page, const GError *error)
{
  JsonArray *events = ags_json_array (page, "events");
  JsonObject *event = ags_json_object_at (events, 0);
  const char *call_id = ags_json_string (event, "approvalRequested.toolCallId");
  const char *choice = ags_stigmer_recall (task, "choice");
  const char *workflow = ags_stigmer_recall (task, "execution");
  gboolean is_open = ags_json_has (event, "approvalRequested");

  if (ags_stigmer_fail (task, error))
    return;

  for (guint i = 1; call_id == NULL && i < ags_json_length (events); i++)
    is_open &= !ags_json_has (ags_json_object_at (events, i), "approvalResolved");

  if (!is_open)
    return_gone (task);
  else if (call_id != NULL)
    ags_stigmer_call (task, AGS_STIGMER_WORKFLOWS ("Command", "submitApproval"),
                      ags_stigmer_request ("executionId", workflow, "toolCallId", call_id, "action",
                                           choice, NULL),
                      ags_stigmer_finish);
  else
    ags_stigmer_call (task, AGS_STIGMER_WORKFLOWS ("Command", "submitWorkflowTaskApproval"),
                      ags_stigmer_request ("executionId", workflow, "taskName",
                                           ags_json_string (event, "taskName"), "outcome", choice,
                                           NULL),
                      ags_stigmer_finish);
}

static void
answer_workflow (GTask *task, const AgsAnswer *answer)
{
  const char *task_name;
  gint64 sequence = ags_stigmer_parse_request_id (answer->request_id, &task_name);
  JsonObject *request =
      ags_stigmer_request ("executionId", answer->execution_id, "taskName", task_name, NULL);

  ags_json_set_int (request, "afterSequence", sequence - 1);
  ags_stigmer_call (task, AGS_STIGMER_WORKFLOWS ("Query", "getEventLog"), request,
                    request_looked_up);
}

void
ags_stigmer_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GTask *task)
{
  ags_stigmer_keep (task, "execution", execution_id);
  if (topic->is_log)
    {
      ags_stigmer_keep (task, "workflow", topic->id);
      call_on_execution (task, AGS_STIGMER_WORKFLOWS ("Command", "cancel"), "id", cancelled);
    }
  else
    cancel_turn (task);
  g_object_unref (task);
}

void
ags_stigmer_command (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                     AgsCommand command, GTask *task)
{
  static const char *const names[] = { [AGS_COMMAND_PAUSE] = "pause",
                                       [AGS_COMMAND_RESUME] = "resume",
                                       [AGS_COMMAND_RECOVER] = "recover" };
  g_autofree char *method = g_strconcat (topic->is_log ? AGS_STIGMER_WORKFLOWS ("Command", "")
                                                       : AGS_STIGMER_TURNS ("Command", ""),
                                         names[command], NULL);

  ags_stigmer_call (task, method, ags_stigmer_request ("id", execution_id, NULL),
                    ags_stigmer_finish);
  g_object_unref (task);
}

void
ags_stigmer_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer,
                    GTask *task)
{
  const char *call_id = ags_stigmer_get_call_id (answer->request_id);

  ags_stigmer_keep (task, "execution", answer->execution_id);
  ags_stigmer_keep (task, "call", call_id);
  ags_stigmer_keep (task, "choice", answer->choice);
  if (topic->is_log)
    answer_workflow (task, answer);
  else
    submit_approval (task, call_id, answer->choice, answered);
  g_object_unref (task);
}
