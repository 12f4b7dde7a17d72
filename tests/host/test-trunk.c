/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a machine does over its link, with the real relay at the other end. */

#include "config.h"

#include <fcntl.h>
#include <glib/gstdio.h>

#include "../sync/ags-fake-clock.h"
#include "ags-test-machine.h"
#include "base/ags-fiber.h"
#include "host/ags-command.h"
#include "host/ags-programs.h"
#include "host/ags-trunk-command.h"
#include "net/ags-error.h"

#define ARGV(...) ((const char *[]){ __VA_ARGS__, NULL })
#define SCRIPT(text) ARGV ("sh", "-c", text)
#define AWAIT_UNTIL(condition)                                                                     \
  while (!(condition))                                                                             \
  ags_fiber_sleep (5, NULL)

typedef void (*Test) (AgsTestMachine *machine);

/* A command that runs beside the test. */
typedef struct
{
  AgsHost *host;
  const char *const *argv;
  const GString *input;
  GError *error;
  gboolean is_over;
} Errand;

/* Its clock stands still, so that a busy computer does not pass for a silent link. */
static AgsTestMachine *
new_machine (void)
{
  g_autoptr (AgsClock) clock = ags_fake_clock_new ();

  return ags_test_machine_new ("there", clock);
}

static void
reach (AgsTestMachine *machine)
{
  g_autoptr (GError) error = NULL;

  ags_host_reach (machine->host, &error);
  g_assert_no_error (error);
}

static void
write_at_home (const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), name, NULL);
  g_autofree char *folder = g_path_get_dirname (path);

  g_assert_no_errno (g_mkdir_with_parents (folder, 0700));
  g_assert_true (g_file_set_contents_full (path, text, -1, 0, 0700, NULL));
}

static gboolean
is_at_home (const char *name)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS);
}

/* Of the process that writes its id to that file. */
static int
await_pid (const char *name)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), name, NULL);

  for (;; ags_fiber_sleep (5, NULL))
    {
      g_autofree char *text = NULL;

      if (g_file_get_contents (path, &text, NULL, NULL) && g_str_has_suffix (text, "\n"))
        return (int) g_ascii_strtoll (text, NULL, 10);
    }
}

static gboolean
is_running (int pid)
{
  g_autofree char *path = g_strdup_printf ("/proc/%d/stat", pid);
  g_autofree char *stat = NULL;

  return g_file_get_contents (path, &stat, NULL, NULL) && strstr (stat, ") Z") == NULL;
}

static void
await_relay_exit (AgsTestMachine *machine)
{
  GSubprocess *relay = ags_test_machine_get_relay (machine);

  g_assert_true (g_subprocess_wait_check_finish (
      relay, AGS_AWAIT (g_subprocess_wait_check_async, relay), NULL));
}

static void
assert_prints (AgsTestMachine *machine, const char *const *argv, const char *expected)
{
  g_auto (AgsOutcome) outcome = { 0 };
  g_autoptr (GError) error = NULL;

  ags_command_run (machine->host, argv, NULL, &outcome, &error);
  g_assert_no_error (error);
  g_assert_cmpstr (outcome.errors->str, ==, "");
  g_assert_cmpstr (outcome.output->str, ==, expected);
  g_assert_cmpint (outcome.status, ==, 0);
}

static void
run_errand (gpointer data)
{
  g_auto (AgsOutcome) outcome = { 0 };
  Errand *errand = data;

  ags_command_run (errand->host, errand->argv, errand->input, &outcome, &errand->error);
  errand->is_over = TRUE;
}

static GString *
make_noise (gsize size)
{
  GString *noise = g_string_sized_new (size);

  while (noise->len < size)
    g_string_append_len (noise, (const char *) &(int){ g_test_rand_int () }, sizeof (int));
  return noise;
}

static GString *
read_to_end (GIOStream *stream, GError **error)
{
  GInputStream *in = g_io_stream_get_input_stream (stream);
  GString *text = g_string_new (NULL);
  char chunk[65536];
  gssize size;

  while ((size = g_input_stream_read_finish (
              in, AGS_AWAIT (g_input_stream_read_async, in, chunk, sizeof chunk, 0), error))
         > 0)
    g_string_append_len (text, chunk, size);
  return text;
}

static void
assert_says (GIOStream *stream, const char *expected)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (GString) text = read_to_end (stream, &error);

  g_assert_no_error (error);
  g_assert_cmpstr (text->str, ==, expected);
}

