/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-turn.h"

#include "backends/stigmer/ags-stigmer-resource.h"
#include "base/ags-util.h"
#include "diff/ags-unified-diff.h"

#define REQUEST_PREFIX "approval:"

typedef struct
{
  AgsBatch *batch;
  const char *id;
  JsonObject *status;
} Turn;

/* Older servers give no kind, so the names of the built-in tools count too. */
static const struct
{
  const char *kind;
  const char *name;
  AgsTool tool;
  const char *subjects[2];
} tools[] = {
  { "TOOL_KIND_SHELL", "execute", AGS_TOOL_COMMAND, { "command" } },
  { "TOOL_KIND_FILE_READ", "read_file", AGS_TOOL_READ, { "file_path", "path" } },
  { "TOOL_KIND_FILE_WRITE", "write_file", AGS_TOOL_EDIT, { "file_path", "path" } },
  { "TOOL_KIND_FILE_EDIT", "edit_file", AGS_TOOL_EDIT, { "file_path", "path" } },
  { "TOOL_KIND_SEARCH", "grep", AGS_TOOL_SEARCH, { "pattern", "query" } },
  { "TOOL_KIND_FETCH", "web_fetch", AGS_TOOL_FETCH, { "url" } },
  { "TOOL_KIND_SUBAGENT", "task", AGS_TOOL_AGENT, { "description" } },
};

static void
put (Turn *turn, AgsPartRecord *part)
{
  part->execution_id = turn->id;
  ags_batch_put_part (turn->batch, part);
}

static void
identify_tool (JsonObject *call, AgsPartRecord *part)
{
  JsonObject *arguments = ags_json_object (call, "args");

  part->tool = AGS_TOOL_OTHER;
  part->name = ags_json_string (call, "name");
  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    if (ags_json_has (call, "toolKind") ? ags_json_is (call, "toolKind", tools[i].kind)
                                        : ags_json_is (call, "name", tools[i].name))
      for (gsize j = 0; j < 2 && tools[i].subjects[j] != NULL && part->title == NULL; j++)
        if ((part->title = ags_json_string (arguments, tools[i].subjects[j])) != NULL)
          part->tool = tools[i].tool;
}

/* Puts @part with what the call says about its tool. */
static void
put_with_tool (Turn *turn, JsonObject *call, AgsPartRecord part)
{
  JsonObject *arguments = ags_json_object (call, "args");
  const char *after =
      ags_json_string (arguments, "new_string") ?: ags_json_string (arguments, "content");
  g_autoptr (GString) diff = g_string_new (NULL);
  g_autofree char *input = NULL;
  g_autofree char *title = NULL;

  identify_tool (call, &part);
  if (part.tool == AGS_TOOL_EDIT && after != NULL)
    {
      ags_append_unified_diff (diff, part.title, ags_json_string (arguments, "old_string") ?: "",
                               after);
      part.diff = diff->str;
    }
  else if (part.tool == AGS_TOOL_COMMAND)
    part.input = part.title;
  else if (part.tool == AGS_TOOL_AGENT)
    part.input = ags_json_string (arguments, "prompt");
  else
    part.input = input = ags_json_object_to_string (arguments, TRUE);

  if (part.title != NULL)
    part.title = title = g_strndup (part.title, strcspn (part.title, "\n"));
  put (turn, &part);
}

static AgsPartState
get_call_state (JsonObject *call)
{
  if (ags_json_is (call, "status", "TOOL_CALL_COMPLETED"))
    return AGS_PART_STATE_DONE;
  if (ags_json_is (call, "approvalAction", AGS_STIGMER_REJECT))
    return AGS_PART_STATE_REJECTED;
  if (ags_json_is (call, "status", "TOOL_CALL_FAILED")
      || ags_json_is (call, "status", "TOOL_CALL_SKIPPED"))
    return AGS_PART_STATE_FAILED;

  return ags_json_is (call, "status", "TOOL_CALL_INTERRUPTED") ? AGS_PART_STATE_CUT
                                                               : AGS_PART_STATE_ACTIVE;
}

static AgsPartState
get_request_state (JsonObject *call)
{
  if (ags_json_is (call, "approvalAction", AGS_STIGMER_REJECT)
      || ags_json_is (call, "approvalAction", "APPROVAL_ACTION_SKIP"))
    return AGS_PART_STATE_FAILED;
  if (ags_json_has (call, "approvalAction"))
    return AGS_PART_STATE_DONE;

  return ags_json_is (call, "status", "TOOL_CALL_WAITING_APPROVAL") ? AGS_PART_STATE_ACTIVE
                                                                    : AGS_PART_STATE_CUT;
}

static AgsStepState
get_todo_state (JsonObject *todo)
{
  static const char *const names[] = { [AGS_STEP_ACTIVE] = "TODO_IN_PROGRESS",
                                       [AGS_STEP_DONE] = "TODO_COMPLETED",
                                       [AGS_STEP_DROPPED] = "TODO_CANCELLED" };

  for (gsize state = AGS_STEP_ACTIVE; state < G_N_ELEMENTS (names); state++)
    if (ags_json_is (todo, "status", names[state]))
      return state;

  return AGS_STEP_PENDING;
}

