/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-diff.h"

typedef struct
{
  const char *text;
  GArray *files;
  AgsDiffFile *file;
  gboolean has_names;
  gboolean has_hunks;
  /* Lines that the current hunk says are still to come. */
  gint64 old_left;
  gint64 new_left;
} Parser;

static const char *
next_line (const char *line)
{
  const char *end = strchrnul (line, '\n');

  return end + (*end == '\n');
}

/* Unlike g_str_has_prefix(), this does not measure the rest of the diff. */
static gboolean
starts_with (const char *line, const char *prefix)
{
  return strncmp (line, prefix, strlen (prefix)) == 0;
}

static gboolean
is_extended_header (const char *line)
{
  static const char *const prefixes[] = {
    "====",
    "index ",
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "rename ",
    "copy ",
    "similarity index ",
    "dissimilarity index ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (prefixes); i++)
    if (starts_with (line, prefixes[i]))
      return TRUE;

  return FALSE;
}

static void
clear_file (gpointer file)
{
  g_free (((AgsDiffFile *) file)->name);
}

static void
start_file (Parser *self, const char *line)
{
  gsize offset = line - self->text;
  AgsDiffFile file = { .start = offset, .hunks_start = offset };

  g_array_append_val (self->files, file);
  *self = (Parser){
    .text = self->text,
    .files = self->files,
    .file = &g_array_index (self->files, AgsDiffFile, self->files->len - 1),
  };
}

char *
ags_diff_read_path (const char *text)
{
  g_autofree char *path = g_strndup (text, strcspn (text, "\t\r\n"));
  gsize length = strlen (path);

  /* Git quotes unusual names as C does. */
  if (length > 2 && path[0] == '"' && path[length - 1] == '"' && path[length - 2] != '\\')
    {
      g_autofree char *quoted = g_steal_pointer (&path);

      quoted[length - 1] = '\0';
      path = g_strcompress (quoted + 1);
    }

  return g_utf8_make_valid (path, -1);
}

static void
set_name (Parser *self, const char *name)
{
  g_free (self->file->name);
  self->file->name = g_strdup (name);
}

static void
read_names (Parser *self, const char *old_line, const char *new_line)
{
  g_autofree char *old = ags_diff_read_path (old_line + strlen ("--- "));
  g_autofree char *new = ags_diff_read_path (new_line + strlen ("+++ "));
  gboolean created = g_str_equal (old, "/dev/null");
  gboolean deleted = g_str_equal (new, "/dev/null");
  const char *name = deleted ? old : new;

  if (!(created && deleted) && (created || starts_with (old, "a/"))
      && (deleted || starts_with (new, "b/")))
    name += strlen ("a/");

  set_name (self, name);
  self->has_names = TRUE;
}

/* In “a/NAME b/NAME”, where the name may itself hold “ b/”. */
static const char *
find_git_name (const char *names)
{
  gsize half = strlen (names) / 2;

  if (starts_with (names, "a/") && starts_with (names + half, " b/")
      && strncmp (names + strlen ("a/"), names + half + strlen (" b/"), half - strlen ("a/")) == 0)
    return names + half + 1;

  names = g_strrstr (names, g_str_has_suffix (names, "\"") ? " \"b/" : " b/");
  return names != NULL ? names + 1 : NULL;
}

static void
read_title (Parser *self, const char *line)
{
  const char *rest =
      line + (starts_with (line, "diff --git ") ? strlen ("diff --git ") : strcspn (line, " ") + 1);
  g_autofree char *title = g_strndup (rest, strcspn (rest, "\r\n"));
  gboolean is_git = *line == 'd';
  const char *name = is_git ? find_git_name (title) : title;
  g_autofree char *path = name != NULL ? ags_diff_read_path (name) : NULL;

  if (path != NULL)
    set_name (self, is_git && starts_with (path, "b/") ? path + strlen ("b/") : path);
}

/* Reads a range such as “ -3,2”, and returns its number of lines. */
static gint64
read_range (const char **cursor, const char *sign)
{
  char *end;
  guint64 count = 1;

  if (!starts_with (*cursor, sign) || !g_ascii_isdigit ((*cursor)[strlen (sign)]))
    return 0;

  g_ascii_strtoull (*cursor + strlen (sign), &end, 10);
  if (end[0] == ',' && g_ascii_isdigit (end[1]))
    count = g_ascii_strtoull (end + 1, &end, 10);
  *cursor = end;

  return MIN (count, G_MAXINT);
}

static void
read_hunk_line (Parser *self, const char *line)
{
  self->has_hunks = TRUE;

  if (starts_with (line, "@@"))
    {
      line += strlen ("@@");
      self->old_left = read_range (&line, " -");
      self->new_left = read_range (&line, " +");
    }
  else if (*line != '\\')
    {
      self->file->added += *line == '+';
      self->file->removed += *line == '-';
      self->old_left -= *line != '+';
      self->new_left -= *line != '-';
    }
}

/* Inside a hunk, such lines are a removed “-- ” and an added “++ ”, unless the hunk was cut short.
 */
static gboolean
is_name_pair (Parser *self, const char *line, const char *next)
{
  if (!starts_with (line, "--- ") || !starts_with (next, "+++ "))
    return FALSE;

  return self->old_left <= 0 || self->new_left <= 0
         || (self->old_left + self->new_left > 2 && starts_with (next_line (next), "@@"));
}

GArray *
ags_diff_parse (const char *text)
{
  Parser self = { .text = text, .files = g_array_new (FALSE, FALSE, sizeof (AgsDiffFile)) };
  const char *next;

  g_array_set_clear_func (self.files, clear_file);

  for (const char *line = text; *line != '\0'; line = next)
    {
      next = next_line (line);

      if (starts_with (line, "diff ") || starts_with (line, "Index: "))
        {
          start_file (&self, line);
          read_title (&self, line);
        }
      else if (self.file != NULL && !self.has_hunks && starts_with (line, "rename to "))
        {
          g_autofree char *name = ags_diff_read_path (line + strlen ("rename to "));

          set_name (&self, name);
        }
      else if (is_name_pair (&self, line, next))
        {
          if (self.file == NULL || self.has_names || self.has_hunks)
            start_file (&self, line);
          read_names (&self, line, next);
          next = next_line (next);
        }
      else
        {
          if (self.file == NULL)
            start_file (&self, line);
          if (self.has_hunks || !is_extended_header (line))
            read_hunk_line (&self, line);
        }

      self.file->end = next - text;
      if (!self.has_hunks)
        self.file->hunks_start = self.file->end;
    }

  return self.files;
}

void
ags_diff_count (const char *text, guint *added, guint *removed)
{
  g_autoptr (GArray) files = ags_diff_parse (text);

  *added = 0;
  *removed = 0;
  for (guint i = 0; i < files->len; i++)
    {
      *added += g_array_index (files, AgsDiffFile, i).added;
      *removed += g_array_index (files, AgsDiffFile, i).removed;
    }
}
