/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-writer.h"

#include <glib/gi18n.h>
#include <sys/stat.h>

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

/* Its parts are the index’s two, the files as they must still be, one for each pass, the folders
 * that may be left empty, and the files for each of the modes in $2. It prints a file that has
 * changed, or else an empty field and the ignored files that it has spared.
 *
 * Git would go by its settings, and change all the line ends of a file that does not. */
/* clang-format off */
static const char write_script[] =
  AGS_WRITE_INDEX_FUNCTION
  "load () { rm -f \"$GIT_INDEX_FILE\"; git update-index -z --index-info <\"$own/part$1.$$\"; }\n"
  "has () { [ -s \"$own/part$1.$$\" ]; }\n"
  "split_input \"$1\"\n"
  "own_index\n"
  "load 3; git update-index -q --refresh; git diff-files -z --name-only >\"$own/stale.$$\"\n"
  "[ ! -s \"$own/stale.$$\" ] || { cat \"$own/stale.$$\"; exit; }\n"
  "(unset GIT_INDEX_FILE; write_index 1)\n"
  ": >\"$own/spared.$$\"\n"
  "if has 4; then load 4; git checkout-index -a -f; fi\n"
  "if has 5; then\n"
  "  load 5; git ls-files -z --cached --ignored --exclude-standard >\"$own/spared.$$\"\n"
  "  git update-index -z --force-remove --stdin <\"$own/spared.$$\"\n"
  "  git ls-files -z | xargs -0 -r rm -f --\n"
  "  LC_ALL=C sort -zru \"$own/part9.$$\" | xargs -0 -r rmdir 2>/dev/null || true\n"
  "fi\n"
  "if has 6; then load 6; git checkout-index -a; fi\n"
  "if has 7; then load 7; git -c core.autocrlf=input -c core.eol=lf checkout-index -a -f; fi\n"
  "if has 8; then load 8; git -c core.autocrlf=true -c core.eol=crlf checkout-index -a -f; fi\n"
  "number=9\n"
  "for mode in $2; do\n"
  "  number=$((number + 1)); xargs -0 chmod $mode <\"$own/part$number.$$\" || true\n"
  "done\n"
  "printf '\\0'; cat \"$own/spared.$$\"";
/* clang-format on */

static gboolean
is_rules (const AgsFileEdit *edit)
{
  return g_str_equal (edit->path, ".gitignore") || g_str_has_suffix (edit->path, "/.gitignore");
}

/* No snapshot shows a file that is ignored or very large, or more of its permissions than one bit.
 */
static gboolean
survey (const AgsGit *git, GPtrArray *edits, GHashTable *permissions, GError **error)
{
  g_autoptr (GHashTable) vacant = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) found = ags_file_edits_survey (git, edits, "%y%m", error);
  const char *record;

  for (guint i = 0; i < edits->len; i++)
    if (*((AgsFileEdit *) edits->pdata[i])->before == '\0')
      g_hash_table_add (vacant, ((AgsFileEdit *) edits->pdata[i])->path);

  for (gsize offset = 0; found != NULL && (record = ags_git_next_field (found, &offset)) != NULL;)
    {
      const char *path = strchr (record, '/') + 1;

      if (g_hash_table_contains (vacant, path))
        return ags_git_fail (error, AGS_GIT_ERROR_STALE,
                             _ ("“%s” is in the way, so nothing was changed."), path);
      if (*record == 'f')
        g_hash_table_insert (permissions, g_strdup (path),
                             GUINT_TO_POINTER (g_ascii_strtoull (record + 1, NULL, 8)));
    }
  return found != NULL;
}

/* A filter may keep a part of a file out of Git, as one does with the output in a notebook. */
static gboolean
check_restorable (const AgsGit *git, GPtrArray *edits, GError **error)
{
  g_autoptr (GString) entries = g_string_new (NULL);
  g_autofree char *lossy = NULL;

  for (guint i = 0; i < edits->len; i++)
    if (ags_version_is_file (((AgsFileEdit *) edits->pdata[i])->before))
      ags_file_edit_add_entry (edits->pdata[i], FALSE, entries);
  lossy = ags_git_ask (
      git, entries, error,
      "own_index; git update-index -z --index-info\n"
      "git ls-files -z ':(exclude,attr:!filter)' >\"$own/filtered.$$\"\n"
      "[ -s \"$own/filtered.$$\" ] || exit 0\n"
      "trap 'rm -rf \"$own\"/*.$$' EXIT\n"
      "git checkout-index -z --stdin \"--prefix=$own/again.$$/\" <\"$own/filtered.$$\"\n"
      "xargs -0 sh -c 'for file; do cmp -s \"./$file\" \"$0/$file\" || exec printf %s \"$file\"; "
      "done'"
      " \"$own/again.$$\" <\"$own/filtered.$$\"",
      NULL);

  return lossy != NULL
         && (*lossy == '\0'
             || ags_git_fail (error, AGS_GIT_ERROR_REFUSED,
                              _ ("“%s” holds more than its Git filter keeps. That would be lost, "
                                 "so nothing was changed."),
                              lossy));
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

static void
add_folders (AgsParts *parts, GPtrArray *edits, GHashTable *kept)
{
  g_autoptr (GString) folders = g_string_new (NULL);

  for (guint i = 0; i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];
      g_autofree char *folder = g_strdup (*edit->after == '\0' ? edit->path : "");

      for (char *slash; (slash = strrchr (folder, '/')) != NULL;)
        {
          *slash = '\0';
          if (g_hash_table_contains (kept, folder))
            break;
          ags_git_add_field (folders, "./", folder);
        }
    }
  ags_parts_add (parts, folders);
}