static void
say (GIOStream *stream, const char *text)
{
  GOutputStream *out = g_io_stream_get_output_stream (stream);

  g_assert_true (g_output_stream_write_all_finish (
      out, AGS_AWAIT (g_output_stream_write_all_async, out, text, strlen (text), 0), NULL, NULL));
}

/* Gives the machine's end of it in @far. */
static GIOStream *
connect_to_test (AgsTestMachine *machine, GIOStream **far)
{
  g_autoptr (GSocketListener) listener = g_socket_listener_new ();
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) address = NULL;
  GIOStream *near;

  g_assert_true (g_socket_listener_add_address (listener, any, G_SOCKET_TYPE_STREAM,
                                                G_SOCKET_PROTOCOL_TCP, NULL, &address, NULL));
  near = ags_host_connect (machine->host, "127.0.0.1",
                           g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (address)), NULL);
  *far = G_IO_STREAM (g_socket_listener_accept_finish (
      listener, AGS_AWAIT (g_socket_listener_accept_async, listener), NULL, NULL));
  return near;
}

static void
test_knows_folders (AgsTestMachine *machine)
{
  g_autofree char *data =
      g_build_filename (g_get_home_dir (), ".local/share/agent-shell-remote", NULL);

  machine->environment = g_environ_setenv (machine->environment, "XDG_CACHE_HOME", "/ca che", TRUE);
  reach (machine);
  g_assert_cmpstr (ags_host_get_home (machine->host), ==, g_get_home_dir ());
  g_assert_cmpstr (ags_host_get_data_folder (machine->host), ==, data);
  g_assert_cmpstr (ags_ssh_host_get_relay_folder (AGS_SSH_HOST (machine->host)), ==,
                   "/ca che/agent-shell-relay");
}

static void
test_runs_commands (AgsTestMachine *machine)
{
  g_auto (AgsOutcome) failed = { 0 }, killed = { 0 }, missing = { 0 };

  reach (machine);
  assert_prints (machine, ARGV ("printf", "%s|", "a b'$(touch x)", "", "\n\xff"),
                 "a b'$(touch x)||\n\xff|");
  assert_prints (machine, ARGV ("cat"), "");
  assert_prints (machine, SCRIPT ("yes | head -n 1; ls /proc/self/fd"), "y\n0\n1\n2\n3\n");

  g_assert_true (ags_command_run (machine->host, SCRIPT ("echo out; echo why >&2; exit 3"), NULL,
                                  &failed, NULL));
  g_assert_cmpstr (failed.output->str, ==, "out\n");
  g_assert_cmpstr (failed.errors->str, ==, "why\n");
  g_assert_cmpint (failed.status, ==, 3);

  g_assert_true (ags_command_run (machine->host, SCRIPT ("kill $$"), NULL, &killed, NULL));
  g_assert_cmpint (killed.status, ==, 128 + SIGTERM);

  g_assert_true (ags_command_run (machine->host, ARGV ("ags-nothing"), NULL, &missing, NULL));
  g_assert_cmpint (missing.status, ==, AGS_EXIT_CANNOT_RUN);
  g_assert_true (g_str_has_prefix (missing.errors->str, "ags-nothing: "));
}

static void
test_carries_much (AgsTestMachine *machine)
{
  g_autoptr (GString) noise = make_noise (3 * AGS_TRUNK_LANE_WINDOW);
  g_auto (AgsOutcome) outcome = { 0 };

  reach (machine);
  g_assert_true (
      ags_command_run (machine->host, ARGV ("tee", "/dev/stderr"), noise, &outcome, NULL));
  g_assert_true (g_string_equal (outcome.output, noise));
  g_assert_true (g_string_equal (outcome.errors, noise));
}

static void
test_does_not_wait_for_daemons (AgsTestMachine *machine)
{
  reach (machine);
  assert_prints (machine, SCRIPT ("sleep 250 & echo $! > pid; echo done"), "done\n");
  g_assert_true (is_running (await_pid ("pid")));
  kill (await_pid ("pid"), SIGKILL);
}

