/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-objects.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "diff/ags-changed-file.h"
#include "diff/ags-hunks.h"

#define MAX_CONFLICT_LINES 60
#define MODE_LENGTH 6

static void
free_edit (gpointer data)
{
  AgsFileEdit *edit = data;

  g_free (edit->path);
  g_free (edit->before);
  g_free (edit->after);
  g_free (edit);
}

static void
free_string (gpointer string)
{
  g_string_free (string, TRUE);
}

static char *
make_version (const char *mode, const char *id)
{
  return g_str_has_prefix (mode, "000000") ? g_strdup ("") : g_strdup_printf ("%.6s %s", mode, id);
}

/* The version with that content, and the mode of @like. */
static char *
write_blob (const AgsGit *git, const GString *content, const char *like, GError **error)
{
  g_autofree char *id =
      ags_git_ask (git, content, error, "git hash-object -w --no-filters --stdin", NULL);

  return id != NULL ? make_version (like, id) : NULL;
}

static char *
excerpt_conflicts (const char *merged)
{
  g_auto (GStrv) lines = g_strsplit (merged, "\n", -1);
  GString *excerpt = g_string_new (NULL);
  gboolean is_inside = FALSE;

  for (guint i = 0, n_taken = 0; lines[i] != NULL && n_taken < MAX_CONFLICT_LINES; i++)
    {
      is_inside |= g_str_has_prefix (lines[i], "<<<<<<< ");
      if (is_inside)
        g_string_append_printf (excerpt, "%s%s", n_taken++ > 0 ? "\n" : "", lines[i]);
      is_inside &= !g_str_has_prefix (lines[i], ">>>>>>> ");
    }
  return g_string_free (excerpt, FALSE);
}

static char *
merge_contents (const AgsGit *git, const char *base, const char *ours, const char *theirs,
                GError **error)
{
  g_autofree char *excerpt = NULL;
  g_autofree char *answer = ags_git_ask (
      git, NULL, error,
      "own_index\n"
      "git cat-file blob \"$1\" >\"$own/base.$$\"\n"
      "git cat-file blob \"$2\" >\"$own/ours.$$\"\n"
      "git cat-file blob \"$3\" >\"$own/theirs.$$\"\n"
      "if git -c merge.conflictStyle=merge merge-file -L \"$4\" -L base -L \"$5\""
      "  \"$own/ours.$$\" \"$own/base.$$\" \"$own/theirs.$$\"\n"
      "then git hash-object -w --no-filters \"$own/ours.$$\"\n"
      "else echo !; cat \"$own/ours.$$\"; fi",
      ags_version_get_id (base), ags_version_get_id (ours), ags_version_get_id (theirs),
      /* Translators: these two label the sides of a conflict. */
      _ ("as it is now"), _ ("as it would be restored"), NULL);

  if (answer == NULL || *answer != '!')
    return g_steal_pointer (&answer);

  excerpt = excerpt_conflicts (answer);
  ags_git_fail (error, AGS_GIT_ERROR_CONFLICT, "%s",
                *excerpt != '\0' ? excerpt : _ ("It is not text, and has changed since."));
  return NULL;
}

GPtrArray *
ags_file_edits_new (void)
{
  return g_ptr_array_new_with_free_func (free_edit);
}

void
ags_file_edits_add (GPtrArray *edits, const char *path, const char *before, const char *after)
{
  AgsFileEdit edit = { g_strdup (path), g_strdup (before), g_strdup (after) };

  g_ptr_array_add (edits, g_memdup2 (&edit, sizeof edit));
}

GPtrArray *
ags_file_edits_join (GPtrArray *edits)
{
  g_autoptr (GHashTable) by_path = g_hash_table_new (g_str_hash, g_str_equal);
  GPtrArray *joined = ags_file_edits_new ();

  for (guint i = 0; i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];
      AgsFileEdit *first = g_hash_table_lookup (by_path, edit->path);

      if (first != NULL)
        {
          ags_set_string (&first->after, edit->after);
          continue;
        }
      ags_file_edits_add (joined, edit->path, edit->before, edit->after);
      g_hash_table_insert (by_path, edit->path, joined->pdata[joined->len - 1]);
    }
  return joined;
}

