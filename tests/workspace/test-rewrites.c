/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-repository.h"

static AgsRewrite *
rewrite (Repo *repo, AgsRewriteKind kind, guint nth_file, int nth_hunk, GError **error)
{
  g_autoptr (GPtrArray) files = repo_list (repo, AGS_SCOPE_UNCOMMITTED, NULL);
  g_autoptr (GArray) picks = repo_pick (files->pdata[nth_file], nth_hunk);

  return ags_rewrite_picks (repo->checkout, kind, picks, error);
}

static AgsRewrite *
revert (Repo *repo, const char *id, GError **error)
{
  return ags_rewrite_revert (repo->checkout, repo->sessions[0], id,
                             &(AgsRevertChoice){ AGS_REVERT_OWN_FILES }, error);
}

static const char *
list_uncommitted (Repo *repo)
{
  return repo_describe (repo, AGS_SCOPE_UNCOMMITTED, NULL);
}

static void
test_revert_keeps_the_rest_of_a_file (Repo *repo)
{
  g_autoptr (AgsRewrite) done = NULL;
  const char *second;

  repo_run_turn (repo, 0, "sed -i s/^2$/kept/ a");
  second = repo_run_turn (repo, 0, "sed -i s/^8$/ours/ a; mkdir -p d/e; echo new >d/e/f");
  repo_run (repo, "sed -i s/^14$/hand/ a");
  repo_run_turn (repo, 1, "sed -i s/^20$/theirs/ a");
  repo_run_turn (repo, 0, "sed -i s/^26$/later/ a; chmod +x a");

  done = revert (repo, second, NULL);
  g_assert_cmpstr (list_uncommitted (repo), ==, "a: -2/s +kept/s -14/u +hand/u -20/o +theirs/o");
  repo_run (repo, "[ ! -e d ] && [ ! -x a ]; sed -i s/^30$/since/ a");

  g_assert_true (ags_rewrite_undo (done, NULL));
  g_assert_cmpstr (repo_run (repo, "[ -x a ]; echo $(grep -v ^[0-9] a) $(cat d/e/f)"), ==,
                   "kept ours hand theirs later since new");
}

static void
test_files_that_only_a_command_explains_can_be_spared (Repo *repo)
{
  const char *spared[] = { "a", "hand", NULL };
  const char *id = repo_begin_turn (repo, 0);
  g_autoptr (AgsRevertPlan) plan = NULL;

  repo_run (repo, "sed -i 's/^2$/tool/;s/^20$/hand/' a; touch command hand tool");
  repo_report_edit (repo, 0, "a", "--- a\n+++ a\n@@ -2 +2 @@\n-2\n+tool\n");
  repo_call_tool (repo, 0, AGS_TOOL_EDIT, "tool");
  repo_call_tool (repo, 0, AGS_TOOL_COMMAND, NULL);
  repo_end_turn (repo, 0);

  plan = ags_rewrite_plan_revert (repo->checkout, repo->sessions[0], id, NULL);
  g_assert_cmpuint (plan->own->len, ==, 1);
  g_assert_cmpstr (plan->own->pdata[0], ==, "tool");
  g_assert_cmpuint (plan->presumed->len, ==, 3);

  ags_rewrite_unref (ags_rewrite_revert (repo->checkout, repo->sessions[0], id,
                                         &(AgsRevertChoice){ AGS_REVERT_OWN_FILES, (GStrv) spared },
                                         NULL));
  g_assert_cmpstr (repo_run (repo, "ls; grep hand a"), ==, "a\nhand\nhand");
}

static void
test_a_conflict_is_shown_and_nothing_written (Repo *repo)
{
  const char *id = repo_run_turn (repo, 0, "sed -i s/^8$/ours/ a; echo new >b");
  g_autoptr (AgsRevertPlan) plan = NULL;
  g_autoptr (AgsRewrite) done = NULL;
  g_autoptr (GError) error = NULL;

  repo_run (repo, "sed -i 's/^ours$/ours, improved/' a");
  plan = ags_rewrite_plan_revert (repo->checkout, repo->sessions[0], id, NULL);
  g_assert_nonnull (strstr (plan->conflicts, "ours, improved\n=======\n8"));
  g_assert_null (revert (repo, id, &error));
  assert_failure (error, AGS_GIT_ERROR_CONFLICT, "improved");
  repo_run (repo, "grep -q improved a; [ -e b ]");

  done = ags_rewrite_revert (repo->checkout, repo->sessions[0], id,
                             &(AgsRevertChoice){ AGS_REVERT_ALL_FILES }, NULL);
  g_assert_cmpstr (list_uncommitted (repo), ==, "");
  g_assert_true (ags_rewrite_undo (done, NULL));
  repo_run (repo, "grep -q improved a");
}

