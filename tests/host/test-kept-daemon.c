/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A server that outlives the link and the app. */

#include "config.h"

#include <glib/gstdio.h>

#include "ags-test-machine.h"
#include "base/ags-fiber.h"
#include "host/ags-daemon.h"
#include "host/ags-kept-process.h"
#include "host/ags-server-run.h"

#define OWNER "server-1"
/* It ends by itself, in case a test fails. */
#define SERVE                                                                                      \
  "echo $$ >> runs; for i in $(seq 6000); do test -e go && break; sleep 0.02; done; "              \
  "echo listening on http://127.0.0.1:1; exec sleep 120"

#define WAIT_UNTIL(condition)                                                                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;                                \
    while (!(condition))                                                                           \
      {                                                                                            \
        g_assert_cmpint (g_get_monotonic_time (), <, deadline);                                    \
        pass (10);                                                                                 \
      }                                                                                            \
  }                                                                                                \
  G_STMT_END

typedef struct
{
  AgsTestMachine *machine;
  AgsDaemon *daemon;
  guint n_ready;
} Fixture;

static gboolean has_service;
static guint n_searches;
static guint n_awaits;

static void
set_flag (gpointer flag)
{
  *(gboolean *) flag = TRUE;
}

static void
pass (guint milliseconds)
{
  gboolean has_passed = FALSE;

  g_timeout_add_once (milliseconds, set_flag, &has_passed);
  while (!has_passed)
    g_main_context_iteration (NULL, TRUE);
}

static void
let_listen (void)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), "go", NULL);

  g_assert_true (g_file_set_contents (path, "", 0, NULL));
}

/* The process of that start, counted from 1; or 0. */
static GPid
get_run (guint number)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), "runs", NULL);
  g_autofree char *text = NULL;
  char *cursor;
  GPid pid = 0;

  g_file_get_contents (path, &text, NULL, NULL);
  for (cursor = text; text != NULL && number > 0; number--)
    pid = (GPid) g_ascii_strtoll (cursor, &cursor, 10);
  return pid;
}

/* Its parent, if it is alive; or 0. */
static GPid
get_parent (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", pid);
  g_autofree char *stat = NULL;

  if (!g_file_get_contents (path, &stat, NULL, NULL) || strstr (stat, ") Z ") != NULL)
    return 0;
  return (GPid) g_ascii_strtoll (strrchr (stat, ')') + 4, NULL, 10);
}

static void
kill_keeper (GPid agent)
{
  for (GPid pid = get_parent (agent); pid > 1; pid = get_parent (pid))
    {
      g_autofree char *path = g_strdup_printf ("/proc/%d/cmdline", pid);
      g_autofree char *words = NULL;

      g_assert_true (g_file_get_contents (path, &words, NULL, NULL));
      if (g_str_equal (words + strlen (words) + 1, "keep"))
        {
          g_assert_no_errno (kill (pid, SIGKILL));
          return;
        }
    }
  g_assert_not_reached ();
}

static void
ready_cb (Fixture *f)
{
  f->n_ready++;
}

static void
failed_cb (Fixture *f, const GError *error)
{
  g_assert_no_error (error);
}

static gboolean
find_service (AgsHost *host, char **address, char **secret)
{
  n_searches++;
  if (!has_service || !ags_host_is_reached (host))
    return FALSE;

  *address = g_strdup ("http://127.0.0.1:2");
  *secret = g_strdup ("theirs");
  return TRUE;
}

static void
await_service (AgsHost *host)
{
  n_awaits++;
  while (!has_service && ags_fiber_sleep (10, NULL))
    continue;
}

static void
reach (gpointer host)
{
  g_assert_true (ags_host_reach (host, NULL));
}

static void
set_reached (Fixture *f, gboolean is_reached)
{
  if (is_reached)
    ags_test_run_fiber (reach, f->machine->host);
  else
    ags_test_machine_cut (f->machine);
  WAIT_UNTIL (ags_host_is_reached (f->machine->host) == is_reached);
}

static void
make_daemon (Fixture *f)
{
  g_clear_object (&f->daemon);
  f->daemon = ags_daemon_new (f->machine->host, (const char *[]){ "sh", "-c", SERVE, NULL },
                              (const char *[]){ g_get_home_dir (), NULL }, "TEST_SECRET");
  ags_daemon_set_owner (f->daemon, OWNER);
  ags_daemon_set_finder (f->daemon, find_service, await_service);
  g_signal_connect_swapped (f->daemon, "ready", G_CALLBACK (ready_cb), f);
  g_signal_connect_swapped (f->daemon, "failed", G_CALLBACK (failed_cb), f);
}