static void
test_cancelling_ends_group (AgsTestMachine *machine)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  Errand errand = { machine->host, SCRIPT ("trap 'touch asked; exit' TERM\n"
                                           "sh -c 'trap \"\" TERM; echo $$ > pid; sleep 250' &\n"
                                           "wait") };
  int stubborn;

  reach (machine);
  ags_fiber_start (cancellable, run_errand, &errand);
  stubborn = await_pid ("pid");
  g_cancellable_cancel (cancellable);
  AWAIT_UNTIL (errand.is_over && !is_running (stubborn));
  g_assert_error (errand.error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_true (is_at_home ("asked"));
  g_error_free (errand.error);
}

static void
test_cut_input_runs_nothing (AgsTestMachine *machine)
{
  g_autoptr (GString) noise = make_noise (8 * AGS_TRUNK_LANE_WINDOW);
  Errand errand = { machine->host, SCRIPT ("cat > file"), noise };

  reach (machine);
  assert_prints (machine, ARGV ("true"), "");
  ags_fiber_start (NULL, run_errand, &errand);
  for (int i = 0; i < 3; i++)
    g_assert_true (ags_host_check (machine->host, NULL));
  ags_test_machine_cut (machine);

  await_relay_exit (machine);
  AWAIT_UNTIL (errand.is_over);
  g_assert_error (errand.error, AGS_ERROR, AGS_ERROR_DROPPED);
  g_assert_false (is_at_home ("file"));
  g_error_free (errand.error);
}

static void
test_command_outlives_link (AgsTestMachine *machine)
{
  Errand errand = { machine->host, SCRIPT ("echo $$ > pid; until [ -e go ]; do sleep .01; done\n"
                                           "head -c 3000000 /dev/zero && touch finished") };

  reach (machine);
  ags_fiber_start (NULL, run_errand, &errand);
  await_pid ("pid");
  ags_test_machine_cut (machine);
  g_subprocess_send_signal (ags_test_machine_get_relay (machine), SIGHUP);
  AWAIT_UNTIL (errand.is_over);
  g_assert_error (errand.error, AGS_ERROR, AGS_ERROR_DROPPED);

  write_at_home ("go", "");
  await_relay_exit (machine);
  g_assert_true (is_at_home ("finished"));
  g_error_free (errand.error);
}

static void
test_ends_when_app_is_silent (AgsTestMachine *machine)
{
  machine->options = ARGV ("--patience", "100");
  ags_host_reach (machine->host, NULL);
  await_relay_exit (machine);
}

static void
test_dismisses_earlier_relay (AgsTestMachine *machine)
{
  GSubprocess *earlier;
  int half_open;

  reach (machine);
  earlier = ags_test_machine_get_relay (machine);
  g_subprocess_send_signal (earlier, SIGURG);
  assert_prints (machine, ARGV ("true"), "");

  half_open = fcntl (g_socket_get_fd (machine->socket), F_DUPFD_CLOEXEC, 0);
  ags_ssh_host_disconnect (AGS_SSH_HOST (machine->host));
  reach (machine);
  g_assert_true (g_subprocess_wait_check_finish (
      earlier, AGS_AWAIT (g_subprocess_wait_check_async, earlier), NULL));
  assert_prints (machine, ARGV ("true"), "");
  g_close (half_open, NULL);
}

static void
test_own_delay_is_no_silence (AgsTestMachine *unused)
{
  g_autoptr (AgsTestMachine) machine = ags_test_machine_new ("in-real-time", NULL);

  do
    reach (machine);
  while (!ags_host_check (machine->host, NULL));

  machine->n_dials = 0;
  ags_host_wake (machine->host);
  g_assert_true (g_socket_condition_wait (machine->socket, G_IO_IN, NULL, NULL));
  g_usleep ((AGS_TRUNK_DISTRUSTED_SILENT_AFTER + 100) * G_TIME_SPAN_MILLISECOND);
  ags_fiber_sleep (10, NULL);
  g_assert_cmpuint (machine->n_dials, ==, 0);
}

static void
test_runs_itself_when_deleted (AgsTestMachine *machine)
{
  g_autofree char *built = ags_find_helper ("agent-shell-relay");
  g_autofree char *copy = g_build_filename (g_get_home_dir (), "relay", NULL);
  g_autoptr (GIOStream) stream = NULL;
  g_autoptr (GString) text = NULL;

  g_assert_true (g_spawn_sync (NULL, (GStrv) ARGV ("cp", built, copy), NULL, G_SPAWN_SEARCH_PATH,
                               NULL, NULL, NULL, NULL, NULL, NULL));
  write_at_home (".profile", "until [ -e go ]; do sleep .01; done; export WORD=yes");
  machine->program = copy;
  machine->options = ARGV ("--login-patience", "250000");
  reach (machine);
  g_assert_no_errno (g_unlink (copy));

  /* Nor does this wait for the login. */
  stream = ags_host_open_relay (machine->host, ARGV ("--version"), FALSE, NULL);
  text = read_to_end (stream, NULL);
  g_assert_true (g_str_has_prefix (text->str, "agent-shell-relay"));

  write_at_home ("go", "");
  assert_prints (machine, ARGV ("printenv", "WORD"), "yes\n");
}