static void
put_plan (Turn *turn)
{
  JsonObject *todos = ags_json_object (turn->status, "todos");
  g_autoptr (GList) nodes = todos != NULL ? json_object_get_values (todos) : NULL;
  GVariantBuilder plan;

  if (nodes == NULL)
    return;

  g_variant_builder_init (&plan, AGS_PLAN_TYPE);
  for (GList *node = nodes; node != NULL; node = node->next)
    {
      JsonObject *todo = ags_json_as_object (node->data);

      g_variant_builder_add (&plan, "(su)", ags_json_string (todo, "content") ?: "",
                             get_todo_state (todo));
    }
  put (turn, &(AgsPartRecord){ .id = "plan",
                               .kind = AGS_PART_PLAN,
                               .state = AGS_PART_STATE_DONE,
                               .details = g_variant_builder_end (&plan) });
}

static void
put_call (Turn *turn, JsonObject *call)
{
  if (ags_json_is (call, "toolKind", "TOOL_KIND_TODO") || ags_json_is (call, "name", "write_todos"))
    put_plan (turn);
  else
    put_with_tool (turn, call,
                   (AgsPartRecord){
                       .id = ags_json_string (call, "id"),
                       .kind = AGS_PART_TOOL,
                       .state = get_call_state (call),
                       .text = ags_json_string (call, "error") ?: ags_json_string (call, "result"),
                       .started_at = ags_json_date (call, "startedAt"),
                       .ended_at = ags_json_date (call, "completedAt"),
                   });
}

/* @link is the part that stands for the call: its own, or that of its sub-agent. */
static void
put_request (Turn *turn, JsonObject *call, const char *link)
{
  g_autofree char *id = NULL;

  if (!ags_json_has (call, "approvalRequestedAt")
      && !ags_json_is (call, "status", "TOOL_CALL_WAITING_APPROVAL"))
    return;

  id = g_strconcat (REQUEST_PREFIX, ags_json_string (call, "id"), NULL);
  put_with_tool (turn, call,
                 (AgsPartRecord){
                     .id = id,
                     .kind = AGS_PART_APPROVAL,
                     .state = get_request_state (call),
                     .link = link,
                     .details = ags_stigmer_new_tool_choices (TRUE),
                     .started_at = ags_json_date (call, "approvalRequestedAt"),
                     .ended_at = ags_json_date (call, "approvalDecidedAt"),
                 });
}

static void
collect_calls (JsonObject *agent, GPtrArray *found)
{
  JsonArray *messages = ags_json_array (agent, "messages");

  for (guint i = 0; i < ags_json_length (messages); i++)
    {
      JsonArray *calls = ags_json_array (ags_json_object_at (messages, i), "toolCalls");

      for (guint j = 0; j < ags_json_length (calls); j++)
        g_ptr_array_add (found, ags_json_object_at (calls, j));
    }
}

static void
put_requests (Turn *turn, JsonObject *call)
{
  JsonArray *agents = ags_json_array (turn->status, "subAgentExecutions");
  const char *id = ags_json_string (call, "id");
  g_autoptr (GPtrArray) calls = g_ptr_array_new ();

  if (id == NULL)
    return;

  g_ptr_array_add (calls, call);
  for (guint i = 0; i < ags_json_length (agents); i++)
    if (ags_json_is (ags_json_object_at (agents, i), "id", id))
      collect_calls (ags_json_object_at (agents, i), calls);

  for (guint i = 0; i < calls->len; i++)
    put_request (turn, calls->pdata[i], id);
}

static AgsPartKind
get_message_kind (JsonObject *message)
{
  if (ags_json_is (message, "type", "MESSAGE_AI"))
    return AGS_PART_TEXT;
  if (ags_json_is (message, "type", "MESSAGE_THINKING"))
    return AGS_PART_REASONING;

  return ags_json_is (message, "type", "MESSAGE_SYSTEM") ? AGS_PART_NOTICE : AGS_PART_UNKNOWN;
}

/* Messages have no ids, but are only ever added to. Nothing says when one ended. */
static void
put_message (Turn *turn, JsonArray *messages, guint index)
{
  JsonObject *message = ags_json_object_at (messages, index);
  JsonArray *calls = ags_json_array (message, "toolCalls");
  g_autofree char *id = g_strdup_printf ("message-%u", index);
  g_autofree char *step_id = g_strdup_printf ("step-%u", index);
  gboolean is_last = index + 1 == ags_json_length (messages);
  AgsPartRecord part = {
    .id = id,
    .kind = get_message_kind (message),
    .state = is_last && ags_json_boolean (message, "isStreaming") ? AGS_PART_STATE_ACTIVE
                                                                  : AGS_PART_STATE_DONE,
    .text = ags_json_string (message, "content"),
    .started_at = ags_json_date (message, "timestamp"),
  };

  if (part.kind == AGS_PART_TEXT)
    put (turn, &(AgsPartRecord){ .id = step_id,
                                 .kind = AGS_PART_STEP,
                                 .state = part.state,
                                 .started_at = part.started_at });
  if (part.kind != AGS_PART_UNKNOWN && !ags_is_empty (part.text))
    put (turn, &part);

  for (guint i = 0; i < ags_json_length (calls); i++)
    put_call (turn, ags_json_object_at (calls, i));
  for (guint i = 0; i < ags_json_length (calls); i++)
    put_requests (turn, ags_json_object_at (calls, i));
}