static void
set_up (Fixture *f, gconstpointer data)
{
  has_service = FALSE;
  n_searches = n_awaits = 0;
  g_assert_no_errno (g_mkdir_with_parents (g_get_home_dir (), 0700));
  f->machine = ags_test_machine_new ("there", NULL);
  set_reached (f, TRUE);
  make_daemon (f);
}

static void
end_all (gpointer host)
{
  g_assert_true (ags_kept_end_all (host, OWNER, NULL));
}

static void
tear_down (Fixture *f, gconstpointer data)
{
  g_assert_finalize_object (f->daemon);
  ags_test_run_fiber (end_all, f->machine->host);
  ags_test_machine_free (f->machine);
}

static void
serve (Fixture *f)
{
  let_listen ();
  ags_daemon_start (f->daemon);
  WAIT_UNTIL (ags_daemon_is_reachable (f->daemon));
}

static void
await_memo (gpointer host)
{
  for (gboolean has_memo = FALSE; !has_memo; ags_fiber_sleep (10, NULL))
    {
      g_autoptr (GPtrArray) kept = ags_kept_list (host, OWNER, NULL);

      g_assert_cmpuint (kept->len, ==, 1);
      has_memo = ((AgsKept *) kept->pdata[0])->memo != NULL;
    }
}

static void
test_next_run_adopts_it (Fixture *f, gconstpointer data)
{
  g_autofree char *secret = NULL;

  serve (f);
  secret = g_strdup (ags_daemon_get_secret (f->daemon));
  ags_daemon_leave (f->daemon);
  ags_test_run_fiber (await_memo, f->machine->host);
  make_daemon (f);

  serve (f);
  g_assert_true (ags_daemon_is_adopted (f->daemon));
  g_assert_cmpstr (ags_daemon_get_secret (f->daemon), ==, secret);
  g_assert_cmpint (get_run (2), ==, 0);

  g_assert_no_errno (kill (get_run (1), SIGKILL));
  WAIT_UNTIL (f->n_ready == 3);
  g_assert_false (ags_daemon_is_adopted (f->daemon));
  g_assert_cmpstr (ags_daemon_get_secret (f->daemon), !=, secret);
}

static void
test_one_that_never_listened_is_ended_first (Fixture *f, gconstpointer data)
{
  AgsLaunch launch = { (GStrv) (const char *[]){ "sh", "-c", SERVE, NULL },
                       (GStrv) (const char *[]){ g_get_home_dir (), NULL },
                       .owner = (char *) OWNER };
  g_autoptr (AgsProcess) stray = ags_host_spawn (f->machine->host, &launch, NULL);

  WAIT_UNTIL (get_run (1) != 0);
  ags_kept_process_leave (AGS_KEPT_PROCESS (stray));

  ags_daemon_start (f->daemon);
  WAIT_UNTIL (get_run (2) != 0);
  g_assert_cmpint (get_parent (get_run (1)), ==, 0);
}

static void
test_it_outlives_the_link (Fixture *f, gconstpointer data)
{
  serve (f);
  set_reached (f, FALSE);
  g_assert_false (ags_daemon_is_reachable (f->daemon));
  set_reached (f, TRUE);

  WAIT_UNTIL (ags_daemon_is_reachable (f->daemon));
  g_assert_cmpuint (f->n_ready, ==, 1);
  g_assert_cmpint (get_run (2), ==, 0);
}

static void
assert_is_new (AgsDaemon *daemon)
{
  g_assert_true (!ags_daemon_is_reachable (daemon) || get_run (2) != 0);
}

static void
test_one_that_died_meanwhile_gets_no_secret (Fixture *f, gconstpointer data)
{
  serve (f);
  set_reached (f, FALSE);
  kill_keeper (get_run (1));
  WAIT_UNTIL (get_parent (get_run (1)) == 0);

  g_signal_connect (f->daemon, "notify::reachable", G_CALLBACK (assert_is_new), NULL);
  set_reached (f, TRUE);
  WAIT_UNTIL (f->n_ready == 2);
}

static void
test_killed_relays_are_not_its_fault (Fixture *f, gconstpointer data)
{
  serve (f);
  for (guint i = 1; i <= 5; i++)
    {
      kill_keeper (get_run (i));
      WAIT_UNTIL (f->n_ready > i);
    }
}