static void
test_ignored_files_are_never_removed_or_overwritten (Repo *repo)
{
  g_autoptr (GError) error = NULL;
  const char *id;

  repo_run (repo, "echo .env >.gitignore; echo key >.env; echo old >log");
  id = repo_run_turn (repo, 0, ": >.gitignore");
  ags_rewrite_unref (revert (repo, id, NULL));
  g_assert_cmpstr (repo_run (repo, "cat .gitignore .env"), ==, ".env\nkey");

  id = repo_run_turn (repo, 0, "rm log");
  repo_run (repo, "echo log >>.gitignore; echo precious >log");
  g_assert_null (revert (repo, id, &error));
  assert_failure (error, AGS_GIT_ERROR_STALE, "“log” is in the way");
  g_assert_cmpstr (repo_run (repo, "cat log"), ==, "precious");
}

static void
test_hunks_are_staged_unstaged_and_discarded (Repo *repo)
{
  g_autoptr (AgsRewrite) discarded = NULL;
  g_autoptr (AgsRewrite) staged = NULL;

  repo_run (repo, "sed -i 's/^1$/one/;/^15$/d' a; printf 'end\\351' >>a");
  staged = rewrite (repo, AGS_REWRITE_STAGE, 0, 2, NULL);
  ags_rewrite_unref (rewrite (repo, AGS_REWRITE_STAGE, 1, 0, NULL));
  repo_run (repo, "[ \"$(git show :a | tail -c 4)\" = \"$(printf 'end\\351')\" ]");
  ags_rewrite_unref (rewrite (repo, AGS_REWRITE_UNSTAGE, 0, 0, NULL));
  discarded = rewrite (repo, AGS_REWRITE_DISCARD, 1, 1, NULL);
  g_assert_cmpstr (list_uncommitted (repo), ==, "staged a: +end\uFFFD/u\na: -1/u +one/u");

  g_assert_true (ags_rewrite_undo (discarded, NULL));
  g_assert_true (ags_rewrite_undo (staged, NULL));
  g_assert_cmpstr (list_uncommitted (repo), ==, "a: -1/u +one/u -15/u +end\uFFFD/u");
}

static void
test_line_ends_stay_as_they_are (Repo *repo)
{
  static const char *const scripts[] = {
    "git config core.autocrlf input; seq 30 | sed 's/$/\\r/' >a",
    "git config core.autocrlf true; seq 30 >a",
    "git config core.autocrlf false; seq 30 | sed 's/$/\\r/' >a; git commit -qam CRLF",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (scripts); i++)
    {
      repo_run (repo, scripts[i]);
      repo_run (repo, "sed -i s/^30/z/ a; cp a ../wanted; sed -i s/^9/y/ a");
      ags_rewrite_unref (rewrite (repo, AGS_REWRITE_DISCARD, 0, 0, NULL));
      repo_run (repo, "cmp a ../wanted");
    }
}

