/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "ags-test-repository.h"

#include "base/ags-fiber.h"
#include "diff/ags-hunks.h"
#include "host/ags-native-host.h"

typedef struct
{
  void (*test) (Repo *repo);
  gboolean is_far;
  Repo repo;
  gboolean is_done;
} Run;

static const char *
keep (char *text)
{
  G_GNUC_UNUSED g_autofree char *taken = text;

  return g_intern_string (text);
}

static void
close_checkout (Repo *repo)
{
  gpointer weak = repo->checkout;

  /* It sums itself up in the background. */
  g_object_add_weak_pointer (weak, &weak);
  g_clear_object (&repo->checkout);
  while (weak != NULL)
    ags_fiber_sleep (2, NULL);
}

static void
open_checkout (Repo *repo)
{
  g_autoptr (GError) error = NULL;

  repo->checkout = ags_checkout_open (repo->store, repo->host, repo->folder, NULL, &error);
  g_assert_no_error (error);
}

static void
set_up (Repo *repo)
{
  g_autoptr (AgsServer) server = ags_server_new (&(AgsServerRecord){
      .id = (char *) "server", .kind = (char *) "opencode", .name = (char *) "Here" });
  g_autofree char *data = g_build_filename (repo->home, "data", NULL);

  repo->folder =
      g_build_filename (repo->home, repo->machine != NULL ? "a b'$(touch x)" : "tea timer", NULL);
  g_mkdir_with_parents (repo->folder, 0700);
  repo_run (repo,
            "git config --global user.name Tester; git config --global user.email t@example.org;"
            "git init -q -b main; seq 30 >a; git add a; git commit -qm First");

  repo->store = ags_store_new (data);
  ags_write_commit_server (server, repo->store);
  for (int i = 0; i < 2; i++)
    {
      repo->sessions[i] = ags_session_new (
          "server", &(AgsSessionRecord){ i == 0 ? "one" : "two", "Title", repo->folder });
      ags_write_commit_session (repo->sessions[i], repo->store);
    }
  open_checkout (repo);
}

static void
run_test (gpointer data)
{
  Run *run = data;

  run->repo.machine = run->is_far ? lossy_host_new (run->repo.home) : NULL;
  run->repo.host = run->is_far ? AGS_HOST (run->repo.machine) : ags_native_host_get ();
  set_up (&run->repo);
  run->test (&run->repo);
  close_checkout (&run->repo);
  while (run->is_far && run->repo.machine->n_running > 0)
    ags_fiber_sleep (2, NULL);
  run->is_done = TRUE;
}

static void
run_in_fiber (gconstpointer test, gboolean is_far)
{
  Run run = { test, is_far, { g_dir_make_tmp ("ags-workspace-XXXXXX", NULL) } };
  g_auto (GStrv) removal =
      g_strdupv ((char *[]){ (char *) "rm", (char *) "-rf", run.repo.home, NULL });

  g_setenv ("HOME", run.repo.home, TRUE);
  g_setenv ("GIT_CONFIG_NOSYSTEM", "1", TRUE);
  g_unsetenv ("XDG_CONFIG_HOME");
  g_unsetenv ("XDG_DATA_HOME");
  g_unsetenv ("EMAIL");

  ags_fiber_start (NULL, run_test, &run);
  while (!run.is_done || ags_store_is_busy (run.repo.store))
    g_main_context_iteration (NULL, TRUE);

  ags_store_close (run.repo.store);
  g_object_unref (run.repo.store);
  g_object_unref (run.repo.sessions[0]);
  g_object_unref (run.repo.sessions[1]);
  g_spawn_sync (NULL, removal, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL);
  g_clear_object (&run.repo.machine);
  g_free (run.repo.folder);
  g_free (run.repo.home);
}

static void
run_here (gconstpointer test)
{
  run_in_fiber (test, FALSE);
}

static void
run_far (gconstpointer test)
{
  run_in_fiber (test, TRUE);
}

static void
mark (Repo *repo, AgsSnapshot **snapshot)
{
  g_autoptr (GError) error = NULL;

  *snapshot = ags_checkout_mark (repo->checkout, NULL, &error);
  g_assert_no_error (error);
}

void
repo_add_test (const char *path, void (*test) (Repo *repo))
{
  g_test_add_data_func (path, test, run_here);
}

void
repo_add_machine_test (const char *path, void (*test) (Repo *repo))
{
  g_test_add_data_func (path, test, run_far);
}

const char *
repo_run (Repo *repo, const char *script)
{
  g_autoptr (GError) error = NULL;
  char *output = ags_git_ask (&(AgsGit){ ags_native_host_get (), repo->folder }, NULL, &error,
                              "exec sh -ec \"$1\"", script, NULL);

  g_assert_no_error (error);
  return keep (output);
}

void
repo_write (Repo *repo, const char *path, const char *text)
{
  g_autofree char *whole = g_build_filename (repo->folder, path, NULL);

  g_assert_true (g_file_set_contents (whole, text, -1, NULL));
}

