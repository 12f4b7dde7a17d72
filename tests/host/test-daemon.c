/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib/gstdio.h>

#include "host/ags-daemon.h"
#include "host/ags-native-host.h"

#define LISTEN "echo \"stand-in listening on http://127.0.0.1:$$ (pid as port)\"; "
#define STAY "exec sleep 600"

/* Leaves the ids of the guard, the agent, a child, and an orphan that has left the process group
 * and ignores SIGTERM. */
#define FAMILY                                                                                     \
  "sleep 600 & child=$!; "                                                                         \
  "orphan=$(setsid sh -c 'trap \"\" TERM; sleep 600 >&- & echo $!'); "                             \
  "echo $PPID $$ $child $orphan > pids; " LISTEN STAY

enum
{
  GUARD,
  AGENT,
  CHILD,
  ORPHAN,
  FAMILY_SIZE,
};

typedef struct
{
  AgsDaemon *agent;
  guint n_ready;
  GError *error;
} Watch;

static const char *test_program;

static void
ready_cb (Watch *watch)
{
  watch->n_ready++;
}

static void
failed_cb (Watch *watch, const GError *error)
{
  g_assert_no_error (watch->error);
  watch->error = g_error_copy (error);
}

static void
watch_clear (Watch *watch)
{
  g_assert_finalize_object (watch->agent);
  g_clear_error (&watch->error);
  while (g_main_context_iteration (NULL, FALSE))
    continue;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Watch, watch_clear)

static const char *
get_folder (void)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_home_dir (), 0700));
  return g_get_home_dir ();
}

static void
start_in (Watch *watch, const char *folder, const char *program, const char *script)
{
  watch->agent =
      ags_daemon_new (ags_native_host_get (), (const char *[]){ program, "-c", script, NULL },
                      (const char *[]){ folder, NULL }, "TEST_SECRET");
  g_signal_connect_swapped (watch->agent, "ready", G_CALLBACK (ready_cb), watch);
  g_signal_connect_swapped (watch->agent, "failed", G_CALLBACK (failed_cb), watch);
  ags_daemon_start (watch->agent);
  g_assert_no_error (watch->error);
}

static void
start (Watch *watch, const char *script)
{
  start_in (watch, get_folder (), "sh", script);
}

static void
wait_for_ready (Watch *watch, guint count)
{
  while (watch->n_ready < count && watch->error == NULL)
    g_main_context_iteration (NULL, TRUE);

  g_assert_no_error (watch->error);
}

static void
wait_for_failure (Watch *watch, int code, const char *message)
{
  while (watch->error == NULL)
    g_main_context_iteration (NULL, TRUE);

  g_assert_error (watch->error, G_IO_ERROR, code);
  g_assert_cmpstr (watch->error->message, ==, message);
  g_assert_null (ags_daemon_get_address (watch->agent));
}

static char *
read_note (const char *name)
{
  g_autofree char *path = g_build_filename (get_folder (), name, NULL);
  char *text = NULL;

  g_assert_true (g_file_get_contents (path, &text, NULL, NULL));
  return text;
}

/* An orphan stays a zombie where the first process does not reap. */
static gboolean
is_alive (GPid pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", pid);
  g_autofree char *stat = NULL;

  return g_file_get_contents (path, &stat, NULL, NULL) && strstr (stat, ") Z ") == NULL;
}

static void
read_family (GPid *family)
{
  g_autofree char *text = read_note ("pids");
  char *cursor = text;

  for (guint i = 0; i < FAMILY_SIZE; i++)
    {
      family[i] = g_ascii_strtoll (cursor, &cursor, 10);
      g_assert_cmpint (family[i], >, 1);
    }
}

static void
wait_until_gone (const GPid *pids, guint count)
{
  gint64 deadline = g_get_monotonic_time () + G_TIME_SPAN_MINUTE;

  for (guint i = 0; i < count; i++)
    while (is_alive (pids[i]))
      {
        g_assert_cmpint (g_get_monotonic_time (), <, deadline);
        g_usleep (10 * G_TIME_SPAN_MILLISECOND);
      }
}

