/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-guarded-process.h"

#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib-unix.h>

#include "host/ags-programs.h"
#include "host/ags-tail.h"
#include "wire/ags-guard.h"

struct _AgsGuardedProcess
{
  AgsProcess parent_instance;

  GSubprocess *guard;
  GPid guard_pid;
  int lifeline;
  GCancellable *cancellable;
  AgsTail *errors;
};

G_DEFINE_FINAL_TYPE (AgsGuardedProcess, ags_guarded_process, AGS_TYPE_PROCESS)

static void
guard_exited_cb (GObject *object, GAsyncResult *result, gpointer data)
{
  GSubprocess *guard = G_SUBPROCESS (object);
  AgsGuardedProcess *self = data;

  if (!g_subprocess_wait_finish (guard, result, NULL))
    return;

  /* The guard had no chance to clean up, but it led the agent's process group. */
  if (g_subprocess_get_if_signaled (guard) && self->guard_pid > 0)
    kill (-self->guard_pid, SIGKILL);

  ags_process_set_exited (AGS_PROCESS (self), ags_subprocess_get_status (guard));
}

static void
end (AgsProcess *process)
{
  AgsGuardedProcess *self = AGS_GUARDED_PROCESS (process);

  if (self->lifeline >= 0)
    close (self->lifeline);
  self->lifeline = -1;
}

static GOutputStream *
get_stdin (AgsProcess *process)
{
  return g_subprocess_get_stdin_pipe (AGS_GUARDED_PROCESS (process)->guard);
}

static GInputStream *
get_stdout (AgsProcess *process)
{
  return g_subprocess_get_stdout_pipe (AGS_GUARDED_PROCESS (process)->guard);
}

static char *
dup_last_words (AgsProcess *process)
{
  return ags_tail_dup_last_lines (AGS_GUARDED_PROCESS (process)->errors);
}

static void
ags_guarded_process_finalize (GObject *object)
{
  AgsGuardedProcess *self = AGS_GUARDED_PROCESS (object);

  end (AGS_PROCESS (self));
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  ags_tail_free (self->errors);
  g_object_unref (self->guard);

  G_OBJECT_CLASS (ags_guarded_process_parent_class)->finalize (object);
}

static void
ags_guarded_process_class_init (AgsGuardedProcessClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_guarded_process_finalize;
  AGS_PROCESS_CLASS (klass)->end = end;
  AGS_PROCESS_CLASS (klass)->get_stdin = get_stdin;
  AGS_PROCESS_CLASS (klass)->get_stdout = get_stdout;
  AGS_PROCESS_CLASS (klass)->dup_last_words = dup_last_words;
}

static void
ags_guarded_process_init (AgsGuardedProcess *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsProcess *
ags_guarded_process_new (const char *const *argv, const char *folder, GStrv environment,
                         gboolean takes_input, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new ((takes_input ? G_SUBPROCESS_FLAGS_STDIN_PIPE : 0)
                                 | G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autofree char *guard_path = ags_find_helper ("agent-shell-guard");
  g_auto (GStrv) command = NULL;
  AgsGuardedProcess *self;
  GSubprocess *guard;
  int lifeline[2];

  if (!g_unix_open_pipe (lifeline, FD_CLOEXEC, error))
    return NULL;

  g_strv_builder_add (builder, guard_path);
  g_strv_builder_addv (builder, (const char **) argv);
  command = g_strv_builder_end (builder);

  g_subprocess_launcher_take_fd (launcher, lifeline[0], AGS_GUARD_LIFELINE_FD);
  g_subprocess_launcher_set_cwd (launcher, folder);
  g_subprocess_launcher_set_environ (launcher, environment);
  guard = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
  if (guard == NULL)
    {
      close (lifeline[1]);
      return NULL;
    }

  self = g_object_new (AGS_TYPE_GUARDED_PROCESS, NULL);
  self->guard = guard;
  self->guard_pid = g_ascii_strtoll (g_subprocess_get_identifier (guard) ?: "0", NULL, 10);
  self->lifeline = lifeline[1];
  if (takes_input)
    {
      /* A program that has stopped reading, or has ended, must neither block us nor end us. */
      g_unix_set_fd_nonblocking (
          g_unix_output_stream_get_fd (G_UNIX_OUTPUT_STREAM (g_subprocess_get_stdin_pipe (guard))),
          TRUE, NULL);
      signal (SIGPIPE, SIG_IGN);
    }
  self->errors = ags_tail_new (g_subprocess_get_stderr_pipe (guard), NULL, NULL);
  g_subprocess_wait_async (guard, self->cancellable, guard_exited_cb, self);
  return AGS_PROCESS (self);
}
