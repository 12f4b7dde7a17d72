/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-tools.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-proposals.h"
#include "backends/ags-questions.h"
#include "base/ags-util.h"
#include "diff/ags-diff.h"
#include "diff/ags-unified-diff.h"
#include "net/ags-json.h"

#define MAX_TITLE_CHARACTERS 160
/* Gemini CLI gives a command no arguments: it is the title, and this says where it runs. */
#define PLACE_PATTERN "^\\[(?:current working directory|in) (.*?)\\]"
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
  { "AskUserQuestion", AGS_TOOL_QUESTION },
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
  char *folder;
  gboolean is_exact; /* it tells this call from any that would do something else */
} Summary;

static void
summary_clear (Summary *summary)
{
  g_free (summary->title);
  g_free (summary->input);
  g_free (summary->diff);
  g_free (summary->folder);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Summary, summary_clear)

static const char *
read_text (JsonObject *object, const char *path)
{
  const char *text = ags_json_string (object, path);

  return text != NULL ? text : "";
}

static const char *
get_name (JsonObject *call)
{
  return ags_json_string (call, "_meta.toolName") ?: ags_json_string (call, "name");
}

static const Tool *
find_tool (JsonObject *call)
{
  static const Tool other = { NULL, AGS_TOOL_OTHER };
  static const Tool proposal = { NULL, AGS_TOOL_PLAN };

  if (ags_acp_is_proposal (call))
    return &proposal;

  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    if (g_strcmp0 (get_name (call), tools[i].name) == 0
        || ags_json_is (call, "kind", tools[i].name))
      return &tools[i];

  return &other;
}

