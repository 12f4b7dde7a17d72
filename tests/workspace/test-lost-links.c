/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each of these loses the link at every one of its commands in turn. */

#include "ags-test-repository.h"

#include "base/ags-fiber.h"
#include "net/ags-error.h"
#include "workspace/ags-publish.h"
#include "workspace/ags-worktree.h"

#define DIRTY " M a\n?? b"

static void
assert_loss (GError **error)
{
  g_assert_true (ags_error_is_transport (*error));
  g_clear_error (error);
}

static void
await_rest (Repo *repo)
{
  do
    ags_fiber_sleep (5, NULL);
  while (repo->machine->n_running > 0);
}

static void
test_checkpoint_is_made_up_for (Repo *repo)
{
  gboolean has_struck = TRUE;

  for (guint nth = 1; has_struck; nth++)
    {
      AgsRecorder *recorder = ags_checkout_get_recorder (repo->checkout);
      g_autofree char *script =
          g_strdup_printf ("sed -i -e 's/^2$/two/; s/^20$/hand/' a; echo %u >b", nth);
      const char *id = repo_begin_turn (repo, 0);
      g_autoptr (AgsHold) hold = ags_checkout_hold (repo->checkout, NULL);
      g_autofree char *refs = g_strdup_printf ("git for-each-ref refs/agent-shell/%s | wc -l",
                                               repo->turns[0]->record->name);
      gboolean has_ended = FALSE;

      repo_run (repo, script);
      repo_report_edit (repo, 0, "a", "--- a/a\n+++ b/a\n@@ -2 +2 @@\n-2\n+two\n");
      lossy_host_doom (repo->machine, nth, LOSS_OF_REQUEST);
      while (!has_ended)
        {
          g_autoptr (GError) error = NULL;
          g_autoptr (AgsSnapshot) snapshot = ags_checkout_mark (repo->checkout, NULL, &error);

          if (snapshot == NULL)
            assert_loss (&error);
          else
            has_ended = ags_recorder_end_turn (recorder, repo->turns[0]);
        }
      has_struck = lossy_host_has_struck (repo->machine);
      g_clear_pointer (&hold, ags_hold_release);

      /* Its two trees, and the file without the edit by hand. */
      g_assert_cmpstr (repo_run (repo, refs), ==, "3");
      g_assert_cmpstr (repo_describe (repo, AGS_SCOPE_TURN, id), ==,
                       "a: -2/s +two/s -20/? +hand/?");
      repo_run (repo, "git checkout a; rm b");
    }

  g_autoptr (AgsJournal) journal =
      ags_journal_read (repo->store, ags_host_get_machine (repo->host), repo->folder, TRUE, NULL);

  g_assert_cmpuint (journal->changes->len, ==, 2 * journal->turns->len);
  for (guint i = 0; i < journal->turns->len; i++)
    g_assert_cmpuint (((AgsTurnRecord *) journal->turns->pdata[i])->tally.added, ==, 2);
}

static void
test_listing_is_whole_or_fails (Repo *repo)
{
  gboolean has_struck = TRUE;

  repo_run (repo, "git switch -qc task; echo b >b; git add b; git commit -qm Second");
  repo_run_turn (repo, 0, "sed -i s/^2$/two/ a");
  repo_run (repo, "sed -i s/^20$/hand/ a");
  for (guint nth = 1; has_struck; nth++)
    {
      g_autoptr (AgsSnapshot) snapshot = NULL;
      g_autoptr (GPtrArray) files = NULL;
      g_autoptr (GError) error = NULL;

      lossy_host_doom (repo->machine, nth, LOSS_OF_REQUEST);
      files = ags_listing_make (repo->checkout,
                                &(AgsListingRequest){ AGS_SCOPE_BRANCH, repo->sessions[0] },
                                &snapshot, &error);
      has_struck = lossy_host_has_struck (repo->machine);
      g_assert_true (has_struck == (files == NULL));
      if (has_struck)
        assert_loss (&error);
      g_assert_no_error (ags_checkout_get_problem (repo->checkout));
    }
}

static void
test_discard_is_whole_or_not_at_all (Repo *repo)
{
  for (Loss loss = LOSS_OF_ANSWER; loss <= LOSS_OF_INPUT; loss++)
    for (guint nth = 1, has_struck = TRUE; has_struck; nth++)
      {
        const char *before = repo_run (repo, "echo more >>a; echo b >b; cat a");
        g_autoptr (GPtrArray) files = repo_list (repo, AGS_SCOPE_UNCOMMITTED, NULL);
        g_autoptr (GArray) picks = repo_pick (files->pdata[0], -1);
        g_autoptr (AgsRewrite) rewrite = NULL;
        g_autoptr (GError) error = NULL;

        g_array_append_vals (picks, &(AgsPick){ g_object_ref (files->pdata[1]) }, 1);
        lossy_host_doom (repo->machine, nth, loss);
        rewrite = ags_rewrite_picks (repo->checkout, AGS_REWRITE_DISCARD, picks, &error);
        has_struck = lossy_host_has_struck (repo->machine);
        await_rest (repo);

        g_assert_cmpstr (repo_run (repo, "git status -s"), ==, rewrite != NULL ? "" : DIRTY);
        if (rewrite == NULL)
          assert_loss (&error);
        else if (has_struck)
          {
            g_assert_true (ags_rewrite_undo (rewrite, NULL));
            g_assert_cmpstr (repo_run (repo, "cat a"), ==, before);
          }
      }
}

static char *
commit_all (Repo *repo, guint nth, Loss loss, GError **error)
{
  g_autoptr (AgsSnapshot) shown = ags_checkout_look (repo->checkout, NULL);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);

  g_hash_table_add (listed, (char *) "a");
  g_hash_table_add (listed, (char *) "b");
  lossy_host_doom (repo->machine, nth, loss);
  return ags_publish_commit (repo->checkout, shown, listed, "All of this message", error);
}

