/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-tools.h"

#include "net/ags-json.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *name; /* of the tool, or of the permission that it needs */
  AgsTool tool;
  const char *subject; /* the argument that makes its title */
} Kind;

/* Sessions keep the names of the generation that they were made with. */
static const Kind kinds[] = {
  { "shell", AGS_TOOL_COMMAND, "command" },
  { "bash", AGS_TOOL_COMMAND, "command" },
  { "read", AGS_TOOL_READ, "path" },
  { "list", AGS_TOOL_READ, "path" },
  { "edit", AGS_TOOL_EDIT, "path" },
  { "write", AGS_TOOL_EDIT, "path" },
  { "patch", AGS_TOOL_EDIT, NULL },
  { "apply_patch", AGS_TOOL_EDIT, NULL },
  { "glob", AGS_TOOL_SEARCH, "pattern" },
  { "grep", AGS_TOOL_SEARCH, "pattern" },
  { "websearch", AGS_TOOL_SEARCH, "query" },
  { "webfetch", AGS_TOOL_FETCH, "url" },
  { "subagent", AGS_TOOL_AGENT, "description" },
  { "task", AGS_TOOL_AGENT, "description" },
  { "question", AGS_TOOL_QUESTION, NULL },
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

static char *
read_diff (const AgsPartRecord *record, JsonObject *arguments, JsonObject *metadata)
{
  const char *content = ags_json_string (arguments, "content");
  JsonArray *files = ags_json_array (metadata, "files");
  gboolean is_new = ags_json_has (metadata, "exists")
                        ? !ags_json_boolean (metadata, "exists")
                        : g_str_has_prefix (record->text ?: "", "Created file");
  GString *diff;

  if (content != NULL && record->title != NULL && is_new)
    return make_diff_of_new_file (record->title, content);
  if (ags_json_has (metadata, "diff"))
    return g_strdup (ags_json_string (metadata, "diff"));

  diff = g_string_new (NULL);
  for (guint i = 0; i < ags_json_length (files); i++)
    g_string_append (diff, ags_json_string (ags_json_object_at (files, i), "patch") ?: "");
  return g_string_free (diff, diff->len == 0);
}

static char *
read_output (const AgsPartRecord *record, JsonObject *metadata)
{
  if (record->state != AGS_PART_STATE_DONE)
    return g_strdup (record->text);
  if (record->tool == AGS_TOOL_QUESTION)
    return read_answers (ags_json_array (metadata, "answers"));
  if (record->tool == AGS_TOOL_AGENT && g_str_has_prefix (record->text ?: "", "<subagent "))
    return unwrap (record->text, ">\n", "\n</subagent>");
  if (record->tool == AGS_TOOL_AGENT)
    return unwrap (record->text, "<task_result>\n", "\n</task_result>");
  if (record->tool == AGS_TOOL_READ)
    return unwrap (record->text, "<content>\n", "\n</content>");

  return g_strdup (record->text);
}

static const char *
read_subject (const Kind *kind, JsonObject *arguments)
{
  if (kind->tool == AGS_TOOL_QUESTION)
    return ags_json_string (ags_json_object_at (ags_json_array (arguments, "questions"), 0),
                            "question");

  if (g_strcmp0 (kind->subject, "path") == 0 && ags_json_has (arguments, "filePath"))
    return ags_json_string (arguments, "filePath");

  return ags_json_string (arguments, kind->subject);
}

static char *
read_input (AgsTool tool, JsonObject *arguments)
{
  if (tool == AGS_TOOL_COMMAND)
    return g_strdup (ags_json_string (arguments, "command"));
  if (tool == AGS_TOOL_AGENT)
    return g_strdup (ags_json_string (arguments, "prompt"));

  return format_arguments (arguments);
}

static void
put_call (const AgsOpencodePlace *place, AgsPartRecord record, JsonObject *arguments,
          JsonObject *metadata)
{
  const Kind *kind = find_kind (record.name);
  gint64 exit_code = ags_json_int (metadata, "exit", 0);
  g_autofree char *title = NULL, *input = NULL, *output = NULL, *diff = NULL;

  record.execution_id = place->execution_id;
  record.kind = AGS_PART_TOOL;
  record.tool = kind->tool;
  record.title = title =
      make_title (place, kind->tool, read_subject (kind, arguments) ?: record.title);
  record.input = input = read_input (kind->tool, arguments);
  record.diff = diff = read_diff (&record, arguments, metadata);
  record.text = output = read_output (&record, metadata);
  record.link = kind->tool == AGS_TOOL_AGENT ? record.link : NULL;
  record.folder = kind->tool == AGS_TOOL_COMMAND ? ags_json_string (arguments, "workdir") : NULL;

  if (exit_code != 0)
    record.details = g_variant_new_int64 (exit_code);
  if (exit_code != 0 && record.state == AGS_PART_STATE_DONE)
    record.state = AGS_PART_STATE_FAILED;

  ags_batch_put_part (place->batch, &record);
}

static const char *
explain_permission (const AgsPartRecord *record)
{
  if (record->tool == AGS_TOOL_AGENT)
    return _ ("A sub-agent follows the agent’s own rules, which may let it run commands and edit "
              "files without asking.");
  if (g_strcmp0 (record->name, "external_directory") == 0)
    return _ ("This lies outside the session’s folder.");
  if (g_strcmp0 (record->name, "doom_loop") == 0)
    return _ ("The agent keeps repeating the same call.");

  return NULL;
}

void
ags_opencode_put_file (const AgsOpencodePlace *place, const char *id, const char *name,
                       const char *media_type, const char *base64)
{
  ags_batch_put_part (place->batch,
                      &(AgsPartRecord){
                          .id = id,
                          .execution_id = place->execution_id,
                          .kind = AGS_PART_FILE,
                          .state = AGS_PART_STATE_DONE,
                          .name = media_type,
                          .title = name,
                          .input = g_str_has_prefix (media_type ?: "", "image/") ? base64 : NULL,
                      });
}

const char *
ags_opencode_find_base64 (const char *address)
{
  static const char mark[] = ";base64,";
  const char *found =
      address != NULL && g_str_has_prefix (address, "data:") ? strstr (address, mark) : NULL;

  return found != NULL ? found + strlen (mark) : NULL;
}

void
ags_opencode_put_call (const AgsOpencodePlace *place, AgsPartRecord record, JsonObject *arguments,
                       JsonObject *metadata)
{
  gboolean is_plan = g_strcmp0 (record.name, "todowrite") == 0;

  if (is_plan && record.state == AGS_PART_STATE_DONE)
    put_plan (place, ags_json_array (arguments, "todos"));
  else if (!is_plan || record.state != AGS_PART_STATE_ACTIVE)
    put_call (place, record, arguments, metadata);
}

gboolean
ags_opencode_tool_may_write (const char *name)
{
  AgsTool tool = find_kind (name)->tool;

  return tool == AGS_TOOL_COMMAND || tool == AGS_TOOL_EDIT || tool == AGS_TOOL_AGENT;
}

void
ags_opencode_put_approval (const AgsOpencodePlace *place, AgsPartRecord record,
                           JsonArray *resources, JsonObject *metadata, JsonObject *arguments)
{
  const Kind *kind = find_kind (record.name);
  const char *subject =
      ags_json_string (metadata, kind->tool == AGS_TOOL_EDIT ? "filepath" : kind->subject);
  g_autofree char *patterns = join (resources, kind->tool == AGS_TOOL_COMMAND ? "\n" : ", ");
  /* That of an MCP tool stands for any use of it. */
  g_autofree char *title = make_title (place, kind->tool,
                                       subject
                                           ?: g_strcmp0 (patterns, "*") != 0 ? patterns
                                                                             : NULL);
  g_autofree char *diff = read_diff (&record, NULL, metadata);
  g_autofree char *json = NULL;

  record.execution_id = place->execution_id;
  record.kind = AGS_PART_APPROVAL;
  record.state = AGS_PART_STATE_ACTIVE;
  record.tool = kind->tool;
  record.title = title;
  record.diff = diff;
  record.text = explain_permission (&record);

  if (record.input != NULL)
    record.folder = ags_json_string (arguments, "workdir");
  else if (kind->tool == AGS_TOOL_COMMAND)
    record.input = patterns;
  else if (kind->tool == AGS_TOOL_OTHER)
    record.input = json = format_arguments (metadata) ?: format_arguments (arguments);
  else if (kind->tool == AGS_TOOL_AGENT)
    record.input = ags_json_string (arguments, "prompt");

  ags_batch_put_part (place->batch, &record);
}
