/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A kept process, at the end of a link that fails. */

#include "config.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#include "ags-test-kept.h"
#include "ags-test-machine.h"
#include "net/ags-error.h"
#include "wire/ags-keeping.h"
#include "wire/ags-wire.h"

#define ALL G_MAXSIZE
#define MIB ((gsize) 1 << 20)

/* Says its own id, and that of an orphan which has left its process group. */
#define FAMILY "echo $$; (setsid sleep 600 & echo $!); exec cat"

static void
expect_last_words (gpointer process, const char *words)
{
  g_autofree char *found = ags_process_dup_last_words (process);

  g_assert_cmpstr (found, ==, words);
}

static AgsKeptProcess *
adopt (AgsHost *host, AgsKeptProcess *process, guint64 from)
{
  return ags_kept_process_adopt (host, OWNER, ags_kept_process_get_name (process), from);
}

static void
test_talks (AgsHost *host)
{
  g_autofree char *words = NULL;
  const char *folders[] = { "/ags-no-folder", "/usr", NULL };
  const char *variables[] = { "WORD=a b'$(touch x)", NULL };
  g_autoptr (AgsKeptProcess) process = start_launch (
      host, "cat; echo \"$WORD,$PWD,$AGS_RELAY_FOLDER\"; seq 50000 >&2; exit 3",
      (AgsLaunch){
          .folders = (GStrv) folders, .variables = (GStrv) variables, .takes_input = TRUE });

  AWAIT_THAT (ags_kept_process_is_attached (process));
  say (process, "one\nt");
  say (process, "wo\nnever a line");
  g_output_stream_close (ags_process_get_stdin (AGS_PROCESS (process)), NULL, NULL);

  expect_line (process, "one");
  expect_line (process, "two");
  expect_line (process, "a b'$(touch x),/usr,");
  expect_line (process, NULL);
  g_assert_cmpint (await_status (process), ==, 3);
  g_assert_false (ags_kept_process_is_attached (process));
  words = ags_process_dup_last_words (AGS_PROCESS (process));
  g_assert_true (g_str_has_suffix (words, "\n49999\n50000"));
}

static void
test_talks_over_the_trunk (AgsHost *unused)
{
  g_autoptr (AgsTestMachine) machine = ags_test_machine_new ("there", NULL);
  g_autoptr (AgsKeptProcess) process = NULL;

  g_assert_true (ags_host_reach (machine->host, NULL));
  process = start_script (machine->host, "echo \"[$AGS_RELAY_FOLDER]\"; exec cat");
  expect_line (process, "[]");
  ags_test_machine_cut (machine);
  say (process, "meanwhile\n");
  AWAIT_THAT (!ags_host_is_reached (machine->host));
  g_assert_true (ags_host_reach (machine->host, NULL));
  expect_line (process, "meanwhile");

  g_assert_true (ags_kept_end_all (machine->host, OWNER, NULL));
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_VANISHED);
  ags_kept_process_leave (process);
}

static void
forward_ssh_agent (AgsTestMachine *machine, const char *socket)
{
  ags_ssh_host_disconnect (AGS_SSH_HOST (machine->host));
  machine->environment = g_environ_setenv (machine->environment, "SSH_AUTH_SOCK", socket, TRUE);
  g_assert_true (ags_host_reach (machine->host, NULL));
}

static void
test_follows_a_forwarded_ssh_agent (AgsHost *unused)
{
  static const char script[] =
      "while read -r _; do basename \"$(readlink -m \"$SSH_AUTH_SOCK\")\"; done";
  g_autoptr (AgsTestMachine) machine = ags_test_machine_new ("there", NULL);
  g_autofree char *profile = g_build_filename (g_get_home_dir (), ".profile", NULL);
  int home = open (g_get_home_dir (), O_RDONLY | O_CLOEXEC);
  /* The path of a test's home is too long for a socket. */
  g_autofree char *cache = g_strdup_printf ("/proc/%d/fd/%d", getpid (), home);
  g_autofree char *links = g_build_filename (cache, AGS_KEEPING_ROOT, AGS_KEEPING_SSH_AGENTS, NULL);
  g_autoptr (AgsKeptProcess) forwarded = NULL;
  g_autoptr (AgsKeptProcess) own = NULL;

  machine->environment = g_environ_setenv (machine->environment, "XDG_CACHE_HOME", cache, TRUE);
  forward_ssh_agent (machine, "first");
  forwarded = start_script (machine->host, script);
  say (forwarded, "\n");
  expect_line (forwarded, "first");

  g_assert_true (g_file_set_contents (profile, "export SSH_AUTH_SOCK=own", -1, NULL));
  forward_ssh_agent (machine, "second");
  own = start_script (machine->host, script);
  say (forwarded, "\n");
  expect_line (forwarded, "second");
  say (own, "\n");
  expect_line (own, "own");

  g_assert_true (ags_kept_end_all (machine->host, OWNER, NULL));
  ags_kept_process_leave (forwarded);
  ags_kept_process_leave (own);
  g_assert_no_errno (g_rmdir (links));
  close (home);
}