GString *
ags_file_edits_survey (const AgsGit *git, GPtrArray *edits, const char *facts, GError **error)
{
  g_autoptr (GString) paths = g_string_new (NULL);

  for (guint i = 0; i < edits->len; i++)
    ags_git_add_field (paths, "./", ((AgsFileEdit *) edits->pdata[i])->path);
  return ags_git_run (
      git, paths, error,
      "xargs -0 -r sh -c 'find \"$@\" -prune ! -type d -printf \"$0 %p\\0\"; true' \"$1\"", facts,
      NULL);
}

guint
ags_version_get_mode (const char *version)
{
  return g_ascii_strtoull (version, NULL, 8);
}

const char *
ags_version_get_id (const char *version)
{
  return version + strnlen (version, MODE_LENGTH + 1);
}

gboolean
ags_version_is_file (const char *version)
{
  return ags_version_get_mode (version) == AGS_MODE_FILE
         || ags_version_get_mode (version) == AGS_MODE_PROGRAM;
}

gboolean
ags_versions_read (const char *record, char **before, char **after)
{
  g_auto (GStrv) words = record != NULL && *record == ':' ? g_strsplit (record + 1, " ", 5) : NULL;

  if (words == NULL || g_strv_length (words) < 5)
    return FALSE;
  *before = make_version (words[0], words[2]);
  *after = make_version (words[1], words[3]);
  return TRUE;
}

void
ags_file_edit_add_entry (const AgsFileEdit *edit, gboolean is_after, GString *input)
{
  const char *version = is_after ? edit->after : edit->before;
  const char *other = is_after ? edit->before : edit->after;

  /* A mode of 0 removes the entry, whatever its id is. */
  if (*version == '\0' && *other == '\0')
    return;
  g_string_append_printf (input, "%o %s", ags_version_get_mode (version),
                          ags_version_get_id (*version != '\0' ? version : other));
  ags_git_add_field (input, "\t", edit->path);
}

GPtrArray *
ags_trees_compare (const AgsGit *git, const char *before, const char *after, GError **error)
{
  g_autoptr (GString) output =
      ags_git_run (git, NULL, error, "git diff-tree -r -z \"$1\" \"$2\" --", before, after, NULL);
  GPtrArray *edits;
  AgsFileEdit edit;
  gsize offset = 0;

  if (output == NULL)
    return NULL;

  edits = ags_file_edits_new ();
  while (ags_versions_read (ags_git_next_field (output, &offset), &edit.before, &edit.after))
    {
      edit.path = g_strdup (ags_git_next_field (output, &offset) ?: "");
      g_ptr_array_add (edits, g_memdup2 (&edit, sizeof edit));
    }
  return edits;
}

gboolean
ags_trees_count (const AgsGit *git, const char *before, const char *after, AgsTally *tally,
                 GError **error)
{
  g_autofree char *output = ags_git_ask (
      git, NULL, error, "git diff-tree -r -M --numstat \"$1\" \"$2\" --", before, after, NULL);

  *tally = (AgsTally){ 0 };
  for (char *line = output; line != NULL && *line != '\0'; line = strchr (line + 1, '\n'))
    {
      tally->n_files++;
      tally->added += g_ascii_strtoull (line, NULL, 10);
      tally->removed += g_ascii_strtoull (strchrnul (line, '\t'), NULL, 10);
    }
  return output != NULL;
}

GStrv
ags_trees_make (const AgsGit *git, GPtrArray *edits, GError **error)
{
  g_auto (GStrv) trees = g_new0 (char *, 3);

  for (int side = 0; side < 2; side++)
    {
      g_autoptr (GString) entries = g_string_new (NULL);

      for (guint i = 0; i < edits->len; i++)
        ags_file_edit_add_entry (edits->pdata[i], side, entries);
      trees[side] = ags_git_ask (
          git, entries, error, "own_index; git update-index -z --index-info; git write-tree", NULL);
      if (trees[side] == NULL)
        return NULL;
    }
  return g_steal_pointer (&trees);
}