static void
test_environment (void)
{
  g_auto (Watch) watch = { 0 };
  g_auto (Watch) other = { 0 };
  g_autofree char *expected = NULL;
  g_autofree char *seen = NULL;

  start (
      &watch,
      "echo \"$TEST_SECRET,$AGENT_SHELL_TOKEN,$SOUP_FORCE_HTTP1,$USERS_OWN\" > env; " LISTEN STAY);
  wait_for_ready (&watch, 1);

  seen = read_note ("env");
  expected = g_strdup_printf ("%s,,,kept\n", ags_daemon_get_secret (watch.agent));
  g_assert_cmpstr (seen, ==, expected);

  start (&other, STAY);
  g_assert_cmpuint (strlen (ags_daemon_get_secret (other.agent)), >=, 32);
  g_assert_cmpstr (ags_daemon_get_secret (other.agent), !=, ags_daemon_get_secret (watch.agent));
}

static void
test_address_amid_noise (void)
{
  g_auto (Watch) watch = { 0 };

  start (&watch, "head -c 300000 /dev/zero; yes | head -c 300000 >&2; "
                 "printf '\\377 listening on \\033[1mhttp://127.0.0.1:41'; sleep 0.1; "
                 "printf '96\\033[0m\\r\\nlistening on http://127.0.0.1:1\\n'; " STAY);
  g_assert_null (ags_daemon_get_address (watch.agent));
  wait_for_ready (&watch, 1);
  g_assert_cmpstr (ags_daemon_get_address (watch.agent), ==, "http://127.0.0.1:4196");
}

static void
test_stop (void)
{
  g_auto (Watch) watch = { 0 };
  GPid family[FAMILY_SIZE];

  start (&watch, FAMILY);
  wait_for_ready (&watch, 1);
  read_family (family);
  for (guint i = 0; i < FAMILY_SIZE; i++)
    g_assert_true (is_alive (family[i]));

  ags_daemon_stop (watch.agent);
  g_assert_null (ags_daemon_get_address (watch.agent));
  wait_until_gone (family, FAMILY_SIZE);
}

static void
test_stop_is_polite (void)
{
  g_auto (Watch) watch = { 0 };
  g_autofree char *pid = NULL;
  g_autofree char *note = NULL;

  start (&watch, "trap 'echo saved > note; exit' TERM; echo $$ > pid; sleep 600 & " LISTEN "wait");
  wait_for_ready (&watch, 1);
  pid = read_note ("pid");

  ags_daemon_stop (watch.agent);
  wait_until_gone (&(GPid){ g_ascii_strtoll (pid, NULL, 10) }, 1);
  note = read_note ("note");
  g_assert_cmpstr (note, ==, "saved\n");
}

static void
test_agent_killed (void)
{
  g_auto (Watch) watch = { 0 };
  g_autofree char *secret = NULL;
  g_autofree char *address = NULL;
  GPid family[FAMILY_SIZE];

  start (&watch, FAMILY);
  wait_for_ready (&watch, 1);
  secret = g_strdup (ags_daemon_get_secret (watch.agent));
  read_family (family);

  g_assert_no_errno (kill (family[AGENT], SIGKILL));
  wait_for_ready (&watch, 2);
  for (guint i = 0; i < FAMILY_SIZE; i++)
    g_assert_false (is_alive (family[i]));

  read_family (family);
  address = g_strdup_printf ("http://127.0.0.1:%d", family[AGENT]);
  g_assert_cmpstr (ags_daemon_get_address (watch.agent), ==, address);
  g_assert_cmpstr (ags_daemon_get_secret (watch.agent), ==, secret);

  ags_daemon_stop (watch.agent);
  wait_until_gone (family, FAMILY_SIZE);
}

static void
test_guard_killed (void)
{
  g_auto (Watch) watch = { 0 };
  GPid family[FAMILY_SIZE];

  start (&watch, "sleep 600 & echo $PPID $$ $! $! > pids; " LISTEN STAY);
  wait_for_ready (&watch, 1);
  read_family (family);

  g_assert_no_errno (kill (family[GUARD], SIGKILL));
  wait_for_ready (&watch, 2);
  wait_until_gone (family, FAMILY_SIZE);
}

