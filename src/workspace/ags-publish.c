/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "workspace/ags-publish.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "workspace/ags-writer.h"

#define NO_REMOTE "-"

static const char remote_script[] =
    "for remote in \"$(git config \"branch.$1.pushRemote\")\" \"$(git config remote.pushDefault)\""
    "  \"$(git config \"branch.$1.remote\")\" origin \"$(git remote)\"; do\n"
    "  ! git config \"remote.$remote.url\" >/dev/null 2>&1 || exec printf %s \"$remote\"\n"
    "done\n"
    "echo " NO_REMOTE;

/* Its parts are the message, what to stage, and how to unstage that. A line of the message may
 * start with a hash, as in a reference to an issue. */
static const char commit_script[] = AGS_WRITE_INDEX_FUNCTION
    "split_input \"$1\"\n"
    "write_index 2\n"
    "command git commit --cleanup=whitespace -F - <\"$own/part1.$$\" 2>&1 && exit\n"
    "status=$?\n"
    "[ \"$(git rev-parse -q --verify HEAD)\" != \"$2\" ] || write_index 4\n"
    "exit $status";

static const char push_script[] =
    "case $(git config push.default):$(git config \"branch.$2.remote\") in\n"
    "  \"upstream:$1\" | \"tracking:$1\") there=$(git config \"branch.$2.merge\" || true) ;;\n"
    "  *) there= ;;\n"
    "esac\n"
    "command git push $3 -- \"$1\" \"refs/heads/$2:${there:-refs/heads/$2}\" 2>&1";

/* An older Git fails in another way, and then the merge itself finds out. */
static const char conflicts_script[] =
    "said=$(command git -c core.quotePath=false merge-tree --write-tree --name-only --no-messages"
    "  \"refs/heads/$1\" \"refs/heads/$2\" 2>/dev/null) || [ $? != 1 ] ||"
    "  printf '%s\\n' \"$said\" | sed 1d";

/* A merge that was under way there already is not ours to abort. */
static const char merge_script[] =
    "exec 2>&1\n"
    "there=$3\n"
    "if [ -z \"$there\" ]; then\n"
    "  there=$own/merge.$$\n"
    "  trap 'git worktree remove --force \"$there\"' EXIT\n"
    "  trap 'exit 1' TERM\n"
    "  command git -c core.hooksPath=/dev/null worktree add -q -- \"$there\" \"$1\"\n"
    "fi\n"
    "merging () { git -C \"$there\" rev-parse -q --verify MERGE_HEAD >/dev/null; }\n"
    "merging && was_merging=1 || was_merging=\n"
    "command git -C \"$there\" merge --no-edit --no-autostash --no-overwrite-ignore"
    "  -m \"Merge branch '$2'\" \"refs/heads/$2\" || {\n"
    "  [ \"$was_merging\" ] || ! merging || git -C \"$there\" merge --abort\n"
    "  exit 1\n"
    "}";

typedef struct
{
  const AgsGit *git;
  GPtrArray *edits;
  const char *head;
} Staging;

static gboolean
check_obstacle (const AgsSnapshot *snapshot, GError **error)
{
  const char *obstacle = ags_publish_find_obstacle (snapshot);

  return obstacle == NULL || ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s", obstacle);
}

/* A snapshot of a branch that has commits. */
static AgsSnapshot *
look_at_branch (AgsCheckout *checkout, GError **error)
{
  g_autoptr (AgsSnapshot) snapshot = ags_checkout_look (checkout, error);

  if (snapshot == NULL || !check_obstacle (snapshot, error))
    return NULL;
  if (snapshot->head != NULL)
    return g_steal_pointer (&snapshot);

  ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s", _ ("This repository has no commits yet."));
  return NULL;
}

static char *
make_text (GString *said)
{
  g_autoptr (GString) taken = said;

  if (taken == NULL)
    return NULL;
  return g_utf8_make_valid (taken->str, (gssize) taken->len - g_str_has_suffix (taken->str, "\n"));
}

/* Unless the commit was made after all, before it was cancelled. */
static gboolean
unstage (gpointer data, GError **error)
{
  const Staging *staging = data;

  return !ags_git_do (staging->git, NULL, NULL,
                      "[ \"$(git rev-parse -q --verify HEAD)\" = \"$1\" ]", staging->head, NULL)
         || ags_write_index (staging->git, staging->edits, FALSE, error);
}

/* Where @branch is checked out, or "". */
static char *
find_worktree (const AgsGit *git, const char *branch, GError **error)
{
  return ags_git_ask (git, NULL, error,
                      "git for-each-ref --format='%(worktreepath)' \"refs/heads/$1\"", branch,
                      NULL);
}

const char *
ags_publish_find_obstacle (const AgsSnapshot *snapshot)
{
  if (snapshot->operation == AGS_OPERATION_REBASE)
    return _ ("A rebase is in progress. Finish or abort it in the terminal first.");
  if (snapshot->branch == NULL)
    return _ ("HEAD is detached, so a commit would be on no branch. Switch to one in the terminal "
              "first.");
  if (snapshot->conflicted->len > 0)
    return _ ("Some files have conflicts. Resolve and stage them first.");
  return NULL;
}

