/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A keeper's limits and files. */

#include "config.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <utime.h>

#include "ags-test-kept.h"
#include "net/ags-error.h"
#include "wire/ags-keeping.h"

#define BOUND 100000
#define DAY (24L * 60 * 60)
#define NOBODY 65534

static void
set_bound (void)
{
  g_setenv ("AGS_KEEPER_JOURNAL_SIZE", G_STRINGIFY (BOUND), TRUE);
}

static GString *
count_to (int last)
{
  GString *numbers = g_string_new (NULL);

  for (int i = 1; i <= last; i++)
    g_string_append_printf (numbers, "%d\n", i);
  return numbers;
}

static AgsKeptProcess *
adopt (AgsHost *host, AgsKeptProcess *process)
{
  return ags_kept_process_adopt (host, OWNER, ags_kept_process_get_name (process), 0);
}

static void
go_away (AgsHost *host)
{
  ags_test_link_cut (host);
  ags_test_link_settle (host, FALSE);
}

static void
touch (const char *name)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), name, NULL);

  g_assert_true (g_file_set_contents (path, "", 0, NULL));
}

static void
test_waits_at_its_bound (AgsHost *host)
{
  g_autoptr (GString) expected = count_to (300000);
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autoptr (AgsKeptProcess) later = NULL;
  g_autoptr (GString) output = NULL;
  g_autoptr (GPtrArray) kept = NULL;
  g_autofree char *past = NULL;

  set_bound ();
  process = start_script (host, "until [ -e go ]; do sleep 0.01; done; seq 300000; touch all");
  add_memo (process, "memo");
  flush (process);
  go_away (host);
  touch ("go");
  AWAIT_THAT (measure_journal (process) >= BOUND);
  ags_fiber_sleep (200, NULL);
  g_assert_false (is_in_home ("all"));
  g_assert_cmpuint (measure_journal (process), <, 2 * BOUND);

  ags_test_link_mend (host);
  output = read_rest (process);
  g_assert_true (g_string_equal (output, expected));
  g_assert_cmpuint (measure_journal (process), <, 4 * BOUND);

  ags_kept_process_leave (process);
  kept = ags_kept_list (host, OWNER, NULL);
  g_assert_cmpmem (g_bytes_get_data (((AgsKept *) kept->pdata[0])->memo, NULL), 4, "memo", 4);
  later = adopt (host, process);
  past = read_past (later);
  g_assert_true (g_str_has_prefix (past, "…"));
  g_assert_true (g_str_has_suffix (expected->str, past + strlen ("…")));
}

static void
test_log_drops_the_oldest (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autoptr (GString) output = NULL;

  set_bound ();
  process = start_launch (host, "until [ -e go ]; do sleep 0.01; done; seq 300000; touch all",
                          (AgsLaunch){ .owner = (char *) OWNER, .is_log = TRUE });
  AWAIT_THAT (ags_kept_process_is_attached (process));
  go_away (host);
  touch ("go");
  AWAIT_THAT (is_in_home ("all"));

  ags_test_link_mend (host);
  output = read_rest (process);
  g_assert_cmpuint (output->len, <, 3 * BOUND);
  g_assert_true (g_str_has_suffix (output->str, "\n300000\n"));
  g_assert_cmpint (await_status (process), ==, 0);
}

/* Neither way may wait for the other, when a program says much before it reads. */
static void
test_input_waits_for_a_slow_reader (AgsHost *host)
{
  g_autoptr (GString) lines = count_to (60000);
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autoptr (GString) output = NULL;

  set_bound ();
  process = start_script (host, "until [ -e go ]; do sleep 0.01; done; seq 60000; exec cat");
  for (gsize done = 0; done < lines->len; done += 10000)
    {
      g_autofree char *some = g_strndup (lines->str + done, 10000);

      say (process, some);
    }
  g_output_stream_close (ags_process_get_stdin (AGS_PROCESS (process)), NULL, NULL);
  AWAIT_THAT (measure_journal (process) >= BOUND);
  ags_fiber_sleep (300, NULL);
  g_assert_cmpuint (measure_journal (process), <, 2 * BOUND);

  touch ("go");
  output = read_rest (process);
  g_string_append_len (lines, lines->str, lines->len);
  g_assert_true (g_string_equal (output, lines));
}

static void
limit_files (GPid keeper, rlim_t size)
{
  g_assert_no_errno (prlimit (keeper, RLIMIT_FSIZE, &(struct rlimit){ size, RLIM_INFINITY }, NULL));
}