static void
expect_cannot_run (AgsHost *host, AgsLaunch launch, const char *words)
{
  g_autoptr (AgsKeptProcess) process = start_launch (host, "true", launch);

  g_assert_null (ags_process_get_stdin (AGS_PROCESS (process)));
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_CANNOT_RUN);
  expect_last_words (process, words);
}

static void
test_cannot_run (AgsHost *host)
{
  g_assert_no_errno (g_mkdir_with_parents (g_get_user_cache_dir (), 0700));
  {
    g_autofree char *root = g_build_filename (g_get_user_cache_dir (), "agent-shell-relay", NULL);

    g_assert_true (g_file_set_contents (root, "", 0, NULL));
    expect_cannot_run (host, (AgsLaunch){ 0 }, "“sh” could not be started: Not a directory");
    g_assert_no_errno (unlink (root));
  }

  expect_cannot_run (host, (AgsLaunch){ .argv = (GStrv) (const char *[]){ "ags-none", NULL } },
                     "“ags-none” is not installed.");
  expect_cannot_run (host, (AgsLaunch){ .folders = (GStrv) (const char *[]){ "/a b", "/c", NULL } },
                     "The folder “/a b” does not exist.");
}

static void
test_relay_that_never_answers (AgsHost *host)
{
  ags_test_link_set_program (host, "false");
  expect_cannot_run (host, (AgsLaunch){ 0 },
                     "“sh” could not be started: The relay did not answer.");
}

static void
test_resumes (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "tee heard");
  g_autoptr (GError) error = NULL;

  say (process, "one\n");
  expect_line (process, "one");

  /* It arrives, but we do not learn so. */
  ags_test_link_silence (host, ALL, 0);
  say (process, "two\n");
  ags_fiber_sleep (50, NULL);
  ags_test_link_cut (host);
  g_assert_false (ags_kept_process_is_attached (process));
  say (process, "three\n");
  g_assert_false (ags_kept_process_flush (process, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_DROPPED);

  ags_test_link_mend (host);
  flush (process);
  expect_line (process, "two");
  expect_line (process, "three");
  AWAIT_THAT (ags_kept_process_is_attached (process));

  ags_test_link_kill_bridges (host);
  say (process, "four\n");
  flush (process);
  expect_line (process, "four");
}

static void
test_outlasts_a_passing_failure (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "echo; exec cat");
  g_autoptr (GBytes) refusal = NULL;
  AgsWireBuffer out = { 0 };
  size_t beginning = ags_wire_begin (&out, AGS_KEEPING_REFUSED);

  ags_wire_put_number (&out, AGS_KEEPING_FAILED);
  ags_wire_put_number (&out, EMFILE);
  ags_wire_end (&out, beginning);
  refusal = g_bytes_new_take (out.memory, out.end);

  expect_line (process, "");
  ags_test_link_cut (host);
  ags_test_link_play (host, refusal);
  ags_test_link_mend (host);
  say (process, "one\n");
  expect_line (process, "one");
}

static void
replace_link (gpointer host)
{
  ags_test_link_cut (host);
  ags_test_link_mend (host);
}

static void
test_flush_tells_of_a_lost_link (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "cat");
  g_autoptr (GError) error = NULL;

  ags_test_link_silence (host, 0, 0);
  say (process, "one\n");
  g_idle_add_once (replace_link, host);
  g_assert_false (ags_kept_process_flush (process, &error));
  g_assert_cmpstr (error->message, ==, "Cut");
  expect_line (process, "one");
}

