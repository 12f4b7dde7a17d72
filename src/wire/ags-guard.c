/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "wire/ags-guard.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#define GRACE_SECONDS 2
#define EXIT_SIGNAL_BASE 128

typedef struct
{
  int signal_fd;
  pid_t program; /* 0 once it has ended */
  int status;
} Guard;

static _Noreturn void
fail (const char *what)
{
  perror (what);
  _exit (AGS_GUARD_CANNOT_RUN);
}

static pid_t
spawn (char **argv)
{
  pid_t guard = getpid ();
  pid_t child = fork ();
  sigset_t none;

  if (child < 0)
    fail ("fork");
  if (child > 0)
    return child;

  if (prctl (PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid () != guard)
    fail ("PR_SET_PDEATHSIG");

  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  execvp (argv[0], argv);
  fail (argv[0]);
}

int
ags_guard_read_status (int status)
{
  return WIFEXITED (status) ? WEXITSTATUS (status) : EXIT_SIGNAL_BASE + WTERMSIG (status);
}

/* Returns whether any child is left. */
static bool
reap (Guard *guard)
{
  pid_t child;
  int status;

  while ((child = waitpid (-1, &status, WNOHANG)) > 0)
    if (child == guard->program)
      {
        guard->program = 0;
        guard->status = ags_guard_read_status (status);
      }

  return child == 0;
}

static int
next_signal (Guard *guard)
{
  struct signalfd_siginfo info;

  return read (guard->signal_fd, &info, sizeof info) == sizeof info ? (int) info.ssi_signo : 0;
}

static void
wait_for_end (Guard *guard)
{
  struct pollfd fds[] = { { AGS_GUARD_LIFELINE_FD, POLLIN }, { guard->signal_fd, POLLIN } };

  while (reap (guard) && guard->program != 0)
    {
      if (poll (fds, 2, -1) < 0 && errno == EINTR)
        continue;
      if (fds[0].revents != 0 || next_signal (guard) != SIGCHLD)
        return;
    }
}

static pid_t
get_parent (const char *pid)
{
  char path[sizeof "/proc//stat" + NAME_MAX];
  char stat[256] = "";
  const char *name_end;
  ssize_t length;
  int fd;

  snprintf (path, sizeof path, "/proc/%s/stat", pid);
  fd = open (path, O_RDONLY | O_CLOEXEC);
  if (fd < 0)
    return 0;

  length = read (fd, stat, sizeof stat - 1);
  close (fd);

  /* "PID (NAME) STATE PARENT …", where NAME may hold anything. */
  name_end = length > 0 ? strrchr (stat, ')') : NULL;
  return name_end != NULL ? strtol (name_end + strlen (") S "), NULL, 10) : 0;
}

/* A child's id cannot be reused before we reap it, so this never hits a stranger. Returns whether
 * it hit anything: what runs as another user, under sudo say, is beyond us. */
static bool
kill_children (void)
{
  DIR *processes = opendir ("/proc");
  const struct dirent *entry;
  bool killed = false;

  if (processes == NULL)
    return false;

  while ((entry = readdir (processes)) != NULL)
    {
      pid_t pid = strtol (entry->d_name, NULL, 10);

      if (pid > 0 && get_parent (entry->d_name) == getpid () && kill (pid, SIGKILL) == 0)
        killed = true;
    }

  closedir (processes);
  return killed;
}

static void
end_descendants (Guard *guard)
{
  prctl (PR_SET_CHILD_SUBREAPER, 1);
  kill (-getpid (), SIGTERM);
  alarm (GRACE_SECONDS);
  while (reap (guard) && next_signal (guard) != SIGALRM)
    continue;

  /* Each death hands us the next generation, those that left the process group included. */
  while (reap (guard) && kill_children ())
    next_signal (guard);
}

int
ags_guard_run (char **argv)
{
  static const int handled[] = { SIGALRM, SIGCHLD, SIGHUP, SIGINT, SIGTERM };
  Guard guard = { .status = EXIT_FAILURE };
  sigset_t signals;

  if (fcntl (AGS_GUARD_LIFELINE_FD, F_SETFD, FD_CLOEXEC) < 0)
    fail ("descriptor 3");

  sigemptyset (&signals);
  for (size_t i = 0; i < sizeof handled / sizeof *handled; i++)
    sigaddset (&signals, handled[i]);
  sigprocmask (SIG_BLOCK, &signals, NULL);

  guard.signal_fd = signalfd (-1, &signals, SFD_CLOEXEC);
  if (guard.signal_fd < 0)
    fail ("signalfd");

  /* Whatever kills our parent's process group must not take us with it. */
  setsid ();
  if (getenv (AGS_GUARD_SPARES_ORPHANS_VARIABLE) == NULL && prctl (PR_SET_CHILD_SUBREAPER, 1) < 0)
    fail ("PR_SET_CHILD_SUBREAPER");
  unsetenv (AGS_GUARD_SPARES_ORPHANS_VARIABLE);

  guard.program = spawn (argv);
  wait_for_end (&guard);
  end_descendants (&guard);

  return guard.status;
}
