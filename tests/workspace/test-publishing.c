/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-repository.h"

#include "host/ags-native-host.h"
#include "workspace/ags-publish.h"
#include "workspace/ags-worktree.h"

#define NO_PROJECT (&(AgsProject){ TRUE, (char *) "", (char *) "", (char *) "" })

static char *
commit (AgsCheckout *checkout, const char *path, GError **error)
{
  g_autoptr (AgsSnapshot) shown = ags_checkout_look (checkout, NULL);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);

  g_hash_table_add (listed, (char *) path);
  return ags_publish_commit (checkout, shown, listed, "#7 Mend it\n\n$(touch ran)", error);
}

static void
assert_said (char *said, const char *words)
{
  g_assert_nonnull (said);
  g_assert_nonnull (strstr (said, words));
  g_free (said);
}

/* It is linked to as ../task. */
static AgsCheckout *
open_worktree (Repo *repo)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = ags_worktree_create (repo->checkout, NO_PROJECT, "", &error);
  g_autofree char *script = g_strdup_printf ("ln -sfn '%s' ../task", folder);

  g_assert_no_error (error);
  repo_run (repo, script);
  return ags_checkout_open (repo->store, ags_native_host_get (), folder, NULL, NULL);
}

/* So that it is not summing itself up when the test ends. */
static void
adopt (Repo *repo, AgsCheckout *checkout)
{
  g_set_object (&repo->checkout, checkout);
}

static void
test_commit_takes_what_is_staged_or_listed (Repo *repo)
{
  repo_run (repo, "echo 1 >listed; echo 2 >other; echo 3 >staged; git add staged");
  assert_said (commit (repo->checkout, "listed", NULL), "Mend it");
  g_assert_cmpstr (repo_run (repo, "git show --name-only --format=%B"), ==,
                   "#7 Mend it\n\n$(touch ran)\n\n\nstaged");

  assert_said (commit (repo->checkout, "listed", NULL), "Mend it");
  g_assert_cmpstr (repo_run (repo, "git status --porcelain"), ==, "?? other");
}

static void
test_a_refused_commit_loses_nothing (Repo *repo)
{
  static const struct
  {
    const char *script;
    AgsGitError code;
    const char *words;
  } cases[] = {
    { "printf '#!/bin/sh\nseq 5000; echo Lint failed >/dev/stderr; sleep 2 & exit 1' "
      ">.git/hooks/pre-commit; chmod +x .git/hooks/pre-commit",
      AGS_GIT_ERROR_FAILED, "1\n2\n3" },
    { "true", AGS_GIT_ERROR_FAILED, "5000\nLint failed" },
    { "rm .git/hooks/pre-commit; touch .git/index.lock", AGS_GIT_ERROR_FAILED, "index.lock" },
    { "rm .git/index.lock ~/.gitconfig; git config user.useConfigOnly true", AGS_GIT_ERROR_FAILED,
      "user.email" },
    { "git checkout -q --detach", AGS_GIT_ERROR_REFUSED, "detached" },
    { "mkdir .git/rebase-merge", AGS_GIT_ERROR_REFUSED, "rebase" },
  };

  repo_run (repo, "echo 31 >>a");
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GError) error = NULL;

      repo_run (repo, cases[i].script);
      g_assert_null (commit (repo->checkout, "a", &error));
      assert_failure (error, (int) cases[i].code, cases[i].words);
      g_assert_cmpstr (repo_run (repo, "git status --porcelain; git log --format=%s"), ==,
                       " M a\nFirst");
    }
}

static void
test_commit_takes_nothing_that_was_not_shown (Repo *repo)
{
  g_autoptr (AgsSnapshot) shown =
      (repo_run (repo, "echo 31 >>a"), ags_checkout_look (repo->checkout, NULL));
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GError) error = NULL;

  g_hash_table_add (listed, (char *) "a");
  repo_run (repo, "echo 32 >>a");
  g_assert_null (ags_publish_commit (repo->checkout, shown, listed, "Late", &error));
  assert_failure (error, AGS_GIT_ERROR_STALE, "“a” has changed");
  repo_run (repo, "git add a");
  g_assert_null (ags_publish_commit (repo->checkout, shown, listed, "Late", &error));
  assert_failure (error, AGS_GIT_ERROR_STALE, "what is staged");
}

static void
test_the_first_commit (Repo *repo)
{
  g_autoptr (GError) error = NULL;

  repo_run (repo, "rm -rf .git; git init -q");
  g_assert_null (ags_worktree_create (repo->checkout, NO_PROJECT, "", &error));
  assert_failure (error, AGS_GIT_ERROR_REFUSED, "no commits yet");
  assert_said (commit (repo->checkout, "a", NULL), "root-commit");
}