static void
test_starts_once (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = NULL;

  ags_test_link_silence (host, ALL, 0);
  process = start_script (host, "[ -e ran ] && echo again; echo $$; touch ran");
  AWAIT_THAT (is_in_home ("ran"));
  ags_test_link_cut (host);
  ags_test_link_settle (host, FALSE);
  ags_fiber_sleep (100, NULL);

  ags_test_link_mend (host);
  read_pid (process);
  expect_line (process, NULL);
  g_assert_cmpint (await_status (process), ==, 0);
}

static void
test_late_start_runs_nothing (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = NULL;
  g_autofree char *name = NULL;

  ags_test_link_silence (host, 0, 0);
  process = start_script (host, "echo $$; [ -e ran ] && touch again; touch ran; exec cat");
  name = g_strdup (ags_kept_process_get_name (process));
  replace_link (host);
  read_pid (process);
  AWAIT_THAT (is_in_home ("ran"));
  g_clear_object (&process);
  AWAIT_THAT (!has_journal (name));

  ags_test_link_settle (host, TRUE);
  ags_fiber_sleep (300, NULL);
  g_assert_false (is_in_home ("again"));
  AWAIT_THAT (!has_journal (name));
}

static void
test_late_greeting_displaces_nobody (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "cat");
  GPid keeper;

  AWAIT_THAT (ags_kept_process_is_attached (process));
  keeper = find_keeper (process);
  replace_link (host);
  ags_test_link_silence (host, 0, 0);
  say (process, "one\n");
  replace_link (host);
  expect_line (process, "one");

  g_signal_connect (process, "notify::attached", G_CALLBACK (abort), NULL);
  ags_test_link_settle (host, TRUE);
  ags_fiber_sleep (200, NULL);
  say (process, "two\n");
  expect_line (process, "two");
  g_assert_cmpint (find_keeper (process), ==, keeper);
  g_signal_handlers_disconnect_by_func (process, abort, NULL);
}

static void
test_ends_on_the_next_link (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) ended = start_script (host, FAMILY);
  g_autoptr (AgsKeptProcess) dropped = start_script (host, FAMILY);
  g_autofree char *name = g_strdup (ags_kept_process_get_name (dropped));
  GPid pids[] = { read_pid (ended), read_pid (ended), read_pid (dropped), read_pid (dropped) };

  ags_test_link_cut (host);
  ags_process_end (AGS_PROCESS (ended));
  g_clear_object (&dropped);
  ags_fiber_sleep (50, NULL);
  g_assert_true (is_alive (pids[0]) && is_alive (pids[2]));

  ags_test_link_mend (host);
  g_assert_cmpint (await_status (ended), ==, 128 + SIGTERM);
  AWAIT_THAT (!has_journal (name));
  for (gsize i = 0; i < G_N_ELEMENTS (pids); i++)
    g_assert_false (is_alive (pids[i]));
  g_assert_true (has_journal (ags_kept_process_get_name (ended)));
}

static void
test_is_adopted (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) first = start_script (host, "cat");
  g_autoptr (AgsKeptProcess) second = NULL;
  g_autoptr (AgsKeptProcess) third = NULL;
  g_autoptr (GPtrArray) ours = NULL;
  g_autoptr (GPtrArray) left = NULL;
  g_autoptr (AgsEntry) memo = NULL;
  gint64 start = g_get_real_time () / 1000;
  const AgsKept *kept;

  say (first, "one\n");
  expect_line (first, "one");
  g_assert_cmpint (ags_kept_process_get_read_time (first), >=, start);
  ours = ags_kept_list (host, OWNER, NULL);
  g_assert_cmpuint (ours->len, ==, 0);

  add_memo (first, "memo");
  say (first, "two\n");
  expect_line (first, "two");
  ags_kept_process_leave (first);
  ags_process_end (AGS_PROCESS (first));

  left = ags_kept_list (host, OWNER, NULL);
  g_assert_cmpuint (left->len, ==, 1);
  kept = left->pdata[0];
  g_assert_cmpstr (kept->name, ==, ags_kept_process_get_name (first));
  g_assert_true (kept->is_running);
  g_assert_cmpmem (g_bytes_get_data (kept->memo, NULL), g_bytes_get_size (kept->memo), "memo", 4);
  g_clear_object (&first);

  second = ags_kept_process_adopt (host, OWNER, kept->name, kept->memo_from);
  say (second, "three\n");
  memo = ags_kept_process_read_past (second, NULL);
  g_assert_cmpint (memo->kind, ==, AGS_ENTRY_MEMO);
  g_assert_cmpuint (memo->memo_from, ==, kept->memo_from);
  g_assert_cmpint (memo->time, >=, start);
  flush (second);
  replace_link (host);
  expect_past (second, "<two\n>two\n");
  expect_line (second, "three");

  /* One that is left as it ends keeps its journal. */
  ags_test_link_cut (host);
  ags_process_end (AGS_PROCESS (second));
  ags_kept_process_leave (second);
  ags_test_link_mend (host);
  AWAIT_THAT (G_OBJECT (second)->ref_count == 1);

  third = ags_kept_process_adopt (host, OWNER, kept->name, G_MAXUINT64);
  expect_past (third, "");
  g_assert_cmpint (await_status (third), ==, 128 + SIGTERM);
}