/* The list of open requests has the last word, and may name a call that no message does. */
static void
put_open_request (Turn *turn, JsonObject *execution, JsonObject *pending)
{
  const char *call_id = ags_json_string (pending, "toolCallId");
  JsonObject *call = ags_stigmer_find_call (execution, call_id);
  g_autofree char *id = g_strconcat (REQUEST_PREFIX, call_id, NULL);
  AgsPartRecord part = { .id = id,
                         .kind = AGS_PART_APPROVAL,
                         .state = AGS_PART_STATE_ACTIVE,
                         .started_at = ags_json_date (pending, "requestedAt") };

  if (call_id == NULL || ags_json_has (call, "approvalAction"))
    return;

  part.details = ags_stigmer_new_tool_choices (call != NULL);
  if (call != NULL)
    put_with_tool (turn, call, part);
  else
    {
      part.tool = AGS_TOOL_OTHER;
      part.name = ags_json_string (pending, "toolName");
      part.input = ags_json_string (pending, "argsPreview");
      part.text = ags_json_string (pending, "message");
      put (turn, &part);
    }
}

void
ags_stigmer_put_turn (AgsBatch *batch, JsonObject *execution)
{
  Turn turn = { batch, ags_stigmer_get_id (execution), ags_json_object (execution, "status") };
  JsonObject *usage = ags_json_object (turn.status, "streamingUsage");
  JsonArray *messages = ags_json_array (turn.status, "messages");
  JsonArray *pending = ags_json_array (turn.status, "pendingApprovals");
  AgsPhase phase = ags_stigmer_get_phase (execution);
  gint64 created_at = ags_stigmer_get_creation_time (execution);
  gint64 ended_at = ags_json_date (turn.status, "completedAt");

  ags_batch_put_execution (
      batch,
      &(AgsExecutionRecord){
          .id = turn.id,
          .prompt_id = ags_json_string (execution, "metadata.name"),
          .model = ags_json_string (usage, "model")
                       ?: ags_json_string (execution, "spec.executionConfig.modelName"),
          /* An open request says that it waits, and stops saying so once we have answered. */
          .phase = phase == AGS_PHASE_WAITING ? AGS_PHASE_RUNNING : phase,
          .started_at = created_at ?: ags_json_date (turn.status, "startedAt"),
          .ended_at = ended_at,
          .input_tokens = ags_json_int (usage, "inputTokens", 0),
          .output_tokens = ags_json_int (usage, "outputTokens", 0),
          .cost = ags_json_double (usage, "estimatedCostUsd", 0),
      });
  put (&turn, &(AgsPartRecord){ .id = "prompt",
                                .kind = AGS_PART_PROMPT,
                                .state = AGS_PART_STATE_DONE,
                                .text = ags_json_string (execution, "spec.message"),
                                .started_at = created_at });

  for (guint i = 0; i < ags_json_length (messages); i++)
    put_message (&turn, messages, i);
  put_plan (&turn);
  for (guint i = 0; i < ags_json_length (pending); i++)
    put_open_request (&turn, execution, ags_json_object_at (pending, i));

  if (phase == AGS_PHASE_FAILED && ags_json_has (turn.status, "error"))
    put (&turn, &(AgsPartRecord){ .id = "error",
                                  .kind = AGS_PART_ERROR,
                                  .state = AGS_PART_STATE_DONE,
                                  .text = ags_json_string (turn.status, "error"),
                                  .started_at = ended_at });
}

GVariant *
ags_stigmer_new_tool_choices (gboolean can_grant)
{
  return ags_new_usual_choices ("APPROVAL_ACTION_APPROVE", AGS_STIGMER_REJECT, can_grant);
}

const char *
ags_stigmer_get_call_id (const char *request_id)
{
  return g_str_has_prefix (request_id, REQUEST_PREFIX) ? request_id + strlen (REQUEST_PREFIX)
                                                       : request_id;
}

JsonObject *
ags_stigmer_find_call (JsonObject *execution, const char *call_id)
{
  JsonArray *agents = ags_json_array (execution, "status.subAgentExecutions");
  g_autoptr (GPtrArray) calls = g_ptr_array_new ();

  collect_calls (ags_json_object (execution, "status"), calls);
  for (guint i = 0; i < ags_json_length (agents); i++)
    collect_calls (ags_json_object_at (agents, i), calls);

  for (guint i = 0; call_id != NULL && i < calls->len; i++)
    if (ags_json_is (calls->pdata[i], "id", call_id))
      return calls->pdata[i];

  return NULL;
}
