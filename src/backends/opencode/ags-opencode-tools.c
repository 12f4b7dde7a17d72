/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-tools.h"

#include "net/ags-json.h"

#include <glib/gi18n.h>

#define REJECTION "The user rejected permission"

typedef struct
{
  const char *name; /* of the tool, or of the permission that it needs */
  AgsTool tool;
  const char *subject; /* the argument that makes its title */
} Kind;

static const Kind kinds[] = {
  { "bash", AGS_TOOL_COMMAND, "command" },   { "read", AGS_TOOL_READ, "filePath" },
  { "list", AGS_TOOL_READ, "path" },         { "edit", AGS_TOOL_EDIT, "filePath" },
  { "write", AGS_TOOL_EDIT, "filePath" },    { "apply_patch", AGS_TOOL_EDIT, NULL },
  { "glob", AGS_TOOL_SEARCH, "pattern" },    { "grep", AGS_TOOL_SEARCH, "pattern" },
  { "websearch", AGS_TOOL_SEARCH, "query" }, { "webfetch", AGS_TOOL_FETCH, "url" },
  { "task", AGS_TOOL_AGENT, "description" }, { "question", AGS_TOOL_QUESTION, NULL },
};

static const Kind *
find_kind (const char *name)
{
  static const Kind other = { NULL, AGS_TOOL_OTHER, NULL };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strcmp0 (name, kinds[i].name) == 0)
      return &kinds[i];

  return &other;
}

/* NULL if @strings has none. */
static char *
join (JsonArray *strings, const char *separator)
{
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < ags_json_length (strings); i++)
    if (ags_json_string_at (strings, i) != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? separator : "",
                              ags_json_string_at (strings, i));

  return g_string_free (text, text->len == 0);
}

static char *
make_title (const AgsOpencodePlace *place, AgsTool tool, const char *subject)
{
  gsize length = place->folder != NULL ? strlen (place->folder) : 0;

  if (subject == NULL)
    return NULL;

  if ((tool == AGS_TOOL_READ || tool == AGS_TOOL_EDIT) && length > 0
      && g_str_has_prefix (subject, place->folder) && subject[length] == '/'
      && subject[length + 1] != '\0')
    subject += length + 1;

  return g_strstrip (g_strdelimit (g_strdup (subject), "\r\n", ' '));
}

static char *
format_arguments (JsonObject *arguments)
{
  return arguments != NULL && json_object_get_size (arguments) > 0
             ? ags_json_object_to_string (arguments, TRUE)
             : NULL;
}

/* The server gives no diff for a file that it creates. */
static char *
make_diff_of_new_file (const char *path, const char *content)
{
  GString *lines = g_string_new (NULL);
  g_autofree char *header = NULL;
  guint n_lines = 0;

  for (; *content != '\0'; n_lines++)
    {
      gsize length = strcspn (content, "\n");

      g_string_append_c (lines, '+');
      g_string_append_len (lines, content, length);
      g_string_append_c (lines, '\n');
      content += length + (content[length] != '\0');
    }

  header = g_strdup_printf ("--- /dev/null\n+++ %s\n@@ -0,0 +1,%u @@\n", path, n_lines);
  return g_string_free (g_string_prepend (lines, header), n_lines == 0);
}

static char *
read_diff (JsonObject *state, const char *title)
{
  const char *content = ags_json_string (state, "input.content");

  if (content != NULL && title != NULL && ags_json_has (state, "metadata.exists")
      && !ags_json_boolean (state, "metadata.exists"))
    return make_diff_of_new_file (title, content);

  return g_strdup (ags_json_string (state, "metadata.diff"));
}

static char *
read_answers (JsonArray *answers)
{
  g_autoptr (JsonArray) lines = json_array_new ();

  for (guint i = 0; i < ags_json_length (answers); i++)
    {
      g_autofree char *line = join (ags_json_as_array (json_array_get_element (answers, i)), ", ");

      json_array_add_string_element (lines, line);
    }

  return join (lines, "\n");
}

/* Without the tags that are meant for the model. */
static char *
unwrap (const char *output, const char *opening, const char *closing)
{
  const char *start = output != NULL ? strstr (output, opening) : NULL;
  const char *end = start != NULL ? g_strrstr (start + strlen (opening), closing) : NULL;

  if (end == NULL)
    return g_strdup (output);

  start += strlen (opening);
  return g_strndup (start, end - start);
}

