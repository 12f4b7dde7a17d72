/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-tools.h"

typedef enum
{
  OPENCODE_1,
  OPENCODE_2,
  QWEN,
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
add_text (Call *call, const char *opencode_key, const char *qwen_key, const char *escaped)
{
  g_variant_dict_insert_value (call->arguments, call->dialect == QWEN ? qwen_key : opencode_key,
                               g_variant_new_take_string (ags_demo_unescape (escaped)));
}

static void
fill_run (Call *call)
{
  g_variant_dict_insert (call->arguments, "command", "s", call->fields[0]);
}

static void
add_path (Call *call)
{
  static const char *const keys[N_DIALECTS] = { "filePath", "path", "file_path" };
  const char *folder = call->request->folder;
  g_autofree char *path = g_canonicalize_filename (
      call->fields[0], folder != NULL && g_path_is_absolute (folder) ? folder : "/");

  g_variant_dict_insert (call->arguments, keys[call->dialect], "s", path);
}

static void
fill_read (Call *call)
{
  add_path (call);
  /* Without a limit, Qwen Code answers a second read with "unchanged". */
  if (call->dialect == QWEN)
    g_variant_dict_insert (call->arguments, "limit", "i", 2000);
}

static void
fill_write (Call *call)
{
  add_path (call);
  add_text (call, "content", "content", call->fields[1]);
}

static void
fill_edit (Call *call)
{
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

  return g_variant_new_parsed ("{'question': <%s>, 'header': <%s>, 'options': %v, %s: <%b>}",
                               fields[0] != NULL ? fields[0] : "", header,
                               g_variant_builder_end (&options),
                               dialect == QWEN ? "multiSelect" : "multiple", multiple);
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
  g_auto (GStrv) entries = split_fields (call->fields[0], "|", 0);
  GVariantBuilder todos;

  g_variant_builder_init (&todos, G_VARIANT_TYPE ("aa{sv}"));
  for (guint i = 0; entries[i] != NULL; i++)
    {
      gboolean done = g_str_has_prefix (entries[i], "x ");
      gboolean started = g_str_has_prefix (entries[i], "> ");
      g_autofree char *id = g_strdup_printf ("%u", i + 1);

      g_variant_builder_add_parsed (&todos, "{'content': <%s>, 'status': <%s>, %s: <%s>}",
                                    done || started ? entries[i] + 2 : entries[i],
                                    done ? "completed" : (started ? "in_progress" : "pending"),
                                    call->dialect == QWEN ? "id" : "priority",
                                    call->dialect == QWEN ? id : "medium");
    }

  g_variant_dict_insert_value (call->arguments, "todos", g_variant_builder_end (&todos));
}

static void
fill_agent (Call *call)
{
  g_variant_dict_insert (call->arguments, "description", "s", "Scripted task");
  g_variant_dict_insert (call->arguments, "prompt", "s", call->fields[0]);
  g_variant_dict_insert (call->arguments, call->dialect == OPENCODE_2 ? "agent" : "subagent_type",
                         "s", call->dialect == QWEN ? "general-purpose" : "general");
  if (call->dialect == QWEN)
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
  { "run", { "bash", "shell", "run_shell_command" }, 1, fill_run },
  { "read", { "read", "read", "read_file" }, 1, fill_read },
  { "write", { "write", "write", "write_file" }, 2, fill_write },
  { "edit", { "edit", "edit", "edit" }, 3, fill_edit },
  { "ask", { "question", "question", "ask_user_question" }, 1, fill_ask },
  { "plan", { "todowrite", "todowrite", "todo_write" }, 1, fill_plan },
  { "agent", { "task", "subagent", "agent" }, 1, fill_agent },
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
  return g_ptr_array_find_with_equal_func (request->tools, name, g_str_equal, NULL);
}

static Dialect
find_dialect (const AgsDemoRequest *request)
{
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