/* This program again, standing in for the app. */
static int
play_app (const char *folder)
{
  Watch watch = { 0 };

  g_assert_no_errno (setpgid (0, 0));
  start_in (&watch, folder, "sh", FAMILY);
  wait_for_ready (&watch, 1);

  return kill (0, SIGKILL);
}

static void
test_app_killed (void)
{
  g_autoptr (GSubprocess) app =
      g_subprocess_new (0, NULL, test_program, "--play-app", get_folder (), NULL);
  GPid family[FAMILY_SIZE];

  g_assert_true (g_subprocess_wait (app, NULL, NULL));
  g_assert_cmpint (g_subprocess_get_term_sig (app), ==, SIGKILL);

  read_family (family);
  wait_until_gone (family, FAMILY_SIZE);
}

static void
test_keeps_quitting (void)
{
  g_auto (Watch) watch = { 0 };
  g_autofree char *runs = NULL;

  start (&watch, "test -e mended && { " LISTEN STAY "; }; printf x >> runs; seq 5000 >&2; "
                 "printf '\\033[31mbad key %s\\377\\033[0m\\n' $TEST_SECRET >&2; "
                 "test $(cat runs) = xxxx && touch mended; exit 3");
  wait_for_failure (&watch, G_IO_ERROR_FAILED,
                    "“sh” keeps quitting as it starts (exit status 3).\n\n"
                    "4990\n4991\n4992\n4993\n4994\n4995\n4996\n4997\n4998\n4999\n5000\nbad key …�");
  runs = read_note ("runs");
  g_assert_cmpstr (runs, ==, "xxxx");

  g_clear_error (&watch.error);
  ags_daemon_start (watch.agent);
  wait_for_ready (&watch, 1);
}

static void
test_keeps_crashing (void)
{
  g_auto (Watch) watch = { 0 };

  start (&watch, LISTEN "kill -KILL $$");
  wait_for_failure (&watch, G_IO_ERROR_FAILED, "“sh” keeps crashing as it starts (Killed).");
}

static void
test_deadline (void)
{
  g_auto (Watch) watch = { 0 };

  start (&watch, STAY);
  ags_daemon_set_start_timeout (watch.agent, 1);
  wait_for_failure (&watch, G_IO_ERROR_TIMED_OUT, "“sh” took too long to start.");
}

static void
test_missing (void)
{
  g_auto (Watch) no_program = { 0 };
  g_auto (Watch) no_folder = { 0 };

  start_in (&no_program, get_folder (), "ags-no-agent", "");
  wait_for_failure (&no_program, G_IO_ERROR_NOT_FOUND, "“ags-no-agent” is not installed.");

  start_in (&no_folder, "/ags-no-folder", "sh", STAY);
  wait_for_failure (&no_folder, G_IO_ERROR_NOT_FOUND,
                    "The folder “/ags-no-folder” does not exist.");
}

int
main (int argc, char **argv)
{
  if (argc == 3 && g_str_equal (argv[1], "--play-app"))
    return play_app (argv[2]);

  test_program = argv[0];
  g_setenv ("AGENT_SHELL_TOKEN", "another server’s", TRUE);
  g_setenv ("SOUP_FORCE_HTTP1", "1", TRUE);
  g_setenv ("USERS_OWN", "kept", TRUE);
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  g_test_add_func ("/daemon/environment", test_environment);
  g_test_add_func ("/daemon/address-amid-noise", test_address_amid_noise);
  g_test_add_func ("/daemon/stop", test_stop);
  g_test_add_func ("/daemon/stop-is-polite", test_stop_is_polite);
  g_test_add_func ("/daemon/agent-killed", test_agent_killed);
  g_test_add_func ("/daemon/guard-killed", test_guard_killed);
  g_test_add_func ("/daemon/app-killed", test_app_killed);
  g_test_add_func ("/daemon/keeps-quitting", test_keeps_quitting);
  g_test_add_func ("/daemon/keeps-crashing", test_keeps_crashing);
  g_test_add_func ("/daemon/deadline", test_deadline);
  g_test_add_func ("/daemon/missing", test_missing);

  return g_test_run ();
}