static char *
read_output (JsonObject *state, AgsTool tool)
{
  const char *output = ags_json_string (state, "output");
  const char *so_far = ags_json_string (state, "metadata.output");

  if (ags_json_boolean (state, "metadata.interrupted"))
    return g_strdup (so_far);
  if (ags_json_is (state, "status", "error"))
    return g_strdup (ags_json_string (state, "error"));
  if (tool == AGS_TOOL_QUESTION)
    return read_answers (ags_json_array (state, "metadata.answers"));
  if (tool == AGS_TOOL_AGENT)
    return unwrap (output, "<task_result>\n", "\n</task_result>");
  if (tool == AGS_TOOL_READ)
    return unwrap (output, "<content>\n", "\n</content>");
  return g_strdup (output ?: so_far);
}

static AgsPartState
read_state (JsonObject *state)
{
  if (ags_json_boolean (state, "metadata.interrupted"))
    return AGS_PART_STATE_CUT;
  if (g_str_has_prefix (ags_json_string (state, "error") ?: "", REJECTION))
    return AGS_PART_STATE_REJECTED;
  if (ags_json_is (state, "status", "error") || ags_json_int (state, "metadata.exit", 0) != 0)
    return AGS_PART_STATE_FAILED;
  return ags_json_is (state, "status", "completed") ? AGS_PART_STATE_DONE : AGS_PART_STATE_ACTIVE;
}

static const char *
read_subject (JsonObject *state, const Kind *kind)
{
  JsonArray *questions = ags_json_array (state, "input.questions");
  const char *subject = kind->tool == AGS_TOOL_QUESTION
                            ? ags_json_string (ags_json_object_at (questions, 0), "question")
                            : ags_json_string (ags_json_object (state, "input"), kind->subject);

  return subject ?: ags_json_string (state, "title");
}

static char *
read_input (JsonObject *state, AgsTool tool)
{
  if (tool == AGS_TOOL_COMMAND)
    return g_strdup (ags_json_string (state, "input.command"));
  if (tool == AGS_TOOL_AGENT)
    return g_strdup (ags_json_string (state, "input.prompt"));
  return format_arguments (ags_json_object (state, "input"));
}

static AgsStepState
read_step_state (JsonObject *todo)
{
  if (ags_json_is (todo, "status", "completed"))
    return AGS_STEP_DONE;
  if (ags_json_is (todo, "status", "cancelled"))
    return AGS_STEP_DROPPED;
  return ags_json_is (todo, "status", "in_progress") ? AGS_STEP_ACTIVE : AGS_STEP_PENDING;
}

/* The agent writes its whole plan again after each step, so a turn shows the latest only. */
static void
put_plan (const AgsOpencodePlace *place, JsonArray *todos)
{
  GVariantBuilder steps;

  g_variant_builder_init (&steps, AGS_PLAN_TYPE);
  for (guint i = 0; i < ags_json_length (todos); i++)
    {
      JsonObject *todo = ags_json_object_at (todos, i);

      if (ags_json_string (todo, "content") != NULL)
        g_variant_builder_add (&steps, "(su)", ags_json_string (todo, "content"),
                               read_step_state (todo));
    }

  ags_batch_put_part (place->batch, &(AgsPartRecord){ .id = "plan",
                                                      .execution_id = place->execution_id,
                                                      .kind = AGS_PART_PLAN,
                                                      .state = AGS_PART_STATE_DONE,
                                                      .details = g_variant_builder_end (&steps) });
}

static void
put_call (const AgsOpencodePlace *place, JsonObject *part, JsonObject *state)
{
  const Kind *kind = find_kind (ags_json_string (part, "tool"));
  g_autofree char *title = make_title (place, kind->tool, read_subject (state, kind));
  g_autofree char *input = read_input (state, kind->tool);
  g_autofree char *output = read_output (state, kind->tool);
  g_autofree char *diff = read_diff (state, title);
  JsonArray *files = ags_json_array (state, "attachments");
  AgsPartRecord record = {
    .id = ags_json_string (part, "id"),
    .execution_id = place->execution_id,
    .kind = AGS_PART_TOOL,
    .state = read_state (state),
    .tool = kind->tool,
    .name = ags_json_string (part, "tool"),
    .title = title,
    .input = input,
    .text = output,
    .diff = diff,
    .link = kind->tool == AGS_TOOL_AGENT ? ags_json_string (state, "metadata.sessionId") : NULL,
    .started_at = ags_json_int (state, "time.start", 0),
    .ended_at = ags_json_int (state, "time.end", 0),
    .folder = kind->tool == AGS_TOOL_COMMAND ? ags_json_string (state, "input.workdir") : NULL,
  };

  if (ags_json_int (state, "metadata.exit", 0) != 0)
    record.details = g_variant_new_int64 (ags_json_int (state, "metadata.exit", 0));

  ags_batch_put_part (place->batch, &record);
  for (guint i = 0; i < ags_json_length (files); i++)
    ags_opencode_put_file (place, ags_json_object_at (files, i));
}

