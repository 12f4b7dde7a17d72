/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-snapshot.h"

#include <glib/gi18n.h>

#define MAX_UNTRACKED_FILES 10000

/* clang-format off */

/* Git’s status is taken on a copy of the user’s index, which keeps what Git learns of unchanged
 * files for as long as theirs stays the same. Its time tells Git which entries to distrust. */
static const char status_script[] =
  "dir=${own%/*}\n"
  "own_index\n"
  "git config -z --show-scope --get-regexp '^filter\\..*\\.(clean|smudge|process)$'"
  "  >\"$own/filters.$$\" || [ $? = 1 ]\n"
  "cmp -s \"$own/filters.$$\" - || { printf !; cat \"$own/filters.$$\"; exit; }\n"
  "[ -z \"$1\" ] || date '+# time %s.%N'\n"
  "if [ ! -e \"$dir/index\" ]; then rm -f \"$own/source\" \"$own/index\"\n"
  "elif ! cmp -s \"$dir/index\" \"$own/source\"; then\n"
  "  cp -p \"$dir/index\" \"$own/source.$$\"\n"
  "  cp -p \"$own/source.$$\" \"$GIT_INDEX_FILE\"\n"
  "  mv -f \"$GIT_INDEX_FILE\" \"$own/index\"\n"
  "  mv -f \"$own/source.$$\" \"$own/source\"\n"
  "fi\n"
  "for sign in MERGE_HEAD CHERRY_PICK_HEAD REVERT_HEAD rebase-merge rebase-apply; do\n"
  "  [ ! -e \"$dir/$sign\" ] || echo \"# operation $sign\"\n"
  "done\n"
  "[ ! -e \"$own/index.lock\" ] || rm -f \"$own/index.lock\"\n"
  "GIT_INDEX_FILE=$own/index\n"
  "git -c status.showUntrackedFiles=all"
  "  -c \"core.untrackedCache=$(git config core.untrackedCache || echo true)\""
  "  status --porcelain=v2 --branch --no-renames --ignore-submodules=dirty >\"$own/status.$$\"\n"
  "GIT_INDEX_FILE=$own/index.$$\n"
  "head= changed=\n"
  "while IFS= read -r line; do\n"
  "  case $line in\n"
  "    '# branch.oid '[0-9a-f]*) head=${line##* } ;;\n"
  "    [!#]*) changed=yes; break ;;\n"
  "  esac\n"
  "  printf '%s\\n' \"$line\"\n"
  "done <\"$own/status.$$\"\n";

/* Each line of the steps starts with a letter: to Delete a path, to Modify or add it, and its
 * entry in the Index or our side of an Unmerged one. Git goes by a file’s entry for its line ends,
 * and where the disk has no modes. Names stay quoted as Git gives and takes them. */
static const char steps_script[] =
  "steps=$own/steps.$$ new=$own/new.$$ unfit=$own/unfit.$$\n"
  "check='for file; do [ -r \"$file\" ] || [ -h \"$file\" ] || printf \"%s\\n\" \"$file\"; done;"
  "  find \"$@\" -prune -type f -size +$((" G_STRINGIFY (AGS_MAX_UNTRACKED_MIB) " << 20))c; true'\n"
  ": >\"$steps\"; : >\"$new\"\n"
  "[ -z \"$changed\" ] || (\n"
  "  export LC_ALL=C\n"
  "  sed -nE -e 's/^u ([^ ]+ ){9}/# conflicted /p' -e 's|^[?] (.*/\"?)$|# left-out \\1|p'"
  "    \"$own/status.$$\"\n"
  "  sed -nE -e 's/^1 .D ([^ ]+ ){6}/D/p'"
  "    -e 's/^1 .[^.] ([^ ]+ ){2}([^ ]+) ([^ ]+ ){2}([^ ]+) (.*)/I\\2 \\4\t\\5\\\nM\\5/p'"
  "    -e 's/^u ([^ ]+ ){3}([^ ]+) ([^ ]+ ){3}([^ ]+) [^ ]+ (.*)/U\\2 \\4\t\\5\\\nM\\5/p'"
  "    \"$own/status.$$\" >\"$steps\"\n"
  "  sed -nE -e '\\|/\"?$|d' -e 's/^[?] //p' \"$own/status.$$\" >\"$new\"\n"
  ")\n"
  "if [ -s \"$new\" ]; then\n"
  "  [ \"$(wc -l <\"$new\")\" -le " G_STRINGIFY (MAX_UNTRACKED_FILES) " ] || exit 0\n"
  "  (\n"
  "    export LC_ALL=C\n"
  "    sed -n 's|^[^\"]|./&|p' \"$new\" | tr '\\n' '\\0' | xargs -0 -r sh -c \"$check\" sh"
  "      | cut -c 3- >\"$unfit\"\n"
  "    sed -n '/^\"/p' \"$new\" | while IFS= read -r line; do\n"
  "      name=$(printf \"$(printf '%s\\n' \"$line\""
  "        | sed 's|^\"|./|; s|\"$|/|; s/%/%%/g; s/\\\\\"/\"/g')\")\n"
  "      [ -z \"$(sh -c \"$check\" sh \"${name%/}\")\" ] || printf '%s\\n' \"$line\"\n"
  "    done >>\"$unfit\"\n"
  "    [ -s \"$unfit\" ] || exec sed 's/^/M/' \"$new\" >>\"$steps\"\n"
  "    sort -u \"$unfit\" | sed 's/^/# left-out /'\n"
  "    grep -vxFf \"$unfit\" \"$new\" | sed 's/^/M/' >>\"$steps\"\n"
  "  )\n"
  "fi\n";

