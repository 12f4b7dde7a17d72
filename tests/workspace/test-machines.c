/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-repository.h"

#include "backends/ags-folder-gate.h"
#include "base/ags-fiber.h"
#include "host/ags-native-host.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"
#include "workspace/ags-clearance.h"
#include "workspace/ags-worktree.h"

#define COUNT_REFS "git for-each-ref refs/agent-shell | wc -l"

static guint
count_turns (Repo *repo, const char *machine)
{
  g_autoptr (AgsJournal) journal =
      ags_journal_read (repo->store, machine, repo->folder, FALSE, NULL);

  return journal->turns->len;
}

static void
test_snapshot_is_one_command (Repo *repo)
{
  g_autoptr (AgsSnapshot) snapshot = NULL;

  repo_run (repo, "for name in 'q\"d' 'b\\\\s' \"$(printf 'n\\nl')\"; do echo 1 >\"$name\"; done;"
                  "git add .; git commit -qm Odd; rm q*; echo 2 >>b*; echo 2 >>n*; echo 2 >>a;"
                  "echo 3 >\"$(printf -- '-%%s\\a \\377\"')\"; echo 3 >' x'; git init -q 'in\"ner';"
                  "truncate -s 11M large \"$(printf '%%s\\a\\\\\"\\n.')\"");
  snapshot = ags_checkout_look (repo->checkout, NULL);

  g_assert_cmpuint (repo->machine->n_commands, ==, 2); /* with the one that found it */
  g_assert_cmpuint (snapshot->left_out->len, ==, 3);
  g_assert_cmpstr (snapshot->left_out->pdata[0], ==, "in\"ner/");
  g_assert_cmpstr (snapshot->left_out->pdata[1], ==, "%s\a\\\"\n.");
  g_assert_cmpstr (snapshot->left_out->pdata[2], ==, "large");
  g_assert_cmpstr (snapshot->work_tree, ==,
                   repo_run (repo, "rm -rf in* large %*; git add -A; git write-tree"));
}

static void
test_same_path_is_another_checkout (Repo *repo)
{
  g_autoptr (AgsCheckout) here =
      ags_checkout_open (repo->store, ags_native_host_get (), repo->folder, NULL, NULL);
  g_autoptr (GError) error = NULL;

  g_assert_true (here != repo->checkout);
  repo_run_turn (repo, 0, "echo b >b");
  g_assert_cmpuint (count_turns (repo, ags_host_get_machine (repo->host)), ==, 1);
  g_assert_cmpuint (count_turns (repo, NULL), ==, 0);

  repo_run (repo, "git config filter.f.clean cat");
  g_assert_null (ags_checkout_look (repo->checkout, &error));
  assert_failure (error, AGS_GIT_ERROR_UNTRUSTED, "cat");
  ags_checkout_trust (repo->checkout);
  while (ags_checkout_get_problem (repo->checkout) != NULL)
    ags_fiber_sleep (5, NULL);
  g_assert_null (ags_checkout_look (here, &error));
  assert_failure (error, AGS_GIT_ERROR_UNTRUSTED, "cat");

  /* What has been let through once does not cover another. */
  repo_run (repo, "git config filter.f.clean tac");
  g_assert_null (ags_checkout_look (repo->checkout, &error));
  assert_failure (error, AGS_GIT_ERROR_UNTRUSTED, "tac");
}

static void
test_pruning_waits_for_the_link (Repo *repo)
{
  const char *machine = ags_host_get_machine (repo->host);
  AgsWrite *write = ags_write_new ();

  repo_run_turn (repo, 0, "echo b >b");
  ags_write_session_removal (write, repo->sessions[0]);
  ags_write_commit (write, repo->store, NULL, NULL, NULL);
  repo->machine->is_down = TRUE;
  ags_workspace_prune_host (repo->store, ags_native_host_get ());
  ags_workspace_prune_host (repo->store, repo->host);
  g_assert_cmpuint (repo->machine->n_dials, ==, 0);
  g_assert_cmpuint (count_turns (repo, machine), ==, 1);
  g_assert_cmpstr (repo_run (repo, COUNT_REFS), ==, "2");

  repo->machine->is_down = FALSE;
  ags_workspace_prune_host (repo->store, repo->host);
  g_assert_cmpuint (count_turns (repo, machine), ==, 0);
  g_assert_cmpstr (repo_run (repo, COUNT_REFS), ==, "0");
}

static void
add_worktree (Repo *repo, const char *branch, const char *work)
{
  g_autofree char *top = ags_worktree_create (
      repo->checkout, &(AgsProject){ TRUE, (char *) "", (char *) ".env" }, branch, NULL);

  g_assert_true (g_str_has_prefix (top, repo->machine->data_folder));
  g_assert_true (ags_worktree_set_up (repo->checkout, work, top, NULL));
}

static char *
clear (Repo *repo, gboolean is_shared)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) left = NULL;

  g_assert_true (ags_workspace_clear_host (repo->store, repo->host, is_shared, builder, NULL));
  left = g_strv_builder_end (builder);
  return g_strjoinv ("\n", left);
}

