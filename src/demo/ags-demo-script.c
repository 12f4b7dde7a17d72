/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-script.h"

#include "demo/ags-demo-bulk.h"
#include "demo/ags-demo-resource.h"
#include "demo/ags-demo-tools.h"

#define BULK_DELTA_LENGTH 256
#define MAX_BULK_SIZE (64 * 1024 * 1024)
#define MAX_WORDS 1000000
#define MAX_DELAY (3600 * 1000)
#define TITLE_LENGTH 48

typedef struct
{
  const AgsDemoRequest *request;
  AgsDemoReply *reply;
  guint pace;
  guint next_word;
} Player;

static void
clear_step (gpointer data)
{
  AgsDemoStep *step = data;

  g_free (step->text);
  g_free (step->tool);
}

static AgsDemoReply *
reply_new (void)
{
  AgsDemoReply *self = g_new0 (AgsDemoReply, 1);

  self->steps = g_array_new (FALSE, FALSE, sizeof (AgsDemoStep));
  g_array_set_clear_func (self->steps, clear_step);

  return self;
}

/* Takes @text. */
static void
add_step (AgsDemoReply *reply, AgsDemoStepKind kind, char *text, guint delay)
{
  g_array_append_vals (reply->steps, &(AgsDemoStep){ kind, text, NULL, delay }, 1);
}

static void
add_paced (Player *player, AgsDemoStepKind kind, const char *text)
{
  while (*text != '\0')
    {
      gsize length = player->pace > 0 ? strcspn (text, " \n") : strlen (text);

      length += strspn (text + length, " \n");
      add_step (player->reply, kind, g_strndup (text, length), player->pace);
      text += length;
    }
}

static void
add_escaped (Player *player, AgsDemoStepKind kind, const char *escaped)
{
  GPtrArray *results = player->request->results;
  g_autofree char *unescaped = ags_demo_unescape (escaped);
  g_autoptr (GString) text = g_string_new (unescaped);

  if (results->len > 0)
    g_string_replace (text, "{result}", g_ptr_array_index (results, results->len - 1), 0);

  add_paced (player, kind, text->str);
}

/* Leaves @value alone when the argument has no word at @position. */
static gboolean
read_number (const char *argument, guint position, guint max, guint *value, GError **error)
{
  g_auto (GStrv) words = g_regex_split_simple ("\\s+", argument, 0, 0);
  guint64 number;

  if (position >= g_strv_length (words))
    return TRUE;

  if (!g_ascii_string_to_unsigned (words[position], 10, 0, max, &number, error))
    return FALSE;

  *value = number;
  return TRUE;
}

static gboolean
play_say (Player *player, const char *argument, GError **error)
{
  add_escaped (player, AGS_DEMO_STEP_TEXT, argument);
  return TRUE;
}

static gboolean
play_think (Player *player, const char *argument, GError **error)
{
  add_escaped (player, AGS_DEMO_STEP_THOUGHT, argument);
  return TRUE;
}

static gboolean
play_pace (Player *player, const char *argument, GError **error)
{
  return read_number (argument, 0, MAX_DELAY, &player->pace, error);
}

static gboolean
play_words (Player *player, const char *argument, GError **error)
{
  guint count = 1;
  guint delay = 0;

  if (!read_number (argument, 0, MAX_WORDS, &count, error)
      || !read_number (argument, 1, MAX_DELAY, &delay, error))
    return FALSE;

  for (guint i = 0; i < count; i++)
    add_step (player->reply, AGS_DEMO_STEP_TEXT, g_strdup_printf ("w%u ", player->next_word++),
              delay);

  return TRUE;
}

static gboolean
play_markdown (Player *player, const char *argument, GError **error)
{
  add_paced (player, AGS_DEMO_STEP_TEXT, ags_demo_resource_get_text ("scripts/showcase.md"));
  return TRUE;
}

static gboolean
play_bulk (Player *player, const char *argument, GError **error)
{
  g_autofree char *shape = g_strndup (argument, strcspn (argument, " "));
  g_autofree char *text = NULL;
  guint size = 0;
  guint delay = 0;

  if (!read_number (argument, 1, MAX_BULK_SIZE, &size, error)
      || !read_number (argument, 2, MAX_DELAY, &delay, error))
    return FALSE;

  text = ags_demo_make_bulk (shape, size);
  if (text == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "Unknown shape “%s”", shape);
      return FALSE;
    }

  for (const char *start = text, *end = text; *start != '\0'; start = end)
    {
      for (guint i = 0; i < BULK_DELTA_LENGTH && *end != '\0'; i++)
        end = g_utf8_next_char (end);

      add_step (player->reply, AGS_DEMO_STEP_TEXT, g_strndup (start, end - start), delay);
    }

  return TRUE;
}

static gboolean
play_pause (Player *player, const char *argument, GError **error)
{
  guint delay = 0;

  if (!read_number (argument, 0, MAX_DELAY, &delay, error))
    return FALSE;

  add_step (player->reply, AGS_DEMO_STEP_PAUSE, NULL, delay);
  return TRUE;
}

static gboolean
play_gate (Player *player, const char *argument, GError **error)
{
  add_step (player->reply, AGS_DEMO_STEP_GATE, g_strdup (argument), 0);
  return TRUE;
}

