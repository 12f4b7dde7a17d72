/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Other programs read this. A name, once written, keeps its meaning for as long as the version. */

#include "config.h"

#include "export/ags-document.h"

#include "base/ags-util.h"
#include "net/ags-json.h"

#define FORMAT_NAME "agent-shell-session"
#define FORMAT_VERSION 1

#define NAME_OF(names, value) ((guint) (value) < G_N_ELEMENTS (names) ? names[value] : NULL)

static const char *const phases[] = {
  [AGS_PHASE_PENDING] = "pending",     [AGS_PHASE_RUNNING] = "running",
  [AGS_PHASE_WAITING] = "waiting",     [AGS_PHASE_PAUSED] = "paused",
  [AGS_PHASE_COMPLETED] = "completed", [AGS_PHASE_FAILED] = "failed",
  [AGS_PHASE_CANCELLED] = "cancelled", [AGS_PHASE_INTERRUPTED] = "interrupted",
  [AGS_PHASE_NOT_RUN] = "not_run",     [AGS_PHASE_CUT_OFF] = "cut_off",
  [AGS_PHASE_ENDED] = "ended",
};

/* A kind with no name is left out. */
static const char *const kinds[] = {
  [AGS_PART_PROMPT] = "prompt",     [AGS_PART_TEXT] = "text",   [AGS_PART_REASONING] = "reasoning",
  [AGS_PART_TOOL] = "tool",         [AGS_PART_PLAN] = "plan",   [AGS_PART_APPROVAL] = "approval",
  [AGS_PART_QUESTION] = "question", [AGS_PART_ERROR] = "error", [AGS_PART_RETRY] = "retry",
  [AGS_PART_NOTICE] = "notice",     [AGS_PART_EVENT] = "event", [AGS_PART_FILE] = "file",
};

static const char *const part_states[] = {
  [AGS_PART_STATE_ACTIVE] = "active",   [AGS_PART_STATE_DONE] = "done",
  [AGS_PART_STATE_FAILED] = "failed",   [AGS_PART_STATE_CUT] = "unfinished",
  [AGS_PART_STATE_REJECTED] = "failed",
};

static const char *const actions[] = {
  [AGS_TOOL_OTHER] = "other", [AGS_TOOL_COMMAND] = "command",   [AGS_TOOL_READ] = "read",
  [AGS_TOOL_EDIT] = "edit",   [AGS_TOOL_SEARCH] = "search",     [AGS_TOOL_FETCH] = "fetch",
  [AGS_TOOL_AGENT] = "agent", [AGS_TOOL_QUESTION] = "question", [AGS_TOOL_DECISION] = "decision",
};

static const char *const step_states[] = {
  [AGS_STEP_PENDING] = "pending",
  [AGS_STEP_ACTIVE] = "active",
  [AGS_STEP_DONE] = "done",
  [AGS_STEP_DROPPED] = "dropped",
};

static void
set_text (JsonObject *object, const char *name, const char *text)
{
  ags_json_set_string (object, name, ags_is_empty (text) ? NULL : text);
}

static void
set_count (JsonObject *object, const char *name, gint64 count)
{
  if (count > 0)
    ags_json_set_int (object, name, count);
}

static void
set_time (JsonObject *object, const char *name, gint64 time)
{
  g_autoptr (GDateTime) date = time > 0 ? g_date_time_new_from_unix_utc (time / 1000) : NULL;
  g_autofree char *seconds = date != NULL ? g_date_time_format (date, "%FT%T") : NULL;
  g_autofree char *text =
      date != NULL ? g_strdup_printf ("%s.%03dZ", seconds, (int) (time % 1000)) : NULL;

  ags_json_set_string (object, name, text);
}

static void
add_steps (JsonObject *object, GVariant *plan)
{
  for (gsize i = 0; i < g_variant_n_children (plan); i++)
    {
      JsonObject *step = ags_json_append_object (object, "steps");
      const char *text;
      guint state;

      g_variant_get_child (plan, i, "(&su)", &text, &state);
      set_text (step, "text", text);
      set_text (step, "state", NAME_OF (step_states, state));
    }
}

static void
add_questions (JsonObject *object, GVariant *questions)
{
  for (gsize i = 0; i < g_variant_n_children (questions); i++)
    {
      JsonObject *question = ags_json_append_object (object, "questions");
      g_autoptr (GVariantIter) options = NULL;
      const char *text;

      g_variant_get_child (questions, i, "(s&sbba(ss))", NULL, &text, NULL, NULL, &options);
      set_text (question, "text", text);
      while (g_variant_iter_next (options, "(&ss)", &text, NULL))
        json_array_add_string_element (ags_json_ensure_array (question, "options"), text);
    }
}

static void
add_details (JsonObject *object, GVariant *details)
{
  guint event;

  if (g_variant_is_of_type (details, AGS_PLAN_TYPE))
    add_steps (object, details);
  else if (g_variant_is_of_type (details, AGS_QUESTIONS_TYPE))
    add_questions (object, details);
  else if (g_variant_is_of_type (details, AGS_EVENT_TYPE))
    {
      g_variant_get_child (details, 0, "u", &event);
      set_text (object, "event", ags_document_name_event (event));
    }
}

