/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-net-diff.h"

#include "base/ags-util.h"
#include "diff/ags-diff.h"
#include "diff/ags-unified-diff.h"

#define NO_FILE "/dev/null"

typedef struct _File File;

struct _File
{
  char *path;
  char *first_patch;
  char *last_patch;
  gboolean existed;
  gboolean exists;
  gboolean is_binary; /* or withheld */
  gboolean is_withheld;

  /* While formatting. */
  char *before;
  char *after;
  File *renamed_from;
  gboolean was_renamed;
};

struct _AgsNetDiff
{
  GHashTable *files; /* by path */
};

static void
free_file (gpointer data)
{
  File *file = data;

  g_free (file->path);
  g_free (file->first_patch);
  g_free (file->last_patch);
  g_free (file->before);
  g_free (file->after);
  g_free (file);
}

static int
compare_paths (gconstpointer a, gconstpointer b)
{
  return strcmp (((const File *) a)->path, ((const File *) b)->path);
}

/* The server passes on a name that Git has quoted. */
/* The old version for '-', the new one for '+'. */
static char *
read_version (const char *patch, char mark)
{
  GString *text = g_string_new (NULL);
  const char *line = strstr (patch, "\n@@ ");
  gboolean took_line = FALSE;

  while (line != NULL && *++line != '\0')
    {
      const char *end = strchr (line, '\n');

      if (*line == '\\' && took_line)
        g_string_truncate (text, text->len - 1);

      took_line = end != NULL && (*line == ' ' || *line == mark);
      if (took_line)
        g_string_append_len (text, line + 1, end - line);
      line = end;
    }

  return g_string_free (text, FALSE);
}

/* A rename is told as one file deleted and another added. */
static void
find_renames (GList *files)
{
  g_autoptr (GHashTable) deleted = g_hash_table_new (g_str_hash, g_str_equal);

  for (GList *link = files; link != NULL; link = link->next)
    {
      File *file = link->data;

      if (file->existed && !file->exists && !file->is_binary && *file->before != '\0')
        g_hash_table_insert (deleted, file->before, file);
    }

  for (GList *link = files; link != NULL; link = link->next)
    {
      File *file = link->data;

      if (!file->existed && file->exists
          && g_hash_table_steal_extended (deleted, file->after, NULL,
                                          (gpointer *) &file->renamed_from))
        file->renamed_from->was_renamed = TRUE;
    }
}

static const char *
get_path_in (const File *file, const char *folder)
{
  gsize length = strlen (folder);

  return g_str_has_prefix (file->path, folder) && file->path[length] == '/'
             ? file->path + length + 1
             : file->path;
}

static void
append_hunks (GString *diff, const File *file, const char *old_name, const char *new_name)
{
  if (g_str_equal (file->before, file->after))
    return;

  g_string_append_printf (diff, "--- %s\n+++ %s\n", old_name, new_name);
  ags_append_diff_hunks (diff, file->before, 0, file->after, 0);
}

static void
append_file (GString *diff, const File *file, const char *folder)
{
  const char *path = get_path_in (file, folder);
  const char *old_path = get_path_in (file->renamed_from ?: file, folder);
  g_autofree char *a = ags_quote_diff_path ("a/", old_path);
  g_autofree char *b = ags_quote_diff_path ("b/", path);

  g_string_append_printf (diff, "diff --git %s %s\n", a, b);
  if (file->renamed_from != NULL)
    {
      g_autofree char *from = ags_quote_diff_path ("", old_path);
      g_autofree char *to = ags_quote_diff_path ("", path);

      g_string_append_printf (diff, "similarity index 100%%\nrename from %s\nrename to %s\n", from,
                              to);
      return;
    }

  if (file->existed != file->exists)
    g_string_append_printf (diff, "%s file mode 100644\n", file->exists ? "new" : "deleted");

  if (file->is_binary && file->is_withheld)
    g_string_append (diff, AGS_DIFF_WITHHELD "\n");
  else if (file->is_binary)
    g_string_append_printf (diff, "Binary files %s and %s differ\n", file->existed ? a : NO_FILE,
                            file->exists ? b : NO_FILE);
  else
    append_hunks (diff, file, file->existed ? a : NO_FILE, file->exists ? b : NO_FILE);
}

static gboolean
has_changed (const File *file)
{
  return file->existed != file->exists
         || (file->exists && (file->is_binary || !g_str_equal (file->before, file->after)));
}

AgsNetDiff *
ags_net_diff_new (void)
{
  AgsNetDiff *self = g_new0 (AgsNetDiff, 1);

  self->files = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, free_file);
  return self;
}

void
ags_net_diff_free (AgsNetDiff *self)
{
  g_hash_table_unref (self->files);
  g_free (self);
}

void
ags_net_diff_add_earlier (AgsNetDiff *self, const char *path, const char *patch, gboolean existed,
                          gboolean exists)
{
  File *file = g_hash_table_lookup (self->files, path);

  if (file == NULL)
    {
      file = g_new (File, 1);
      *file =
          (File){ .path = g_strdup (path), .last_patch = g_strdup (patch ?: ""), .exists = exists };
      g_hash_table_insert (self->files, file->path, file);
    }

  ags_set_string (&file->first_patch, patch ?: "");
  file->is_withheld |= patch == NULL;
  file->existed = existed;
}

char *
ags_net_diff_format (AgsNetDiff *self, const char *folder)
{
  g_autoptr (GList) files = g_list_sort (g_hash_table_get_values (self->files), compare_paths);
  GString *diff = g_string_new (NULL);

  for (GList *link = files; link != NULL; link = link->next)
    {
      File *file = link->data;

      file->is_binary = (file->existed && *file->first_patch == '\0')
                        || (file->exists && *file->last_patch == '\0');
      file->before = read_version (file->first_patch, '-');
      file->after = read_version (file->last_patch, '+');
    }

  find_renames (files);
  for (GList *link = files; link != NULL; link = link->next)
    if (has_changed (link->data) && !((File *) link->data)->was_renamed)
      append_file (diff, link->data, folder);

  return g_string_free (diff, FALSE);
}
