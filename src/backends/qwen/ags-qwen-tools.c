/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-tools.h"

#include <glib/gi18n.h>

#include "backends/qwen/ags-qwen-event.h"
#include "diff/ags-unified-diff.h"

#define REJECTION_PATTERN "^Tool \"[^\"]*\" was canceled by the user\\."

typedef struct
{
  const char *name; /* of the tool; or else, its kind */
  AgsTool tool;
  const char *title; /* the arguments that give the title and the input */
  const char *input;
} Tool;

static const Tool tools[] = {
  { "agent", AGS_TOOL_AGENT, "description", "prompt" },
  { "ask_user_question", AGS_TOOL_QUESTION },
  { "execute", AGS_TOOL_COMMAND, "command", "command" },
  { "read", AGS_TOOL_READ, "file_path" },
  { "edit", AGS_TOOL_EDIT, "file_path" },
  { "search", AGS_TOOL_SEARCH, "pattern" },
  { "fetch", AGS_TOOL_FETCH, "url" },
};

/* What a tool's row and a request about it have in common. */
typedef struct
{
  char *title;
  char *input;
  char *diff;
} Summary;

static void
summary_clear (Summary *summary)
{
  g_free (summary->title);
  g_free (summary->input);
  g_free (summary->diff);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Summary, summary_clear)

static const char *
read_text (JsonObject *object, const char *path)
{
  const char *text = ags_json_string (object, path);

  return text != NULL ? text : "";
}

static const Tool *
find_tool (JsonObject *call)
{
  static const Tool other = { NULL, AGS_TOOL_OTHER };

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    if (ags_json_is (call, "_meta.toolName", tools[i].name)
        || ags_json_is (call, "kind", tools[i].name))
      return &tools[i];

  return &other;
}

static char *
dup_diff (JsonObject *call, const char *folder)
{
  JsonArray *content = ags_json_array (call, "content");
  g_autoptr (GString) diff = g_string_new (ags_json_string (call, "rawOutput.fileDiff"));
  gboolean given = diff->len > 0;

  for (guint i = 0; !given && i < ags_json_length (content); i++)
    {
      JsonObject *block = ags_json_object_at (content, i);

      if (ags_json_is (block, "type", "diff"))
        ags_append_unified_diff (diff, ags_qwen_make_relative (read_text (block, "path"), folder),
                                 read_text (block, "oldText"), read_text (block, "newText"));
    }

  return diff->len > 0 ? g_string_free (g_steal_pointer (&diff), FALSE) : NULL;
}

static char *
join_members (JsonArray *objects, const char *path)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < ags_json_length (objects); i++)
    {
      const char *piece = read_text (ags_json_object_at (objects, i), path);

      if (text->len > 0 && *piece != '\0')
        g_string_append_c (text, '\n');
      g_string_append (text, piece);
    }

  return text->len > 0 ? g_string_free (g_steal_pointer (&text), FALSE) : NULL;
}

static char *
dup_output (JsonObject *call)
{
  JsonArray *answers = ags_json_array (call, "rawOutput.answers");

  /* The content is worded for the model, with process ids and the like. */
  if (ags_json_is (call, "rawOutput.type", "shell_result"))
    return g_strdup (ags_json_string (call, "rawOutput.text"));
  if (answers != NULL)
    return join_members (answers, "answer");

  return join_members (ags_json_array (call, "content"), "content.text");
}

static const char *
get_title (JsonObject *call, const Tool *tool, const char *folder)
{
  JsonObject *arguments = ags_json_object (call, "rawInput");
  const char *title = tool->title != NULL ? ags_json_string (arguments, tool->title) : NULL;

  if (tool->tool == AGS_TOOL_QUESTION)
    title = ags_json_string (ags_json_object_at (ags_json_array (arguments, "questions"), 0),
                             "question");
  else if (tool->tool == AGS_TOOL_READ || tool->tool == AGS_TOOL_EDIT)
    title = ags_qwen_make_relative (title, folder);

  return title != NULL ? title : ags_json_string (call, "title");
}

/* Each update names only some of a call's members, and its arguments are empty at first. */
static void
summarize (Summary *summary, AgsPartRecord *part, JsonObject *call, const char *folder)
{
  JsonObject *arguments = ags_json_object (call, "rawInput");
  const Tool *tool = find_tool (call);

  if (arguments != NULL && json_object_get_size (arguments) > 0)
    {
      const char *input = tool->input != NULL ? ags_json_string (arguments, tool->input) : NULL;

      summary->title = ags_qwen_make_title (get_title (call, tool, folder));
      summary->input =
          input != NULL ? g_strdup (input) : ags_json_object_to_string (arguments, TRUE);
    }
  summary->diff = dup_diff (call, folder);

  if (ags_json_has (call, "kind"))
    part->tool = tool->tool;
  part->name = ags_json_string (call, "_meta.toolName");
  part->title = summary->title;
  part->input = summary->input;
  part->diff = summary->diff;
  if (tool->tool == AGS_TOOL_COMMAND)
    part->folder = ags_json_string (arguments, "directory");
}

/* Its own “always” is written to the user's settings, or changes the level of asking. Only the
 * approval of a plan is meant to do that, and its choices say so. */