static void
test_fences (AgsHost *host)
{
  g_autoptr (AgsHost) other = ags_test_link_new ();
  g_autoptr (AgsKeptProcess) old = start_script (host, "cat");
  g_autoptr (AgsKeptProcess) new = NULL;
  g_autofree char *unfinished = g_strnfill (MIB, 'x');
  g_autoptr (GError) error = NULL;

  say (old, "one\n");
  expect_line (old, "one");
  ags_test_link_silence (host, MIB / 2, ALL);
  say (old, unfinished);
  say (old, "\nlate\n");
  AWAIT_THAT (measure_journal (old) > MIB / 4);

  new = adopt (other, old, 0);
  expect_past (new, "<one\n>one\n");
  ags_test_link_mend (host);
  g_assert_false (ags_kept_process_flush (old, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_GONE);
  g_assert_cmpint (await_status (old), ==, AGS_EXIT_VANISHED);
  expect_last_words (old, "Agent Shell has taken it over from somewhere else.");

  /* It is no longer ours to delete. */
  g_clear_object (&old);
  AWAIT_THAT (G_OBJECT (host)->ref_count == 1);
  say (new, "two\n");
  expect_line (new, "two");
  ags_kept_process_leave (new);
}

static void
test_keeper_is_killed (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "echo why >&2; " FAMILY);
  g_autoptr (AgsKeptProcess) later = NULL;
  g_autoptr (GPtrArray) kept = NULL;
  g_autofree char *past = NULL;
  GPid agent = read_pid (process), orphan = read_pid (process);
  gsize size;

  AWAIT_THAT ((g_free (past), past = ags_process_dup_last_words (AGS_PROCESS (process)), *past));
  ags_test_link_silence (host, ALL, 0);
  size = measure_journal (process);
  say (process, "unheard\n");
  AWAIT_THAT (measure_journal (process) >= size + 2 * 57);
  kill (find_keeper (process), SIGKILL);
  replace_link (host);

  expect_line (process, "unheard");
  expect_line (process, NULL);
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_VANISHED);
  g_assert_false (is_alive (agent) || is_alive (orphan));
  flush (process);

  ags_kept_process_leave (process);
  kept = ags_kept_list (host, OWNER, NULL);
  g_assert_false (((AgsKept *) kept->pdata[0])->is_running);
  g_assert_null (((AgsKept *) kept->pdata[0])->memo);

  later = adopt (host, process, 0);
  g_signal_connect (later, "notify::attached", G_CALLBACK (abort), NULL);
  g_free (past);
  past = read_past (later);
  g_assert_true (g_str_has_suffix (past, "\n<unheard\n>unheard\n"));
  g_assert_cmpint (await_status (later), ==, AGS_EXIT_VANISHED);
  expect_last_words (later, "why");
}

static void
test_guard_is_killed (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "sleep 600 & echo $!; echo $PPID; wait");
  GPid child = read_pid (process);

  kill (read_pid (process), SIGKILL);
  g_assert_cmpint (await_status (process), ==, 128 + SIGKILL);
  AWAIT_THAT (!is_alive (child));
}

static void
test_journal_is_gone (AgsHost *host)
{
  g_autoptr (AgsHost) other = ags_test_link_new ();
  g_autoptr (AgsKeptProcess) process = start_script (host, "echo $$; exec cat");
  g_autoptr (AgsKeptProcess) unknown = ags_kept_process_adopt (host, OWNER, "unknown", 7);
  GPid agent = read_pid (process);

  expect_past (unknown, "");
  g_assert_cmpint (await_status (unknown), ==, AGS_EXIT_VANISHED);

  ags_test_link_cut (host);
  g_assert_true (ags_kept_end_all (other, OWNER, NULL));
  g_assert_false (is_alive (agent));
  ags_test_link_mend (host);
  expect_line (process, NULL);
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_VANISHED);
}