/* To write a large index takes as long as the status, so the changed files get a small one, and
 * fast-import grafts them on to the tree. */
static const char trees_script[] =
  "step() {\n"
  "  LC_ALL=C sed -n \"s/^$1//p\" \"$steps\" >\"$own/step.$$\"\n"
  "  shift\n"
  "  [ ! -s \"$own/step.$$\" ] || git update-index \"$@\" <\"$own/step.$$\"\n"
  "}\n"
  "printf '# head-tree '\n"
  "if [ \"$head\" ]; then git rev-parse \"$head^{tree}\"; else git mktree </dev/null; fi\n"
  "if [ -s \"$steps\" ] && grep -q ^U \"$steps\"; then\n"
  "  cp -p \"$own/index\" \"$GIT_INDEX_FILE\"\n"
  "  step U --index-info\n"
  "  tree=$(git write-tree)\n"
  "  rm \"$GIT_INDEX_FILE\"\n"
  "else tree=$(GIT_INDEX_FILE=$own/index; git write-tree); fi\n"
  "echo \"# index-tree $tree\"\n"
  "printf '# work-tree '\n"
  "[ -s \"$steps\" ] || { echo \"$tree\"; exit; }\n"
  "step '[IU]' --index-info\n"
  "step M --add --remove --replace --stdin\n"
  "git ls-files --stage >\"$own/step.$$\"\n"
  "commit=$({\n"
  "  printf '%s\\n' 'commit refs/agent-shell/none' 'mark :1' 'committer <> 0 +0000' 'data 0'"
  "    \"M 040000 $tree \\\"\\\"\"\n"
  "  LC_ALL=C sed -n 's/^[DM]/D /p' \"$steps\"\n"
  "  LC_ALL=C sed 's/ 0\t/ /; s/^/M /' \"$own/step.$$\"\n"
  "  printf '%s\\n' '' 'get-mark :1' 'reset refs/agent-shell/none'\n"
  "} | git fast-import --quiet)\n"
  "git rev-parse \"$commit^{tree}\"";

/* clang-format on */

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

static char *
unquote (const char *name)
{
  g_autoptr (GString) escaped = g_string_new (NULL);

  if (*name != '"')
    return g_strdup (name);

  /* GLib knows all of Git’s escapes but one. */
  for (const char *c = name + 1; *c != '\0' && c[1] != '\0'; c += *c == '\\' ? 2 : 1)
    if (g_str_has_prefix (c, "\\a"))
      g_string_append_c (escaped, '\a');
    else
      g_string_append_len (escaped, c, *c == '\\' ? 2 : 1);
  return g_strcompress (escaped->str);
}

static void
read_fact (AgsSnapshot *self, const char *name, const char *value)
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
  else if (g_str_equal (name, "conflicted"))
    g_ptr_array_add (self->conflicted, unquote (value));
  else if (g_str_equal (name, "left-out"))
    g_ptr_array_add (self->left_out, unquote (value));
  else if (g_str_equal (name, "head-tree"))
    self->head_tree = g_strdup (value);
  else if (g_str_equal (name, "index-tree"))
    self->index_tree = g_strdup (value);
  else if (g_str_equal (name, "work-tree"))
    self->work_tree = g_strdup (value);
}

/* A time that lies within the call is as good as ours. */
static gint64
measure_lead (const char *seconds, gint64 asked_at)
{
  gint64 time = (gint64) (g_ascii_strtod (seconds, NULL) * G_USEC_PER_SEC);

  return time >= asked_at && time <= g_get_real_time ()
             ? 0
             : (time - asked_at) / G_TIME_SPAN_MILLISECOND;
}

char *
ags_snapshot_list_filters (const GString *settings)
{
  static const char *const harmless[] = { "", "git-lfs clean -- %f", "git-lfs smudge -- %f",
                                          "git-lfs filter-process", NULL };
  g_autoptr (GString) filters = g_string_new (NULL);
  const char *scope, *setting;
  gsize offset = 0;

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
ags_snapshot_take (const AgsGit *git, const GString *vetted, GString **unvetted, GError **error)
{
  g_autoptr (AgsSnapshot) self = g_rc_box_new0 (AgsSnapshot);
  g_autofree char *script = g_strconcat (status_script, steps_script, trees_script, NULL);
  gint64 asked_at = g_get_real_time ();
  g_autoptr (GString) output = NULL;
  g_auto (GStrv) lines = NULL;

  self->conflicted = g_ptr_array_new_with_free_func (g_free);
  self->left_out = g_ptr_array_new_with_free_func (g_free);
  output = ags_git_run (git, vetted, error, script,
                        ags_host_get_name (git->host) != NULL ? "timed" : "", NULL);
  if (output != NULL && *output->str == '!')
    *unvetted = g_string_erase (g_steal_pointer (&output), 0, 1);
  if (output == NULL)
    return NULL;

  lines = g_strsplit (output->str, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++)
    {
      g_auto (GStrv) words = g_strsplit (*line, " ", 3);

      if (g_strv_length (words) == 3 && g_str_equal (words[1], "time"))
        self->clock_lead = measure_lead (words[2], asked_at);
      else if (g_strv_length (words) == 3)
        read_fact (self, words[1], words[2]);
    }

  if (self->work_tree != NULL)
    return g_steal_pointer (&self);
  ags_git_fail (error, AGS_GIT_ERROR_REFUSED,
                _ ("This checkout has more than %'d files that Git neither tracks nor "
                   "ignores. Add them to “.gitignore”, or commit them."),
                MAX_UNTRACKED_FILES);
  return NULL;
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