static void
test_full_disk (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process =
      start_script (host, "until [ -e go ]; do sleep 0.01; done; echo held; exec cat");
  g_autoptr (GError) error = NULL;
  GPid keeper;

  AWAIT_THAT (ags_kept_process_is_attached (process));
  keeper = find_keeper (process);
  /* In the middle of the next entry. */
  limit_files (keeper, 70);
  touch ("go");
  AWAIT_THAT (ags_kept_process_get_trouble (process) != NULL);
  say (process, "one\n");
  g_assert_false (ags_kept_process_flush (process, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_SERVER);
  g_assert_cmpstr (error->message, ==,
                   "The agent is held up, as its journal cannot be written: File too large");

  limit_files (keeper, RLIM_INFINITY);
  expect_line (process, "held");
  expect_line (process, "one");
  g_assert_null (ags_kept_process_get_trouble (process));

  limit_files (keeper, 0);
  ags_process_end (AGS_PROCESS (process));
  g_assert_cmpint (await_status (process), ==, 128 + SIGTERM);
}

static void
test_ends_when_idle (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = NULL;
  GPid agent, keeper;

  g_setenv ("AGS_KEEPER_IDLE_MS", "200", TRUE);
  process = start_script (host, "echo $$; exec cat");
  agent = read_pid (process);
  keeper = find_keeper (process);
  ags_fiber_sleep (400, NULL);
  say (process, "still here\n");
  expect_line (process, "still here");

  go_away (host);
  AWAIT_THAT (!is_alive (agent) && !is_alive (keeper));
  ags_test_link_mend (host);
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_ABANDONED);
}

static void
test_ends_without_its_folder (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "echo $$; exec cat");
  GPid agent = read_pid (process);
  g_autofree char *folder = find_kept_folder ("");

  g_assert_true (g_spawn_sync (NULL, (GStrv) (const char *[]){ "rm", "-r", folder, NULL }, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
  go_away (host);
  AWAIT_THAT (!is_alive (agent));
}

static void
check_modes (const char *path)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  GStatBuf info;

  g_assert_no_errno (g_stat (path, &info));
  g_assert_cmphex (info.st_mode & 0777, ==, folder != NULL ? 0700 : 0600);
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *inner = g_build_filename (path, name, NULL);

      check_modes (inner);
    }
}

static void
test_is_private (AgsHost *host)
{
  g_autofree char *root = g_build_filename (g_get_user_cache_dir (), "agent-shell-relay", NULL);
  const char *variables[] = { "SECRET=s3cret", NULL };
  mode_t mask = umask (0);
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autofree char *folder = NULL;

  g_assert_no_errno (g_mkdir_with_parents (root, 0755));
  process = start_launch (host,
                          "umask; ls /proc/self/fd | wc -l; grep SigIgn /proc/self/status;"
                          "echo why >&2; grep -rlsa \"$SECRET\" /proc/$PPID/cmdline ../cache; echo "
                          "none; exec sleep 600",
                          (AgsLaunch){ .variables = (GStrv) variables, .owner = (char *) OWNER });
  umask (mask);
  expect_line (process, "0000");
  expect_line (process, "4");
  {
    g_autofree char *ignored = read_line (process);

    g_assert_cmphex (strtoull (ignored + strlen ("SigIgn:"), NULL, 16)
                         & (1 << (SIGPIPE - 1) | 1 << (SIGXFSZ - 1)),
                     ==, 0);
  }
  expect_line (process, "none");
  check_modes (root);

  folder = find_kept_folder ("");
  g_assert_cmpuint (strlen (folder), >, sizeof ((struct sockaddr_un){ 0 }.sun_path));
}

static void
test_refuses_another_user (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autofree char *folder = NULL;
  g_autofree char *hello = NULL;
  gsize size;
  GPid child;
  int status;

  if (geteuid () != 0)
    {
      g_test_skip ("Only root can be another user");
      return;
    }

  process = start_script (host, "cat");
  AWAIT_THAT (ags_kept_process_is_attached (process));
  folder = find_kept_folder ("");
  g_assert_true (g_file_get_contents (FROZEN_DIR "/app", &hello, &size, NULL));

  child = fork ();
  if (child == 0)
    {
      int fd = socket (AF_UNIX, SOCK_STREAM, 0);

      if (chdir (folder) < 0 || chmod (".", 0755) < 0 || chmod ("socket", 0666) < 0
          || setuid (NOBODY) < 0
          || connect (fd, &(struct sockaddr){ AF_UNIX, "socket" }, sizeof (struct sockaddr)) < 0)
        _exit (2);
      send (fd, hello, size, MSG_NOSIGNAL);
      _exit (read (fd, hello, 1) > 0);
    }

  g_assert_no_errno (waitpid (child, &status, 0));
  g_assert_cmpint (status, ==, 0);
}

