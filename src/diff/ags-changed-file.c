/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-changed-file.h"

#include "diff/ags-diff.h"

G_DEFINE_FINAL_TYPE (AgsChangedFile, ags_changed_file, G_TYPE_OBJECT)

static AgsDiffLine *
get_line (AgsChangedFile *self, guint index)
{
  return &g_array_index (self->lines, AgsDiffLine, index);
}

static void
read_header (AgsChangedFile *self, const char *line)
{
  if (g_str_has_prefix (line, "new file mode ") || g_str_has_prefix (line, "--- /dev/null"))
    self->status = self->status == AGS_FILE_DELETED ? AGS_FILE_MODIFIED : AGS_FILE_ADDED;
  else if (g_str_has_prefix (line, "deleted file mode ")
           || g_str_has_prefix (line, "+++ /dev/null"))
    self->status = AGS_FILE_DELETED;
  else if (g_str_has_prefix (line, "rename from "))
    {
      self->status = AGS_FILE_RENAMED;
      g_free (self->old_path);
      self->old_path = ags_diff_read_path (line + strlen ("rename from "));
    }
}

/* The number after @sign in a hunk’s heading, or 0. */
static guint
read_start (const char *heading, const char *sign)
{
  const char *found = strstr (heading, sign);
  guint64 number = found != NULL ? g_ascii_strtoull (found + strlen (sign), NULL, 10) : 0;

  return number <= G_MAXINT ? number : 0;
}

static guint
take_number (AgsChangedFile *self, guint *next)
{
  self->highest_number = MAX (self->highest_number, *next);
  return *next > 0 ? (*next)++ : 0;
}

static void
read_line (AgsChangedFile *self, const char *text, guint *next_old, guint *next_new)
{
  AgsDiffLine line = { .text = text + (*text == ' '), .partner = AGS_NO_LINE };

  if (*text == '\\')
    {
      if (self->lines->len > 0)
        get_line (self, self->lines->len - 1)->lacks_newline = TRUE;
      return;
    }

  if (*text == '@' && text[1] == '@')
    {
      line.kind = AGS_LINE_HUNK;
      *next_old = read_start (text, " -");
      *next_new = read_start (text, " +");
    }
  else if (*text == '+' || *text == '-')
    {
      line.kind = *text == '+' ? AGS_LINE_ADDED : AGS_LINE_REMOVED;
      line.text++;
    }

  if (line.kind == AGS_LINE_CONTEXT || line.kind == AGS_LINE_REMOVED)
    line.old_number = take_number (self, next_old);
  if (line.kind == AGS_LINE_CONTEXT || line.kind == AGS_LINE_ADDED)
    line.new_number = take_number (self, next_new);
  g_array_append_val (self->lines, line);
}

/* Ends the line at @cursor, and moves on to the next. */
static const char *
cut_line (char **cursor)
{
  char *line = *cursor;
  char *end = strchrnul (line, '\n');

  *cursor = end + (*end == '\n');
  *end = '\0';
  return line;
}

static guint
count_run (AgsChangedFile *self, guint start, AgsLineKind kind)
{
  guint end = start;

  while (end < self->lines->len && get_line (self, end)->kind == kind)
    end++;
  return end - start;
}

static void
pair_lines (AgsChangedFile *self, guint start)
{
  while (start < self->lines->len)
    {
      guint n_removed = count_run (self, start, AGS_LINE_REMOVED);
      guint n_added = count_run (self, start + n_removed, AGS_LINE_ADDED);

      if (n_removed + n_added == 0)
        g_array_append_vals (self->pairs, &(AgsLinePair){ start, start }, 1);

      for (guint i = 0; i < MAX (n_removed, n_added); i++)
        {
          AgsLinePair pair = { i < n_removed ? start + i : AGS_NO_LINE,
                               i < n_added ? start + n_removed + i : AGS_NO_LINE };

          if (i < n_removed)
            get_line (self, pair.old_line)->partner = pair.new_line;
          if (i < n_added)
            get_line (self, pair.new_line)->partner = pair.old_line;
          g_array_append_val (self->pairs, pair);
        }

      start += MAX (n_removed + n_added, 1);
    }
}

