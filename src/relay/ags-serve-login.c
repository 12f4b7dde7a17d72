/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-serve-login.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "relay/ags-serve-child.h"

#define CHUNK_SIZE 16384

static bool
describes_the_shell (const char *variable)
{
  static const char *const names[] = { "_=", "OLDPWD=", "PWD=", "SHLVL=" };

  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    if (strncmp (variable, names[i], strlen (names[i])) == 0)
      return true;
  return false;
}

static bool
put_own_setting (AgsWireBuffer *out)
{
  size_t beginning = ags_wire_begin (out, 0), count = 0;

  for (char **variable = environ; *variable != NULL; variable++)
    count += !describes_the_shell (*variable);
  ags_wire_put_number (out, count);
  for (char **variable = environ; *variable != NULL; variable++)
    if (!describes_the_shell (*variable))
      ags_wire_put_string (out, *variable);
  ags_wire_put_number (out, umask (0));
  return ags_wire_end (out, beginning);
}

int
ags_login_report (const char *path)
{
  int fd = open (path, O_WRONLY | O_CLOEXEC);
  AgsWireBuffer out = { 0 };
  bool is_whole = fd >= 0 && put_own_setting (&out)
                  && write (fd, ags_wire_buffer_get_data (&out), ags_wire_buffer_get_size (&out))
                         == (ssize_t) ags_wire_buffer_get_size (&out);

  ags_wire_buffer_clear (&out);
  ags_close (&fd);
  return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* The command means the same to every shell. The report takes neither its output, which scripts
 * write to, nor an inherited descriptor, which bash closes. */
static _Noreturn void
become_shell (const AgsLogin *self, bool is_interactive)
{
  const char *shell = getenv ("SHELL");
  char command[128];

  if (shell == NULL || *shell == '\0')
    shell = "/bin/sh";

  snprintf (command, sizeof command, "exec /proc/%d/exe serve --report /proc/%d/fd/%d", getppid (),
            getppid (), self->writing_fd);
  if (is_interactive)
    execlp (shell, shell, "-l", "-i", "-c", command, NULL);
  else
    execlp (shell, shell, "-l", "-c", command, NULL);
  _exit (EXIT_FAILURE);
}

static bool
ask_shell (AgsLogin *self, int64_t now)
{
  int ends[2];
  pid_t shell;

  if (self->n_shells == AGS_LOGIN_N_SHELLS || pipe2 (ends, O_CLOEXEC | O_NONBLOCK) < 0)
    return false;

  self->fd = ends[0];
  self->writing_fd = ends[1];
  shell = ags_child_fork ((int[]){ -1, -1, -1 });
  if (shell == 0)
    become_shell (self, self->n_shells == 0);
  if (shell < 0)
    return false;

  self->shells[self->n_shells++] = shell;
  self->deadline = now + self->patience / (int64_t) self->n_shells;
  return true;
}

/* What its scripts left running in its group goes with it. */
static void
dismiss_shell (AgsLogin *self, int signal_number)
{
  if (self->fd >= 0 && self->n_shells > 0)
    ags_child_signal (self->shells[self->n_shells - 1], signal_number);
  ags_close (&self->fd);
  ags_close (&self->writing_fd);
  ags_wire_buffer_clear (&self->report);
}

static void
ask_next (AgsLogin *self, int64_t now)
{
  dismiss_shell (self, SIGKILL);
  if (ask_shell (self, now))
    return;

  dismiss_shell (self, SIGKILL);
  self->variables = environ;
}

void
ags_login_start (AgsLogin *self, int64_t patience, int64_t now)
{
  *self = (AgsLogin){ .fd = -1, .writing_fd = -1, .patience = patience };
  ask_next (self, now);
}

void
ags_login_advance (AgsLogin *self, int64_t now)
{
  char chunk[CHUNK_SIZE];
  AgsWireFrame frame;
  bool has_exited;
  ssize_t size;
  int status;

  if (self->variables != NULL)
    {
      for (size_t i = 0; i < self->n_shells; i++)
        if (self->shells[i] > 0 && ags_child_reap (self->shells[i]))
          self->shells[i] = 0;
      return;
    }

  /* Asked first, so that all it wrote is read below. */
  has_exited = ags_child_has_exited (self->shells[self->n_shells - 1], &status);
  while ((size = read (self->fd, chunk, sizeof chunk)) > 0)
    ags_wire_buffer_append (&self->report, chunk, size);

  if (ags_wire_take (&self->report, &frame) == AGS_WIRE_FRAME)
    {
      self->variables = ags_wire_dup_strings (&frame);
      umask ((mode_t) ags_wire_get_number (&frame));
      dismiss_shell (self, SIGHUP);
    }
  else if (has_exited || now >= self->deadline)
    {
      ask_next (self, now);
    }
}

void
ags_login_clear (AgsLogin *self)
{
  dismiss_shell (self, SIGKILL);
  if (self->variables != environ)
    ags_wire_free_strings (self->variables);
  self->variables = NULL;
}
