/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-repository.h"

#include "host/ags-native-host.h"
#include "workspace/ags-clearance.h"

#define assert_listed(repo, scope, id, expected)                                                   \
  g_assert_cmpstr (repo_describe (repo, AGS_SCOPE_##scope, id), ==, expected)

static void
test_leave_the_repository_alone (Repo *repo)
{
  static const char state[] =
      "cksum .git/index .git/HEAD .git/logs/HEAD; git stash list; git log --all --oneline; ls -A";
  const char *before;

  repo_run (repo,
            "echo s >>a; git stash -q; echo 31 >>a; git add a; touch b;"
            "for hook in reference-transaction post-index-change fsmonitor; do"
            "  printf '#!/bin/sh\ntouch ran' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done;"
            "git config core.fsmonitor .git/hooks/fsmonitor");
  before = repo_run (repo, state);
  repo_run_turn (repo, 0, "echo new >b");

  assert_listed (repo, UNCOMMITTED, NULL, "staged a: +31/u\nb: +new/s");
  g_assert_cmpstr (repo_run (repo, state), ==, before);
}

static void
test_tell_authors_apart (Repo *repo)
{
  const char *first;

  repo_run (repo, "sed -i s/^1$/early/ a");
  first = repo_run_turn (repo, 0, "sed -i s/^10$/ours/ a; echo made >b");
  repo_run (repo, "sed -i /^11$/d a");
  repo_run_turn (repo, 1, "sed -i s/^12$/theirs/ a; echo other >c");
  repo_run_turn (repo, 0, "echo last >>a");

  assert_listed (repo, TURN, first, "a: -10/s +ours/s\nb: +made/s");
  assert_listed (repo, SESSION, NULL, "a: -10/s -11/u -12/o +ours/s +theirs/o +last/s\nb: +made/s");
  repo_reopen (repo);
  repo_run (repo, "git gc -q --prune=now");
  assert_listed (
      repo, UNCOMMITTED, NULL,
      "a: -1/u +early/u -10/s -11/u -12/o +ours/s +theirs/o +last/s\nb: +made/s\nc: +other/o");
}

static void
test_follow_a_line_through_a_commit_and_a_rename (Repo *repo)
{
  repo_run_turn (repo, 0, "sed -i 's/^2$/two/;s/^20$/twenty/' a");
  repo_run (repo, "cp a kept; sed -i s/twenty/20/ a; git commit -qam Part; mv kept a");
  repo_run_turn (repo, 1, "sed -i /two/d a; mv a b");

  assert_listed (repo, UNCOMMITTED, NULL, "b: -two/o -20/s +twenty/s");
}

static void
test_give_a_turn_only_what_it_accounts_for (Repo *repo)
{
  repo_begin_turn (repo, 0);
  repo_run (repo, "echo tool >b; echo hand >c");
  repo_call_tool (repo, 0, AGS_TOOL_EDIT, "b");
  repo_call_tool (repo, 0, AGS_TOOL_READ, "c");
  assert_listed (repo, SESSION, NULL, "b: +tool/s");

  repo_set_waiting (repo, 0, TRUE);
  repo_run (repo, "echo waited >>b");
  repo_set_waiting (repo, 0, FALSE);
  repo_run (repo, "echo command >d");
  repo_call_tool (repo, 0, AGS_TOOL_COMMAND, NULL);
  repo_end_turn (repo, 0);

  assert_listed (repo, UNCOMMITTED, NULL, "b: +tool/s +waited/u\nc: +hand/u\nd: +command/s");
}

static void
test_spare_what_was_written_before_a_command_began (Repo *repo)
{
  const char *id = repo_begin_turn (repo, 0);

  repo_run (repo, "sleep 0.02; echo hand >b");
  ags_execution_put_part (repo->turns[0]->execution,
                          &(AgsPartRecord){ "late", id, AGS_PART_TOOL, AGS_PART_STATE_DONE,
                                            AGS_TOOL_COMMAND,
                                            .started_at = g_get_real_time () / 1000 + 5000 },
                          NULL);
  repo_end_turn (repo, 0);

  assert_listed (repo, UNCOMMITTED, NULL, "b: +hand/u");
}

static void
test_doubt_what_was_written_after_a_command_ended (Repo *repo)
{
  gint64 long_ago = g_get_real_time () / 1000 - 5000;
  const char *id = repo_begin_turn (repo, 0);

  repo_run (repo, "sleep 0.02; echo hand >b; sed -i 's/^2$/tool/;s/^20$/hand/' a");
  ags_execution_put_part (repo->turns[0]->execution,
                          &(AgsPartRecord){ "command", id, AGS_PART_TOOL, AGS_PART_STATE_DONE,
                                            AGS_TOOL_COMMAND, .started_at = long_ago,
                                            .ended_at = long_ago },
                          NULL);
  ags_execution_put_part (repo->turns[0]->execution,
                          &(AgsPartRecord){ "edit", id, AGS_PART_TOOL, AGS_PART_STATE_DONE,
                                            AGS_TOOL_EDIT, .title = "a",
                                            .diff = "--- a\n+++ a\n@@ -2 +2 @@\n-2\n+tool\n",
                                            .started_at = long_ago, .ended_at = long_ago },
                          NULL);
  repo_end_turn (repo, 0);
  assert_listed (repo, UNCOMMITTED, NULL, "a: -2/s +tool/s -20/? +hand/?\nb: +hand/?");
}

static void
test_say_when_they_cannot_know (Repo *repo)
{
  repo_begin_turn (repo, 0);
  repo_begin_turn (repo, 1);
  repo_run (repo, "echo either >b; echo named >c");
  repo_call_tool (repo, 0, AGS_TOOL_COMMAND, NULL);
  repo_call_tool (repo, 1, AGS_TOOL_COMMAND, NULL);
  repo_call_tool (repo, 1, AGS_TOOL_EDIT, "c");
  repo_end_turn (repo, 1);

  /* The app ends in the middle of the other turn. */
  repo_reopen (repo);
  repo_run (repo, "echo unseen >d");
  repo_run_turn (repo, 0, "echo sure >e");

  assert_listed (repo, UNCOMMITTED, NULL, "b: +either/?\nc: +named/o\nd: +unseen/?\ne: +sure/s");
}

static void
test_show_odd_files (Repo *repo)
{
  g_autoptr (GPtrArray) files = NULL;

  repo_run (repo,
            "printf 'x\\r\\ny\\r\\n' >crlf; echo m >mode; seq 100 200 >old; echo t >type; git init "
            "-q sub;"
            "git -C sub commit -qm One --allow-empty; git add . 2>/dev/null; git commit -qm Odd");
  repo_run_turn (repo, 0,
                 "echo 1 >'say \"hi\".md'; echo 2 >./-rf; mkdir 資料; echo 3 >資料/größe.md; echo "
                 "4 >':(top)*';"
                 "echo 5 >\"$(printf 'new\\nline\\377')\"; printf '\\0\\1' >binary; ln -s a link; "
                 "chmod +x mode;"
                 "mv old renamed; sed -i s/y/z/ crlf; ln -sf a type;"
                 "git -C sub commit -qm Two --allow-empty");
  files = repo_list (repo, AGS_SCOPE_SESSION, NULL);

#define FILE(i) AGS_LISTED_FILE (files->pdata[i])->diff
  g_assert_cmpuint (files->len, ==, 12);
  g_assert_cmpstr (FILE (0)->path, ==, "-rf");
  g_assert_cmpuint (FILE (1)->added, ==, 1);
  g_assert_true (FILE (2)->is_binary);
  g_assert_cmpstr (ags_changed_file_get_line (FILE (3), 3)->text, ==, "z\r");
  g_assert_cmpuint (FILE (4)->new_mode, ==, AGS_MODE_LINK);
  g_assert_cmpuint (FILE (5)->new_mode, ==, AGS_MODE_PROGRAM);
  g_assert_cmpuint (FILE (6)->added, ==, 1);
  g_assert_cmpstr (FILE (7)->old_path, ==, "old");
  g_assert_cmpstr (FILE (8)->path, ==, "say \"hi\".md");
  g_assert_cmpuint (FILE (8)->added, ==, 1);
  g_assert_cmpuint (FILE (9)->new_mode, ==, AGS_MODE_SUBMODULE);
  g_assert_cmpuint (FILE (10)->new_mode, ==, AGS_MODE_LINK);
  g_assert_cmpstr (FILE (11)->path, ==, "資料/größe.md");

  ags_rewrite_unref (ags_rewrite_revert (repo->checkout, repo->sessions[0], "turn-1",
                                         &(AgsRevertChoice){ AGS_REVERT_OWN_FILES }, NULL));
  g_assert_cmpstr (repo_run (repo, "git status --porcelain; ls"), ==,
                   " M sub\na\ncrlf\nmode\nold\nsub\ntype");
}

static void
test_leave_out_what_is_huge_or_ignored (Repo *repo)
{
  repo_run (repo, "echo key >.env; echo small >grows");
  repo_run_turn (repo, 0, "truncate -s 11M huge grows; echo .env >.gitignore; git init -q nested");

  assert_listed (repo, SESSION, NULL, ".gitignore: +.env/s");
  g_assert_cmpuint (ags_checkout_get_snapshot (repo->checkout)->left_out->len, ==, 3);
  repo_run (repo, "! git cat-file -e $(git hash-object huge)");
}

static void
test_work_in_any_state (Repo *repo)
{
  repo_run (repo,
            "git checkout -qb side; echo side >>a; git commit -qam Side; git checkout -q main;"
            "echo main >>a; git commit -qam Main; ! git rebase -q side 2>/dev/null; touch "
            ".git/index.lock");
  repo_run_turn (repo, 0, "echo 1 >b");
  assert_listed (repo, SESSION, NULL, "b: +1/s");
  g_assert_cmpuint (ags_checkout_get_snapshot (repo->checkout)->operation, ==,
                    AGS_OPERATION_REBASE);
  g_assert_cmpuint (ags_checkout_get_snapshot (repo->checkout)->conflicted->len, ==, 1);

  repo_run (repo, "rm -rf .git a; git init -q");
  repo_run_turn (repo, 1, "echo 2 >c");
  assert_listed (repo, UNCOMMITTED, NULL, "b: +1/s\nc: +2/o");
}

static void
test_run_no_filter_unasked (Repo *repo)
{
  g_autoptr (AgsSnapshot) snapshot = NULL;
  g_autoptr (GError) error = NULL;

  repo_run (repo, "git config filter.own.clean 'touch ../ran; cat'; echo '* filter=own' "
                  ">.gitattributes; echo 31 >>a");
  g_assert_null (ags_checkout_look (repo->checkout, &error));
  assert_failure (error, AGS_GIT_ERROR_UNTRUSTED, "touch ../ran");
  repo_run (repo, "[ ! -e ../ran ]");

  ags_checkout_trust (repo->checkout);
  while (ags_checkout_get_problem (repo->checkout) != NULL)
    snapshot = ags_checkout_look (repo->checkout, NULL);
  repo_run (repo, "[ -e ../ran ]");
}

static void
test_are_pruned_with_their_session (Repo *repo)
{
  static const char count[] = "git for-each-ref refs/agent-shell | cut -d/ -f3 | uniq | wc -l";
  AgsWrite *write = ags_write_new ();

  repo_run_turn (repo, 0, "echo 1 >b");
  repo_run_turn (repo, 1, "echo 2 >c");
  repo_run_turn (repo, 1, "echo 3 >c");
  g_assert_cmpstr (repo_run (repo, count), ==, "3");

  ags_write_session_removal (write, repo->sessions[1]);
  ags_write_commit (write, repo->store, NULL, NULL, NULL);
  ags_workspace_prune (repo->store);
  g_assert_cmpstr (repo_run (repo, count), ==, "1");
  assert_listed (repo, SESSION, NULL, "b: +1/s");
}

static void
test_need_a_repository (Repo *repo)
{
  g_autofree char *ignored = g_build_filename (repo->folder, "build", NULL);
  g_autoptr (GError) error = NULL;

  g_assert_null (ags_checkout_open (repo->store, ags_native_host_get (), ignored, NULL, &error));
  assert_failure (error, AGS_GIT_ERROR_NO_FOLDER, "build");
  repo_run (repo, "mkdir build; echo build >.gitignore");
  g_assert_null (ags_checkout_open (repo->store, ags_native_host_get (), ignored, NULL, &error));
  assert_failure (error, AGS_GIT_ERROR_NO_REPOSITORY, "build");
  g_assert_null (ags_checkout_open (repo->store, ags_native_host_get (), repo->home, NULL, &error));
  assert_failure (error, AGS_GIT_ERROR_NO_REPOSITORY, "not in a Git repository");
}

static void
test_looking_fetches_nothing (Repo *repo)
{
  g_autoptr (AgsSnapshot) snapshot = NULL;
  g_autoptr (GPtrArray) files = NULL;

  repo_run (repo, "git config remote.origin.promisor true; git config remote.origin.url .\n"
                  "git config remote.origin.uploadpack 'touch ~/ran; false'\n"
                  "rm .git/objects/$(git rev-parse HEAD:a | sed 's|..|&/|'); echo more >>a");
  files = ags_listing_make (repo->checkout,
                            &(AgsListingRequest){ AGS_SCOPE_UNCOMMITTED, repo->sessions[0] },
                            &snapshot, NULL);
  g_assert_null (files);
  repo_run (repo, "[ ! -e ~/ran ]");
}

static void
test_need_git (Repo *repo)
{
  g_autofree char *path = g_strdup (g_getenv ("PATH"));
  g_autoptr (AgsCheckout) checkout = NULL;
  g_autoptr (GError) error = NULL;

  if (g_file_test ("/usr/local/bin/git", G_FILE_TEST_EXISTS))
    {
      g_test_skip ("Git is where the app looks whatever PATH says");
      return;
    }

  g_setenv ("PATH", repo->home, TRUE);
  checkout = ags_checkout_open (repo->store, ags_native_host_get (), repo->folder, NULL, &error);
  g_setenv ("PATH", path, TRUE);
  g_assert_null (checkout);
  assert_failure (error, AGS_GIT_ERROR_NO_GIT, "“git” is not installed");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  repo_add_test ("/checkpoints/leave-the-repository-alone", test_leave_the_repository_alone);
  repo_add_test ("/checkpoints/tell-authors-apart", test_tell_authors_apart);
  repo_add_test ("/checkpoints/follow-a-line-through-a-commit-and-a-rename",
                 test_follow_a_line_through_a_commit_and_a_rename);
  repo_add_test ("/checkpoints/give-a-turn-only-what-it-accounts-for",
                 test_give_a_turn_only_what_it_accounts_for);
  repo_add_test ("/checkpoints/spare-what-was-written-before-a-command-began",
                 test_spare_what_was_written_before_a_command_began);
  repo_add_test ("/checkpoints/doubt-what-was-written-after-a-command-ended",
                 test_doubt_what_was_written_after_a_command_ended);
  repo_add_test ("/checkpoints/say-when-they-cannot-know", test_say_when_they_cannot_know);
  repo_add_test ("/checkpoints/show-odd-files", test_show_odd_files);
  repo_add_test ("/checkpoints/leave-out-what-is-huge-or-ignored",
                 test_leave_out_what_is_huge_or_ignored);
  repo_add_test ("/checkpoints/work-in-any-state", test_work_in_any_state);
  repo_add_test ("/checkpoints/run-no-filter-unasked", test_run_no_filter_unasked);
  repo_add_test ("/checkpoints/are-pruned-with-their-session", test_are_pruned_with_their_session);
  repo_add_test ("/checkpoints/need-a-repository", test_need_a_repository);

  repo_add_test ("/checkpoints/looking-fetches-nothing", test_looking_fetches_nothing);
  repo_add_test ("/checkpoints/need-git", test_need_git);
  return g_test_run ();
}