static void
test_push_never_forces (Repo *repo)
{
  g_autoptr (GError) error = NULL;

  g_assert_null (ags_publish_push (repo->checkout, &error));
  assert_failure (error, AGS_GIT_ERROR_REFUSED, "no remote");

  repo_run (
      repo,
      "git init -q --bare ../far; git remote add only ../far; git config push.default matching");
  assert_said (ags_publish_push (repo->checkout, NULL), "only/main");
  repo_run (repo, "git commit -q --amend -m Rewritten");
  g_assert_null (ags_publish_push (repo->checkout, &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "rejected");
  g_assert_cmpstr (repo_run (repo, "git -C ../far log --format=%s main"), ==, "First");
}

static void
test_merge (Repo *repo)
{
  g_autoptr (AgsCheckout) task = open_worktree (repo);
  g_autoptr (GError) error = NULL;

  adopt (repo, task);
  repo_run (repo, "echo task >>../task/a");
  g_assert_null (ags_publish_merge (task, "main", &error));
  assert_failure (error, AGS_GIT_ERROR_REFUSED, "uncommitted");

  repo_run (repo, "git -C ../task commit -qam Task; sed -i s/^1$/hand/ a");
  g_assert_null (ags_publish_merge (task, "main", &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "would be overwritten");

  repo_run (repo, "grep -q hand a; echo main >>a; git commit -qam Main");
  g_assert_null (ags_publish_merge (task, "main", &error));
  assert_failure (error, AGS_GIT_ERROR_CONFLICT, "a");

  repo_run (repo, "sed -i /main/d a; git commit -qam Mended; printf '#!/bin/sh\necho No; exit 1' "
                  ">.git/hooks/pre-merge-commit;"
                  "chmod +x .git/hooks/pre-merge-commit");
  g_assert_null (ags_publish_merge (task, "main", &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "No\n");
  g_assert_cmpstr (repo_run (repo, "[ ! -e .git/MERGE_HEAD ]; git status --porcelain"), ==, "");

  /* Its base is checked out nowhere. */
  repo_run (repo, "rm .git/hooks/pre-merge-commit; git checkout -qb elsewhere");
  assert_said (ags_publish_merge (task, "main", NULL), "Merge made");
  g_assert_cmpstr (repo_run (repo, "git show main:a | sed -n '1p;$p'; git worktree list | wc -l"),
                   ==, "hand\ntask\n2");
}

static void
test_a_worktree_is_set_up (Repo *repo)
{
  AgsProject project = { TRUE, (char *) "side", (char *) ".env*, 'a b/' a absent" };
  g_autoptr (GError) error = NULL;
  g_autofree char *folder = NULL;

  repo_run (repo, "git branch side; git commit -q --allow-empty -m Main; echo key >.env.local; "
                  "mkdir 'a b'; touch 'a b/c'; echo own >a");
  folder = ags_worktree_create (repo->checkout, &project, "my task", NULL);
  g_assert_true (g_str_has_suffix (folder, "/tea timer/my-task"));
  g_assert_true (ags_worktree_set_up (repo->checkout,
                                      "[ -e .env.local ] && [ -e 'a b/c' ] && [ $(wc -l <a) = 30 ] "
                                      "&& [ $(git log -1 --format=%s) = First ]",
                                      folder, NULL));
  g_assert_false (ags_worktree_set_up (repo->checkout, "echo Broken; exit 98", folder, &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "Broken");

  g_assert_null (ags_worktree_create (repo->checkout, &project, "my-task", &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "already exists");
  g_assert_null (ags_worktree_create (repo->checkout, &project, "--force", &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "not a valid branch name");
  project.copied = (char *) "../secret";
  g_assert_null (ags_worktree_create (repo->checkout, &project, "", &error));
  assert_failure (error, AGS_GIT_ERROR_REFUSED, "not inside");

  ags_worktree_abandon (repo->checkout, folder);
  g_assert_cmpstr (
      repo_run (repo, "git worktree list | wc -l; git branch --format='%(refname:short)'"), ==,
      "1\nmain\nside");
}

static AgsRemoval *
plan_removal (Repo *repo, AgsCheckout *task)
{
  return ags_worktree_plan_removal (repo->store, ags_native_host_get (), repo->folder,
                                    ags_checkout_get_git (task)->folder, NULL);
}

static void
test_removal_names_all_that_goes (Repo *repo)
{
  g_autoptr (AgsCheckout) task = open_worktree (repo);
  g_autoptr (AgsRemoval) early = NULL;
  g_autoptr (AgsRemoval) removal = NULL;
  g_autoptr (GError) error = NULL;

  adopt (repo, task);
  repo_run (repo,
            "cd ../task; echo .env >.gitignore; git add .; git commit -qm Ignore; touch .env new");
  early = plan_removal (repo, task);
  g_assert_cmpstr (early->uncommitted, ==, "new");
  g_assert_cmpstr (early->ignored, ==, ".env");
  g_assert_true (g_str_has_suffix (early->unmerged, " Ignore"));

  repo_run (repo, "echo since >../task/new");
  g_assert_false (
      ags_worktree_remove (repo->store, ags_native_host_get (), repo->folder, early, &error));
  assert_failure (error, AGS_GIT_ERROR_STALE, "has changed");

  removal = plan_removal (repo, task);
  g_assert_true (
      ags_worktree_remove (repo->store, ags_native_host_get (), repo->folder, removal, NULL));
  g_assert_cmpstr (repo_run (repo, "[ ! -e ../task/ ]; git log -1 --format=%s task-1"), ==,
                   "Ignore");
}

static void
test_a_worktree_deleted_by_hand (Repo *repo)
{
  g_autoptr (AgsCheckout) task = open_worktree (repo);
  g_autoptr (AgsRemoval) removal = NULL;
  g_autoptr (GError) error = NULL;

  adopt (repo, task);
  repo_run (repo, "rm -r \"$(readlink ../task)\"");
  g_assert_null (ags_checkout_look (task, &error));
  assert_failure (error, AGS_GIT_ERROR_NO_FOLDER, "task-1” does not exist");

  removal = plan_removal (repo, task);
  g_assert_true (removal->is_missing);
  g_assert_true (
      ags_worktree_remove (repo->store, ags_native_host_get (), repo->folder, removal, NULL));
  g_assert_cmpstr (repo_run (repo, "git worktree list | wc -l; git branch | wc -l"), ==, "1\n1");
}

static void
test_a_push_goes_where_the_user_has_said (Repo *repo)
{
  repo_run (repo, "git init -q --bare ../far; git remote add origin ../far\n"
                  "git push -q origin main:feature; git checkout -qb fix origin/feature\n"
                  "git config push.default upstream; git commit -q --allow-empty -m Fix");
  g_free (ags_publish_push (repo->checkout, NULL));
  g_assert_cmpstr (repo_run (repo, "git -C ../far branch '--format=%(refname:short) %(subject)'"),
                   ==, "feature Fix");
}

static void
test_removal_names_what_status_overlooks (Repo *repo)
{
  AgsProject project = { TRUE, (char *) "", (char *) "", (char *) "", (char *) "" };
  AgsHost *host = ags_checkout_get_git (repo->checkout)->host;
  g_autofree char *first = NULL, *second = NULL;
  g_autoptr (AgsRemoval) removal = NULL;

  repo_run (repo, "git config --global protocol.file.allow always; git clone -q . ../lib\n"
                  "git submodule -q add ../lib lib; git commit -qm Lib");
  first = ags_worktree_create (repo->checkout, &project, "", NULL);
  repo_run (repo, "cd \"$(git branch --list task-1 '--format=%(worktreepath)')\"\n"
                  "git submodule -q update --init; git -C lib commit -q --allow-empty -m Inside\n"
                  "git commit -qam Bump; git update-index --skip-worktree a; echo local >>a");
  repo_run (repo, "git merge -q task-1");
  removal = ags_worktree_plan_removal (repo->store, host, repo->folder, first, NULL);
  g_assert_true (g_pattern_match_simple ("lib: * Inside", removal->uncommitted));
  g_assert_cmpstr (removal->ignored, ==, "a");

  g_assert_true (ags_worktree_remove (repo->store, host, repo->folder, removal, NULL));
  second = ags_worktree_create (repo->checkout, &project, "", NULL);
  g_assert_true (g_str_has_suffix (second, "/task-2"));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  repo_add_test ("/publishing/commit-takes-what-is-staged-or-listed",
                 test_commit_takes_what_is_staged_or_listed);
  repo_add_test ("/publishing/a-refused-commit-loses-nothing", test_a_refused_commit_loses_nothing);
  repo_add_test ("/publishing/commit-takes-nothing-that-was-not-shown",
                 test_commit_takes_nothing_that_was_not_shown);
  repo_add_test ("/publishing/the-first-commit", test_the_first_commit);
  repo_add_test ("/publishing/push-never-forces", test_push_never_forces);
  repo_add_test ("/publishing/merge", test_merge);
  repo_add_test ("/publishing/a-worktree-is-set-up", test_a_worktree_is_set_up);
  repo_add_test ("/publishing/removal-names-all-that-goes", test_removal_names_all_that_goes);
  repo_add_test ("/publishing/a-worktree-deleted-by-hand", test_a_worktree_deleted_by_hand);

  repo_add_test ("/publishing/a-push-goes-where-the-user-has-said",
                 test_a_push_goes_where_the_user_has_said);
  repo_add_test ("/publishing/removal-names-what-status-overlooks",
                 test_removal_names_what_status_overlooks);
  return g_test_run ();
}
