/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-writer.h"

#include <glib/gi18n.h>

#include "diff/ags-changed-file.h"

/* Each set of files is written in one go. Rules about what to ignore come first, since they decide
 * what may be deleted; then deletions, which may make room. */
typedef enum
{
  PASS_RULES,
  PASS_DELETIONS,
  PASS_NEW,
  PASS_LF,
  PASS_CRLF,
  N_PASSES,
} Pass;

/* Git would go by its settings, and change all the line ends of a file that does not. */
static const char *const scripts[] = {
  [PASS_RULES] = "own_index; git update-index -z --index-info; git checkout-index -a -f",
  [PASS_NEW] = "own_index; git update-index -z --index-info; git checkout-index -a",
  [PASS_LF] = "own_index; git update-index -z --index-info\n"
              "git -c core.autocrlf=input -c core.eol=lf checkout-index -a -f",
  [PASS_CRLF] = "own_index; git update-index -z --index-info\n"
                "git -c core.autocrlf=true -c core.eol=crlf checkout-index -a -f",
};

static gboolean
is_rules (const AgsFileEdit *edit)
{
  return g_str_equal (edit->path, ".gitignore") || g_str_has_suffix (edit->path, "/.gitignore");
}

/* No snapshot shows a file that is ignored or very large. */
static gboolean
check_vacant (const AgsGit *git, GPtrArray *edits, GError **error)
{
  g_autoptr (GString) paths = g_string_new (NULL);
  g_autoptr (GString) taken = NULL;

  for (guint i = 0; i < edits->len; i++)
    if (*((AgsFileEdit *) edits->pdata[i])->before == '\0')
      ags_git_add_field (paths, "./", ((AgsFileEdit *) edits->pdata[i])->path);
  taken = ags_git_run (git, paths, error,
                       "xargs -0 -r sh -c 'find \"$@\" -prune ! -type d -print0; true' sh", NULL);

  if (taken != NULL && taken->len > 0)
    return ags_git_fail (error, AGS_GIT_ERROR_STALE,
                         _ ("“%s” is in the way, so nothing was changed."),
                         taken->str + strlen ("./"));
  return taken != NULL;
}

/* The set of paths whose line ends Git converts. */
static GHashTable *
check_unchanged (const AgsGit *git, GPtrArray *edits, GError **error)
{
  g_autoptr (GHashTable) converted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GString) entries = g_string_new (NULL);
  g_autoptr (GString) found = NULL;
  const char *record;
  gsize offset = 0;

  for (guint i = 0; i < edits->len; i++)
    ags_file_edit_add_entry (edits->pdata[i], FALSE, entries);
  found =
      ags_git_run (git, entries, error,
                   "own_index; git update-index -z --index-info; git update-index -q --refresh\n"
                   "git diff-files -z --name-only; printf '\\0'; git ls-files -z --eol",
                   NULL);
  if (found == NULL || (*found->str != '\0' && !ags_fail_as_stale (found->str, error)))
    return NULL;

  while ((record = ags_git_next_field (found, &offset)) != NULL)
    if (g_str_has_prefix (record, "i/lf    w/crlf") && strchr (record, '\t') != NULL)
      g_hash_table_add (converted, g_strdup (strchr (record, '\t') + 1));
  return g_steal_pointer (&converted);
}

static Pass
choose_pass (const AgsFileEdit *edit, GHashTable *converted)
{
  if (*edit->after == '\0')
    return PASS_DELETIONS;
  if (is_rules (edit) && !g_hash_table_contains (converted, edit->path))
    return PASS_RULES;
  if (*edit->before == '\0')
    return PASS_NEW;
  return g_hash_table_contains (converted, edit->path) ? PASS_CRLF : PASS_LF;
}

