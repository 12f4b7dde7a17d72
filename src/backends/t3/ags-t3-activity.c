/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-activity.h"

#include "backends/ags-questions.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define RETRY_ID "retry"
#define REJECTION "The user rejected permission"

typedef struct
{
  const char *name;
  AgsTool tool;
} ToolName;

static const ToolName item_types[] = {
  { "command_execution", AGS_TOOL_COMMAND },
  { "file_change", AGS_TOOL_EDIT },
  { "collab_agent_tool_call", AGS_TOOL_AGENT },
  { "web_search", AGS_TOOL_FETCH },
  { "image_view", AGS_TOOL_READ },
  { NULL },
};

/* Of the other calls, only the title that they begin with tells what they do. */
static const ToolName first_titles[] = {
  { "read", AGS_TOOL_READ },
  { "grep", AGS_TOOL_SEARCH },
  { "glob", AGS_TOOL_SEARCH },
  { "question", AGS_TOOL_QUESTION },
  { NULL },
};

static const ToolName request_kinds[] = {
  { "command", AGS_TOOL_COMMAND },
  { "file-read", AGS_TOOL_READ },
  { "file-change", AGS_TOOL_EDIT },
  { NULL },
};

static AgsTool
look_up_tool (const ToolName *names, const char *name)
{
  while (names->name != NULL && g_strcmp0 (names->name, name) != 0)
    names++;

  return names->tool;
}

static char *
dup_first_line (const char *text)
{
  return text != NULL ? g_strndup (text, strcspn (text, "\n")) : NULL;
}

