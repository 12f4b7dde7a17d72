/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-snapshot.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "diff/ags-unified-diff.h"

#define MAX_UNTRACKED_FILES 10000

/* Git’s status is taken on a copy of the user’s index, which keeps what Git learns of unchanged
 * files for as long as theirs stays the same. Its time tells Git which entries to distrust. */
static const char status_script[] =
    "dir=${own%/*}\n"
    "own_index\n"
    "if [ ! -e \"$dir/index\" ]; then rm -f \"$own/source\" \"$own/index\"\n"
    "elif ! cmp -s \"$dir/index\" \"$own/source\"; then\n"
    "  cp -p \"$dir/index\" \"$own/source.$$\"\n"
    "  cp -p \"$own/source.$$\" \"$GIT_INDEX_FILE\"\n"
    "  mv -f \"$GIT_INDEX_FILE\" \"$own/index\"\n"
    "  mv -f \"$own/source.$$\" \"$own/source\"\n"
    "fi\n"
    "for sign in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do\n"
    "  [ ! -e \"$dir/$sign\" ] || printf '# operation %s\\0' $sign\n"
    "done\n"
    "GIT_INDEX_FILE=$own/index\n"
    "rm -f \"$own/index.lock\"\n"
    "git -c status.showUntrackedFiles=all"
    " -c \"core.untrackedCache=$(git config core.untrackedCache || echo true)\""
    " status --porcelain=v2 -z --branch --no-renames --ignore-submodules=dirty";

static const char unfit_script[] =
    "xargs -0 sh -c '"
    "  for file; do [ -r \"$file\" ] || [ -h \"$file\" ] || printf \"%s\\0\" \"$file\"; done;"
    "  find \"$@\" -prune -type f -size +$((" G_STRINGIFY (
        AGS_MAX_UNTRACKED_MIB) " << 20))c -print0;"
                               "  true' sh";

/* Each line of its input starts with the letter of the step that it is for. To write a large index
 * takes as long as the status, so the changed files get a small one, and fast-import grafts them on
 * to the tree. */
static const char trees_script[] =
    "own_index\n"
    "cat >\"$own/steps.$$\"\n"
    "step() {\n"
    "  LC_ALL=C sed -n \"s/^$1//p\" \"$own/steps.$$\" >\"$own/step.$$\"\n"
    "  shift\n"
    "  [ ! -s \"$own/step.$$\" ] || git update-index \"$@\" <\"$own/step.$$\"\n"
    "}\n"
    "if [ \"$1\" ]; then git rev-parse \"$1^{tree}\"; else git mktree </dev/null; fi\n"
    "if [ \"$2\" ]; then\n"
    "  cp -p \"$own/index\" \"$GIT_INDEX_FILE\"\n"
    "  step U --index-info\n"
    "  tree=$(git write-tree)\n"
    "  rm \"$GIT_INDEX_FILE\"\n"
    "else tree=$(GIT_INDEX_FILE=$own/index; git write-tree); fi\n"
    "echo \"$tree\"\n"
    "[ -s \"$own/steps.$$\" ] || { echo \"$tree\"; exit; }\n"
    "step '[IU]' --index-info\n"
    "step M --add --remove --replace --stdin\n"
    "git ls-files --stage >\"$own/step.$$\"\n"
    "commit=$({\n"
    "  printf '%s\\n' 'commit refs/agent-shell/none' 'mark :1' 'committer <> 0 +0000' 'data 0'"
    "    \"M 040000 $tree \\\"\\\"\"\n"
    "  LC_ALL=C sed -n 's/^[DM]/D /p' \"$own/steps.$$\"\n"
    "  LC_ALL=C sed 's/ 0\t/ /; s/^/M /' \"$own/step.$$\"\n"
    "  printf '%s\\n' '' 'get-mark :1' 'reset refs/agent-shell/none'\n"
    "} | git fast-import --quiet)\n"
    "git rev-parse \"$commit^{tree}\"";

typedef struct
{
  AgsSnapshot *snapshot;
  GString *status;
  GString *steps;
  GPtrArray *untracked;
} Reading;