static gboolean
delete_files (const AgsGit *git, GPtrArray *edits, GError **error)
{
  g_autoptr (GHashTable) spared = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) paths = g_string_new (NULL);
  g_autoptr (GString) ignored = NULL;
  const char *path;

  for (guint i = 0; i < edits->len; i++)
    if (*((AgsFileEdit *) edits->pdata[i])->after == '\0')
      ags_git_add_field (paths, "./", ((AgsFileEdit *) edits->pdata[i])->path);
  if (paths->len == 0)
    return TRUE;

  ignored = ags_git_run (git, paths, error, "git check-ignore -z --stdin || [ $? = 1 ]", NULL);
  if (ignored == NULL)
    return FALSE;
  for (gsize offset = 0; (path = ags_git_next_field (ignored, &offset)) != NULL;)
    g_hash_table_add (spared, (char *) path + strnlen (path, strlen ("./")));

  g_string_truncate (paths, 0);
  for (guint i = edits->len; i > 0; i--)
    {
      const AgsFileEdit *edit = edits->pdata[i - 1];

      if (*edit->after == '\0' && g_hash_table_contains (spared, edit->path))
        g_ptr_array_remove_index_fast (edits, i - 1);
      else if (*edit->after == '\0')
        ags_git_add_field (paths, "./", edit->path);
    }
  return ags_git_do (
      git, paths, error,
      "xargs -0 -r sh -c 'rm -f \"$@\" || exit; for file; do"
      "  [ \"${file%/*}\" = \"$last\" ] || rmdir -p \"${file%/*}\" 2>/dev/null; last=${file%/*};"
      "done' sh",
      NULL);
}

gboolean
ags_write_files (const AgsGit *git, GPtrArray *edits, GError **error)
{
  g_autoptr (GHashTable) converted = NULL;

  for (guint i = edits->len; i > 0; i--)
    {
      const AgsFileEdit *edit = edits->pdata[i - 1];

      if (g_str_equal (edit->before, edit->after)
          || ags_version_get_mode (edit->before) == AGS_MODE_SUBMODULE
          || ags_version_get_mode (edit->after) == AGS_MODE_SUBMODULE)
        g_ptr_array_remove_index_fast (edits, i - 1);
    }
  if (!check_vacant (git, edits, error)
      || (converted = check_unchanged (git, edits, error)) == NULL)
    return FALSE;

  for (Pass pass = 0; pass < N_PASSES; pass++)
    {
      g_autoptr (GString) entries = g_string_new (NULL);

      for (guint i = 0; i < edits->len; i++)
        if (choose_pass (edits->pdata[i], converted) == pass)
          ags_file_edit_add_entry (edits->pdata[i], TRUE, entries);
      if (entries->len > 0
          && !(pass == PASS_DELETIONS ? delete_files (git, edits, error)
                                      : ags_git_do (git, entries, error, scripts[pass], NULL)))
        return FALSE;
    }
  return TRUE;
}

gboolean
ags_write_index (const AgsGit *git, GPtrArray *edits, gboolean is_after, GError **error)
{
  g_autoptr (GString) entries = g_string_new (NULL);

  for (guint i = 0; i < edits->len; i++)
    ags_file_edit_add_entry (edits->pdata[i], is_after, entries);
  return ags_git_do (git, entries, error, "git update-index -z --index-info", NULL);
}

gboolean
ags_check_versions (const AgsGit *git, const char *tree, GPtrArray *edits, gboolean is_after,
                    GError **error)
{
  g_autoptr (GHashTable) now = ags_tree_look_up (git, tree, edits, error);

  for (guint i = 0; now != NULL && i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];

      if (!g_str_equal (g_hash_table_lookup (now, edit->path),
                        is_after ? edit->after : edit->before))
        return ags_fail_as_stale (edit->path, error);
    }
  return now != NULL;
}

gboolean
ags_fail_as_stale (const char *path, GError **error)
{
  return ags_git_fail (
      error, AGS_GIT_ERROR_STALE,
      _ ("“%s” has changed since it was shown, so nothing was done. Have another look."), path);
}