static gboolean
is_made_of (const char *command, const char *pieces)
{
  g_auto (GStrv) lines = g_strsplit (pieces, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    if (strstr (command, *line) == NULL)
      return FALSE;

  return *lines != NULL;
}

/* The server's own “for this session” reaches further than a card could say. */
static GVariant *
new_choices (gboolean can_grant)
{
  return ags_new_usual_choices ("accept", "decline", can_grant);
}

/* The command and its approval come in either order. */
static void
show_whole_command (AgsT3Turns *turns, const char *execution, AgsBatch *batch)
{
  g_autofree char *title = dup_first_line (turns->command);

  /* Nothing says which of several calls a request is about. */
  if (turns->n_open_calls == 1 && is_made_of (turns->command, turns->approval_detail))
    ags_batch_put_part (
        batch, &(AgsPartRecord){ .id = turns->approval_id,
                                 .execution_id = execution,
                                 .title = title,
                                 .input = turns->command,
                                 .text = _ ("T3 Code does not say in which folder this will run."),
                                 .link = turns->tool_id,
                                 .details = new_choices (TRUE) });
}

static const char *
get_subject (JsonObject *payload)
{
  const char *title = ags_json_string (payload, "title");
  const char *path =
      ags_json_string (ags_json_object_at (ags_json_array (payload, "data.files"), 0), "path");
  JsonArray *questions = ags_json_array (payload, "data.input.questions");

  if (path != NULL && ags_json_is (payload, "itemType", "file_change"))
    return title != NULL && g_str_has_suffix (path, title) ? title : path;

  return ags_json_string (payload, "data.command")
             ?: ags_json_string (payload, "data.item.command")
             ?: ags_json_string (ags_json_object_at (questions, 0), "question") ?: title;
}

static AgsPartState
get_tool_state (JsonObject *activity)
{
  if (ags_json_is (activity, "payload.status", "declined"))
    return AGS_PART_STATE_REJECTED;

  if (ags_json_is (activity, "payload.status", "failed"))
    return g_str_has_prefix (ags_json_string (activity, "payload.detail") ?: "", REJECTION)
               ? AGS_PART_STATE_REJECTED
               : AGS_PART_STATE_FAILED;

  return ags_json_is (activity, "kind", "tool.completed") ? AGS_PART_STATE_DONE
                                                          : AGS_PART_STATE_ACTIVE;
}

static void
take_tool (AgsT3Turns *turns, JsonObject *activity, AgsPartRecord *part, AgsBatch *batch)
{
  JsonObject *payload = ags_json_object (activity, "payload");
  g_autofree char *title = dup_first_line (get_subject (payload));
  g_autofree char *arguments = ags_json_to_string (ags_json_node (payload, "data.input"), TRUE);
  const char *command =
      ags_json_string (payload, "data.command") ?: ags_json_string (payload, "data.item.command");

  part->id = ags_json_string (payload, "toolCallId") ?: part->id;
  part->kind = AGS_PART_TOOL;
  part->state = get_tool_state (activity);
  part->tool = look_up_tool (item_types, ags_json_string (payload, "itemType"));
  part->title = title;
  part->input = command ?: arguments;

  if (part->state != AGS_PART_STATE_ACTIVE)
    {
      part->text = ags_json_string (payload, "detail");
      part->ended_at = part->started_at;
    }

  if (ags_json_is (activity, "kind", "tool.started"))
    {
      part->name = ags_json_string (payload, "title") ?: "";
      part->tool = part->tool ?: look_up_tool (first_titles, part->name) ?: AGS_TOOL_OTHER;
      ags_t3_end_retry (part->execution_id, batch);
      ags_t3_turns_forget_tool (turns);
      ags_set_string (&turns->tool_id, part->id ?: "");
      ags_set_string (&turns->tool_name, part->name);
      turns->tool = part->tool;
      turns->n_open_calls++;
    }
  else
    part->started_at = 0;

  ags_batch_put_part (batch, part);

  if (ags_json_is (activity, "kind", "tool.completed") && turns->n_open_calls > 0)
    turns->n_open_calls--;
  if (g_strcmp0 (part->id, turns->tool_id) != 0)
    return;
  if (part->state != AGS_PART_STATE_ACTIVE)
    ags_t3_turns_forget_tool (turns);
  else if (command != NULL && ags_set_string (&turns->command, command))
    show_whole_command (turns, part->execution_id, batch);
}

static const char *
get_warning (AgsTool tool)
{
  if (tool == AGS_TOOL_AGENT)
    return _ ("This sub-agent may run commands and edit files without asking.");

  /* It gives OpenCode's in pieces, and Claude's up to 400 characters. */
  if (tool == AGS_TOOL_COMMAND)
    return _ (
        "T3 Code may have cut this command short, and does not say in which folder it will run.");

  return NULL;
}

static void
take_approval (AgsT3Turns *turns, JsonObject *payload, AgsPartRecord *part, AgsBatch *batch)
{
  const char *detail = ags_json_string (payload, "detail") ?: "";
  g_autofree char *first_line = dup_first_line (detail);
  const char *rest = strchr (detail, '\n') != NULL ? strchr (detail, '\n') + 1 : NULL;

  part->kind = AGS_PART_APPROVAL;
  part->tool =
      look_up_tool (request_kinds, ags_json_string (payload, "requestKind")) ?: AGS_TOOL_OTHER;
  part->title = first_line;
  part->input = detail;

  /* With OpenCode, all but a command begins with a line that names the permission. */
  if (rest != NULL
      && (part->tool != AGS_TOOL_COMMAND || g_str_equal (first_line, turns->tool_name)))
    {
      part->tool = part->tool == AGS_TOOL_COMMAND ? turns->tool : part->tool;
      part->name = first_line;
      part->input = strchr (rest, '\n') == NULL ? NULL : rest;
      part->title = part->input == NULL ? rest : first_line;
    }
  if (part->tool == turns->tool && part->tool != AGS_TOOL_COMMAND)
    part->link = turns->tool_id;

  /* Of a command, the request may hold only pieces; of most other calls, only the tool's name. */
  part->details = new_choices ((part->tool == AGS_TOOL_EDIT || part->tool == AGS_TOOL_READ)
                               && part->input == NULL);
  part->text = get_warning (part->tool);
  ags_batch_put_part (batch, part);

  ags_set_string (&turns->approval_id, part->id ?: "");
  ags_set_string (&turns->approval_detail, part->tool == AGS_TOOL_COMMAND ? detail : "");
  show_whole_command (turns, part->execution_id, batch);
}

static AgsPartState
get_outcome (JsonObject *payload)
{
  const char *decision = ags_json_string (payload, "decision") ?: "";
  JsonObject *answers = ags_json_object (payload, "answers");

  if (g_str_has_prefix (decision, "accept")
      || (answers != NULL && json_object_get_size (answers) > 0))
    return AGS_PART_STATE_DONE;

  return g_str_equal (decision, "decline") ? AGS_PART_STATE_FAILED : AGS_PART_STATE_CUT;
}

static void
take_request (AgsT3Turns *turns, JsonObject *activity, AgsPartRecord *part, AgsBatch *batch)
{
  JsonObject *payload = ags_json_object (activity, "payload");

  part->id = ags_json_string (payload, "requestId");
  part->state = AGS_PART_STATE_ACTIVE;

  if (ags_json_is (activity, "kind", "approval.requested"))
    {
      take_approval (turns, payload, part, batch);
      return;
    }

  if (ags_json_is (activity, "kind", "user-input.requested"))
    {
      part->kind = AGS_PART_QUESTION;
      part->details =
          ags_read_questions (ags_json_array (payload, "questions"), "allowCustomAnswer");
      part->link = turns->tool == AGS_TOOL_QUESTION ? turns->tool_id : NULL;
    }
  else
    {
      part->state = get_outcome (payload);
      part->ended_at = part->started_at;
      part->started_at = 0;
      if (g_strcmp0 (part->id, turns->approval_id) == 0)
        ags_set_string (&turns->approval_detail, "");
    }

  ags_batch_put_part (batch, part);
}

static GVariant *
read_plan (JsonArray *steps)
{
  GVariantBuilder plan;

  g_variant_builder_init (&plan, AGS_PLAN_TYPE);
  for (guint i = 0; i < ags_json_length (steps); i++)
    {
      JsonObject *step = ags_json_object_at (steps, i);

      g_variant_builder_add (&plan, "(su)", ags_json_string (step, "step") ?: "",
                             ags_json_is (step, "status", "completed")    ? AGS_STEP_DONE
                             : ags_json_is (step, "status", "inProgress") ? AGS_STEP_ACTIVE
                                                                          : AGS_STEP_PENDING);
    }

  return g_variant_builder_end (&plan);
}

static const char *
get_words (JsonObject *activity)
{
  return ags_json_string (activity, "payload.message")
             ?: ags_json_string (activity, "payload.detail") ?: ags_json_string (activity, "summary");
}

/* Only the latest reason is worth a row. */
static void
take_retry (AgsT3Turns *turns, JsonObject *activity, AgsPartRecord *part, AgsBatch *batch)
{
  part->id = RETRY_ID;
  part->kind = AGS_PART_RETRY;
  part->state = AGS_PART_STATE_ACTIVE;
  part->text = ags_json_string (activity, "payload.detail.message") ?: get_words (activity);
  part->ended_at = ags_json_int (activity, "payload.detail.next", 0);
  ags_batch_remove_part (batch, part->execution_id, part->id);
  ags_batch_put_part (batch, part);
}

/* A prompt that failed to join a turn leaves that turn running. */
static gboolean
fails_turn (AgsT3Turns *turns, JsonObject *activity)
{
  return ags_json_is (activity, "kind", "runtime.error")
         || (ags_json_is (activity, "kind", "provider.turn.start.failed")
             && ags_json_is (activity, "payload.requestId", turns->execution));
}

void
ags_t3_take_activity (AgsT3Turns *turns, JsonObject *activity, AgsBatch *batch)
{
  const char *kind = ags_json_string (activity, "kind") ?: "";
  gboolean is_tool =
      g_str_has_prefix (kind, "tool.") && ags_json_has (activity, "payload.itemType");
  gboolean is_request =
      g_str_has_prefix (kind, "approval.") || g_str_has_prefix (kind, "user-input.");
  gboolean is_plan = g_str_equal (kind, "turn.plan.updated");
  gboolean is_compaction = g_str_equal (kind, "context-compaction");
  AgsPartRecord part = {
    .id = ags_json_string (activity, "id"),
    .state = AGS_PART_STATE_DONE,
    .started_at = ags_json_date (activity, "createdAt"),
  };

  if (!is_tool && !is_request && !is_plan && !is_compaction
      && !g_str_equal (kind, "runtime.warning") && !ags_json_is (activity, "tone", "error"))
    return;

  part.execution_id = ags_t3_turns_place (turns, ags_json_string (activity, "turnId"), batch);
  turns->has_output |= (is_tool || is_request || is_plan || is_compaction)
                       && g_str_equal (part.execution_id, turns->execution);

  if (is_tool)
    take_tool (turns, activity, &part, batch);
  else if (is_request)
    take_request (turns, activity, &part, batch);
  else if (ags_json_is (activity, "payload.detail.type", "retry"))
    take_retry (turns, activity, &part, batch);
  else if (fails_turn (turns, activity) && g_str_equal (part.execution_id, turns->execution))
    {
      /* The session has said the same, and at full length. */
      if (turns->phase != AGS_PHASE_FAILED)
        ags_t3_turns_fail (turns, get_words (activity), part.started_at, batch);
    }
  else
    {
      part.id = is_plan ? "plan" : part.id;
      part.kind = is_plan ? AGS_PART_PLAN : AGS_PART_NOTICE;
      part.text = is_plan ? NULL : get_words (activity);
      part.details = is_plan ? read_plan (ags_json_array (activity, "payload.plan")) : NULL;
      ags_batch_put_part (batch, &part);
    }
}

void
ags_t3_end_retry (const char *execution_id, AgsBatch *batch)
{
  ags_batch_put_part (batch, &(AgsPartRecord){ .id = RETRY_ID,
                                               .execution_id = execution_id,
                                               .state = AGS_PART_STATE_DONE });
}