/* Its headers name files by their whole paths. */
static void
append_patch (GString *diff, const char *patch, const char *folder)
{
  g_autoptr (GArray) files = ags_diff_parse (patch);

  for (guint i = 0; i < files->len; i++)
    {
      const AgsDiffFile *file = &g_array_index (files, AgsDiffFile, i);
      g_autofree char *header = g_strndup (patch + file->start, file->hunks_start - file->start);
      g_autofree char *prefix = g_strconcat (folder ?: "", "/", NULL);
      g_autoptr (GString) relative = g_string_new (header);

      if (strlen (prefix) > 1)
        g_string_replace (relative, prefix, "", 0);
      g_string_append (diff, relative->str);
      g_string_append_len (diff, patch + file->hunks_start,
                           (gssize) (file->end - file->hunks_start));
    }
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

      if (ags_json_has (block, "patch.text"))
        append_patch (diff, read_text (block, "patch.text"), folder);
      else if (ags_json_is (block, "type", "diff") && ags_json_has (block, "path"))
        ags_append_unified_diff (diff, ags_acp_make_relative (read_text (block, "path"), folder),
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

  if (g_strcmp0 (ags_json_string (call, "name"), "Read") == 0
      && ags_json_string (call, "rawOutput"))
    return g_strdup (ags_json_string (call, "rawOutput"));

  return join_members (ags_json_array (call, "content"), "content.text");
}

static void
add_paths (GPtrArray *paths, JsonArray *objects, const char *member, const char *folder)
{
  for (guint i = 0; i < ags_json_length (objects); i++)
    {
      const char *path =
          ags_acp_make_relative (ags_json_string (ags_json_object_at (objects, i), member), folder);

      /* More would not fit in a title. */
      if (path != NULL && paths->len < MAX_TITLE_CHARACTERS
          && !g_ptr_array_find_with_equal_func (paths, path, g_str_equal, NULL))
        g_ptr_array_add (paths, (char *) path);
    }
}

static char *
list_paths (JsonObject *call, const char *folder)
{
  g_autoptr (GPtrArray) paths = g_ptr_array_new_null_terminated (1, NULL, TRUE);
  JsonArray *content = ags_json_array (call, "content");

  add_paths (paths, ags_json_array (call, "locations"), "path", folder);
  for (guint i = 0; i < ags_json_length (content); i++)
    {
      add_paths (paths, ags_json_array (ags_json_object_at (content, i), "changes"), "oldPath",
                 folder);
      add_paths (paths, ags_json_array (ags_json_object_at (content, i), "changes"), "path",
                 folder);
    }

  return paths->len > 0 ? g_strjoinv (", ", (GStrv) paths->pdata) : NULL;
}

/* What the call acts on; NULL if only its own title says. */
static char *
dup_subject (JsonObject *call, const Tool *tool, const char *folder)
{
  JsonObject *arguments = ags_json_object (call, "rawInput");
  const char *subject = tool->title != NULL ? ags_json_string (arguments, tool->title) : NULL;

  if (tool->tool == AGS_TOOL_QUESTION)
    subject = ags_json_string (ags_json_object_at (ags_json_array (arguments, "questions"), 0),
                               "question");
  else if (tool->tool == AGS_TOOL_READ || tool->tool == AGS_TOOL_EDIT)
    return subject != NULL ? g_strdup (ags_acp_make_relative (subject, folder))
                           : list_paths (call, folder);

  return g_strdup (subject);
}

static char *
dup_place (JsonObject *call)
{
  const char *text =
      read_text (ags_json_object_at (ags_json_array (call, "content"), 0), "content.text");
  g_auto (GStrv) pieces = g_regex_split_simple (PLACE_PATTERN, text, 0, 0);

  return g_strv_length (pieces) > 1 ? g_strdup (pieces[1]) : NULL;
}

static void
summarize_command (Summary *summary, JsonObject *call, gboolean is_whole, const char *folder)
{
  summary->folder = g_strdup (ags_json_string (call, "rawInput.directory") ?: ags_json_string (call, "rawInput.cwd") ?: ags_json_string (call, "rawInput.workdir"));
  if (is_whole && !ags_json_has (call, "rawInput"))
    {
      summary->input = g_strdup (ags_json_string (call, "title"));
      summary->folder = dup_place (call);
      summary->is_exact = summary->folder != NULL;
    }

  if (g_strcmp0 (summary->folder, folder) == 0)
    g_clear_pointer (&summary->folder, g_free);
}

static void
summarize_proposal (Summary *summary, AgsPartRecord *part, JsonObject *call)
{
  const char *plan = ags_json_string (call, "rawInput.plan");
  g_autofree char *first_line = plan != NULL ? ags_acp_proposal_dup_title (plan) : NULL;

  part->tool = AGS_TOOL_PLAN;
  part->name = get_name (call);
  part->title = summary->title =
      ags_acp_make_title (first_line ?: ags_acp_proposal_get_path (call));
  part->text = plan;
}

/* A call's arguments are empty at first. */
static void
summarize (Summary *summary, AgsPartRecord *part, JsonObject *call, gboolean is_whole,
           const char *folder)
{
  JsonObject *arguments = ags_json_object (call, "rawInput");
  gboolean has_arguments = arguments != NULL && json_object_get_size (arguments) > 0;
  const Tool *tool = find_tool (call);

  if (tool->tool == AGS_TOOL_PLAN)
    {
      summarize_proposal (summary, part, call);
      return;
    }

  if (has_arguments || is_whole)
    {
      g_autofree char *subject = dup_subject (call, tool, folder);

      summary->title = ags_acp_make_title (subject ?: ags_json_string (call, "title"));
      /* A grant goes by the title of those tools that have one in the table, but for searches. */
      summary->is_exact =
          subject != NULL
          || (has_arguments
              && (tool->title == NULL || tool->input != NULL || tool->tool == AGS_TOOL_SEARCH));
    }

  if (has_arguments)
    {
      const char *input = tool->input != NULL ? ags_json_string (arguments, tool->input) : NULL;

      summary->input =
          input != NULL ? g_strdup (input) : ags_json_object_to_string (arguments, TRUE);
    }

  if (tool->tool == AGS_TOOL_COMMAND)
    summarize_command (summary, call, is_whole, folder);
  summary->diff = dup_diff (call, folder);
  if (is_whole || ags_json_has (call, "kind"))
    part->tool = tool->tool;
  part->name = get_name (call);
  part->title = summary->title;
  part->input = summary->input;
  part->diff = summary->diff;
  part->folder = summary->folder;
}

/* An agent’s own “always” is written to the user's settings, or changes the level of asking. Only
 * a switch of mode is meant to do that, and its choices say so. */
static GVariant *
make_choices (JsonArray *options, gboolean is_switch, gboolean can_grant)
{
  const char *once = ags_json_string (ags_json_find (options, "kind", "allow_once"), "optionId");
  const char *reject = ags_json_string (ags_json_find (options, "kind", "reject_once"), "optionId");
  GVariantBuilder choices;

  if (!is_switch && once != NULL && reject != NULL)
    return ags_new_usual_choices (once, reject, can_grant);

  if (ags_json_find (options, "optionId", AGS_QWEN_OPTION_ALLOW) != NULL)
    once = AGS_QWEN_OPTION_ALLOW;

  g_variant_builder_init (&choices, AGS_CHOICES_TYPE);
  for (guint i = 0; i < ags_json_length (options); i++)
    {
      JsonObject *option = ags_json_object_at (options, i);
      const char *id = ags_json_string (option, "optionId");
      AgsChoiceKind kind = AGS_CHOICE_OTHER;

      if (g_strcmp0 (id, once) == 0)
        kind = AGS_CHOICE_ALLOW_ONCE;
      else if (g_str_has_prefix (read_text (option, "kind"), "reject"))
        kind = AGS_CHOICE_REJECT;

      if (id != NULL)
        g_variant_builder_add (
            &choices, "(sssu)", id,
            ags_json_is (option, "name", "Reject") ? "" : read_text (option, "name"), "", kind);
    }

  return g_variant_builder_end (&choices);
}

void
ags_acp_put_tool (AgsBatch *batch, AgsPartRecord part, JsonObject *call, gboolean is_whole,
                  const char *folder)
{
  g_auto (Summary) summary = { 0 };
  g_autofree char *output = NULL;

  summarize (&summary, &part, call, is_whole, folder);
  part.id = ags_json_string (call, "toolCallId");

  if (ags_json_is (call, "status", "completed"))
    part.state = AGS_PART_STATE_DONE;
  else if (ags_json_is (call, "status", "failed"))
    part.state = AGS_PART_STATE_FAILED;
  else if (ags_json_is (call, "status", "cancelled"))
    part.state = AGS_PART_STATE_CUT;
  else
    part.ended_at = 0;

  /* A pending call says no more than its arguments, which a replay gives after its result. */
  if (ags_json_is (call, "status", "in_progress"))
    part.state = AGS_PART_STATE_ACTIVE;
  if (part.state != AGS_PART_STATE_UNKNOWN)
    output = dup_output (call);
  if (part.state == AGS_PART_STATE_FAILED && output != NULL
      && g_regex_match_simple (REJECTION_PATTERN, output, 0, 0))
    part.state = AGS_PART_STATE_REJECTED;
  /* What an agent says of a plan’s fate is worded for the model. */
  if (part.tool != AGS_TOOL_PLAN || part.state == AGS_PART_STATE_FAILED)
    part.text = output ?: part.text;
  if (ags_json_int (call, "rawOutput.exitCode", 0) != 0)
    part.details = g_variant_new_int64 (ags_json_int (call, "rawOutput.exitCode", 0));

  ags_batch_put_part (batch, &part);
}

void
ags_acp_put_request (AgsBatch *batch, AgsPartRecord part, JsonObject *request, JsonObject *call,
                     gboolean is_whole, const char *folder)
{
  JsonArray *questions = ags_json_array (call, "_meta.qwenQuestions");
  g_auto (Summary) summary = { 0 };
  g_autofree char *remarks = NULL;

  part.link = ags_json_string (call, "toolCallId");
  part.state = AGS_PART_STATE_ACTIVE;

  if (ags_json_length (questions) > 0)
    {
      part.kind = AGS_PART_QUESTION;
      part.details = ags_read_questions (questions, NULL);
      ags_batch_put_part (batch, &part);
      return;
    }

  summarize (&summary, &part, call, is_whole, folder);
  part.kind = AGS_PART_APPROVAL;
  if (part.tool == AGS_TOOL_PLAN)
    {
      part.details = ags_acp_proposal_new_choices (ags_json_array (request, "options"));
      ags_batch_put_part (batch, &part);
      return;
    }

  part.details =
      make_choices (ags_json_array (request, "options"), ags_json_is (call, "kind", "switch_mode"),
                    summary.is_exact || !is_whole);
  part.title = part.title ?: ags_json_string (request, "title");
  if (part.diff != NULL)
    part.input = part.tool == AGS_TOOL_COMMAND ? part.input : NULL;
  if (part.tool == AGS_TOOL_AGENT)
    part.text = _ ("This sub-agent will edit files without asking. It asks before commands.");
  if (part.text == NULL)
    part.text = ags_json_string (request, "description");
  if (part.text == NULL)
    part.text = remarks = dup_output (call);
  if (remarks != NULL && g_regex_match_simple (PLACE_PATTERN "$", remarks, 0, 0))
    part.text = NULL;

  ags_batch_put_part (batch, &part);
}

void
ags_acp_put_plan (AgsBatch *batch, AgsPartRecord part, JsonObject *plan)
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
      else if (ags_json_is (entry, "status", "cancelled"))
        state = AGS_STEP_DROPPED;

      g_variant_builder_add (&steps, "(su)", read_text (entry, "content"), state);
    }

  part.id = "plan";
  part.kind = AGS_PART_PLAN;
  part.state = AGS_PART_STATE_DONE;
  part.details = g_variant_builder_end (&steps);
  ags_batch_put_part (batch, &part);
}

