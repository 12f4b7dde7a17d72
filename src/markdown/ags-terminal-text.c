/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-terminal-text.h"

#include "markdown/ags-spans.h"

#define MAX_COLUMNS_SKIPPED 80
#define FINAL_OFFSET 0x40

typedef struct
{
  GPtrArray *lines;
  guint row;
  /* The cursor has come back to the line, so what is written next takes its place. */
  gboolean redraws;
} Screen;

static gboolean
is_c1 (const char *at)
{
  return (guchar) at[0] == 0xC2 && (guchar) at[1] >= 0x80 && (guchar) at[1] < 0xA0;
}

/* A C1 control stands for an escape and a letter, and is two bytes long as well. */
static char
get_introducer (const char *at)
{
  return (char) (is_c1 (at) ? (guchar) at[1] - FINAL_OFFSET : at[1]);
}

gsize
ags_measure_escape_sequence (const char *at)
{
  const char *end;
  char last_inner = 0x2F;

  if (*at != '\033' && !is_c1 (at))
    return 0;

  /* A string, such as a title or a link, ends at a bell or at another sequence. */
  if (ags_is_one_of (get_introducer (at), "]PX^_"))
    {
      for (end = at + 2; *end != '\0' && !ags_is_one_of (*end, "\a\033\n") && !is_c1 (end);)
        end++;
      return end + (*end == '\a') - at;
    }

  if (get_introducer (at) == '[')
    last_inner = 0x3F;
  else if (is_c1 (at))
    return 2;

  for (end = at + 1 + (get_introducer (at) == '['); *end >= 0x20 && *end <= last_inner;)
    end++;

  return end + (*end > last_inner && *end < 0x7F) - at;
}

void
ags_append_without_escapes (GString *out, const char *text, gsize length)
{
  g_autofree char *own = g_strndup (text, length);

  for (const char *at = own; *at != '\0';)
    {
      gsize skipped = ags_measure_escape_sequence (at);

      if (skipped == 0)
        g_string_append_c (out, *at);
      at += MAX (skipped, 1);
    }
}

static void
free_line (gpointer line)
{
  g_string_free (line, TRUE);
}

static GString *
get_line (Screen *self)
{
  return self->lines->pdata[self->row];
}

static void
put (Screen *self, char c)
{
  if (self->redraws)
    g_string_truncate (get_line (self), 0);
  self->redraws = FALSE;
  g_string_append_c (get_line (self), c);
}

static void
go_to_row (Screen *self, guint row)
{
  if (row == self->lines->len)
    g_ptr_array_add (self->lines, g_string_new (NULL));
  self->row = row;
  self->redraws = TRUE;
}

static void
go_back (Screen *self, guint n_columns)
{
  GString *line = get_line (self);
  const char *end = line->str + line->len;

  for (; n_columns > 0 && end > line->str && !self->redraws; n_columns--)
    end = g_utf8_find_prev_char (line->str, end) ?: line->str;
  g_string_truncate (line, end - line->str);
}

static void
obey (Screen *self, char command, guint parameter)
{
  guint count = MAX (parameter, 1);

  switch (command)
    {
    case 'A':
    case 'F':
      go_to_row (self, self->row - MIN (count, self->row));
      break;
    case 'B':
    case 'E':
      go_to_row (self,
                 MIN (self->row + count, self->lines->len - (self->row + 1 < self->lines->len)));
      break;
    case 'C':
      for (guint i = 0; i < MIN (count, MAX_COLUMNS_SKIPPED); i++)
        put (self, ' ');
      break;
    case 'D':
      if (count >= MAX_COLUMNS_SKIPPED)
        self->redraws = TRUE;
      go_back (self, count);
      break;
    case 'G':
      if (count == 1)
        self->redraws = TRUE;
      else if (!self->redraws)
        put (self, ' ');
      break;
    /* Where the top of the screen was is not known, so nothing is written over. */
    case 'H':
    case 'f':
      go_to_row (self, self->lines->len
                           - (((GString *) self->lines->pdata[self->lines->len - 1])->len == 0));
      break;
    case 'J':
      if (parameter != 0)
        break;
      g_ptr_array_set_size (self->lines, (int) self->row + 1);
      G_GNUC_FALLTHROUGH;
    case 'K':
      if (self->redraws || parameter != 0)
        g_string_truncate (get_line (self), 0);
      break;
    default:
      break;
    }
}

char *
ags_replay_output (const char *output)
{
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (free_line);
  Screen self = { lines };
  GString *text = g_string_new (NULL);
  gsize length;

  go_to_row (&self, 0);
  for (const char *at = output; *at != '\0'; at += MAX (length, 1))
    {
      length = ags_measure_escape_sequence (at);
      if (length > 2 && get_introducer (at) == '[' && at[2] != '?')
        obey (&self, at[length - 1], MIN (g_ascii_strtoull (at + 2, NULL, 10), G_MAXUINT16));
      else if (length > 0)
        continue;
      else if (ags_is_one_of (*at, "\n\v\f"))
        go_to_row (&self, self.row + 1);
      else if (*at == '\r')
        self.redraws = TRUE;
      else if (*at == '\b')
        go_back (&self, 1);
      else if (*at == '\t' || !g_ascii_iscntrl (*at))
        put (&self, *at);
    }

  for (guint i = 0; i < lines->len; i++)
    g_string_append_printf (text, "%s%s", i > 0 ? "\n" : "", ((GString *) lines->pdata[i])->str);

  return g_string_free (text, FALSE);
}
