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
read_modes (AgsChangedFile *self, const char *line)
{
  gboolean is_index =
      g_str_has_prefix (line, "index ") && strchr (line + strlen ("index "), ' ') != NULL;
  guint mode = g_ascii_strtoull (strrchr (line, ' ') ?: "", NULL, 8);

  if (is_index || g_str_has_prefix (line, "old mode ")
      || g_str_has_prefix (line, "deleted file mode "))
    self->old_mode = mode;
  if (is_index || g_str_has_prefix (line, "new mode ") || g_str_has_prefix (line, "new file mode "))
    self->new_mode = mode;
}

static void
read_header (AgsChangedFile *self, const char *line)
{
  read_modes (self, line);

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

  self->is_withheld = g_str_has_prefix (hunks, AGS_DIFF_WITHHELD);
  if (self->is_withheld)
    return;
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

AgsChangedFile *
ags_changed_file_new_unchanged (const char *path, const char *text, gsize length)
{
  AgsChangedFile *self = g_object_new (AGS_TYPE_CHANGED_FILE, NULL);
  g_autofree char *valid = NULL;

  self->path = g_strdup (path);
  self->is_binary = memchr (text, '\0', length) != NULL;
  valid = g_utf8_make_valid (self->is_binary ? "" : text, -1);

  for (char *cursor = g_string_chunk_insert (self->texts, valid); *cursor != '\0';)
    {
      guint number = ++self->highest_number;
      AgsDiffLine line = { cut_line (&cursor), AGS_LINE_CONTEXT, number, number, AGS_NO_LINE };

      g_array_append_val (self->lines, line);
    }
  pair_lines (self, 0);
  return self;
}

gboolean
ags_changed_file_is_one_sided (AgsChangedFile *self)
{
  return self->lines->len > 0 && get_line (self, 0)->kind == AGS_LINE_HUNK
         && MAX (self->added, self->removed) == self->lines->len - 1;
}

char *
ags_changed_file_digest (AgsChangedFile *self, gboolean changes_only)
{
  g_autoptr (GChecksum) sum = g_checksum_new (G_CHECKSUM_SHA1);
  g_autofree char *header =
      g_strdup_printf ("%s\n%s\n%u %d %o %o\n", self->path, self->old_path ?: "", self->status,
                       self->is_binary, self->old_mode, self->new_mode);

  g_checksum_update (sum, (guchar *) header, -1);
  for (guint i = 0; i < self->lines->len; i++)
    {
      const AgsDiffLine *line = get_line (self, i);
      guchar marks[] = { line->kind, line->lacks_newline };

      if (changes_only && line->kind != AGS_LINE_ADDED && line->kind != AGS_LINE_REMOVED)
        continue;
      g_checksum_update (sum, marks, sizeof marks);
      g_checksum_update (sum, (guchar *) line->text, (gssize) strlen (line->text) + 1);
    }
  return g_strdup (g_checksum_get_string (sum));
}
