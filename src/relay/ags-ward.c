/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-ward.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include "relay/ags-shelf.h"
#include "wire/ags-guard.h"
#include "wire/ags-trunk-frames.h"

/* The guard's descriptors, in order. */
enum
{
  INPUT,
  OUTPUT,
  ERRORS,
  LIFELINE = AGS_GUARD_LIFELINE_FD,
  LOCK,
  N_FDS
};

static char *shown_role;
static size_t role_size;

void
ags_role_init (char *argument)
{
  shown_role = argument;
  role_size = strlen (argument) + 1;
}

void
ags_role_set (const char *role)
{
  if (strlen (role) < role_size)
    strncpy (shown_role, role, role_size);
}

void
ags_close_from (int first)
{
  int folder = open ("/proc/self/fd", O_RDONLY | O_DIRECTORY);
  char **names = ags_folder_list (folder);

  ags_close (&folder);
  for (char **name = names; *name != NULL; name++)
    if (atoi (*name) >= first)
      close (atoi (*name));
  ags_wire_free_strings (names);
}

static bool
enter_folder (char **folders)
{
  for (char **folder = folders; *folder != NULL; folder++)
    if (chdir (*folder) == 0)
      return **folder != '/' || setenv ("PWD", *folder, true) == 0;
  return false;
}

static int
become_guard (const AgsHello *launch, int *fds)
{
  for (int i = 0; i < N_FDS; i++)
    fds[i] = fcntl (fds[i], F_DUPFD, N_FDS);
  for (int i = 0; i < N_FDS; i++)
    if (dup3 (fds[i], i, i < LIFELINE ? 0 : O_CLOEXEC) < 0)
      return AGS_GUARD_CANNOT_RUN;
  ags_close_from (N_FDS);

  if (!enter_folder (launch->folders))
    {
      fprintf (stderr, "%s\n", launch->no_folder);
      return AGS_GUARD_CANNOT_RUN;
    }

  unsetenv (AGS_RELAY_FOLDER_VARIABLE);
  unsetenv (AGS_FORWARDED_AGENT_VARIABLE);
  for (char **variable = launch->variables; *variable != NULL; variable++)
    putenv (*variable);

  signal (SIGPIPE, SIG_DFL);
  signal (SIGXFSZ, SIG_DFL);
  ags_role_set ("guard");
  return ags_guard_run (launch->argv);
}

bool
ags_ward_start (AgsWard *self, const AgsHello *launch, int lock)
{
  int fds[N_FDS] = { [LOCK] = lock };
  sigset_t deaths;
  pid_t guard;

  sigemptyset (&deaths);
  sigaddset (&deaths, SIGCHLD);
  signal (SIGCHLD, SIG_DFL);
  sigprocmask (SIG_SETMASK, &deaths, NULL);
  self->deaths = signalfd (-1, &deaths, SFD_CLOEXEC | SFD_NONBLOCK);

  if (self->deaths < 0
      || (launch->takes_input ? !ags_open_pipe (&self->input, &fds[INPUT], true)
                              : (fds[INPUT] = open ("/dev/null", O_RDONLY | O_CLOEXEC)) < 0)
      || !ags_open_pipe (&self->output, &fds[OUTPUT], false)
      || !ags_open_pipe (&self->errors, &fds[ERRORS], false)
      || !ags_open_pipe (&self->lifeline, &fds[LIFELINE], true) || (guard = fork ()) < 0)
    return false;

  if (guard == 0)
    _exit (become_guard (launch, fds));

  self->guard = guard;
  for (int i = 0; i < LOCK; i++)
    close (fds[i]);
  return true;
}

void
ags_ward_end (AgsWard *self)
{
  ags_close (&self->lifeline);
}

void
ags_ward_reap (AgsWard *self)
{
  struct signalfd_siginfo info;
  int status;

  if (read (self->deaths, &info, sizeof info) < 0 || waitpid (self->guard, &status, WNOHANG) <= 0)
    return;

  /* The guard had no chance to clean up, but it led the agent's process group. */
  if (WIFSIGNALED (status))
    kill (-self->guard, SIGKILL);

  self->guard = 0;
  self->status = ags_guard_read_status (status);
  ags_close (&self->deaths);
  ags_close (&self->lifeline);
  ags_close (&self->input);
}