static GVariant *
make_choices (JsonArray *options, gboolean is_plan)
{
  const char *once = ags_json_string (ags_json_find (options, "kind", "allow_once"), "optionId");
  const char *reject = ags_json_string (ags_json_find (options, "kind", "reject_once"), "optionId");
  GVariantBuilder choices;

  if (!is_plan && once != NULL && reject != NULL)
    return ags_new_usual_choices (once, reject, TRUE);

  g_variant_builder_init (&choices, AGS_CHOICES_TYPE);
  for (guint i = 0; i < ags_json_length (options); i++)
    {
      JsonObject *option = ags_json_object_at (options, i);
      const char *id = ags_json_string (option, "optionId");
      AgsChoiceKind kind = AGS_CHOICE_OTHER;

      if (g_strcmp0 (id, AGS_QWEN_OPTION_ALLOW) == 0)
        kind = AGS_CHOICE_ALLOW_ONCE;
      else if (ags_json_is (option, "kind", "reject_once"))
        kind = AGS_CHOICE_REJECT;

      if (id != NULL)
        g_variant_builder_add (
            &choices, "(sssu)", id,
            ags_json_is (option, "name", "Reject") ? "" : read_text (option, "name"), "", kind);
    }

  return g_variant_builder_end (&choices);
}

static GVariant *
make_questions (JsonArray *questions)
{
  GVariantBuilder list;

  g_variant_builder_init (&list, AGS_QUESTIONS_TYPE);
  for (guint i = 0; i < ags_json_length (questions); i++)
    {
      JsonObject *question = ags_json_object_at (questions, i);
      JsonArray *options = ags_json_array (question, "options");
      GVariantBuilder labels;

      g_variant_builder_init (&labels, G_VARIANT_TYPE ("a(ss)"));
      for (guint j = 0; j < ags_json_length (options); j++)
        g_variant_builder_add (&labels, "(ss)",
                               read_text (ags_json_object_at (options, j), "label"),
                               read_text (ags_json_object_at (options, j), "description"));

      g_variant_builder_add (&list, "(ssbba(ss))", read_text (question, "header"),
                             read_text (question, "question"),
                             ags_json_boolean (question, "multiSelect"), TRUE, &labels);
    }

  return g_variant_builder_end (&list);
}

void
ags_qwen_put_tool (AgsBatch *batch, AgsPartRecord part, JsonObject *call, const char *folder)
{
  g_auto (Summary) summary = { 0 };
  g_autofree char *output = NULL;

  summarize (&summary, &part, call, folder);
  part.id = ags_json_string (call, "toolCallId");

  if (ags_json_is (call, "status", "completed"))
    part.state = AGS_PART_STATE_DONE;
  else if (ags_json_is (call, "status", "failed"))
    part.state = AGS_PART_STATE_FAILED;
  else
    part.ended_at = 0;

  /* A pending call says no more than its arguments, which a replay gives after its result. */
  if (ags_json_is (call, "status", "in_progress"))
    part.state = AGS_PART_STATE_ACTIVE;
  if (part.state != AGS_PART_STATE_UNKNOWN)
    part.text = output = dup_output (call);
  if (part.state == AGS_PART_STATE_FAILED && output != NULL
      && g_regex_match_simple (REJECTION_PATTERN, output, 0, 0))
    part.state = AGS_PART_STATE_REJECTED;
  if (ags_json_int (call, "rawOutput.exitCode", 0) != 0)
    part.details = g_variant_new_int64 (ags_json_int (call, "rawOutput.exitCode", 0));

  ags_batch_put_part (batch, &part);
}

void
ags_qwen_put_request (AgsBatch *batch, AgsPartRecord part, JsonObject *request, const char *folder)
{
  JsonObject *call = ags_json_object (request, "toolCall");
  JsonArray *questions = ags_json_array (call, "_meta.qwenQuestions");
  g_auto (Summary) summary = { 0 };
  g_autofree char *remarks = NULL;

  part.id = ags_json_string (request, "requestId");
  part.link = ags_json_string (call, "toolCallId");
  part.state = AGS_PART_STATE_ACTIVE;

  if (ags_json_length (questions) > 0)
    {
      part.kind = AGS_PART_QUESTION;
      part.details = make_questions (questions);
      ags_batch_put_part (batch, &part);
      return;
    }

  summarize (&summary, &part, call, folder);
  part.kind = AGS_PART_APPROVAL;
  part.details =
      make_choices (ags_json_array (request, "options"), ags_json_is (call, "kind", "switch_mode"));
  part.text = ags_json_string (call, "rawInput.plan");
  if (part.text != NULL || part.diff != NULL)
    part.input = part.tool == AGS_TOOL_COMMAND ? part.input : NULL;
  if (part.tool == AGS_TOOL_AGENT)
    part.text = _ ("This sub-agent will edit files without asking. It asks before commands.");
  if (part.text == NULL)
    part.text = remarks = dup_output (call);

  ags_batch_put_part (batch, &part);
}

void
ags_qwen_put_plan (AgsBatch *batch, AgsPartRecord part, JsonObject *plan)
{
  JsonArray *entries = ags_json_array (plan, "entries");
  GVariantBuilder steps;

  g_variant_builder_init (&steps, AGS_PLAN_TYPE);
  for (guint i = 0; i < ags_json_length (entries); i++)
    {
      JsonObject *entry = ags_json_object_at (entries, i);
      AgsStepState state = AGS_STEP_PENDING;

      if (ags_json_is (entry, "status", "completed"))
        state = AGS_STEP_DONE;
      else if (ags_json_is (entry, "status", "in_progress"))
        state = AGS_STEP_ACTIVE;

      g_variant_builder_add (&steps, "(su)", read_text (entry, "content"), state);
    }

  part.id = "plan";
  part.kind = AGS_PART_PLAN;
  part.state = AGS_PART_STATE_DONE;
  part.details = g_variant_builder_end (&steps);
  ags_batch_put_part (batch, &part);
}
