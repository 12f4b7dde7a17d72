/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-process.h"

#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib-unix.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "host/ags-programs.h"
#include "host/ags-tail.h"

/* Where the guard expects it. */
#define LIFELINE_FD 3

struct _AgsProcess
{
  GObject parent_instance;

  GSubprocess *guard;
  GPid guard_pid;
  int lifeline;
  GCancellable *cancellable;
  AgsTail *errors;
};

G_DEFINE_FINAL_TYPE (AgsProcess, ags_process, G_TYPE_OBJECT)

static guint exited_signal;

static void
guard_exited_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  GSubprocess *guard = G_SUBPROCESS (object);
  AgsProcess *self = data;

  if (!g_subprocess_wait_finish (guard, result, NULL))
    return;

  /* The guard had no chance to clean up, but it led the agent's process group. */
  if (g_subprocess_get_if_signaled (guard) && self->guard_pid > 0)
    kill (-self->guard_pid, SIGKILL);

  g_signal_emit (self, exited_signal, 0, ags_subprocess_get_status (guard));
}

static void
ags_process_finalize (GObject *object)
{
  AgsProcess *self = AGS_PROCESS (object);

  ags_process_end (self);
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  ags_tail_free (self->errors);
  g_object_unref (self->guard);

  G_OBJECT_CLASS (ags_process_parent_class)->finalize (object);
}

static void
ags_process_class_init (AgsProcessClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_process_finalize;

  exited_signal = AGS_SIGNAL (klass, "exited", 1, G_TYPE_INT);
}

static void
ags_process_init (AgsProcess *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsProcess *
ags_process_new (const char *const *argv, const char *folder, GStrv environment,
                 gboolean takes_input, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new ((takes_input ? G_SUBPROCESS_FLAGS_STDIN_PIPE : 0)
                                 | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *guard_path = ags_find_helper ("agent-shell-guard");
  g_auto (GStrv) command = NULL;
  AgsProcess *self;
  GSubprocess *guard;
  int lifeline[2];

  if (!g_unix_open_pipe (lifeline, FD_CLOEXEC, error))
    return NULL;

  g_strv_builder_add (builder, guard_path);
  g_strv_builder_addv (builder, (const char **) argv);
  command = g_strv_builder_end (builder);

  g_subprocess_launcher_take_fd (launcher, lifeline[0], LIFELINE_FD);
  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_set_environ (launcher, environment);
  guard = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
  if (guard == NULL)
    {
      close (lifeline[1]);
      return NULL;
    }

  self = g_object_new (AGS_TYPE_PROCESS, NULL);
  self->guard = guard;
  self->guard_pid = g_ascii_strtoll (g_subprocess_get_identifier (guard) ?: "0", NULL, 10);
  self->lifeline = lifeline[1];
  if (takes_input)
    {
      /* A program that has stopped reading, or has ended, must neither block us nor end us. */
      g_unix_set_fd_nonblocking (
          g_unix_output_stream_get_fd (G_UNIX_OUTPUT_STREAM (ags_process_get_stdin (self))), TRUE,
          NULL);
      signal (SIGPIPE, SIG_IGN);
    }
  self->errors = ags_tail_new (g_subprocess_get_stderr_pipe (guard), NULL, NULL);
  g_subprocess_wait_async (guard, self->cancellable, guard_exited_cb, self);
  return self;
}

void
ags_process_end (AgsProcess *self)
{
  if (self->lifeline >= 0)
    close (self->lifeline);
  self->lifeline = -1;
}

gboolean
ags_process_await_exit (AgsProcess *self, int *status, GError **error)
{
  /* GLib would not notice that it is cancelled already. */
  if (g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error)
      || !g_subprocess_wait_finish (self->guard, AGS_AWAIT (g_subprocess_wait_async, self->guard),
                                    error))
    return FALSE;

  *status = ags_subprocess_get_status (self->guard);
  return TRUE;
}

GOutputStream *
ags_process_get_stdin (AgsProcess *self)
{
  return g_subprocess_get_stdin_pipe (self->guard);
}

GInputStream *
ags_process_get_stdout (AgsProcess *self)
{
  return g_subprocess_get_stdout_pipe (self->guard);
}

char *
ags_process_dup_last_words (AgsProcess *self)
{
  return ags_tail_dup_last_lines (self->errors);
}

int
ags_subprocess_get_status (GSubprocess *process)
{
  return g_subprocess_get_if_exited (process) ? g_subprocess_get_exit_status (process)
                                              : 128 + g_subprocess_get_term_sig (process);
}