GPtrArray *
ags_publish_list_uncommitted (AgsCheckout *checkout, const AgsSnapshot *shown, GHashTable *listed,
                              GError **error)
{
  gboolean is_staged = !g_str_equal (shown->head_tree, shown->index_tree);
  GPtrArray *edits = ags_trees_compare (ags_checkout_get_git (checkout), shown->head_tree,
                                        is_staged ? shown->index_tree : shown->work_tree, error);

  for (guint i = edits != NULL && !is_staged ? edits->len : 0; i > 0; i--)
    if (!g_hash_table_contains (listed, ((AgsFileEdit *) edits->pdata[i - 1])->path))
      g_ptr_array_remove_index_fast (edits, i - 1);
  return edits;
}

char *
ags_publish_commit (AgsCheckout *checkout, const AgsSnapshot *shown, GHashTable *listed,
                    const char *message, GError **error)
{
  const AgsGit *git = ags_checkout_get_git (checkout);
  g_autoptr (GString) text = g_string_new (message);
  g_autoptr (AgsSnapshot) now = ags_checkout_look (checkout, error);
  g_autoptr (GPtrArray) edits = NULL;
  g_auto (AgsParts) parts = { 0 };
  char *said;

  if (now == NULL || !check_obstacle (now, error))
    return NULL;
  if (!g_str_equal (now->index_tree, shown->index_tree) || g_strcmp0 (now->head, shown->head) != 0
      || g_strcmp0 (now->branch, shown->branch) != 0)
    {
      ags_git_fail (error, AGS_GIT_ERROR_STALE, "%s",
                    _ ("The branch or what is staged has changed since it was shown, so nothing "
                       "was done. Have another look."));
      return NULL;
    }

  edits = g_str_equal (now->head_tree, now->index_tree)
              ? ags_publish_list_uncommitted (checkout, shown, listed, error)
              : ags_file_edits_new ();
  if (edits == NULL
      || (edits->len > 0 && !ags_check_versions (git, now->work_tree, edits, TRUE, error)))
    return NULL;

  ags_parts_add (&parts, text);
  ags_parts_add_index (&parts, edits, TRUE);
  ags_parts_add_index (&parts, edits, FALSE);
  said = make_text (ags_git_change (git, parts.input, error, commit_script, parts.sizes->str,
                                    now->head ?: "", NULL));
  if (said == NULL && edits->len > 0 && ags_fiber_is_cancelled ())
    ags_fiber_run_to_end (unstage, &(Staging){ git, edits, now->head ?: "" }, NULL);
  ags_checkout_refresh (checkout);
  return said;
}

char *
ags_publish_push (AgsCheckout *checkout, GError **error)
{
  const AgsGit *git = ags_checkout_get_git (checkout);
  g_autoptr (AgsSnapshot) now = look_at_branch (checkout, error);
  g_autofree char *remote =
      now != NULL ? ags_git_ask (git, NULL, error, remote_script, now->branch, NULL) : NULL;
  char *said = NULL;

  if (g_strcmp0 (remote, NO_REMOTE) == 0)
    ags_git_fail (
        error, AGS_GIT_ERROR_REFUSED, "%s",
        _ ("This repository has no remote to push to, or several and none called “origin”."));
  else if (remote != NULL)
    said = make_text (ags_git_change (git, NULL, error, push_script, remote, now->branch,
                                      now->upstream == NULL ? "--set-upstream" : "", NULL));

  ags_checkout_refresh (checkout);
  return said;
}

char *
ags_publish_merge (AgsCheckout *checkout, const char *base, GError **error)
{
  const AgsGit *git = ags_checkout_get_git (checkout);
  g_autoptr (AgsSnapshot) now = look_at_branch (checkout, error);
  g_autofree char *conflicts = NULL, *there = NULL;
  char *said = NULL;

  if (now == NULL)
    return NULL;

  if (!ags_snapshot_is_clean (now))
    ags_git_fail (error, AGS_GIT_ERROR_REFUSED, "%s",
                  _ ("There are uncommitted changes, which a merge would leave behind. Commit or "
                     "discard them first."));
  else if ((conflicts = ags_git_ask (git, NULL, error, conflicts_script, base, now->branch, NULL))
           == NULL)
    return NULL;
  else if (*conflicts != '\0')
    ags_git_fail (error, AGS_GIT_ERROR_CONFLICT, "%s", conflicts);
  else if ((there = find_worktree (git, base, error)) != NULL)
    said =
        make_text (ags_git_change (git, NULL, error, merge_script, base, now->branch, there, NULL));

  ags_checkout_refresh (checkout);
  return said;
}

char *
ags_publish_open_pull_request (AgsCheckout *checkout, const char *base, GError **error)
{
  g_autofree char *pushed = ags_publish_push (checkout, error);

  if (pushed == NULL)
    return NULL;
  return make_text (ags_git_change (ags_checkout_get_git (checkout), NULL, error,
                                    "export GH_PROMPT_DISABLED=1\n"
                                    "url=$(gh pr view --json state,url --jq 'select(.state == "
                                    "\"OPEN\").url' 2>/dev/null) || url=\n"
                                    "[ \"$url\" ] || url=$(gh pr create --fill \"--base=$1\")\n"
                                    "printf '%s\\n' \"$url\" | tail -n 1",
                                    base, NULL));
}
