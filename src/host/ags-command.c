/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-command.h"

#include <gio/gunixoutputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <signal.h>
#include <unistd.h>

#include "base/ags-fiber.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"

#define MAX_OUTPUT_MIB 128
#define CHUNK_SIZE 65536
/* What it left running may hold its pipes open for good. */
#define LINGER_MS 500

typedef struct
{
  gpointer stream;
  GString *text;
  GCancellable *over;
} Pipe;

#define AWAIT_PIPE(pipe, function, ...)                                                            \
  (function ((pipe)->stream, __VA_ARGS__, G_PRIORITY_DEFAULT, (pipe)->over, ags_fiber_call_back,   \
             ags_fiber_begin_call ()),                                                             \
   ags_fiber_end_call ())

static gboolean
feed (gpointer data, GError **error)
{
  Pipe *pipe = data;

  /* If it stops reading, its status says why. */
  g_unix_set_fd_nonblocking (g_unix_output_stream_get_fd (pipe->stream), TRUE, NULL);
  g_output_stream_write_all_finish (
      pipe->stream,
      AWAIT_PIPE (pipe, g_output_stream_write_all_async, pipe->text->str, pipe->text->len), NULL,
      NULL);
  g_output_stream_close (pipe->stream, NULL, NULL);
  return TRUE;
}

static gboolean
drain (gpointer data, GError **error)
{
  Pipe *pipe = data;

  while (pipe->text->len <= (gsize) MAX_OUTPUT_MIB << 20)
    {
      g_autoptr (GBytes) chunk = g_input_stream_read_bytes_finish (
          pipe->stream, AWAIT_PIPE (pipe, g_input_stream_read_bytes_async, CHUNK_SIZE), NULL);

      if (chunk == NULL || g_bytes_get_size (chunk) == 0)
        return TRUE;
      g_string_append_len (pipe->text, g_bytes_get_data (chunk, NULL),
                           (gssize) g_bytes_get_size (chunk));
    }

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE,
               _ ("There is more to read than the limit of %d MiB."), MAX_OUTPUT_MIB);
  return FALSE;
}

typedef struct
{
  GSubprocess *process;
  GCancellable *over;
  guint linger_source;
} Run;

static gboolean
stop_reading_cb (gpointer over)
{
  g_cancellable_cancel (over);
  return G_SOURCE_CONTINUE;
}

static gboolean
await_exit (gpointer data, GError **error)
{
  Run *run = data;
  GPid leader =
      (GPid) g_ascii_strtoll (g_subprocess_get_identifier (run->process) ?: "0", NULL, 10);

  if (g_subprocess_wait_finish (run->process, AGS_AWAIT (g_subprocess_wait_async, run->process),
                                error))
    {
      run->linger_source =
          g_timeout_add_full (G_PRIORITY_LOW, LINGER_MS, stop_reading_cb, run->over, NULL);
      return TRUE;
    }

  if (leader > 0 && g_subprocess_get_identifier (run->process) != NULL)
    kill (-leader, SIGTERM);
  g_cancellable_cancel (run->over);
  return FALSE;
}

static void
leave_terminal (gpointer data)
{
  setsid ();
}

