/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-edit-series.h"

#include "diff/ags-unified-diff.h"

#include <string.h>

#define MAX_LINES 2000000

typedef struct
{
  const char *text; /* with its line break; NULL while unknown */
  guint origin;     /* of an unknown line: its index in the file before */
} Line;

typedef struct
{
  guint position; /* in the file before the patch */
  char mark;
  const char *text;
} PatchLine;

struct _AgsEditSeries
{
  char *path;
  gboolean is_new;
  gboolean is_whole; /* no more lines follow those held */
  gboolean has_unknown_edit;
  GStringChunk *texts;
  GArray *before; /* Line */
  GArray *after;
  GString *hunks;
};

static Line *
line_at (GArray *lines, guint index)
{
  return &g_array_index (lines, Line, index);
}

static GArray *
split_lines (AgsEditSeries *self, const char *text)
{
  GArray *lines = g_array_new (FALSE, FALSE, sizeof (Line));

  while (*text != '\0')
    {
      gsize length = strcspn (text, "\n");

      length += text[length] == '\n';
      g_array_append_vals (lines, &(Line){ g_string_chunk_insert_len (self->texts, text, length) },
                           1);
      text += length;
    }

  return lines;
}

/* Joins the known lines from @index on, and moves that past them. */
static char *
join_known (GArray *lines, guint *index)
{
  GString *text = g_string_new (NULL);

  while (*index < lines->len && line_at (lines, *index)->text != NULL)
    g_string_append (text, line_at (lines, (*index)++)->text);

  return g_string_free (text, FALSE);
}

/* Writes the hunks so far, and forgets the file. */
static void
flush (AgsEditSeries *self)
{
  for (guint i = 0, j = 0; i < self->before->len || j < self->after->len; i++, j++)
    {
      guint old_offset = i, new_offset = j;
      g_autofree char *before = join_known (self->before, &i);
      g_autofree char *after = join_known (self->after, &j);

      if (!g_str_equal (before, after))
        ags_append_diff_hunks (self->hunks, before, old_offset, after, new_offset);
    }

  g_array_set_size (self->before, 0);
  g_array_set_size (self->after, 0);
  self->is_whole = FALSE;
}

/* Says what the file now has at @position, unless that is known. */
static void
learn (AgsEditSeries *self, guint position, const char *text)
{
  Line *line;

  while (self->after->len <= position)
    {
      Line unknown = { NULL, self->before->len };

      g_array_append_val (self->before, unknown);
      g_array_append_val (self->after, unknown);
    }

  line = line_at (self->after, position);
  if (line->text == NULL)
    line->text = line_at (self->before, line->origin)->text = text;
}

static GArray *
parse_patch (AgsEditSeries *self, const char *patch)
{
  g_autoptr (GArray) lines = split_lines (self, patch);
  GArray *parsed = g_array_new (FALSE, FALSE, sizeof (PatchLine));
  gboolean is_in_hunk = FALSE;
  guint position = 0;

  for (guint i = 0; i < lines->len; i++)
    {
      const char *text = line_at (lines, i)->text;
      PatchLine line = { position, *text, text + 1 };

      if (strncmp (text, "@@ -", strlen ("@@ -")) == 0)
        {
          char *end;
          guint64 start = g_ascii_strtoull (text + strlen ("@@ -"), &end, 10);

          /* A hunk with no old lines names the line before it. */
          if (start > 0 && !g_str_has_prefix (end, ",0 "))
            start--;
          is_in_hunk = start >= position && start < MAX_LINES;
          self->has_unknown_edit |= !is_in_hunk;
          position = is_in_hunk ? start : position;
        }
      else if (is_in_hunk && strchr (" +-", line.mark) != NULL)
        {
          if (i + 1 < lines->len && *line_at (lines, i + 1)->text == '\\')
            line.text =
                g_string_chunk_insert_len (self->texts, line.text, strcspn (line.text, "\n"));
          g_array_append_val (parsed, line);
          position += line.mark != '+';
        }
    }

  return parsed;
}