static void
test_clearing_loses_no_work (Repo *repo)
{
  g_autofree char *shared = NULL, *left = NULL;

  repo_run (repo, "echo .env >.git/info/exclude; echo secret >.env;"
                  "git update-ref refs/agent-shell/of-another/tree HEAD");
  repo_run_turn (repo, 0, "echo b >b");
  add_worktree (repo, "clean", "");
  add_worktree (repo, "committed", "git commit -q --allow-empty -m Work");
  add_worktree (repo, "detached", "git switch -q --detach; git commit -q --allow-empty -m Loose");
  add_worktree (repo, "dirty", "echo more >>a");
  add_worktree (repo, "ignored", "echo more >>.env");

  shared = clear (repo, TRUE);
  g_assert_cmpstr (shared, ==, "");
  g_assert_cmpstr (repo_run (repo, COUNT_REFS "; ls ../far*/worktrees/* | wc -l"), ==, "1\n5");
  g_assert_cmpuint (count_turns (repo, ags_host_get_machine (repo->host)), ==, 0);

  left = clear (repo, FALSE);
  g_assert_cmpstr (repo_run (repo, "ls ../far*/worktrees/*"), ==, "detached\ndirty\nignored");
  g_assert_cmpstr (repo_run (repo, "git branch --list 'c*'"), ==, "  committed");
  g_assert_true (g_pattern_match_simple (
      "The branch “committed”*/detached” stays*/dirty” stays*/ignored” stays*ignored files*",
      left));
}

static void
test_no_look_follows_clearing (Repo *repo)
{
  g_autofree char *left = NULL;

  repo_run (repo, "echo b >b");
  ags_checkout_refresh (repo->checkout);
  left = clear (repo, FALSE);
  g_assert_cmpstr (left, ==, "");
  g_assert_null (ags_checkout_look (repo->checkout, NULL));
  g_assert_cmpstr (repo_run (repo, "find .git -name agent-shell"), ==, "");
}

