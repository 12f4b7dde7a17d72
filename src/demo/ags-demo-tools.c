/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-tools.h"

typedef enum
{
  OPENCODE_1,
  OPENCODE_2,
  QWEN,
  CLAUDE,
  CODEX,
  GEMINI,
  N_DIALECTS,
} Dialect;

typedef struct
{
  const AgsDemoRequest *request;
  Dialect dialect;
  GStrv fields;
  GVariantDict *arguments;
} Call;

static GStrv
split_fields (const char *text, const char *separator, int limit)
{
  GStrv fields = g_strsplit (text, separator, limit);

  for (GStrv field = fields; *field != NULL; field++)
    g_strstrip (*field);

  return fields;
}

static void
add_text (Call *call, const char *opencode_key, const char *usual_key, const char *escaped)
{
  g_variant_dict_insert_value (call->arguments, call->dialect >= QWEN ? usual_key : opencode_key,
                               g_variant_new_take_string (ags_demo_unescape (escaped)));
}

static void
add_string (Call *call, const char *key, const char *value)
{
  g_variant_dict_insert (call->arguments, key, "s", value);
}

static void
fill_run (Call *call)
{
  add_string (call, call->dialect == CODEX ? "cmd" : "command", call->fields[0]);
  if (!call->request->may_escalate)
    return;

  add_string (call, "sandbox_permissions", "require_escalated");
  add_string (call, "justification", "The script says so.");
}

static void
append_lines (GString *patch, const char *mark, const char *escaped)
{
  g_autofree char *text = ags_demo_unescape (escaped);
  g_auto (GStrv) lines = g_strsplit (g_strchomp (text), "\n", 0);

  for (GStrv line = lines; *line != NULL; line++)
    g_string_append_printf (patch, "%s%s\n", mark, *line);
}

/* Codex takes this command for an edit. With no @old, it adds the file. */
static void
add_patch (Call *call, const char *old, const char *new)
{
  g_autoptr (GString) patch = g_string_new ("apply_patch <<'END'\n*** Begin Patch\n");

  g_string_append_printf (patch, old != NULL ? "*** Update File: %s\n@@\n" : "*** Add File: %s\n",
                          call->fields[0]);
  append_lines (patch, "-", old ?: "");
  append_lines (patch, "+", new);
  add_string (call, "cmd", g_string_append (patch, "*** End Patch\nEND")->str);
}

static void
add_path (Call *call)
{
  static const char *const keys[N_DIALECTS] = { "filePath", "path" };
  const char *folder = call->request->folder;
  g_autofree char *path = g_canonicalize_filename (
      call->fields[0], folder != NULL && g_path_is_absolute (folder) ? folder : "/");

  add_string (call, keys[call->dialect] ?: "file_path", path);
}

static void
fill_read (Call *call)
{
  g_autofree char *command = g_strconcat ("cat ", call->fields[0], NULL);

  if (call->dialect == CODEX)
    add_string (call, "cmd", command);
  else
    add_path (call);
  /* Without a limit, Qwen Code answers a second read with "unchanged". */
  if (call->dialect == QWEN)
    g_variant_dict_insert (call->arguments, "limit", "i", 2000);
}

static void
fill_write (Call *call)
{
  if (call->dialect == CODEX)
    {
      add_patch (call, NULL, call->fields[1]);
      return;
    }

  add_path (call);
  add_text (call, "content", "content", call->fields[1]);
}

static void
fill_edit (Call *call)
{
  if (call->dialect == CODEX)
    {
      add_patch (call, call->fields[1], call->fields[2]);
      return;
    }

  if (call->dialect == GEMINI)
    add_string (call, "instruction", "Scripted edit");
  add_path (call);
  add_text (call, "oldString", "old_string", call->fields[1]);
  add_text (call, "newString", "new_string", call->fields[2]);
}

static GVariant *
make_question (Dialect dialect, const char *text, guint number)
{
  gboolean multiple = *text == '*';
  g_auto (GStrv) fields = split_fields (multiple ? text + 1 : text, "|", 0);
  g_autofree char *header = g_strdup_printf ("Question %u", number);
  GVariantBuilder options;

  g_variant_builder_init (&options, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 1; i < g_strv_length (fields); i++)
    {
      g_autofree char *description = g_strdup_printf ("Choice %u", i);

      g_variant_builder_add_parsed (&options, "{'label': <%s>, 'description': <%s>}", fields[i],
                                    description);
    }

  return g_variant_new_parsed (
      "{'question': <%s>, 'header': <%s>, 'options': %v, %s: %v}",
      fields[0] != NULL ? fields[0] : "", header, g_variant_builder_end (&options),
      dialect == CODEX  ? "id"
      : dialect >= QWEN ? "multiSelect"
                        : "multiple",
      dialect == CODEX ? g_variant_new_take_string (g_strdup_printf ("q%u", number))
                       : g_variant_new_boolean (multiple));
}

static void
fill_ask (Call *call)
{
  g_auto (GStrv) texts = split_fields (call->fields[0], ";", 0);
  GVariantBuilder questions;

  g_variant_builder_init (&questions, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; texts[i] != NULL; i++)
    g_variant_builder_add_value (&questions, make_question (call->dialect, texts[i], i + 1));

  g_variant_dict_insert_value (call->arguments, "questions", g_variant_builder_end (&questions));
}