static void
clear (gpointer data)
{
  AgsSnapshot *self = data;

  g_free (self->head);
  g_free (self->branch);
  g_free (self->upstream);
  g_free (self->head_tree);
  g_free (self->index_tree);
  g_free (self->work_tree);
  g_ptr_array_unref (self->conflicted);
  g_ptr_array_unref (self->left_out);
}

static void
add_step (GString *steps, const char *prefix, const char *path)
{
  g_autofree char *quoted = ags_quote_diff_path ("", path);

  g_string_append_printf (steps, "%s%s\n", prefix, quoted);
}

static void
read_header (AgsSnapshot *self, const char *name, const char *value)
{
  if (g_str_equal (name, "operation"))
    self->operation =
        g_str_has_prefix (value, "rebase") ? AGS_OPERATION_REBASE : AGS_OPERATION_MERGE;
  else if (g_str_equal (name, "branch.oid") && !g_str_equal (value, "(initial)"))
    self->head = g_strdup (value);
  else if (g_str_equal (name, "branch.head") && !g_str_equal (value, "(detached)"))
    self->branch = g_strdup (value);
  else if (g_str_equal (name, "branch.upstream"))
    {
      self->upstream = g_strdup (value);
      /* Git tells no distance from one that is gone. */
      self->ahead = 1;
    }
  else if (g_str_equal (name, "branch.ab"))
    self->ahead = g_ascii_strtoull (value, NULL, 10);
}

static void
read_record (Reading *reading, const char *record)
{
  guint n_words = *record == '#' ? 3 : *record == '1' ? 9 : *record == 'u' ? 11 : 2;
  g_auto (GStrv) words = g_strsplit (record, " ", (int) n_words);
  const char *last = g_strv_length (words) == n_words ? words[n_words - 1] : NULL;

  if (last == NULL)
    return;

  if (*record == '#')
    read_header (reading->snapshot, words[1], last);
  else if (*record == '?')
    g_ptr_array_add (g_str_has_suffix (last, "/") ? reading->snapshot->left_out
                                                  : reading->untracked,
                     g_strdup (last));
  else if (*record == '1' && g_str_has_suffix (words[1], "D"))
    add_step (reading->steps, "D", last);
  else if (*record == '1' && !g_str_has_suffix (words[1], "."))
    {
      /* Git goes by a file’s entry for its line ends, and where the disk has no modes. */
      g_autofree char *entry = g_strdup_printf ("I%s %s\t", words[4], words[7]);

      add_step (reading->steps, entry, last);
      add_step (reading->steps, "M", last);
    }
  else if (*record == 'u')
    {
      g_autofree char *ours = g_strdup_printf ("U%s %s\t", words[4], words[8]);

      g_ptr_array_add (reading->snapshot->conflicted, g_strdup (last));
      add_step (reading->steps, ours, last);
      add_step (reading->steps, "M", last);
    }
}

static gpointer
read_status (gpointer data)
{
  Reading *reading = data;
  const char *record;

  for (gsize offset = 0; (record = ags_git_next_field (reading->status, &offset)) != NULL;)
    read_record (reading, record);
  return NULL;
}

static gboolean
add_untracked (const AgsGit *git, Reading *reading, GError **error)
{
  g_autoptr (GHashTable) unfit = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GString) paths = g_string_new (NULL);
  g_autoptr (GString) found = NULL;
  const char *path;

  if (reading->untracked->len == 0)
    return TRUE;
  if (reading->untracked->len > MAX_UNTRACKED_FILES)
    return ags_git_fail (error, AGS_GIT_ERROR_REFUSED,
                         _ ("This checkout has more than %'d files that Git neither tracks nor "
                            "ignores. Add them to “.gitignore”, or commit them."),
                         MAX_UNTRACKED_FILES);

  for (guint i = 0; i < reading->untracked->len; i++)
    ags_git_add_field (paths, "./", reading->untracked->pdata[i]);
  found = ags_git_run (git, paths, error, unfit_script, NULL);
  if (found == NULL)
    return FALSE;

  for (gsize offset = 0; (path = ags_git_next_field (found, &offset)) != NULL;)
    g_hash_table_add (unfit, (char *) path + strnlen (path, strlen ("./")));
  for (guint i = 0; i < reading->untracked->len; i++)
    if (g_hash_table_contains (unfit, reading->untracked->pdata[i]))
      g_ptr_array_add (reading->snapshot->left_out, g_strdup (reading->untracked->pdata[i]));
    else
      add_step (reading->steps, "M", reading->untracked->pdata[i]);
  return TRUE;
}

