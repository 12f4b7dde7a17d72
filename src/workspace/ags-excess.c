/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-excess.h"

#include "base/ags-fiber.h"
#include "diff/ags-hunks.h"

enum
{
  REMOVED = 1 << AGS_LINE_REMOVED,
  ADDED = 1 << AGS_LINE_ADDED,
};

typedef struct
{
  const char *patch;
  GPtrArray *diffs;
  AgsChangedFile *file;
  GArray *hunks;
} Search;

/* Agents trim the lines of their diffs. */
static char *
dup_key (const AgsDiffLine *line)
{
  return g_strstrip (g_strdup (line->text));
}

/* A line’s text → the kinds that it occurs as. Returns all the kinds. */
static guint
note_kinds (GHashTable *kinds, GPtrArray *files)
{
  guint all = 0;

  for (guint i = 0; i < files->len; i++)
    for (guint j = 0; j < AGS_CHANGED_FILE (files->pdata[i])->lines->len; j++)
      {
        const AgsDiffLine *line = ags_changed_file_get_line (files->pdata[i], j);
        char *key = dup_key (line);
        guint known = GPOINTER_TO_UINT (g_hash_table_lookup (kinds, key));

        g_hash_table_insert (kinds, key, GUINT_TO_POINTER (known | 1 << line->kind));
        all |= 1 << line->kind;
      }
  return all;
}

/* Two diffs of one change may differ in the lines that they both remove and add. */
static gboolean
is_explained (const AgsDiffLine *line, GHashTable *reported, GHashTable *actual)
{
  g_autofree char *key = dup_key (line);

  return (GPOINTER_TO_UINT (g_hash_table_lookup (reported, key)) & 1 << line->kind) != 0
         || ((GPOINTER_TO_UINT (g_hash_table_lookup (actual, key)) & (ADDED | REMOVED))
             == (ADDED | REMOVED));
}

static gpointer
search (gpointer data)
{
  g_autoptr (GHashTable) reported = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) actual = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  Search *self = data;

  for (guint i = 0; i < self->diffs->len; i++)
    {
      ags_changed_files_read (files, self->diffs->pdata[i], NULL);
      /* It has written the whole file, and does not say what was there. */
      if ((note_kinds (reported, files) & (REMOVED | 1 << AGS_LINE_CONTEXT)) == 0)
        return NULL;
      g_ptr_array_set_size (files, 0);
    }

  ags_changed_files_read (files, self->patch, NULL);
  if (files->len != 1)
    return NULL;
  self->file = g_object_ref (files->pdata[0]);
  note_kinds (actual, files);
  for (guint hunk = 0, end; hunk < self->file->lines->len; hunk = end)
    {
      guint line = hunk + 1;

      end = ags_hunk_get_end (self->file, hunk);
      while (line < end
             && is_explained (ags_changed_file_get_line (self->file, line), reported, actual))
        line++;
      if (line < end)
        g_array_append_val (self->hunks, hunk);
    }
  return NULL;
}

char *
ags_excess_find (const AgsGit *git, const AgsFileEdit *edit, GPtrArray *diffs)
{
  g_autoptr (GArray) hunks = g_array_new (FALSE, FALSE, sizeof (guint));
  g_autoptr (AgsChangedFile) file = NULL;
  g_autofree char *patch = NULL, *text = NULL;
  Search found = { NULL, diffs, NULL, hunks };

  if (ags_version_is_file (edit->before) && ags_version_is_file (edit->after))
    patch = ags_git_ask (
        git, NULL, NULL,
        "git diff --no-ext-diff --no-textconv --no-color -U0 --inter-hunk-context=0 \"$1\" \"$2\"",
        ags_version_get_id (edit->before), ags_version_get_id (edit->after), NULL);
  if (patch == NULL)
    return NULL;

  found.patch = text = g_utf8_make_valid (patch, -1);
  ags_fiber_run_in_thread (search, &found);
  file = found.file;
  return hunks->len > 0 ? ags_versions_mix (git, edit, file, hunks, TRUE, NULL) : NULL;
}