/* The relay at the end of a lane can serve a trunk of its own. */
static void
test_tells_subcommands (AgsTestMachine *machine)
{
  g_autoptr (AgsClock) clock = ags_fake_clock_new ();

  write_at_home (".profile", "export XDG_DATA_HOME=/login");
  reach (machine);
  for (int needs_login = 0; needs_login < 2; needs_login++)
    {
      g_autoptr (GIOStream) stream =
          ags_host_open_relay (machine->host, ARGV ("serve"), needs_login, NULL);
      g_autoptr (AgsTrunk) inner = ags_trunk_new (stream, "inner", clock);
      g_auto (AgsOutcome) outcome = { 0 };

      g_assert_true (ags_trunk_await_greeting (inner, NULL));
      g_assert_cmpint (g_str_has_prefix (ags_trunk_get_greeting (inner)->data_folder, "/login/"),
                       ==, needs_login);
      g_assert_true (ags_trunk_run (inner, ARGV ("printenv", AGS_RELAY_FOLDER_VARIABLE), NULL,
                                    &outcome, NULL));
      g_assert_cmpstr (g_strchomp (outcome.output->str), ==,
                       ags_ssh_host_get_relay_folder (AGS_SSH_HOST (machine->host)));
    }

  ags_test_machine_cut (machine);
  await_relay_exit (machine);
}

static void
test_connects (AgsTestMachine *machine)
{
  g_autoptr (GIOStream) near = NULL;
  g_autoptr (GIOStream) far = NULL;
  GOutputStream *out;

  reach (machine);
  near = connect_to_test (machine, &far);
  out = g_io_stream_get_output_stream (near);
  say (near, "question");
  g_assert_true (
      g_output_stream_close_finish (out, AGS_AWAIT (g_output_stream_close_async, out, 0), NULL));
  assert_says (far, "question");
  say (far, "answer");
  g_io_stream_close (far, NULL, NULL);
  assert_says (near, "answer");
  g_assert_true (
      g_io_stream_close_finish (near, AGS_AWAIT (g_io_stream_close_async, near, 0), NULL));
}

static void
test_closing_keeps_last_words (AgsTestMachine *machine)
{
  g_autofree char *words = g_strnfill (500000, 'w');
  g_autoptr (GIOStream) near = NULL;
  g_autoptr (GIOStream) far = NULL;

  reach (machine);
  near = connect_to_test (machine, &far);
  say (near, words);
  g_clear_object (&near);
  assert_says (far, words);
}

static void
test_refused_port_ends (AgsTestMachine *machine)
{
  g_autoptr (GSocket) deaf = g_socket_new (G_SOCKET_FAMILY_IPV4, G_SOCKET_TYPE_STREAM, 0, NULL);
  g_autoptr (GSocketAddress) any = g_inet_socket_address_new_from_string ("127.0.0.1", 0);
  g_autoptr (GSocketAddress) address = NULL;
  g_autoptr (GIOStream) stream = NULL;
  g_autoptr (GError) error = NULL;

  g_assert_true (g_socket_bind (deaf, any, FALSE, NULL));
  address = g_socket_get_local_address (deaf, NULL);
  reach (machine);
  stream =
      ags_host_connect (machine->host, "127.0.0.1",
                        g_inet_socket_address_get_port (G_INET_SOCKET_ADDRESS (address)), NULL);
  say (stream, "anybody?");
  assert_says (stream, "");
  g_output_stream_write (g_io_stream_get_output_stream (stream), "?", 1, NULL, &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_BROKEN_PIPE);
}