char *
ags_snapshot_list_filters (const AgsGit *git, GError **error)
{
  static const char *const harmless[] = { "", "git-lfs clean -- %f", "git-lfs smudge -- %f",
                                          "git-lfs filter-process", NULL };
  g_autoptr (GString) settings =
      ags_git_run (git, NULL, error,
                   "git config -z --show-scope --get-regexp "
                   "'^filter\\..*\\.(clean|smudge|process)$' || [ $? = 1 ]",
                   NULL);
  g_autoptr (GString) filters = g_string_new (NULL);
  const char *scope, *setting;
  gsize offset = 0;

  if (settings == NULL)
    return NULL;

  while ((scope = ags_git_next_field (settings, &offset)) != NULL
         && (setting = ags_git_next_field (settings, &offset)) != NULL)
    {
      const char *end = strchrnul (setting, '\n'), *command = end + (*end == '\n');

      if ((g_str_equal (scope, "local") || g_str_equal (scope, "worktree"))
          && !g_strv_contains (harmless, command))
        g_string_append_printf (filters, "%s\n", command);
    }
  return g_utf8_make_valid (filters->str, -1);
}

AgsSnapshot *
ags_snapshot_take (const AgsGit *git, GError **error)
{
  g_autoptr (AgsSnapshot) self = g_rc_box_new0 (AgsSnapshot);
  g_autoptr (GPtrArray) untracked = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GString) steps = g_string_new (NULL);
  g_autoptr (GString) status = ags_git_run (git, NULL, error, status_script, NULL);
  Reading reading = { self, status, steps, untracked };
  g_autofree char *answer = NULL;
  g_auto (GStrv) trees = NULL;

  self->conflicted = g_ptr_array_new_with_free_func (g_free);
  self->left_out = g_ptr_array_new_with_free_func (g_free);
  if (status == NULL)
    return NULL;

  ags_fiber_run_in_thread (read_status, &reading);
  if (!add_untracked (git, &reading, error))
    return NULL;
  answer = ags_git_ask (git, steps, error, trees_script, self->head ?: "",
                        self->conflicted->len > 0 ? "conflicted" : "", NULL);
  if (answer == NULL)
    return NULL;

  trees = g_strsplit (answer, "\n", 3);
  g_return_val_if_fail (g_strv_length (trees) == 3, NULL);
  self->head_tree = g_strdup (trees[0]);
  self->index_tree = g_strdup (trees[1]);
  self->work_tree = g_strdup (trees[2]);
  return g_steal_pointer (&self);
}

AgsSnapshot *
ags_snapshot_ref (AgsSnapshot *self)
{
  return g_rc_box_acquire (self);
}

void
ags_snapshot_unref (AgsSnapshot *self)
{
  g_rc_box_release_full (self, clear);
}

gboolean
ags_snapshot_equal (const AgsSnapshot *self, const AgsSnapshot *other)
{
  if (self == NULL || other == NULL)
    return self == other;

  return g_strcmp0 (self->head, other->head) == 0 && g_strcmp0 (self->branch, other->branch) == 0
         && g_strcmp0 (self->upstream, other->upstream) == 0 && self->ahead == other->ahead
         && self->operation == other->operation && g_str_equal (self->index_tree, other->index_tree)
         && g_str_equal (self->work_tree, other->work_tree)
         && self->conflicted->len == other->conflicted->len
         && self->left_out->len == other->left_out->len;
}

gboolean
ags_snapshot_is_clean (const AgsSnapshot *self)
{
  return g_str_equal (self->head_tree, self->index_tree)
         && g_str_equal (self->head_tree, self->work_tree);
}

gboolean
ags_snapshot_has_conflict (const AgsSnapshot *self, const char *path)
{
  return g_ptr_array_find_with_equal_func (self->conflicted, path, g_str_equal, NULL);
}
