/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-comment-message.h"

#include <glib/gi18n.h>
#include <string.h>

#define MARK "> "

static void
clear_comment (gpointer data)
{
  AgsSentComment *comment = data;

  g_free (comment->place);
  g_free (comment->code);
  g_free (comment->text);
}

static gboolean
skip_blank (char ***lines)
{
  gboolean is_blank = **lines != NULL && ***lines == '\0';

  *lines += is_blank;
  return is_blank;
}

/* A place, and a block of code. Its code is added to what @comment has. */
static gboolean
read_quote (char ***lines, AgsSentComment *comment, GString *code)
{
  char **line = *lines;
  g_autofree char *fence = NULL;

  if (line[0] == NULL || *line[0] != '`' || line[1] == NULL || !g_str_has_prefix (line[1], "```"))
    return FALSE;

  if (comment->place == NULL)
    {
      g_autoptr (GString) place = g_string_new (line[0]);
      g_autofree char *ticks = g_strndup (line[0], strspn (line[0], "`"));

      g_string_replace (place, ticks, "", 0);
      comment->place = g_strdup (g_strstrip (place->str));
    }
  fence = g_strndup (line[1], strspn (line[1], "`"));
  comment->is_diff |= g_str_has_suffix (line[1], "diff");

  for (line += 2; *line != NULL && !g_str_equal (*line, fence); line++)
    g_string_append_printf (code, "%s\n", *line);
  *lines = line + (*line != NULL);
  return skip_blank (lines);
}

static gboolean
read_comment (char ***lines, AgsSentComment *comment)
{
  g_autoptr (GString) code = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);

  while (read_quote (lines, comment, code))
    continue;
  for (; **lines != NULL && g_str_has_prefix (**lines, MARK); (*lines)++)
    g_string_append_printf (text, "%s\n", **lines + strlen (MARK));

  comment->code = g_strdup (code->str);
  comment->text = g_strchomp (g_strdup (text->str));
  return comment->place != NULL && text->len > 0;
}

char *
ags_comments_format (GPtrArray *comments)
{
  /* Translators: heads a message to an agent. Each comment follows the lines that it is about. */
  GString *message = g_string_new (_ ("Please address these review comments:"));

  for (guint i = 0; i < comments->len; i++)
    {
      const AgsComment *comment = comments->pdata[i];
      g_autoptr (GString) text = g_string_new (comment->text);

      g_string_replace (text, "\n", "\n" MARK, 0);
      g_string_append_printf (message, "\n\n%s\n" MARK "%s", comment->quote, text->str);
    }
  return g_string_free (message, FALSE);
}

GArray *
ags_comments_parse (const char *message, char **heading)
{
  g_autoptr (GArray) comments = NULL;
  g_auto (GStrv) all = NULL;
  char **lines;

  if (strncmp (strchrnul (message, '\n'), "\n\n`", 3) != 0)
    return NULL;

  all = g_strsplit (message, "\n", -1);
  comments = g_array_new (FALSE, TRUE, sizeof (AgsSentComment));
  g_array_set_clear_func (comments, clear_comment);
  for (lines = all + 1; skip_blank (&lines) && *lines != NULL;)
    {
      g_array_set_size (comments, comments->len + 1);
      if (!read_comment (&lines, &g_array_index (comments, AgsSentComment, comments->len - 1)))
        return NULL;
    }
  if (*lines != NULL)
    return NULL;

  *heading = g_strdup (all[0]);
  return g_steal_pointer (&comments);
}