static void
test_cut_comes_after_data (AgsTestMachine *machine)
{
  g_autoptr (GIOStream) near = NULL;
  g_autoptr (GIOStream) far = NULL;
  g_autoptr (GString) text = NULL;
  g_autoptr (GError) error = NULL;

  reach (machine);
  near = connect_to_test (machine, &far);
  say (far, "so far");
  AWAIT_UNTIL (g_pollable_input_stream_is_readable (
      G_POLLABLE_INPUT_STREAM (g_io_stream_get_input_stream (near))));
  ags_test_machine_cut (machine);
  AWAIT_UNTIL (!ags_host_is_reached (machine->host));

  text = read_to_end (near, &error);
  g_assert_cmpstr (text->str, ==, "so far");
  g_assert_error (error, AGS_ERROR, AGS_ERROR_DROPPED);
  assert_says (far, "");
  await_relay_exit (machine);
}

/* Writes until nothing more is taken for several round trips. */
static gsize
fill (AgsTestMachine *machine, GIOStream *stream)
{
  GPollableOutputStream *out = G_POLLABLE_OUTPUT_STREAM (g_io_stream_get_output_stream (stream));
  static const char zeros[65536];
  gsize total = 0;

  for (int n_refusals = 0; n_refusals < 50; n_refusals++)
    {
      gssize size;

      while (
          (size = g_pollable_output_stream_write_nonblocking (out, zeros, sizeof zeros, NULL, NULL))
          > 0)
        {
          total += size;
          n_refusals = 0;
          g_assert_cmpuint (total, <, 32 * AGS_TRUNK_LANE_WINDOW);
        }
      g_assert_true (ags_host_check (machine->host, NULL));
    }

  return total;
}

static void
test_stall_holds_up_nobody (AgsTestMachine *machine)
{
  g_autoptr (GIOStream) near = NULL;
  g_autoptr (GIOStream) far = NULL;
  g_autoptr (GString) up = NULL;
  g_autoptr (GString) down = NULL;
  gsize n_up, n_down;

  reach (machine);
  near = connect_to_test (machine, &far);
  n_up = fill (machine, near);
  n_down = fill (machine, far);
  assert_prints (machine, ARGV ("echo", "through"), "through\n");

  g_output_stream_close (g_io_stream_get_output_stream (near), NULL, NULL);
  up = read_to_end (far, NULL);
  g_assert_cmpuint (up->len, ==, n_up);
  g_socket_shutdown (g_socket_connection_get_socket (G_SOCKET_CONNECTION (far)), FALSE, TRUE, NULL);
  down = read_to_end (near, NULL);
  g_assert_cmpuint (down->len, ==, n_down);
}

static void
test_stall_does_not_keep_relay (AgsTestMachine *machine)
{
  g_autoptr (GIOStream) near = NULL;
  g_autoptr (GIOStream) far = NULL;

  reach (machine);
  near = connect_to_test (machine, &far);
  fill (machine, near);
  ags_test_machine_cut (machine);
  await_relay_exit (machine);
}

static void
test_refuses_past_limits (AgsTestMachine *machine)
{
  g_autofree char *word = g_strnfill (AGS_WIRE_MAX_FRAME_SIZE, 'w');
  g_autoptr (GPtrArray) streams = g_ptr_array_new_with_free_func (g_object_unref);
  GString huge = { word, ((gsize) AGS_TRUNK_MAX_INPUT_MIB << 20) + 1 };
  g_auto (AgsOutcome) outcome = { 0 };
  g_autoptr (GError) error = NULL;
  GIOStream *stream;

  reach (machine);
  g_assert_false (ags_command_run (machine->host, ARGV ("echo", word), NULL, &outcome, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_FAILED);
  g_clear_error (&error);
  g_assert_false (ags_command_run (machine->host, ARGV ("cat"), &huge, &outcome, &error));
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE);
  g_clear_error (&error);

  /* With no arguments, nothing is run for them. */
  while ((stream = ags_host_open_relay (machine->host, NULL, FALSE, &error)) != NULL)
    g_ptr_array_add (streams, stream);
  g_assert_error (error, AGS_ERROR, AGS_ERROR_BUSY);
  g_ptr_array_set_size (streams, 0);
  g_assert_true (ags_host_check (machine->host, NULL));
  assert_prints (machine, ARGV ("echo", "again"), "again\n");
}

static void
output_cb (GString *screen, GBytes *bytes)
{
  g_string_append_len (screen, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes));
}

static void
ended_cb (GString *screen)
{
  g_string_append (screen, "<ended>");
}

static AgsRemoteShell *
open_shell (AgsTestMachine *machine, const char *const *argv, GString *screen)
{
  AgsRemoteShell *shell = ags_host_open_shell (machine->host, argv, NULL);

  g_signal_connect_swapped (shell, "output", G_CALLBACK (output_cb), screen);
  g_signal_connect_swapped (shell, "ended", G_CALLBACK (ended_cb), screen);
  return shell;
}