/* Some servers’ patches take lines that differ only in the space around them for the same. */
static gboolean
is_alike (const char *first, const char *second)
{
  g_autofree char *a = g_strdup (first);
  g_autofree char *b = g_strdup (second);

  return g_str_equal (g_strstrip (a), g_strstrip (b));
}

static gboolean
fits (AgsEditSeries *self, GArray *patch)
{
  for (guint i = 0; i < patch->len; i++)
    {
      const PatchLine *line = &g_array_index (patch, PatchLine, i);
      gboolean is_held = line->position < self->after->len;
      const char *held = is_held ? line_at (self->after, line->position)->text : NULL;

      if (line->mark != '+' && (held != NULL ? !is_alike (held, line->text) : self->is_whole))
        return FALSE;
    }

  return TRUE;
}

AgsEditSeries *
ags_edit_series_new (const char *path)
{
  AgsEditSeries *self = g_new0 (AgsEditSeries, 1);

  self->path = g_strdup (path);
  self->texts = g_string_chunk_new (4096);
  self->before = g_array_new (FALSE, FALSE, sizeof (Line));
  self->after = g_array_new (FALSE, FALSE, sizeof (Line));
  self->hunks = g_string_new (NULL);
  return self;
}

void
ags_edit_series_free (AgsEditSeries *self)
{
  g_free (self->path);
  g_string_chunk_free (self->texts);
  g_array_unref (self->before);
  g_array_unref (self->after);
  g_string_free (self->hunks, TRUE);
  g_free (self);
}

void
ags_edit_series_add_texts (AgsEditSeries *self, const char *before, const char *after)
{
  if (!self->is_whole)
    {
      g_autoptr (GArray) lines = split_lines (self, before != NULL ? before : "");

      if (lines->len < self->after->len)
        flush (self);
      if (self->before->len == 0 && self->hunks->len == 0 && !self->has_unknown_edit)
        self->is_new |= before == NULL;
      for (guint i = 0; i < lines->len; i++)
        learn (self, i, line_at (lines, i)->text);
    }

  g_array_unref (self->after);
  self->after = split_lines (self, after);
  self->is_whole = TRUE;
}

void
ags_edit_series_add_patch (AgsEditSeries *self, const char *patch)
{
  g_autoptr (GArray) lines = parse_patch (self, patch != NULL ? patch : "");
  GArray *patched = g_array_new (FALSE, FALSE, sizeof (Line));
  guint next = 0;

  self->has_unknown_edit |= patch == NULL;
  if (patch == NULL || !fits (self, lines))
    flush (self);

  for (guint i = 0; i < lines->len; i++)
    {
      const PatchLine *line = &g_array_index (lines, PatchLine, i);

      if (line->mark != '+')
        learn (self, line->position, line->text);
      else if (line->position > 0 && !self->is_whole)
        learn (self, line->position - 1, NULL);
    }

  for (guint i = 0; i < lines->len; i++)
    {
      const PatchLine *line = &g_array_index (lines, PatchLine, i);

      for (; next < MIN (line->position, self->after->len); next++)
        g_array_append_vals (patched, line_at (self->after, next), 1);

      if (line->mark == '+')
        g_array_append_vals (patched, &(Line){ line->text }, 1);
      else if (line->mark == '-')
        next++;
    }
  for (; next < self->after->len; next++)
    g_array_append_vals (patched, line_at (self->after, next), 1);

  g_array_unref (self->after);
  self->after = patched;
}

void
ags_edit_series_finish (AgsEditSeries *self, GString *diff)
{
  flush (self);
  if (self->hunks->len == 0 && !self->is_new && !self->has_unknown_edit)
    return;

  ags_append_diff_header (diff, self->path, self->is_new);
  g_string_append (diff, self->hunks->str);
}