static void
add_part (JsonObject *turn, const AgsDocumentPart *part)
{
  const AgsPartRecord *record = &part->record;
  gboolean is_file = record->kind == AGS_PART_FILE;
  JsonObject *object;

  if (NAME_OF (kinds, record->kind) == NULL)
    return;

  object = ags_json_append_object (turn, "parts");
  set_text (object, "id", record->id);
  set_text (object, "type", kinds[record->kind]);
  set_text (object, "state", NAME_OF (part_states, record->state));
  set_time (object, "started_at", record->started_at);
  set_time (object, "ended_at", record->ended_at);
  set_text (object, "action", NAME_OF (actions, record->tool));
  set_text (object, is_file ? "media_type" : "name", record->name);
  set_text (object, "title", record->title);
  set_text (object, is_file ? "base64" : "input", record->input);
  set_text (object, record->kind == AGS_PART_TOOL ? "output" : "text", record->text);
  set_text (object, "diff", record->diff);
  set_text (object, "folder", record->folder);
  if (record->state == AGS_PART_STATE_REJECTED)
    ags_json_set_boolean (object, "rejected", TRUE);
  if (ags_get_exit_code (record) != 0)
    ags_json_set_int (object, "exit_code", ags_get_exit_code (record));

  if (record->details != NULL)
    add_details (object, record->details);
  for (guint i = 0; i < part->gaps->len; i++)
    json_array_add_int_element (
        ags_json_ensure_array (object, "gaps"),
        g_utf8_strlen (record->text, g_array_index (part->gaps, guint32, i)));
}

static void
add_turn (JsonObject *root, const AgsDocumentTurn *turn)
{
  const AgsExecutionRecord *record = &turn->record;
  JsonObject *object = ags_json_append_object (root, "turns");

  set_text (object, "id", record->id);
  set_text (object, "state", NAME_OF (phases, record->phase));
  set_text (object, "model", record->model);
  set_time (object, "started_at", record->started_at);
  set_time (object, "ended_at", record->ended_at);
  set_count (object, "tokens.input", record->input_tokens);
  set_count (object, "tokens.output", record->output_tokens);
  set_count (object, "tokens.total",
             record->tokens > 0 ? record->tokens : record->input_tokens + record->output_tokens);
  if (record->cost > 0)
    json_object_set_double_member (object, "cost_usd", record->cost);

  ags_json_ensure_array (object, "parts");
  for (guint i = 0; i < turn->parts->len; i++)
    add_part (object, &g_array_index (turn->parts, AgsDocumentPart, i));
}

const char *
ags_document_name_event (AgsEventKind kind)
{
  static const char *const events[] = {
    [AGS_EVENT_RUN_STARTED] = "run_started",
    [AGS_EVENT_RUN_COMPLETED] = "run_completed",
    [AGS_EVENT_RUN_FAILED] = "run_failed",
    [AGS_EVENT_RUN_PAUSED] = "run_paused",
    [AGS_EVENT_RUN_RESUMED] = "run_resumed",
    [AGS_EVENT_RUN_CANCELLED] = "run_cancelled",
    [AGS_EVENT_TASK_STARTED] = "task_started",
    [AGS_EVENT_TASK_COMPLETED] = "task_completed",
    [AGS_EVENT_TASK_FAILED] = "task_failed",
    [AGS_EVENT_ATTEMPT_FAILED] = "attempt_failed",
    [AGS_EVENT_TASK_RETRYING] = "task_retrying",
    [AGS_EVENT_TASK_SKIPPED] = "task_skipped",
    [AGS_EVENT_AGENT_STARTED] = "agent_started",
    [AGS_EVENT_AGENT_PROGRESS] = "agent_progress",
    [AGS_EVENT_AGENT_ENDED] = "agent_ended",
    [AGS_EVENT_ANSWERED] = "answered",
    [AGS_EVENT_BUDGET] = "budget",
  };

  return NAME_OF (events, kind) != NULL ? events[kind] : "other";
}

char *
ags_document_to_json (const AgsDocument *self)
{
  g_autoptr (JsonObject) root = json_object_new ();
  g_autofree char *text = NULL;

  set_text (root, "format", FORMAT_NAME);
  set_count (root, "version", FORMAT_VERSION);
  set_time (root, "exported_at", self->exported_at);
  ags_json_set_boolean (root, "complete", self->problem == NULL);
  set_text (root, "incomplete_reason", self->problem);
  set_text (root, "server.name", self->server_name);
  set_text (root, "server.kind", self->server_kind);
  set_text (root, "session.id", self->session.id);
  set_text (root, "session.type", self->session.is_workflow ? "workflow" : "chat");
  set_text (root, "session.title", self->session.title);
  set_text (root, "session.folder", self->session.folder);
  set_text (root, "session.model", self->session.model);
  set_time (root, "session.updated_at", self->session.updated_at);

  ags_json_ensure_array (root, "turns");
  for (guint i = 0; i < self->turns->len; i++)
    add_turn (root, &g_array_index (self->turns, AgsDocumentTurn, i));

  text = ags_json_object_to_string (root, TRUE);
  return g_strconcat (text, "\n", NULL);
}