static void
test_ends_a_keeper_that_is_stuck (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process = start_script (host, "echo $$; exec cat");
  GPid agent = read_pid (process), keeper = find_keeper (process);

  kill (keeper, SIGSTOP);
  ags_process_end (AGS_PROCESS (process));
  g_assert_cmpint (await_status (process), ==, AGS_EXIT_VANISHED);
  g_assert_false (is_alive (agent) || is_alive (keeper));
}

static void
test_long_lines (AgsHost *host)
{
  g_autofree char *line = g_strnfill (30 * MIB, 'x');
  g_autoptr (AgsKeptProcess) process = start_script (host, "head -n 1 | wc -c; exec cat");
  g_autoptr (AgsKeptProcess) later = NULL;
  g_autoptr (AgsEntry) entry = NULL;

  line[30 * MIB - 1] = '\n';
  ags_test_link_silence (host, 3 * MIB, ALL);
  say (process, line);
  AWAIT_THAT (measure_journal (process) > 2 * MIB);
  replace_link (host);
  expect_line (process, "31457280");
  g_assert_cmpuint (ags_test_link_count_bytes_back (host), <, MIB);

  later = adopt (host, process, 0);
  entry = ags_kept_process_read_past (later, NULL);
  g_assert_cmpint (entry->kind, ==, AGS_ENTRY_INPUT);
  g_assert_cmpmem (g_bytes_get_data (entry->bytes, NULL), g_bytes_get_size (entry->bytes), line,
                   30 * MIB);
}

static void
test_holds_little_that_is_unread (AgsHost *host)
{
  g_autoptr (AgsKeptProcess) process =
      start_script (host, "head -c 8000000 /dev/zero; touch all; cat");

  AWAIT_THAT (is_in_home ("all") && ags_test_link_count_bytes_back (host) > MIB / 2);
  for (int i = 0; i < 3; i++)
    {
      replace_link (host);
      say (process, "\n");
      flush (process);
    }

  ags_process_end (AGS_PROCESS (process));
  g_assert_cmpint (await_status (process), ==, 128 + SIGTERM);
  g_assert_cmpuint (ags_test_link_count_bytes_back (host), <, MIB + MIB / 4);
  {
    g_autoptr (GString) output = read_rest (process);

    g_assert_cmpuint (output->len, >=, 8000000);
  }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  add_kept_test ("/kept/talks", test_talks, NULL);
  add_kept_test ("/kept/talks-over-the-trunk", test_talks_over_the_trunk, NULL);
  add_kept_test ("/kept/follows-a-forwarded-ssh-agent", test_follows_a_forwarded_ssh_agent, NULL);
  add_kept_test ("/kept/cannot-run", test_cannot_run, NULL);
  add_kept_test ("/kept/relay-that-never-answers", test_relay_that_never_answers, NULL);
  add_kept_test ("/kept/resumes", test_resumes, NULL);
  add_kept_test ("/kept/outlasts-a-passing-failure", test_outlasts_a_passing_failure, NULL);
  add_kept_test ("/kept/flush-tells-of-a-lost-link", test_flush_tells_of_a_lost_link, NULL);
  add_kept_test ("/kept/starts-once", test_starts_once, NULL);
  add_kept_test ("/kept/late-start-runs-nothing", test_late_start_runs_nothing, NULL);
  add_kept_test ("/kept/late-greeting-displaces-nobody", test_late_greeting_displaces_nobody, NULL);
  add_kept_test ("/kept/ends-on-the-next-link", test_ends_on_the_next_link, NULL);
  add_kept_test ("/kept/is-adopted", test_is_adopted, NULL);
  add_kept_test ("/kept/fences", test_fences, NULL);
  add_kept_test ("/kept/keeper-is-killed", test_keeper_is_killed, NULL);
  add_kept_test ("/kept/guard-is-killed", test_guard_is_killed, NULL);
  add_kept_test ("/kept/journal-is-gone", test_journal_is_gone, NULL);
  add_kept_test ("/kept/ends-a-keeper-that-is-stuck", test_ends_a_keeper_that_is_stuck, NULL);
  add_kept_test ("/kept/long-lines", test_long_lines, NULL);
  add_kept_test ("/kept/holds-little-that-is-unread", test_holds_little_that_is_unread, NULL);

  return g_test_run ();
}