GHashTable *
ags_tree_look_up (const AgsGit *git, const char *tree, GPtrArray *edits, GError **error)
{
  g_autoptr (GHashTable) versions = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GString) paths = g_string_new (NULL);
  g_autoptr (GString) output = NULL;
  const char *record;
  gsize offset = 0;

  for (guint i = 0; i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];

      if (g_hash_table_insert (versions, g_strdup (edit->path), g_strdup ("")))
        ags_git_add_field (paths, "", edit->path);
    }
  output = ags_git_run (git, paths, error,
                        "GIT_ALLOW_PROTOCOL=none xargs -0 -r git -c core.fsmonitor=false"
                        " --literal-pathspecs ls-tree -r -z \"$1\" --",
                        tree, NULL);
  if (output == NULL)
    return NULL;

  while ((record = ags_git_next_field (output, &offset)) != NULL)
    {
      const char *tab = strchrnul (record, '\t');
      g_autofree char *entry = g_strndup (record, tab - record);

      if (*tab != '\0' && g_hash_table_contains (versions, tab + 1))
        g_hash_table_insert (versions, g_strdup (tab + 1),
                             make_version (entry, strrchr (entry, ' ') + 1));
    }
  return g_steal_pointer (&versions);
}

GHashTable *
ags_blobs_read (const AgsGit *git, GPtrArray *versions, GError **error)
{
  g_autoptr (GString) ids = g_string_new (NULL);
  g_autoptr (GString) output = NULL;
  GHashTable *blobs;
  gsize offset = 0;

  for (guint i = 0; i < versions->len; i++)
    g_string_append_printf (ids, "%s\n", ags_version_get_id (versions->pdata[i]));
  output = ags_git_run (git, ids, error, "git cat-file --batch='%(objectsize)'", NULL);
  if (output == NULL)
    return NULL;

  blobs = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, free_string);
  for (guint i = 0; i < versions->len && offset < output->len; i++)
    {
      char *end;
      gsize size = g_ascii_strtoull (output->str + offset, &end, 10);
      gboolean is_there = *end == '\n' && size < output->len - (end - output->str);

      offset = strchrnul (end, '\n') + 1 - output->str;
      if (is_there)
        g_hash_table_insert (blobs, g_strdup (versions->pdata[i]),
                             g_string_new_len (output->str + offset, (gssize) size));
      offset += is_there ? size + 1 : 0;
    }
  return blobs;
}

char *
ags_versions_merge (const AgsGit *git, const char *base, const char *ours, const char *theirs,
                    GError **error)
{
  g_autofree char *id = NULL;

  if (g_str_equal (ours, base) || g_str_equal (ours, theirs))
    return g_strdup (theirs);
  if (g_str_equal (base, theirs))
    return g_strdup (ours);

  if (!ags_version_is_file (base) || !ags_version_is_file (ours) || !ags_version_is_file (theirs))
    {
      ags_git_fail (error, AGS_GIT_ERROR_CONFLICT, "%s",
                    *theirs == '\0' ? _ ("It would be deleted, but has changed since.")
                    : *ours == '\0' ? _ ("It has been deleted or moved since.")
                                    : _ ("It has been replaced since."));
      return NULL;
    }

  if (g_str_equal (ags_version_get_id (base), ags_version_get_id (theirs)))
    id = g_strdup (ags_version_get_id (ours));
  else if (g_str_equal (ags_version_get_id (base), ags_version_get_id (ours)))
    id = g_strdup (ags_version_get_id (theirs));
  else
    id = merge_contents (git, base, ours, theirs, error);
  return id != NULL ? make_version (
             ags_version_get_mode (ours) == ags_version_get_mode (base) ? theirs : ours, id)
                    : NULL;
}

char *
ags_versions_mix (const AgsGit *git, const AgsFileEdit *edit, AgsChangedFile *diff, GArray *hunks,
                  gboolean keeps_chosen, GError **error)
{
  g_autoptr (GPtrArray) versions = g_ptr_array_new ();
  g_autoptr (GHashTable) blobs = NULL;
  g_autoptr (GString) mixed = NULL;

  g_ptr_array_add (versions, edit->before);
  g_ptr_array_add (versions, edit->after);
  blobs = ags_blobs_read (git, versions, error);
  if (blobs == NULL || (g_hash_table_size (blobs) < 2 && !ags_fail_as_stale (edit->path, error)))
    return NULL;

  mixed = ags_hunks_mix (diff, hunks, keeps_chosen, g_hash_table_lookup (blobs, edit->before),
                         g_hash_table_lookup (blobs, edit->after));
  return write_blob (git, mixed, keeps_chosen ? edit->before : edit->after, error);
}