char *
repo_read (Repo *repo, const char *path)
{
  g_autofree char *whole = g_build_filename (repo->folder, path, NULL);
  char *text = NULL;

  g_file_get_contents (whole, &text, NULL, NULL);
  return text;
}

void
repo_reopen (Repo *repo)
{
  close_checkout (repo);
  open_checkout (repo);
}

const char *
repo_begin_turn (Repo *repo, guint session)
{
  AgsRecorder *recorder = ags_checkout_get_recorder (repo->checkout);
  const char *id = keep (g_strdup_printf ("turn-%u", ++repo->n_ids));
  G_GNUC_UNUSED g_autoptr (AgsHold) hold = ags_checkout_hold (repo->checkout, NULL);
  g_autoptr (AgsSnapshot) snapshot = NULL;

  mark (repo, &snapshot);
  repo->turns[session] = ags_recorder_begin_turn (recorder, repo->sessions[session], "", FALSE);
  repo->turns[session]->execution =
      ags_execution_new (&(AgsExecutionRecord){ .id = id, .phase = AGS_PHASE_RUNNING });
  g_assert_true (ags_recorder_save (recorder, snapshot, NULL));
  return id;
}

static void
put_call (Repo *repo, guint session, AgsTool tool, const char *path, const char *diff)
{
  AgsExecution *execution = repo->turns[session]->execution;
  g_autofree char *id = g_strdup_printf ("call-%u", ++repo->n_ids);

  ags_execution_put_part (execution,
                          &(AgsPartRecord){ id, ags_execution_get_id (execution), AGS_PART_TOOL,
                                            AGS_PART_STATE_DONE, tool, .title = path,
                                            .diff = diff },
                          NULL);
}

void
repo_call_tool (Repo *repo, guint session, AgsTool tool, const char *path)
{
  put_call (repo, session, tool, path, NULL);
}

void
repo_report_edit (Repo *repo, guint session, const char *path, const char *diff)
{
  put_call (repo, session, AGS_TOOL_EDIT, path, diff);
}

void
repo_set_waiting (Repo *repo, guint session, gboolean is_waiting)
{
  G_GNUC_UNUSED g_autoptr (AgsHold) hold = ags_checkout_hold (repo->checkout, NULL);
  g_autoptr (AgsSnapshot) snapshot = NULL;

  mark (repo, &snapshot);
  repo->turns[session]->is_waiting = is_waiting;
}

void
repo_end_turn (Repo *repo, guint session)
{
  G_GNUC_UNUSED g_autoptr (AgsHold) hold = ags_checkout_hold (repo->checkout, NULL);
  g_autoptr (AgsSnapshot) snapshot = NULL;

  mark (repo, &snapshot);
  ags_recorder_end_turn (ags_checkout_get_recorder (repo->checkout),
                         g_steal_pointer (&repo->turns[session]));
}

const char *
repo_run_turn (Repo *repo, guint session, const char *script)
{
  const char *id = repo_begin_turn (repo, session);

  repo_run (repo, script);
  repo_call_tool (repo, session, AGS_TOOL_COMMAND, NULL);
  repo_end_turn (repo, session);
  return id;
}

GPtrArray *
repo_list (Repo *repo, AgsScope scope, const char *execution_id)
{
  g_autoptr (AgsSnapshot) snapshot = NULL;
  g_autoptr (GError) error = NULL;
  GPtrArray *files = ags_listing_make (
      repo->checkout, &(AgsListingRequest){ scope, repo->sessions[0], execution_id }, &snapshot,
      &error);

  g_assert_no_error (error);
  return files;
}

const char *
repo_describe (Repo *repo, AgsScope scope, const char *execution_id)
{
  g_autoptr (GPtrArray) files = repo_list (repo, scope, execution_id);
  GString *text = g_string_new (NULL);

  for (guint i = 0; i < files->len; i++)
    {
      AgsListedFile *file = files->pdata[i];

      g_string_append_printf (text, "%s%s%s:", i > 0 ? "\n" : "",
                              file->stage == AGS_STAGE_STAGED ? "staged " : "", file->diff->path);
      for (guint j = 0; j < file->diff->lines->len; j++)
        {
          const AgsDiffLine *line = ags_changed_file_get_line (file->diff, j);
          const AgsAuthor *author = ags_listed_file_get_author (file, j);

          if (author != NULL)
            g_string_append_printf (text, " %c%s/%c", line->kind == AGS_LINE_ADDED ? '+' : '-',
                                    line->text, "sou?"[author->kind]);
        }
    }
  return keep (g_string_free (text, FALSE));
}

GArray *
repo_pick (AgsListedFile *file, int nth_hunk)
{
  GArray *picks = ags_picks_new ();
  AgsPick pick = { g_object_ref (file) };
  guint hunk = 0;

  if (nth_hunk >= 0)
    {
      while (nth_hunk-- > 0 && ags_hunk_get_end (file->diff, hunk) < file->diff->lines->len)
        hunk = ags_hunk_get_end (file->diff, hunk);
      pick.hunks = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint)), &hunk, 1);
    }
  return g_array_append_val (picks, pick);
}