static void
test_runs_terminal (AgsTestMachine *machine)
{
  g_autoptr (GString) screen = g_string_new (NULL);
  g_autoptr (AgsRemoteShell) shell = NULL;

  write_at_home (".profile", "export WORD=login");
  reach (machine);
  shell = open_shell (machine,
                      SCRIPT ("trap 'echo interrupted; exit 3' INT\n"
                              "while read line; do echo $line $WORD $(stty size); done"),
                      screen);
  ags_remote_shell_resize (shell, 100, 30);
  ags_remote_shell_write (shell, "o");
  ags_remote_shell_write (shell, "ne\n");
  AWAIT_UNTIL (strstr (screen->str, "one login 30 100\r\n"));
  ags_remote_shell_resize (shell, 50, 20);
  ags_remote_shell_write (shell, "two\n");
  AWAIT_UNTIL (strstr (screen->str, "two login 20 50\r\n"));
  ags_remote_shell_write (shell, "\003");
  AWAIT_UNTIL (g_str_has_suffix (screen->str, "interrupted\r\n<ended>"));
  g_assert_cmpint (ags_remote_shell_get_ending (shell), ==, AGS_SHELL_FAILED);

  g_object_unref (shell);
  shell = open_shell (machine, SCRIPT ("seq 99999"), screen);
  AWAIT_UNTIL (g_str_has_suffix (screen->str, "99999\r\n<ended>"));
  g_assert_cmpint (ags_remote_shell_get_ending (shell), ==, AGS_SHELL_SUCCEEDED);
}

static void
test_terminal_ends_with_us (AgsTestMachine *machine)
{
  g_autoptr (GString) screen = g_string_new (NULL);
  g_autoptr (AgsRemoteShell) dropped = NULL;
  g_autoptr (AgsRemoteShell) cut = NULL;
  int first, second;

  reach (machine);
  dropped = open_shell (machine, SCRIPT ("echo $$ > first; exec sleep 250"), screen);
  cut = open_shell (machine, SCRIPT ("echo $$ > second; exec sleep 250"), screen);
  first = await_pid ("first");
  second = await_pid ("second");

  g_clear_object (&dropped);
  AWAIT_UNTIL (!is_running (first));
  g_assert_true (is_running (second));

  ags_test_machine_cut (machine);
  await_relay_exit (machine);
  g_assert_false (is_running (second));
  g_assert_cmpstr (screen->str, ==, "<ended>");
  g_assert_cmpint (ags_remote_shell_get_ending (cut), ==, AGS_SHELL_LOST);
}

static void
test_finds_programs (AgsTestMachine *machine)
{
  g_autofree char *by_login = NULL;
  g_autofree char *by_place = NULL;

  write_at_home (".profile", "PATH=$HOME/odd:$PATH");
  write_at_home ("odd/ags-one", "");
  write_at_home (".bun/bin/ags-one", "");
  write_at_home (".bun/bin/ags-two", "");
  machine->environment = g_environ_unsetenv (machine->environment, "BUN_INSTALL");
  reach (machine);

  by_login = ags_host_find_program (machine->host, "ags-one");
  g_assert_true (g_str_has_suffix (by_login, "/odd/ags-one"));
  by_place = ags_host_find_program (machine->host, "ags-two");
  g_assert_true (g_str_has_suffix (by_place, "/.bun/bin/ags-two"));
  g_assert_null (ags_host_find_program (machine->host, "ags-three"));
}

static void
test_takes_umask_of_login (AgsTestMachine *machine)
{
  write_at_home (".profile", "umask 057");
  reach (machine);
  assert_prints (machine, SCRIPT ("umask"), "0057\n");
}

typedef struct
{
  const char *name;
  const char *shell;
  const char *file;
  const char *script;
  const char *word;
  const char *patience;
} Login;

#define IF_INTERACTIVE(commands) "export WORD=plain; case $- in *i*) " commands ";; esac"