static void
test_commit_says_what_happened (Repo *repo)
{
  for (Loss loss = LOSS_OF_REQUEST; loss <= LOSS_OF_INPUT; loss++)
    for (guint nth = 1, has_struck = TRUE; has_struck; nth++)
      {
        g_autoptr (GError) error = NULL;
        g_autofree char *said = NULL;

        repo_run (repo, "echo more >>a; echo b >b");
        said = commit_all (repo, nth, loss, &error);
        has_struck = lossy_host_has_struck (repo->machine);
        await_rest (repo);

        g_assert_cmpstr (repo_run (repo, "git log --format=%s; git status -s"), ==,
                         said != NULL ? "All of this message\nFirst" : "First\n" DIRTY);
        if (said == NULL)
          assert_loss (&error);
        else
          {
            g_assert_nonnull (strstr (said, "2 files changed"));
            repo_run (repo, "git reset -q --hard HEAD^");
          }
      }
}

static void
come_back_after_dialling (gpointer data)
{
  Repo *repo = data;

  while (repo->machine->n_dials == 0)
    ags_fiber_sleep (5, NULL);
  lossy_host_come_back (repo->machine);
  repo_write (repo, ".git/go", "");
}

static void
test_slow_hook_is_waited_for (Repo *repo)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *said = NULL;

  repo_write (repo, ".git/hooks/pre-commit",
              "#!/bin/sh\nuntil [ -e .git/go ]; do sleep 0.05; done; echo Not so; exit 1");
  repo_run (repo, "chmod +x .git/hooks/pre-commit; echo more >>a; echo b >b");
  repo->machine->stays_down = TRUE;
  ags_fiber_start (NULL, come_back_after_dialling, repo);
  said = commit_all (repo, 4, LOSS_WHILE_RUNNING, &error);

  assert_failure (error, AGS_GIT_ERROR_FAILED, "Not so");
  g_assert_cmpstr (repo_run (repo, "git status -s"), ==, DIRTY);
  await_rest (repo);
  g_assert_cmpstr (repo_run (repo, "ls ../far*/calls"), ==, "");
}

static void
test_killed_command_is_not_called_done (Repo *repo)
{
  g_auto (AgsOutcome) outcome = { 0 };
  g_autoptr (GError) error = NULL;

  lossy_host_doom (repo->machine, 1, LOSS_OF_ANSWER);
  ags_command_run_once (repo->host, (const char *[]){ "sh", "-c", "kill -KILL $PPID", NULL }, NULL,
                        &outcome, &error);
  g_assert_error (error, AGS_ERROR, AGS_ERROR_DROPPED);
  g_assert_nonnull (strstr (error->message, "partly done"));
}

static void
test_worktree_leaves_nothing (Repo *repo)
{
  AgsProject project = { TRUE, (char *) "", (char *) ".env" };
  g_autoptr (GError) error = NULL;

  repo_write (repo, ".env", "");
  repo->machine->stays_down = TRUE;
  /* The list of bases, the branch, and then the folder. */
  lossy_host_doom (repo->machine, 3, LOSS_OF_REQUEST);
  ags_fiber_start (NULL, come_back_after_dialling, repo);
  g_assert_null (ags_worktree_create (repo->checkout, &project, "", &error));
  assert_loss (&error);
  g_assert_cmpstr (repo_run (repo, "git branch"), ==, "* main");

  g_autofree char *top = ags_worktree_create (repo->checkout, &project, "", NULL);

  repo->machine->is_down = TRUE;
  ags_worktree_abandon (repo->checkout, top);
  g_assert_true (g_file_test (top, G_FILE_TEST_EXISTS));
  lossy_host_come_back (repo->machine);
  await_rest (repo);
  g_assert_false (g_file_test (top, G_FILE_TEST_EXISTS));
  g_assert_cmpstr (repo_run (repo, "git branch"), ==, "* main");
}

static void
test_checkout_looks_again (Repo *repo)
{
  g_autoptr (AgsSnapshot) before = ags_checkout_look (repo->checkout, NULL);
  g_autoptr (GError) error = NULL;

  repo->machine->is_down = TRUE;
  repo_write (repo, "b", "b\n");
  g_assert_null (ags_checkout_open (repo->store, repo->host, repo->folder, NULL, &error));
  assert_loss (&error);
  g_assert_null (ags_checkout_look (repo->checkout, NULL));
  g_assert_true (ags_checkout_get_snapshot (repo->checkout) == before);

  lossy_host_come_back (repo->machine);
  while (ags_checkout_get_tally (repo->checkout).n_files == 0)
    ags_fiber_sleep (5, NULL);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  repo_add_machine_test ("/lost-links/checkpoint-is-made-up-for", test_checkpoint_is_made_up_for);
  repo_add_machine_test ("/lost-links/listing-is-whole-or-fails", test_listing_is_whole_or_fails);
  repo_add_machine_test ("/lost-links/discard-is-whole-or-not-at-all",
                         test_discard_is_whole_or_not_at_all);
  repo_add_machine_test ("/lost-links/commit-says-what-happened", test_commit_says_what_happened);
  repo_add_machine_test ("/lost-links/slow-hook-is-waited-for", test_slow_hook_is_waited_for);
  repo_add_machine_test ("/lost-links/killed-command-is-not-called-done",
                         test_killed_command_is_not_called_done);
  repo_add_machine_test ("/lost-links/worktree-leaves-nothing", test_worktree_leaves_nothing);
  repo_add_machine_test ("/lost-links/checkout-looks-again", test_checkout_looks_again);
  return g_test_run ();
}