static char *
leave_journal (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "read -r _");
  GPid keeper;

  AWAIT_THAT (ags_kept_process_is_attached (process));
  keeper = find_keeper (process);
  say (process, "\n");
  await_status (process);
  ags_kept_process_leave (process);
  AWAIT_THAT (!is_alive (keeper));
  return find_kept_folder (ags_kept_process_get_name (process));
}

static guint
count_kept (AgsHost *host)
{
  g_autoptr (GPtrArray) kept = ags_kept_list (host, OWNER, NULL);

  return kept->len;
}

static void
test_leaves_others_alone (AgsHost *host)
{
  g_autofree char *here = leave_journal (host);
  g_autofree char *there = g_strconcat (here, "0", NULL);
  g_autoptr (AgsKeptProcess) ownerless =
      start_launch (host, "echo; exec sleep 600", (AgsLaunch){ 0 });
  g_autoptr (AgsKeptProcess) other =
      start_launch (host, "echo $$; exec sleep 600", (AgsLaunch){ .owner = (char *) "other" });
  GPid agent = read_pid (other);

  expect_line (ownerless, "");
  g_assert_cmpuint (count_kept (host), ==, 1);
  g_assert_cmpint (ags_kept_count_others (host, OWNER, NULL), ==, 1);

  /* As another machine with the same home would name it. */
  there[strlen (here) - 1] ^= 1;
  there[strlen (here)] = '\0';
  g_assert_no_errno (rename (here, there));
  g_assert_cmpuint (count_kept (host), ==, 0);
  g_assert_true (ags_kept_end_all (host, OWNER, NULL));
  g_assert_true (is_alive (agent));
  g_assert_cmpint (ags_kept_count_others (host, OWNER, NULL), ==, 2);
}

static void
age (const char *path, long seconds)
{
  g_autoptr (GDir) folder = g_dir_open (path, 0, NULL);
  time_t then = time (NULL) - seconds;

  g_assert_no_errno (utime (path, &(struct utimbuf){ then, then }));
  for (const char *name; folder != NULL && (name = g_dir_read_name (folder)) != NULL;)
    {
      g_autofree char *inner = g_build_filename (path, name, NULL);

      age (inner, seconds);
    }
}

static char *
leave_old_link (const char *name, gboolean is_live)
{
  g_autofree char *folder =
      g_build_filename (g_get_user_cache_dir (), AGS_KEEPING_ROOT, AGS_KEEPING_SSH_AGENTS, NULL);
  /* GLib follows links when it deletes a test's folders, so this has to be one of our own files. */
  g_autofree char *ssh_agent = g_build_filename (g_get_user_cache_dir (), name, NULL);
  char *link = g_build_filename (folder, name, NULL);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (!is_live || g_file_set_contents (ssh_agent, "", 0, NULL));
  g_assert_no_errno (symlink (ssh_agent, link));
  g_assert_no_errno (lutimes (link, (struct timeval[2]){ 0 }));
  return link;
}

static void
test_sweeps (AgsHost *host)
{
  g_autofree char *stale = leave_journal (host);
  g_autofree char *recent = leave_journal (host);
  g_autoptr (AgsKeptProcess) process = start_script (host, "cat");
  g_autofree char *running = NULL;
  g_autofree char *dead_link = leave_old_link ("dead", FALSE);
  g_autofree char *live_link = leave_old_link ("live", TRUE);

  AWAIT_THAT (ags_kept_process_is_attached (process));
  running = find_kept_folder (ags_kept_process_get_name (process));
  age (stale, 30 * DAY);
  age (recent, 20 * DAY);
  age (running, 30 * DAY);

  g_assert_cmpuint (count_kept (host), ==, 1);
  g_assert_false (g_file_test (stale, G_FILE_TEST_EXISTS));
  g_assert_true (g_file_test (running, G_FILE_TEST_EXISTS));
  g_assert_false (g_file_test (dead_link, G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno (unlink (live_link));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add_kept_test ("/keeper/waits-at-its-bound", test_waits_at_its_bound, NULL);
  add_kept_test ("/keeper/log-drops-the-oldest", test_log_drops_the_oldest, NULL);
  add_kept_test ("/keeper/input-waits-for-a-slow-reader", test_input_waits_for_a_slow_reader, NULL);
  add_kept_test ("/keeper/full-disk", test_full_disk, NULL);
  add_kept_test ("/keeper/ends-when-idle", test_ends_when_idle, NULL);
  add_kept_test ("/keeper/ends-without-its-folder", test_ends_without_its_folder, NULL);
  add_kept_test ("/keeper/is-private", test_is_private, NULL);
  add_kept_test ("/keeper/refuses-another-user", test_refuses_another_user, NULL);
  add_kept_test ("/keeper/leaves-others-alone", test_leaves_others_alone, NULL);
  add_kept_test ("/keeper/sweeps", test_sweeps, NULL);

  return g_test_run ();
}