static void
test_it_outlives_trouble_with_the_forward (Fixture *f, gconstpointer data)
{
  g_autofree char *obstacle =
      g_build_filename (g_get_user_runtime_dir (), "agent-shell-forwards", NULL);
  gboolean has_failed = FALSE;

  g_assert_no_errno (g_mkdir_with_parents (g_get_user_runtime_dir (), 0700));
  g_assert_true (g_file_set_contents (obstacle, "", 0, NULL));
  g_signal_handlers_disconnect_by_func (f->daemon, failed_cb, f);
  g_signal_connect_swapped (f->daemon, "failed", G_CALLBACK (set_flag), &has_failed);
  let_listen ();
  ags_daemon_start (f->daemon);
  WAIT_UNTIL (has_failed);

  g_assert_no_errno (g_unlink (obstacle));
  ags_test_run_fiber (await_memo, f->machine->host);
  serve (f);
  g_assert_cmpint (get_run (2), ==, 0);
}

static void
test_start_waits_for_the_link (Fixture *f, gconstpointer data)
{
  set_reached (f, FALSE);
  ags_daemon_start (f->daemon);
  pass (100);
  g_assert_cmpuint (n_searches, ==, 0);

  set_reached (f, TRUE);
  WAIT_UNTIL (get_run (1) != 0);
  set_reached (f, FALSE);
  let_listen ();
  set_reached (f, TRUE);
  WAIT_UNTIL (f->n_ready == 1);
  g_assert_cmpint (get_run (2), ==, 0);
}

static void
test_deadline_stands_still_without_a_link (Fixture *f, gconstpointer data)
{
  AgsLaunch launch = { (GStrv) (const char *[]){ "sh", "-c", SERVE, NULL },
                       (GStrv) (const char *[]){ g_get_home_dir (), NULL },
                       .owner = (char *) OWNER };
  g_autoptr (AgsServerRun) run = ags_server_run_start (f->machine->host, &launch, "x", 20, NULL);
  gboolean has_timed_out = FALSE;

  g_signal_connect_swapped (run, "timed-out", G_CALLBACK (set_flag), &has_timed_out);
  ags_ssh_host_disconnect (AGS_SSH_HOST (f->machine->host));
  pass (100);
  g_assert_false (has_timed_out);

  set_reached (f, TRUE);
  WAIT_UNTIL (has_timed_out);
}

static void
test_borrowed_one_is_found_again_on_each_link (Fixture *f, gconstpointer data)
{
  has_service = TRUE;
  serve (f);
  set_reached (f, FALSE);
  ags_daemon_look_again (f->daemon);
  pass (100);
  g_assert_cmpuint (n_searches, ==, 1);

  has_service = FALSE;
  set_reached (f, TRUE);
  WAIT_UNTIL (n_searches > 2);
  g_assert_false (ags_daemon_is_reachable (f->daemon));

  has_service = TRUE;
  WAIT_UNTIL (ags_daemon_is_reachable (f->daemon));
  g_assert_cmpuint (f->n_ready, ==, 1);
  g_assert_cmpint (get_run (1), ==, 0);
}

static void
test_watch_is_kept_there (Fixture *f, gconstpointer data)
{
  serve (f);
  ags_daemon_set_watchful (f->daemon, TRUE);
  WAIT_UNTIL (n_awaits == 1);
  g_assert_cmpuint (n_searches, ==, 1);

  has_service = TRUE;
  WAIT_UNTIL (ags_daemon_is_borrowed (f->daemon) && get_parent (get_run (1)) == 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

#define ADD(path, test) g_test_add ("/kept-daemon/" path, Fixture, NULL, set_up, test, tear_down)
  ADD ("next-run-adopts-it", test_next_run_adopts_it);
  ADD ("one-that-never-listened-is-ended-first", test_one_that_never_listened_is_ended_first);
  ADD ("it-outlives-the-link", test_it_outlives_the_link);
  ADD ("one-that-died-meanwhile-gets-no-secret", test_one_that_died_meanwhile_gets_no_secret);
  ADD ("killed-relays-are-not-its-fault", test_killed_relays_are_not_its_fault);
  ADD ("it-outlives-trouble-with-the-forward", test_it_outlives_trouble_with_the_forward);
  ADD ("start-waits-for-the-link", test_start_waits_for_the_link);
  ADD ("deadline-stands-still-without-a-link", test_deadline_stands_still_without_a_link);
  ADD ("borrowed-one-is-found-again-on-each-link", test_borrowed_one_is_found_again_on_each_link);
  ADD ("watch-is-kept-there", test_watch_is_kept_there);

  return g_test_run ();
}