static const Login logins[] = {
  { "sh", "sh", ".profile", IF_INTERACTIVE ("WORD='two\nlines'"), "two\nlines\n" },
  { "bash", "bash", ".bash_profile", IF_INTERACTIVE ("WORD=interactive"), "interactive\n" },
  { "zsh", "zsh", ".zshrc", "export WORD=interactive", "interactive\n" },
  { "fish", "fish", ".config/fish/config.fish",
    "echo Hi; status is-interactive; and status is-login; and set -x WORD both", "both\n" },
  { "greets-and-reads", "sh", ".profile", "seq 99999; read name; exec >log; export WORD=on",
    "on\n" },
  { "replaces-itself", "sh", ".profile", IF_INTERACTIVE ("exec cat"), "plain\n" },
  { "hangs", "sh", ".profile", "echo $$ > new; mv new pid; export WORD=late; sleep 250", "own\n",
    "300" },
  { "exits", "sh", ".profile", "exit", "own\n" },
  { "leaves-job", "sh", ".profile", "sleep 250 & echo $! > pid; export WORD=on", "on\n" },
};

static void
log_in (gpointer data)
{
  g_autoptr (AgsTestMachine) machine = new_machine ();
  const Login *login = data;
  g_autofree char *shell = g_find_program_in_path (login->shell);

  if (shell == NULL)
    {
      g_test_skip ("That shell is not installed");
      return;
    }

  write_at_home (login->file, login->script);
  /* Or fish starts making them, and goes on after the test. */
  write_at_home (".local/share/fish/generated_completions/none", "");
  machine->environment = g_environ_setenv (machine->environment, "SHELL", shell, TRUE);
  machine->environment = g_environ_setenv (machine->environment, "WORD", "own", TRUE);
  machine->options = ARGV ("--login-patience", login->patience ?: "250000");
  reach (machine);
  assert_prints (machine, ARGV ("printenv", "WORD"), login->word);
  assert_prints (machine, ARGV ("printenv", "WORD"), login->word);
  AWAIT_UNTIL (!is_at_home ("pid") || !is_running (await_pid ("pid")));
}

static void
test_login (gconstpointer login)
{
  ags_test_run_fiber (log_in, (gpointer) login);
}

static void
run_on_machine (gpointer test)
{
  g_autoptr (AgsTestMachine) machine = new_machine ();

  (*(Test *) test) (machine);
}

static void
run_test (gconstpointer test)
{
  ags_test_run_fiber (run_on_machine, (gpointer) test);
}

int
main (int argc, char **argv)
{
  static const struct
  {
    const char *path;
    Test test;
  } tests[] = {
    { "/trunk/knows-folders", test_knows_folders },
    { "/trunk/finds-programs", test_finds_programs },
    { "/trunk/takes-umask-of-login", test_takes_umask_of_login },
    { "/trunk/ends-when-app-is-silent", test_ends_when_app_is_silent },
    { "/trunk/dismisses-earlier-relay", test_dismisses_earlier_relay },
    { "/trunk/own-delay-is-no-silence", test_own_delay_is_no_silence },
    { "/trunk/refuses-past-limits", test_refuses_past_limits },
    { "/command/runs", test_runs_commands },
    { "/command/carries-much", test_carries_much },
    { "/command/does-not-wait-for-daemons", test_does_not_wait_for_daemons },
    { "/command/cancelling-ends-group", test_cancelling_ends_group },
    { "/command/cut-input-runs-nothing", test_cut_input_runs_nothing },
    { "/command/outlives-link", test_command_outlives_link },
    { "/relay/runs-itself-when-deleted", test_runs_itself_when_deleted },
    { "/relay/tells-subcommands", test_tells_subcommands },
    { "/port/connects", test_connects },
    { "/port/closing-keeps-last-words", test_closing_keeps_last_words },
    { "/port/refused-ends", test_refused_port_ends },
    { "/port/cut-comes-after-data", test_cut_comes_after_data },
    { "/port/stall-holds-up-nobody", test_stall_holds_up_nobody },
    { "/port/stall-does-not-keep-relay", test_stall_does_not_keep_relay },
    { "/terminal/runs", test_runs_terminal },
    { "/terminal/ends-with-us", test_terminal_ends_with_us },
  };

  g_test_init (&argc, &argv, G_TEST_OPTION_ISOLATE_DIRS, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (tests); i++)
    g_test_add_data_func (tests[i].path, &tests[i].test, run_test);
  for (gsize i = 0; i < G_N_ELEMENTS (logins); i++)
    {
      g_autofree char *path = g_strconcat ("/login/", logins[i].name, NULL);

      g_test_add_data_func (path, &logins[i], test_login);
    }

  return g_test_run ();
}