static void
test_what_has_changed_since_is_refused (Repo *repo)
{
  g_autoptr (GPtrArray) files =
      (repo_run (repo, "echo shown >>a"), repo_list (repo, AGS_SCOPE_UNCOMMITTED, NULL));
  g_autoptr (GArray) picks = repo_pick (files->pdata[0], 0);
  g_autoptr (GError) error = NULL;

  repo_run (repo, "touch .git/index.lock");
  g_assert_null (ags_rewrite_picks (repo->checkout, AGS_REWRITE_STAGE, picks, &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "index.lock");

  repo_run (repo, "rm .git/index.lock; sed -i s/^1$/since/ a");
  g_assert_null (ags_rewrite_picks (repo->checkout, AGS_REWRITE_DISCARD, picks, &error));
  assert_failure (error, AGS_GIT_ERROR_STALE, "“a” has changed");
  g_assert_null (ags_rewrite_picks (repo->checkout, AGS_REWRITE_STAGE, picks, &error));
  assert_failure (error, AGS_GIT_ERROR_STALE, "“a” has changed");
  g_assert_cmpstr (list_uncommitted (repo), ==, "a: -1/u +since/u +shown/u");
}

static void
test_what_an_edit_does_not_report_is_kept (Repo *repo)
{
  const char *id = repo_begin_turn (repo, 0);

  repo_run (repo, "sed -i '1i hand' a; sed -i '/^9$/d;s/^25$/  ours/' a");
  repo_report_edit (repo, 0, "a", "@@ -25 +25 @@\n-25\n+ours\n");
  repo_end_turn (repo, 0);
  repo_run (repo, "git gc -q --prune=now");
  g_assert_cmpstr (list_uncommitted (repo), ==, "a: +hand/? -9/? -25/s +  ours/s");

  ags_rewrite_unref (revert (repo, id, NULL));
  g_assert_cmpstr (list_uncommitted (repo), ==, "a: +hand/? -9/?");
}

static void
test_staging_a_file_does_not_make_it_the_sessions (Repo *repo)
{
  const char *id;

  repo_run (repo, "echo .env >.git/info/exclude; echo key >.env; truncate -s 11M data");
  id = repo_run_turn (repo, 0, "echo >>data; git add -f .env data");
  ags_rewrite_unref (revert (repo, id, NULL));
  repo_run (repo, "[ -s .env ] && [ -s data ]");

  ags_rewrite_unref (ags_rewrite_revert (repo->checkout, repo->sessions[0], id,
                                         &(AgsRevertChoice){ AGS_REVERT_ALL_FILES }, NULL));
  g_assert_cmpstr (repo_run (repo, "cat .env"), ==, "key");
}

static void
test_what_is_taken_back_is_no_longer_staged (Repo *repo)
{
  const char *id = repo_run_turn (repo, 0, "sed -i 's/^2$/good/;s/^25$/bad/' a; git add a");
  g_autoptr (GPtrArray) files = repo_list (repo, AGS_SCOPE_SESSION, NULL);
  g_autoptr (GArray) picks = repo_pick (files->pdata[0], 1);
  g_autoptr (AgsRewrite) done =
      ags_rewrite_picks (repo->checkout, AGS_REWRITE_DISCARD, picks, NULL);

  g_assert_cmpstr (list_uncommitted (repo), ==, "staged a: -2/s +good/s");
  g_assert_true (ags_rewrite_undo (done, NULL));
  g_assert_cmpstr (list_uncommitted (repo), ==, "staged a: -2/s +good/s -25/s +bad/s");

  repo_run_turn (repo, 0, "git mv a b");
  ags_rewrite_unref (revert (repo, id, NULL));
  g_assert_cmpstr (repo_run (repo, "git status -s"), ==, "");
}

static void
test_a_failure_halfway_is_rolled_back (Repo *repo)
{
  const char *id = repo_run_turn (repo, 0, "rm a; echo ours >new");
  g_autoptr (GError) error = NULL;

  repo_run (repo, "mkdir a; touch a/mine");
  g_assert_null (revert (repo, id, &error));
  assert_failure (error, AGS_GIT_ERROR_FAILED, "already exists");
  g_assert_cmpstr (repo_run (repo, "cat new a/mine"), ==, "ours");
}

static void
test_what_a_filter_leaves_out_is_not_lost (Repo *repo)
{
  g_autoptr (GError) error = NULL;

  repo_run (repo, "git config --global filter.strip.clean 'grep -v ^output'\n"
                  "echo 'a filter=strip' >.git/info/attributes; echo one >>a");
  ags_rewrite_unref (rewrite (repo, AGS_REWRITE_DISCARD, 0, 0, NULL));
  repo_run (repo, "echo two >>a; echo output >>a");
  g_assert_null (rewrite (repo, AGS_REWRITE_DISCARD, 0, 0, &error));
  assert_failure (error, AGS_GIT_ERROR_REFUSED, "“a” holds more");
  g_assert_cmpstr (repo_run (repo, "tail -n 3 a"), ==, "30\ntwo\noutput");
}

static void
test_private_files_stay_private (Repo *repo)
{
  g_autoptr (AgsRewrite) done = NULL;

  repo_run (repo, "echo more >>a; echo secret >key; chmod 700 a; chmod 600 key");
  ags_rewrite_unref (rewrite (repo, AGS_REWRITE_DISCARD, 0, -1, NULL));
  done = rewrite (repo, AGS_REWRITE_DISCARD, 0, -1, NULL);
  g_assert_true (ags_rewrite_undo (done, NULL));
  g_assert_cmpstr (repo_run (repo, "stat -c %a a key"), ==, "600\n600");
}

static void
test_undo_waits_for_a_file_that_has_moved (Repo *repo)
{
  g_autoptr (AgsRewrite) done =
      (repo_run (repo, "echo hand >>a"), rewrite (repo, AGS_REWRITE_DISCARD, 0, 0, NULL));
  g_autoptr (GError) error = NULL;

  repo_run (repo, "mv a b");
  g_assert_false (ags_rewrite_undo (done, &error));
  assert_failure (error, AGS_GIT_ERROR_CONFLICT, "deleted or moved");
  repo_run (repo, "mv b a");
  g_assert_true (ags_rewrite_undo (done, NULL));
  g_assert_cmpstr (list_uncommitted (repo), ==, "a: +hand/u");
}

static void
test_the_folder_of_a_session_stays (Repo *repo)
{
  const char *folder = repo_run (repo, "mkdir -p p/q; cd p/q; pwd");
  G_GNUC_UNUSED g_autoptr (AgsCheckout) same = ags_checkout_open (
      repo->store, ags_checkout_get_git (repo->checkout)->host, folder, NULL, NULL);

  ags_rewrite_unref (
      revert (repo, repo_run_turn (repo, 0, "mkdir p/q/r; echo new >p/q/r/s"), NULL));
  g_assert_cmpstr (repo_run (repo, "find p"), ==, "p\np/q");
}

static void
test_a_conflict_that_is_discarded_can_be_staged (Repo *repo)
{
  repo_run (repo, "echo 1 >b; git add b; git commit -qm b; git checkout -qb other\n"
                  "echo x >>a; echo x >>b; git commit -qam x; git checkout -q -\n"
                  "echo y >>a; rm b; git commit -qam y; git merge other || true");
  for (int i = 0; i < 4; i++)
    ags_rewrite_unref (
        rewrite (repo, i < 2 ? AGS_REWRITE_DISCARD : AGS_REWRITE_STAGE, 0, -1, NULL));
  g_assert_cmpstr (repo_run (repo, "git ls-files -u; git status -s"), ==, "");
}

static void
test_a_sparse_checkout_stays_sparse (Repo *repo)
{
  const char *id;

  repo_run (repo, "mkdir in out; echo 1 | tee in/f >out/f; git add .; git commit -qm More\n"
                  "git sparse-checkout set --sparse-index in");
  id = repo_run_turn (repo, 0, "echo 2 >>in/f; mkdir far; echo 3 >far/f");
  g_assert_cmpstr (list_uncommitted (repo), ==, "far/f: +3/s\nin/f: +2/s");
  ags_rewrite_unref (revert (repo, id, NULL));
  g_assert_cmpstr (repo_run (repo, "git status -s; ls"), ==, "a\nin");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  repo_add_test ("/rewrites/files-that-only-a-command-explains-can-be-spared",
                 test_files_that_only_a_command_explains_can_be_spared);
  repo_add_test ("/rewrites/revert-keeps-the-rest-of-a-file", test_revert_keeps_the_rest_of_a_file);
  repo_add_test ("/rewrites/a-conflict-is-shown-and-nothing-written",
                 test_a_conflict_is_shown_and_nothing_written);
  repo_add_test ("/rewrites/ignored-files-are-never-removed-or-overwritten",
                 test_ignored_files_are_never_removed_or_overwritten);
  repo_add_test ("/rewrites/hunks-are-staged-unstaged-and-discarded",
                 test_hunks_are_staged_unstaged_and_discarded);
  repo_add_test ("/rewrites/line-ends-stay-as-they-are", test_line_ends_stay_as_they_are);
  repo_add_test ("/rewrites/what-has-changed-since-is-refused",
                 test_what_has_changed_since_is_refused);

  repo_add_test ("/rewrites/what-an-edit-does-not-report-is-kept",
                 test_what_an_edit_does_not_report_is_kept);
  repo_add_test ("/rewrites/staging-a-file-does-not-make-it-the-sessions",
                 test_staging_a_file_does_not_make_it_the_sessions);
  repo_add_test ("/rewrites/what-is-taken-back-is-no-longer-staged",
                 test_what_is_taken_back_is_no_longer_staged);
  repo_add_test ("/rewrites/a-failure-halfway-is-rolled-back",
                 test_a_failure_halfway_is_rolled_back);
  repo_add_test ("/rewrites/what-a-filter-leaves-out-is-not-lost",
                 test_what_a_filter_leaves_out_is_not_lost);
  repo_add_test ("/rewrites/private-files-stay-private", test_private_files_stay_private);
  repo_add_test ("/rewrites/undo-waits-for-a-file-that-has-moved",
                 test_undo_waits_for_a_file_that_has_moved);
  repo_add_test ("/rewrites/the-folder-of-a-session-stays", test_the_folder_of_a_session_stays);
  repo_add_test ("/rewrites/a-conflict-that-is-discarded-can-be-staged",
                 test_a_conflict_that_is_discarded_can_be_staged);
  repo_add_test ("/rewrites/a-sparse-checkout-stays-sparse", test_a_sparse_checkout_stays_sparse);
  return g_test_run ();
}