static void
test_gate_looks_there (Repo *repo)
{
  static const AgsProtocol kind = { .hooks = AGS_HOOKS_OF_ANY };
  g_autoptr (AgsFolderGate) gate = ags_folder_gate_new_for_host (repo->host, &kind, NULL);
  g_autoptr (GError) error = NULL;
  guint n_before = repo->machine->n_commands;

  /* Its home is not ours, and what is there is the user’s own. */
  repo_run (repo, "mkdir -p ../.opencode/plugin; touch ../.opencode/plugin/own.js");
  g_assert_true (ags_folder_gate_pass (gate, repo->folder, NULL, NULL));
  g_assert_cmpuint (repo->machine->n_commands, ==, n_before + 1);

  lossy_host_doom (repo->machine, 1, LOSS_OF_ANSWER);
  g_assert_false (ags_folder_gate_pass (gate, repo->folder, NULL, &error));
  g_assert_true (ags_error_excuse (&error, AGS_ERROR_DROPPED));

  repo_run (repo, "mv ../.opencode .");
  g_assert_false (ags_folder_gate_pass (gate, repo->folder, NULL, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_UNASKED);
}

static void
test_names_are_found_there (Repo *repo)
{
  g_autofree char *tool = g_build_filename (repo->home, "tool", NULL);
  g_autofree char *folder = ags_host_locate_folder (repo->host, "~/a b'$(touch x)", NULL);
  g_autofree char *script = ags_host_write_path_script (repo->host, "git");
  g_auto (GStrv) words = ags_host_parse_command (repo->host, "~/tool", NULL, NULL);
  g_autofree char *program = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_cmpstr (folder, ==, repo->folder);
  g_assert_cmpstr (words[0], ==, tool);
  g_assert_null (strstr (script, ags_host_get_data_folder (ags_native_host_get ())));

  g_assert_null (ags_host_locate_folder (repo->host, "~/nowhere", &error));
  g_assert_true (ags_error_excuse (&error, AGS_ERROR_REFUSED));
  g_assert_null (ags_host_locate_program (repo->host, "far-agent", &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  g_clear_error (&error);

  repo_run (repo,
            "bin=\"../far 'data'/agents/bin\"; mkdir -p \"$bin\"; cp /bin/sh \"$bin/far-agent\"");
  program = ags_host_locate_program (repo->host, "far-agent", NULL);
  g_assert_true (g_str_has_prefix (program, repo->machine->data_folder));

  repo->machine->is_down = TRUE;
  g_assert_null (ags_host_locate_folder (repo->host, "/", &error));
  g_assert_true (ags_error_excuse (&error, AGS_ERROR_UNREACHABLE));
  g_assert_null (ags_host_locate_program (repo->host, "sh", &error));
  g_assert_true (ags_error_excuse (&error, AGS_ERROR_UNREACHABLE));
}

static void
put_command (AgsOpenTurn *turn, const char *id, gint64 from, gint64 until)
{
  ags_execution_put_part (turn->execution,
                          &(AgsPartRecord){ id, ags_execution_get_id (turn->execution),
                                            AGS_PART_TOOL, AGS_PART_STATE_DONE, AGS_TOOL_COMMAND,
                                            .started_at = from, .ended_at = until },
                          NULL);
}

static gint64
get_time (void)
{
  return g_get_real_time () / G_TIME_SPAN_MILLISECOND;
}

static void
test_its_clock_may_differ (Repo *repo)
{
  g_autofree char *usual = g_strdup (g_getenv ("PATH"));
  g_autofree char *path = g_strdup_printf ("%s/.git/bin:%s", repo->folder, usual);
  g_autofree char *ahead = g_strdup_printf (
      "mkdir .git/bin; cd .git/bin\n"
      "printf '#!/bin/sh\\nexec %%s -d \"+600 seconds\" \"$@\"' \"$(command -v date)\" >date\n"
      "printf '#!/bin/sh\\nprintf \"%" G_GINT64_FORMAT " ./b\\\\0\"' >later\n"
      "printf '#!/bin/sh\\ncase $* in *C@*) exec later;; esac; exec %%s \"$@\"' \"$(command -v "
      "find)\" >find\n"
      "chmod +x *",
      get_time () / 1000 + 600 + 3600);

  /* The file is written an hour into the turn. */
  repo_run (repo, ahead);
  g_setenv ("PATH", path, TRUE);
  for (int by_host = 0; by_host < 2; by_host++)
    {
      const char *id = repo_begin_turn (repo, 0);
      gint64 written_at = get_time () + (3600 + by_host * 600) * 1000;

      repo->turns[0]->has_host_time = by_host;
      repo_write (repo, "b", "b\n");
      put_command (repo->turns[0], "call", written_at - 200000, written_at + 200000);
      repo_end_turn (repo, 0);
      g_assert_cmpstr (repo_describe (repo, AGS_SCOPE_TURN, id), ==, "b: +b/s");
      repo_run (repo, "rm b");
    }
  g_setenv ("PATH", usual, TRUE);
}

static void
test_late_news_leaves_a_doubt (Repo *repo)
{
  const char *id = repo_begin_turn (repo, 0);

  repo_run (repo, "sleep 0.02; echo b >b");
  repo->turns[0]->was_unseen = TRUE;
  put_command (repo->turns[0], "call", get_time () + 600000, get_time () + 600000);
  repo_end_turn (repo, 0);
  g_assert_cmpstr (repo_describe (repo, AGS_SCOPE_TURN, id), ==, "b: +b/?");
}

static void
test_turn_is_resumed (Repo *repo)
{
  const char *id = repo_begin_turn (repo, 0);
  g_autoptr (AgsExecution) execution = g_object_ref (repo->turns[0]->execution);
  g_autoptr (AgsJournal) journal = NULL;

  repo_write (repo, "b", "b\n");
  repo_call_tool (repo, 0, AGS_TOOL_EDIT, "b");
  repo_set_waiting (repo, 0, FALSE);
  repo_reopen (repo);
  repo_run (repo, "echo c >c; echo hand >d");

  g_assert_null (
      ags_recorder_resume_turn (ags_checkout_get_recorder (repo->checkout), repo->sessions[1], ""));
  repo->turns[0] =
      ags_recorder_resume_turn (ags_checkout_get_recorder (repo->checkout), repo->sessions[0], "");
  repo->turns[0]->execution = ags_execution_new (ags_execution_get_record (execution));
  repo->turns[0]->is_unseen = FALSE;
  repo_call_tool (repo, 0, AGS_TOOL_EDIT, "c");
  repo_end_turn (repo, 0);

  g_assert_cmpstr (repo_describe (repo, AGS_SCOPE_TURN, id), ==, "b: +b/s\nc: +c/s");
  journal =
      ags_journal_read (repo->store, ags_host_get_machine (repo->host), repo->folder, FALSE, NULL);
  g_assert_cmpuint (((AgsTurnRecord *) journal->turns->pdata[0])->tally.n_files, ==, 2);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  repo_add_machine_test ("/machines/snapshot-is-one-command", test_snapshot_is_one_command);
  repo_add_machine_test ("/machines/same-path-is-another-checkout",
                         test_same_path_is_another_checkout);
  repo_add_machine_test ("/machines/pruning-waits-for-the-link", test_pruning_waits_for_the_link);
  repo_add_machine_test ("/machines/clearing-loses-no-work", test_clearing_loses_no_work);
  repo_add_machine_test ("/machines/no-look-follows-clearing", test_no_look_follows_clearing);
  repo_add_machine_test ("/machines/gate-looks-there", test_gate_looks_there);
  repo_add_machine_test ("/machines/names-are-found-there", test_names_are_found_there);
  repo_add_machine_test ("/machines/its-clock-may-differ", test_its_clock_may_differ);
  repo_add_machine_test ("/machines/late-news-leaves-a-doubt", test_late_news_leaves_a_doubt);
  repo_add_machine_test ("/machines/turn-is-resumed", test_turn_is_resumed);
  return g_test_run ();
}