static void
fill_plan (Call *call)
{
  static const char *const text_keys[N_DIALECTS] = { [CODEX] = "step", [GEMINI] = "description" };
  g_auto (GStrv) entries = split_fields (call->fields[0], "|", 0);
  GVariantBuilder todos;

  g_variant_builder_init (&todos, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; entries[i] != NULL; i++)
    {
      gboolean done = g_str_has_prefix (entries[i], "x ");
      gboolean started = g_str_has_prefix (entries[i], "> ");
      g_autofree char *id = g_strdup_printf ("%u", i + 1);
      const char *text = done || started ? entries[i] + 2 : entries[i];
      GVariantDict todo;

      g_variant_dict_init (&todo, NULL);
      g_variant_dict_insert (&todo, text_keys[call->dialect] ?: "content", "s", text);
      g_variant_dict_insert (&todo, "status", "s",
                             done ? "completed" : (started ? "in_progress" : "pending"));
      if (call->dialect == QWEN)
        g_variant_dict_insert (&todo, "id", "s", id);
      else if (call->dialect == CLAUDE)
        g_variant_dict_insert (&todo, "activeForm", "s", text);
      else if (call->dialect < QWEN)
        g_variant_dict_insert (&todo, "priority", "s", "medium");
      g_variant_builder_add_value (&todos, g_variant_dict_end (&todo));
    }

  g_variant_dict_insert_value (call->arguments, call->dialect == CODEX ? "plan" : "todos",
                               g_variant_builder_end (&todos));
}

static void
fill_agent (Call *call)
{
  static const char *const agents[N_DIALECTS][2] = {
    { "subagent_type", "general" },
    { "agent", "general" },
    { "subagent_type", "general-purpose" },
    { "subagent_type", "general-purpose" },
    { NULL },
    { "agent_name", "generalist" },
  };

  add_string (call, call->dialect == CODEX ? "message" : "prompt", call->fields[0]);
  if (call->dialect != CODEX)
    add_string (call, agents[call->dialect][0], agents[call->dialect][1]);
  if (call->dialect < CODEX)
    add_string (call, "description", "Scripted task");
  if (call->dialect == QWEN || call->dialect == CLAUDE)
    g_variant_dict_insert (call->arguments, "run_in_background", "b", FALSE);
}

typedef struct
{
  const char *directive;
  const char *names[N_DIALECTS];
  guint n_fields;
  void (*fill) (Call *call);
} Tool;

static const Tool tools[] = {
  { "run",
    { "bash", "shell", "run_shell_command", "Bash", "exec_command", "run_shell_command" },
    1,
    fill_run },
  { "read", { "read", "read", "read_file", "Read", "exec_command", "read_file" }, 1, fill_read },
  { "write",
    { "write", "write", "write_file", "Write", "exec_command", "write_file" },
    2,
    fill_write },
  { "edit", { "edit", "edit", "edit", "Edit", "exec_command", "replace" }, 3, fill_edit },
  { "ask",
    { "question", "question", "ask_user_question", "AskUserQuestion", "request_user_input",
      "ask_user" },
    1,
    fill_ask },
  { "plan",
    { "todowrite", "todowrite", "todo_write", "TodoWrite", "update_plan", "write_todos" },
    1,
    fill_plan },
  { "agent",
    { "task", "subagent", "agent", "Agent", "multi_agent_v1/spawn_agent", "invoke_agent" },
    1,
    fill_agent },
  /* Any other tool, by its own name and with its own arguments. */
  { "tool", { NULL }, 2, NULL },
};

static const Tool *
find_tool (const char *directive)
{
  for (gsize i = 0; i < G_N_ELEMENTS (tools); i++)
    if (g_str_equal (tools[i].directive, directive))
      return &tools[i];

  return NULL;
}

static gboolean
is_offered (const AgsDemoRequest *request, const char *name)
{
  /* Of the tools in a group, we know only the group’s name. */
  g_autofree char *group = g_strndup (name, strcspn (name, "/"));

  return g_ptr_array_find_with_equal_func (request->tools, group, g_str_equal, NULL);
}

static Dialect
find_dialect (const AgsDemoRequest *request)
{
  if (is_offered (request, "Read"))
    return CLAUDE;
  if (is_offered (request, "exec_command"))
    return CODEX;
  if (is_offered (request, "google_web_search"))
    return GEMINI;
  if (is_offered (request, "read_file"))
    return QWEN;

  return is_offered (request, "shell") || is_offered (request, "subagent") ? OPENCODE_2
                                                                           : OPENCODE_1;
}

char *
ags_demo_unescape (const char *escaped)
{
  /* The space keeps a backslash at the very end from being an error. */
  g_autofree char *padded = g_strconcat (escaped, " ", NULL);
  g_autofree char *text = g_strcompress (padded);

  return g_utf8_make_valid (text, strlen (text) - g_str_has_suffix (text, " "));
}

gboolean
ags_demo_is_tool_directive (const char *directive)
{
  return find_tool (directive) != NULL;
}

char *
ags_demo_make_tool_call (const AgsDemoRequest *request, const char *directive, const char *argument,
                         char **tool, GError **error)
{
  const Tool *found = find_tool (directive);
  g_auto (GStrv) fields = split_fields (argument, "|", found->n_fields);
  g_autoptr (GVariantDict) dict = g_variant_dict_new (NULL);
  g_autoptr (GVariant) arguments = NULL;
  Call call = { request, find_dialect (request), fields, dict };

  if (g_strv_length (fields) < found->n_fields)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   "[[%s]] takes %u field(s), separated by “|”", directive, found->n_fields);
      return NULL;
    }

  if (found->fill == NULL)
    {
      *tool = g_strdup (fields[0]);
      return g_strdup (fields[1]);
    }

  if (!is_offered (request, found->names[call.dialect]))
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                   "The agent offers no “%s” tool for [[%s]]", found->names[call.dialect],
                   directive);
      return NULL;
    }

  found->fill (&call);
  arguments = g_variant_ref_sink (g_variant_dict_end (dict));
  *tool = g_strdup (found->names[call.dialect]);

  return json_gvariant_serialize_data (arguments, NULL);
}
