/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-serve-child.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "wire/ags-trunk-frames.h"

#define EXIT_SIGNAL_BASE 128

pid_t
ags_child_fork (const int fds[3])
{
  pid_t child = fork ();
  sigset_t none;

  if (child != 0)
    return child;

  setsid ();
  for (int i = 0; i < 3; i++)
    if (dup2 (fds[i] >= 0 ? fds[i] : open ("/dev/null", O_RDWR | O_CLOEXEC), i) < 0)
      _exit (AGS_TRUNK_CANNOT_RUN);

  for (int number = 1; number < SIGRTMIN; number++)
    signal (number, SIG_DFL);
  sigemptyset (&none);
  sigprocmask (SIG_SETMASK, &none, NULL);
  return 0;
}

void
ags_child_signal (pid_t child, int signal_number)
{
  /* A new one may not have its group yet. */
  if (kill (-child, signal_number) < 0)
    kill (child, signal_number);
}

bool
ags_child_has_exited (pid_t child, int *status)
{
  siginfo_t info = { 0 };

  if (waitid (P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) < 0 || info.si_pid == 0)
    return false;

  *status = info.si_status + (info.si_code == CLD_EXITED ? 0 : EXIT_SIGNAL_BASE);
  return true;
}

bool
ags_child_reap (pid_t child)
{
  return waitpid (child, NULL, WNOHANG) != 0;
}

bool
ags_open_pipe (int *ours, int *theirs, bool is_ours_to_write)
{
  int ends[2];

  if (pipe2 (ends, O_CLOEXEC) < 0)
    return false;

  *ours = ends[is_ours_to_write];
  *theirs = ends[!is_ours_to_write];
  return fcntl (*ours, F_SETFL, O_NONBLOCK) == 0;
}

void
ags_close (int *fd)
{
  if (*fd >= 0)
    close (*fd);
  *fd = -1;
}
