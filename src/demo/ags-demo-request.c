/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-request.h"

#include "net/ags-json.h"

/* Content is either one string or a list of parts. */
static GStrv
get_texts (JsonNode *content)
{
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();
  JsonArray *parts = ags_json_as_array (content);
  const char *text = ags_json_as_string (content);

  if (text != NULL)
    g_strv_builder_add (texts, text);

  for (guint i = 0; i < ags_json_length (parts); i++)
    if ((text = ags_json_string (ags_json_object_at (parts, i), "text")) != NULL)
      g_strv_builder_add (texts, text);

  return g_strv_builder_end (texts);
}

static char *
strip_reminders (const char *text)
{
  static const char closing[] = "</system-reminder>";
  GString *rest = g_string_new (NULL);
  const char *start;
  const char *end;

  while ((start = strstr (text, "<system-reminder>")) && (end = strstr (start, closing)))
    {
      g_string_append_len (rest, text, start - text);
      text = end + strlen (closing);
    }

  return g_strstrip (g_string_free (g_string_append (rest, text), FALSE));
}

/* In the user’s name, agents describe the folder, pass images on, and say what became of a turn. */
static gboolean
is_from_the_agent (const char *text)
{
  static const char *const openings[] = {
    "Attached media from tool result:",
    "The previous response was interrupted.",
    "The server restarted while you were working.",
    "Your last response hit the output token limit",
    "<environment_context>",
    "<session_context>",
    "<subagent_notification>",
    "<turn_aborted>",
    "[Request interrupted by user",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (openings); i++)
    if (g_str_has_prefix (text, openings[i]))
      return TRUE;

  return FALSE;
}

/* Agents put attachments and unanswered prompts into the same message as the prompt. */
static char *
find_prompt (GStrv texts)
{
  char *prompt = NULL;

  for (; *texts != NULL; texts++)
    {
      g_autofree char *text = strip_reminders (*texts);

      if (is_from_the_agent (text))
        continue;

      if (*text != '\0' && (prompt == NULL || strstr (text, "[[") || !strstr (prompt, "[[")))
        {
          g_free (prompt);
          prompt = g_steal_pointer (&text);
        }
    }

  return prompt;
}

static char *
find_folder (const char *text)
{
  static const char *const leads[] = { "Working directory: ", "working in the directory: ",
                                       "Primary working directory: ", "<cwd>",
                                       "Directories:**\n  - " };

  for (gsize i = 0; i < G_N_ELEMENTS (leads); i++)
    {
      const char *found = strstr (text, leads[i]);

      if (found != NULL)
        {
          found += strlen (leads[i]);
          return g_strndup (found, strcspn (found, "\n<"));
        }
    }

  return NULL;
}

static void
note_what_was_given (AgsDemoRequest *self, const char *role, GStrv texts)
{
  if (g_strcmp0 (role, "assistant") == 0)
    {
      g_ptr_array_set_size (self->texts, 0);
      g_ptr_array_set_size (self->images, 0);
    }
  for (; g_strcmp0 (role, "user") == 0 && *texts != NULL; texts++)
    g_ptr_array_add (self->texts, g_strdup (*texts));
}

void
ags_demo_request_add_message (AgsDemoRequest *self, const char *role, JsonNode *content)
{
  g_auto (GStrv) texts = get_texts (content);
  g_autofree char *text = g_strjoinv ("\n", texts);
  char *prompt;

  note_what_was_given (self, role, texts);
  if (self->folder == NULL)
    self->folder = find_folder (text);

  if (g_strcmp0 (role, "system") == 0)
    self->wants_title |= self->tools->len == 0 && strstr (text, "title") != NULL;
  else if (g_strcmp0 (role, "developer") == 0 && strstr (text, "<permissions instructions>"))
    self->may_escalate = strstr (text, "Approval policy is currently never") == NULL;
  else if (g_strcmp0 (role, "tool") == 0)
    g_ptr_array_add (self->results, strip_reminders (text));
  else if (g_strcmp0 (role, "user") == 0 && (prompt = find_prompt (texts)) != NULL)
    {
      g_free (self->prompt);
      self->prompt = prompt;
      g_ptr_array_extend_and_steal (self->earlier_results, self->results);
      self->results = g_ptr_array_new_with_free_func (g_free);
    }
}

void
ags_demo_request_add_image (AgsDemoRequest *self, const char *image)
{
  if (image != NULL)
    g_ptr_array_add (self->images, g_strdup (image));
}

void
ags_demo_request_add_tools (AgsDemoRequest *self, JsonArray *tools, const char *name_path)
{
  for (guint i = 0; i < ags_json_length (tools); i++)
    {
      JsonObject *tool = ags_json_object_at (tools, i);
      /* One that the provider runs itself has only a type. */
      const char *name = ags_json_string (tool, name_path) ?: ags_json_string (tool, "type");

      if (name != NULL)
        g_ptr_array_add (self->tools, g_strdup (name));
    }
}

AgsDemoRequest *
ags_demo_request_new (gsize size)
{
  AgsDemoRequest *self = g_new0 (AgsDemoRequest, 1);

  self->prompt = g_strdup ("");
  self->tools = g_ptr_array_new_with_free_func (g_free);
  self->results = g_ptr_array_new_with_free_func (g_free);
  self->earlier_results = g_ptr_array_new_with_free_func (g_free);
  self->texts = g_ptr_array_new_with_free_func (g_free);
  self->images = g_ptr_array_new_with_free_func (g_free);
  self->size = size;
  return self;
}

void
ags_demo_request_free (AgsDemoRequest *self)
{
  g_free (self->prompt);
  g_free (self->folder);
  g_ptr_array_unref (self->tools);
  g_ptr_array_unref (self->results);
  g_ptr_array_unref (self->earlier_results);
  g_ptr_array_unref (self->texts);
  g_ptr_array_unref (self->images);
  g_free (self);
}