static gboolean
play_fail (Player *player, const char *argument, GError **error)
{
  AgsDemoReply *reply = player->reply;

  reply->n_failures = G_MAXUINT;
  reply->retry_after = 1;
  if (!read_number (argument, 0, 599, &reply->failure_status, error)
      || !read_number (argument, 1, G_MAXUINT, &reply->n_failures, error)
      || !read_number (argument, 2, G_MAXUINT, &reply->retry_after, error))
    return FALSE;

  if (reply->failure_status < 400)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT,
                   "[[fail]] takes a status from 400 to 599");
      return FALSE;
    }

  return TRUE;
}

static gboolean
play_drop (Player *player, const char *argument, GError **error)
{
  g_free (player->reply->dropped_text);
  player->reply->dropped_text = ags_demo_unescape (argument);
  player->reply->n_failures = 1;
  return TRUE;
}

static gboolean
play_cut (Player *player, const char *argument, GError **error)
{
  player->reply->is_cut = TRUE;
  return TRUE;
}

static gboolean
play_directive (Player *player, const char *name, const char *argument, GError **error)
{
  static const struct
  {
    const char *name;
    gboolean (*play) (Player *player, const char *argument, GError **error);
  } directives[] = {
    { "say", play_say },     { "think", play_think },       { "pace", play_pace },
    { "words", play_words }, { "markdown", play_markdown }, { "bulk", play_bulk },
    { "pause", play_pause }, { "gate", play_gate },         { "fail", play_fail },
    { "drop", play_drop },   { "cut", play_cut },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (directives); i++)
    if (g_str_equal (directives[i].name, name))
      return directives[i].play (player, argument, error);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_INVALID_ARGUMENT, "Unknown directive [[%s]]", name);
  return FALSE;
}

/* Moves @cursor past the next directive. */
static gboolean
next_directive (const char **cursor, char **name, char **argument)
{
  const char *start = strstr (*cursor, "[[");
  const char *end;
  gsize name_length;
  int depth = 0;

  if (start == NULL)
    return FALSE;

  start += 2;
  for (end = start; depth > 0 || end[0] != ']' || end[1] != ']'; end++)
    {
      if (*end == '\0')
        return FALSE;

      depth += (*end == '[') - (*end == ']');
    }

  name_length = strcspn (start, " \n]");
  *name = g_strndup (start, name_length);
  *argument = g_strstrip (g_strndup (start + name_length, end - start - name_length));
  *cursor = end + 2;

  return TRUE;
}

static gboolean
says_something (const AgsDemoReply *reply)
{
  for (guint i = 0; i < reply->steps->len; i++)
    if (g_array_index (reply->steps, AgsDemoStep, i).kind == AGS_DEMO_STEP_TEXT)
      return TRUE;

  return FALSE;
}

gboolean
ags_demo_is_script (const char *prompt)
{
  g_autofree char *name = NULL;
  g_autofree char *argument = NULL;

  return next_directive (&prompt, &name, &argument);
}

char *
ags_demo_script_get_title (const char *request)
{
  /* OpenCode 2 wraps the prompt in a request of its own. */
  g_auto (GStrv) pieces =
      g_regex_split_simple ("<message>\n(.*)\n</message>", request, G_REGEX_DOTALL, 0);
  const char *script = g_strv_length (pieces) > 1 ? pieces[1] : request;
  const char *first = strstr (script, "[[");
  g_autofree char *title = first > script ? g_strndup (script, first - script) : g_strdup (script);

  g_strstrip (g_strdelimit (title, "[]\n", ' '));

  return g_utf8_substring (title, 0, MIN (g_utf8_strlen (title, -1), TITLE_LENGTH));
}

AgsDemoReply *
ags_demo_script_play (const char *script, const AgsDemoRequest *request, GError **error)
{
  g_autoptr (AgsDemoReply) reply = reply_new ();
  Player player = { request, reply };
  guint n_answered = request->results->len;

  /* The model keeps no state: it plays from the top, and drops what led up to each result. */
  for (;;)
    {
      g_autofree char *name = NULL;
      g_autofree char *argument = NULL;
      AgsDemoStep call = { AGS_DEMO_STEP_TOOL };

      if (reply->is_cut || !next_directive (&script, &name, &argument))
        break;

      if (!ags_demo_is_tool_directive (name))
        {
          if (!play_directive (&player, name, argument, error))
            return NULL;
        }
      else if (n_answered > 0)
        {
          n_answered--;
          g_array_set_size (reply->steps, 0);
          reply->failure_status = 0;
          g_clear_pointer (&reply->dropped_text, g_free);
        }
      else
        {
          call.text = ags_demo_make_tool_call (request, name, argument, &call.tool, error);
          if (call.text == NULL)
            return NULL;

          g_array_append_val (reply->steps, call);
          return g_steal_pointer (&reply);
        }
    }

  /* Agents take an empty reply for a fault, and ask again. */
  if (!says_something (reply) && !reply->is_cut)
    add_step (reply, AGS_DEMO_STEP_TEXT, g_strdup ("Done."), 0);

  return g_steal_pointer (&reply);
}

AgsDemoReply *
ags_demo_reply_new_for_text (const char *text)
{
  AgsDemoReply *self = reply_new ();

  add_step (self, AGS_DEMO_STEP_TEXT, g_strdup (text), 0);

  return self;
}

void
ags_demo_reply_free (AgsDemoReply *self)
{
  g_array_unref (self->steps);
  g_free (self->dropped_text);
  g_free (self);
}