JsonObject *
ags_acp_new_decision (const AgsAnswer *answer)
{
  JsonObject *decision = json_object_new ();
  const char *option = answer->choice;

  if (answer->kind == AGS_PART_QUESTION)
    option = answer->answers != NULL ? AGS_QWEN_OPTION_ALLOW : AGS_QWEN_OPTION_REJECT;
  ags_json_set_string (decision, "outcome.outcome", "selected");
  ags_json_set_string (decision, "outcome.optionId", option);

  for (gsize i = 0; answer->answers != NULL && i < g_variant_n_children (answer->answers); i++)
    {
      g_autofree char *path = g_strdup_printf ("answers.%" G_GSIZE_FORMAT, i);
      g_auto (GStrv) labels = NULL;
      g_autofree char *text = NULL;

      g_variant_get_child (answer->answers, i, "^as", &labels);
      text = g_strjoinv (", ", labels);
      ags_json_set_string (decision, path, text);
    }

  return decision;
}

const char *
ags_acp_make_relative (const char *path, const char *folder)
{
  if (path == NULL || ags_is_empty (folder) || !g_str_has_prefix (path, folder))
    return path;

  return path[strlen (folder)] == '/' ? path + strlen (folder) + 1 : path;
}

char *
ags_acp_make_title (const char *text)
{
  const char *end;

  if (text == NULL)
    return NULL;

  text += strspn (text, " \t\r\n");
  end = text;
  for (guint i = 0; i < MAX_TITLE_CHARACTERS && *end != '\0'; i++)
    end = g_utf8_next_char (end);

  return g_strchomp (
      g_strdelimit (g_strdup_printf ("%.*s%s", (int) (end - text), text, *end != '\0' ? "…" : ""),
                    "\t\r\n", ' '));
}