/* Git makes each file anew, as the umask has it. */
static void
add_permissions (AgsParts *parts, GString *modes, GPtrArray *edits, GHashTable *permissions)
{
  g_autoptr (GHashTable) by_mode =
      g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  GHashTableIter iter;
  gpointer key, names;

  for (guint i = 0; i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];
      guint mode = GPOINTER_TO_UINT (g_hash_table_lookup (permissions, edit->path));

      if (mode == 0 || !ags_version_is_file (edit->after))
        continue;
      if ((ags_version_get_mode (edit->after) & S_IXUSR) != (mode & S_IXUSR))
        mode = mode & S_IXUSR ? mode & ~0111 : mode | (mode & 0444) >> 2;
      if (!g_hash_table_contains (by_mode, GUINT_TO_POINTER (mode)))
        g_hash_table_insert (by_mode, GUINT_TO_POINTER (mode), g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (by_mode, GUINT_TO_POINTER (mode)), edit->path);
    }

  for (g_hash_table_iter_init (&iter, by_mode); g_hash_table_iter_next (&iter, &key, &names);)
    {
      g_autoptr (GString) paths = g_string_new (NULL);

      for (guint i = 0; i < ((GPtrArray *) names)->len; i++)
        ags_git_add_field (paths, "./", ((GPtrArray *) names)->pdata[i]);
      ags_parts_add (parts, paths);
      g_string_append_printf (modes, " %o", GPOINTER_TO_UINT (key));
    }
}

static void
add_passes (AgsParts *parts, GPtrArray *edits, GHashTable *converted)
{
  g_autoptr (GString) entries = g_string_new (NULL);

  for (guint i = 0; i < edits->len; i++)
    ags_file_edit_add_entry (edits->pdata[i], FALSE, entries);
  ags_parts_add (parts, entries);

  for (Pass pass = 0; pass < N_PASSES; pass++)
    {
      g_string_truncate (entries, 0);
      for (guint i = 0; i < edits->len; i++)
        if (choose_pass (edits->pdata[i], converted) == pass)
          ags_file_edit_add_entry (edits->pdata[i], pass != PASS_DELETIONS, entries);
      ags_parts_add (parts, entries);
    }
}

static void
drop_spared (GPtrArray *edits, const GString *output)
{
  g_autoptr (GHashTable) spared = g_hash_table_new (g_str_hash, g_str_equal);
  const char *path;

  for (gsize offset = 0; (path = ags_git_next_field (output, &offset)) != NULL;)
    g_hash_table_add (spared, (char *) path);
  for (guint i = edits->len; i > 0; i--)
    if (g_hash_table_contains (spared, ((AgsFileEdit *) edits->pdata[i - 1])->path))
      g_ptr_array_remove_index_fast (edits, i - 1);
}

gboolean
ags_write_files (const AgsGit *git, GPtrArray *edits, GPtrArray *staged, GHashTable *permissions,
                 GHashTable *kept_folders, GError **error)
{
  g_autoptr (GHashTable) converted = NULL;
  g_autoptr (GString) modes = g_string_new (NULL), output = NULL;
  g_auto (AgsParts) parts = { 0 };

  for (guint i = edits->len; i > 0; i--)
    {
      const AgsFileEdit *edit = edits->pdata[i - 1];

      if (g_str_equal (edit->before, edit->after)
          || ags_version_get_mode (edit->before) == AGS_MODE_SUBMODULE
          || ags_version_get_mode (edit->after) == AGS_MODE_SUBMODULE)
        g_ptr_array_remove_index_fast (edits, i - 1);
    }
  if (!survey (git, edits, permissions, error)
      || (converted = check_unchanged (git, edits, error)) == NULL
      || !check_restorable (git, edits, error))
    return FALSE;

  ags_parts_add_index (&parts, staged, TRUE);
  add_passes (&parts, edits, converted);
  add_folders (&parts, edits, kept_folders);
  add_permissions (&parts, modes, edits, permissions);
  output =
      ags_git_change (git, parts.input, error, write_script, parts.sizes->str, modes->str, NULL);
  if (output == NULL || (*output->str != '\0' && !ags_fail_as_stale (output->str, error)))
    return FALSE;

  drop_spared (edits, output);
  return TRUE;
}

gboolean
ags_write_index (const AgsGit *git, GPtrArray *edits, gboolean is_after, GError **error)
{
  g_auto (AgsParts) parts = { 0 };
  g_autoptr (GString) output = NULL;

  if (edits->len == 0)
    return TRUE;

  ags_parts_add_index (&parts, edits, is_after);
  output = ags_git_change (git, parts.input, error,
                           AGS_WRITE_INDEX_FUNCTION "split_input \"$1\"; write_index 1",
                           parts.sizes->str, NULL);
  return output != NULL;
}

void
ags_parts_add_index (AgsParts *parts, GPtrArray *edits, gboolean is_after)
{
  g_autoptr (GString) entries = g_string_new (NULL);
  g_autoptr (GString) absent = g_string_new (NULL);

  for (guint i = 0; i < edits->len; i++)
    {
      const AgsFileEdit *edit = edits->pdata[i];

      /* A conflict that is resolved by deleting the file has no version to name. */
      if (*edit->before == '\0' && *edit->after == '\0')
        ags_git_add_field (absent, "", edit->path);
      ags_file_edit_add_entry (edit, is_after, entries);
    }
  ags_parts_add (parts, entries);
  ags_parts_add (parts, absent);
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