static void
read_section (AgsChangedFile *self, const char *diff, const AgsDiffFile *section)
{
  char *cursor =
      g_string_chunk_insert_len (self->texts, diff + section->start, section->end - section->start);
  const char *hunks = cursor + (section->hunks_start - section->start);
  guint first = self->lines->len, next_old = 0, next_new = 0;

  while (cursor < hunks)
    read_header (self, cut_line (&cursor));

  if (g_str_has_prefix (hunks, "Binary files ") || g_str_has_prefix (hunks, "GIT binary patch"))
    {
      self->is_binary = TRUE;
      return;
    }

  /* An empty line at the very end only sets the next file apart. */
  while (*cursor != '\0' && !(cursor[0] == '\n' && cursor[1] == '\0'))
    read_line (self, cut_line (&cursor), &next_old, &next_new);

  self->added += section->added;
  self->removed += section->removed;
  pair_lines (self, first);
}

static void
ags_changed_file_finalize (GObject *object)
{
  AgsChangedFile *self = AGS_CHANGED_FILE (object);

  g_free (self->path);
  g_free (self->old_path);
  g_array_unref (self->lines);
  g_array_unref (self->pairs);
  g_string_chunk_free (self->texts);

  G_OBJECT_CLASS (ags_changed_file_parent_class)->finalize (object);
}

static void
ags_changed_file_class_init (AgsChangedFileClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_changed_file_finalize;
}

static void
ags_changed_file_init (AgsChangedFile *self)
{
  self->lines = g_array_new (FALSE, FALSE, sizeof (AgsDiffLine));
  self->pairs = g_array_new (FALSE, FALSE, sizeof (AgsLinePair));
  self->texts = g_string_chunk_new (1);
}

void
ags_changed_files_read (GPtrArray *files, const char *diff, const char *path)
{
  g_autofree char *valid = g_utf8_make_valid (diff, -1);
  g_autoptr (GArray) sections = ags_diff_parse (valid);
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < files->len; i++)
    g_hash_table_insert (known, AGS_CHANGED_FILE (files->pdata[i])->path, files->pdata[i]);

  for (guint i = 0; i < sections->len; i++)
    {
      const AgsDiffFile *section = &g_array_index (sections, AgsDiffFile, i);
      const char *name = (sections->len == 1 ? path : NULL) ?: section->name ?: "";
      AgsChangedFile *file = g_hash_table_lookup (known, name);

      if (file == NULL)
        {
          file = g_object_new (AGS_TYPE_CHANGED_FILE, NULL);
          file->path = g_strdup (name);
          g_hash_table_insert (known, file->path, file);
          g_ptr_array_add (files, file);
        }
      read_section (file, valid, section);
    }
}

gboolean
ags_changed_file_is_one_sided (AgsChangedFile *self)
{
  return self->lines->len > 0 && get_line (self, 0)->kind == AGS_LINE_HUNK
         && MAX (self->added, self->removed) == self->lines->len - 1;
}

gboolean
ags_changed_file_equal (AgsChangedFile *self, AgsChangedFile *other)
{
  if (!g_str_equal (self->path, other->path) || g_strcmp0 (self->old_path, other->old_path) != 0
      || self->status != other->status || self->is_binary != other->is_binary
      || self->lines->len != other->lines->len)
    return FALSE;

  for (guint i = 0; i < self->lines->len; i++)
    {
      const AgsDiffLine *ours = get_line (self, i), *theirs = get_line (other, i);

      if (ours->kind != theirs->kind || ours->lacks_newline != theirs->lacks_newline
          || ours->old_number != theirs->old_number || ours->new_number != theirs->new_number
          || !g_str_equal (ours->text, theirs->text))
        return FALSE;
    }

  return TRUE;
}