static GSubprocess *
spawn (AgsHost *host, const char *const *argv, gboolean takes_input, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new ((takes_input ? G_SUBPROCESS_FLAGS_STDIN_PIPE : 0)
                                 | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_auto (GStrv) command = ags_host_wrap_command (host, argv);

  /* GLib would not notice later that it is cancelled already. */
  if (g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return NULL;

  signal (SIGPIPE, SIG_IGN);
  g_subprocess_launcher_set_child_setup (launcher, leave_terminal, NULL, NULL);
  g_subprocess_launcher_unsetenv (launcher, "SOUP_FORCE_HTTP1");
  return g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
}

void
ags_outcome_clear (AgsOutcome *outcome)
{
  G_GNUC_UNUSED g_autoptr (GString) output = g_steal_pointer (&outcome->output);
  G_GNUC_UNUSED g_autoptr (GString) errors = g_steal_pointer (&outcome->errors);
}

static gboolean
run_here (AgsHost *host, const char *const *argv, const GString *input, AgsOutcome *outcome,
          GError **error)
{
  g_autoptr (GSubprocess) process = spawn (host, argv, input != NULL, error);
  g_autoptr (GCancellable) over = g_cancellable_new ();
  Run run = { process, over };
  AgsFiberGroup *group;
  gboolean has_ended;
  Pipe pipes[3];

  if (process == NULL)
    return FALSE;

  *outcome = (AgsOutcome){ .output = g_string_new (NULL), .errors = g_string_new (NULL) };
  pipes[0] = (Pipe){ g_subprocess_get_stdin_pipe (process), (GString *) input, over };
  pipes[1] = (Pipe){ g_subprocess_get_stdout_pipe (process), outcome->output, over };
  pipes[2] = (Pipe){ g_subprocess_get_stderr_pipe (process), outcome->errors, over };

  group = ags_fiber_group_new ();
  ags_fiber_group_spawn (group, await_exit, &run);
  for (gsize i = input == NULL; i < G_N_ELEMENTS (pipes); i++)
    ags_fiber_group_spawn (group, i == 0 ? feed : drain, &pipes[i]);
  has_ended = ags_fiber_group_join (group, error);
  g_clear_handle_id (&run.linger_source, g_source_remove);

  if (has_ended)
    outcome->status = ags_subprocess_get_status (process);
  return has_ended;
}

gboolean
ags_command_run (AgsHost *host, const char *const *argv, const GString *input, AgsOutcome *outcome,
                 GError **error)
{
  return (AGS_HOST_GET_CLASS (host)->run ?: run_here) (host, argv, input, outcome, error);
}

GBytes *
ags_host_run (AgsHost *host, const char *const *argv, GError **error)
{
  g_auto (AgsOutcome) outcome = { 0 };
  g_autofree char *words = NULL;

  if (!ags_command_run (host, argv, NULL, &outcome, error))
    return NULL;
  if (outcome.status == 0)
    return g_string_free_to_bytes (g_steal_pointer (&outcome.output));

  words = g_utf8_make_valid (outcome.errors->str, -1);
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_FAILED, g_strstrip (words));
  return NULL;
}

/* Sets @error only if the script could not be run. */
static char *
ask_for_path (AgsHost *host, const char *script, const char *argument, GError **error)
{
  g_auto (AgsOutcome) outcome = { 0 };

  if (!ags_command_run (host, (const char *[]){ "/bin/sh", "-c", script, "sh", argument, NULL },
                        NULL, &outcome, error)
      || outcome.status != 0 || outcome.output->str[0] != '/')
    return NULL;
  return g_strndup (outcome.output->str, outcome.output->len - 1);
}

char *
ags_host_locate_folder (AgsHost *host, const char *folder, GError **error)
{
  gboolean has_tilde = g_str_equal (folder, "~") || g_str_has_prefix (folder, "~/");
  g_autofree char *name = g_filename_display_name (folder);
  g_autofree char *whole = g_path_is_absolute (folder)
                               ? g_strdup (folder)
                               : ags_host_build_home_path (host, folder + has_tilde, error);
  g_autoptr (GError) failure = NULL;
  g_autofree char *real = NULL;

  if (whole == NULL)
    return NULL;

  real = ask_for_path (host, "cd \"$1\" && pwd -P", whole, &failure);
  if (real != NULL && g_utf8_validate (real, -1, NULL))
    return g_steal_pointer (&real);

  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else
    g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED, _ ("The folder “%s” does not exist."), name);
  return NULL;
}

char *
ags_host_locate_program (AgsHost *host, const char *name, GError **error)
{
  g_autofree char *shown = g_filename_display_name (name);
  g_autofree char *path_script = ags_host_write_path_script (host, name);
  g_autofree char *script = g_strconcat (path_script,
                                         "path=$(command -v -- \"$1\") && [ -f \"$path\" ] && "
                                         "[ -x \"$path\" ] && printf '%s\\n' \"$path\"",
                                         NULL);
  g_autoptr (GError) failure = NULL;
  char *path = ags_host_get_name (host) != NULL ? ask_for_path (host, script, name, &failure)
                                                : ags_host_find_program (host, name);

  if (failure != NULL)
    g_propagate_error (error, g_steal_pointer (&failure));
  else if (path == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("“%s” is not installed."), shown);
  return path;
}

GStrv
ags_host_write_shell (AgsHost *host, const char *folder, const char *command)
{
  g_autofree char *path_script = ags_host_write_path_script (host, "sh");
  g_autofree char *script =
      g_strconcat ("unset SOUP_FORCE_HTTP1\n"
                   "export TERM=xterm-256color COLORTERM=truecolor\n"
                   "cd -- \"${1:-$HOME}\" || exit\n"
                   "shell=${SHELL:-$(getent passwd \"$(id -u)\" | cut -d: -f7)}\n"
                   "[ \"$2\" ] || exec \"${shell:-/bin/sh}\"\n",
                   path_script, "exec sh -c \"$2\"", NULL);

  return g_strdupv (
      (GStrv) (const char *[]){ "/bin/sh", "-c", script, "sh", folder ?: "", command ?: "", NULL });
}