static const char *
explain_permission (JsonObject *request)
{
  if (ags_json_is (request, "permission", "task"))
    return _ ("A sub-agent follows the server’s own rules, which may let it run commands and edit "
              "files without asking.");
  if (ags_json_is (request, "permission", "external_directory"))
    return _ ("This lies outside the session’s folder.");
  if (ags_json_is (request, "permission", "doom_loop"))
    return _ ("The agent keeps repeating the same call.");
  return NULL;
}

void
ags_opencode_put_file (const AgsOpencodePlace *place, JsonObject *part)
{
  static const char mark[] = ";base64,";
  const char *address = ags_json_string (part, "url") ?: "";
  const char *bytes = g_str_has_prefix (address, "data:image/") ? strstr (address, mark) : NULL;

  ags_batch_put_part (place->batch, &(AgsPartRecord){
                                        .id = ags_json_string (part, "id"),
                                        .execution_id = place->execution_id,
                                        .kind = AGS_PART_FILE,
                                        .state = AGS_PART_STATE_DONE,
                                        .name = ags_json_string (part, "mime"),
                                        .title = ags_json_string (part, "filename"),
                                        .input = bytes != NULL ? bytes + strlen (mark) : NULL,
                                    });
}

void
ags_opencode_put_tool (const AgsOpencodePlace *place, JsonObject *part)
{
  JsonObject *state = ags_json_object (part, "state");

  if (!ags_json_is (part, "tool", "todowrite") || ags_json_is (state, "status", "error"))
    put_call (place, part, state);
  else if (ags_json_is (state, "status", "completed"))
    put_plan (place, ags_json_array (state, "input.todos"));
}

gboolean
ags_opencode_tool_may_write (JsonObject *part)
{
  AgsTool tool = find_kind (ags_json_string (part, "tool"))->tool;

  return tool == AGS_TOOL_COMMAND || tool == AGS_TOOL_EDIT || tool == AGS_TOOL_AGENT;
}

void
ags_opencode_put_approval (const AgsOpencodePlace *place, JsonObject *request,
                           JsonObject *arguments, AgsPartRecord record)
{
  const Kind *kind = find_kind (ags_json_string (request, "permission"));
  JsonObject *details = ags_json_object (request, "metadata");
  const char *command = ags_json_string (details, "command");
  const char *subject =
      ags_json_string (details, kind->tool == AGS_TOOL_EDIT ? "filepath" : kind->subject);
  g_autofree char *patterns =
      join (ags_json_array (request, "patterns"), kind->tool == AGS_TOOL_COMMAND ? "\n" : ", ");
  /* That of an MCP tool stands for any use of it. */
  g_autofree char *title = make_title (place, kind->tool,
                                       subject
                                           ?: g_strcmp0 (patterns, "*") != 0 ? patterns
                                                                             : NULL);
  g_autofree char *json = NULL;

  record.kind = AGS_PART_APPROVAL;
  record.tool = kind->tool;
  record.name = ags_json_string (request, "permission");
  record.title = title;
  record.diff = ags_json_string (details, "diff");
  record.text = explain_permission (request);
  record.details = ags_new_usual_choices ("once", "reject", arguments != NULL);
  record.folder = command != NULL ? ags_json_string (arguments, "workdir") : NULL;

  if (command != NULL || kind->tool == AGS_TOOL_COMMAND)
    record.input = command ?: patterns;
  else if (kind->tool == AGS_TOOL_OTHER)
    record.input = json = format_arguments (details) ?: format_arguments (arguments);
  else if (kind->tool == AGS_TOOL_AGENT)
    record.input = ags_json_string (arguments, "prompt");

  ags_batch_put_part (place->batch, &record);
}
