/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-serve.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "relay/ags-kept-record.h"
#include "relay/ags-serve-job.h"
#include "relay/ags-serve-login.h"
#include "wire/ags-keeping.h"

#define CHUNK_SIZE ((size_t) 64 << 10)
#define LOGIN_PATIENCE 6000
#define TOKEN_BITS 32
/* Twice what the app may have open, as some are still ending. */
#define MAX_JOBS ((size_t) 2 * AGS_TRUNK_MAX_LANES)

enum
{
  FD_IN,
  FD_OUT,
  FD_SIGNALS,
  FD_LOGIN,
  N_OWN_FDS
};

typedef struct
{
  AgsMux mux;
  AgsLogin login;
  AgsJobSetting setting;
  AgsJob *jobs[MAX_JOBS];
  size_t n_jobs;
  struct pollfd fds[N_OWN_FDS + MAX_JOBS * AGS_JOB_N_FDS];
  int signal_fd;
  int token;
  bool is_linked;
  int64_t patience;
  int64_t heard_at;
} Server;

/* An identity is a process's id and a token. The id may be another program's by now, which ignores
 * this signal, or another relay's, which has a different token. */
static void
dismiss (uint64_t identity)
{
  pid_t relay = (pid_t) (identity >> TOKEN_BITS);

  if (relay > 0)
    sigqueue (relay, SIGURG, (union sigval){ .sival_int = (int) (identity & INT_MAX) });
}

static bool
frame_cb (void *user_data, AgsLane *lane, AgsWireFrame *frame)
{
  Server *self = user_data;

  if (frame->type == AGS_TRUNK_OPEN && self->n_jobs == MAX_JOBS)
    {
      ags_lane_release (lane, AGS_TRUNK_CANNOT_RUN);
    }
  else if (frame->type == AGS_TRUNK_OPEN)
    {
      self->jobs[self->n_jobs++] = ags_job_new (lane, frame);
    }
  else if (frame->type == AGS_TRUNK_DISMISS)
    {
      dismiss (ags_wire_get_number (frame));
    }
  else if (frame->type == AGS_TRUNK_RESIZE)
    {
      uint64_t n_columns = ags_wire_get_number (frame);

      ags_job_resize (lane->user_data, n_columns, ags_wire_get_number (frame));
    }

  return true;
}

/* We may stay for a while, and sshd waits for whoever holds its pipes. */
static void
hang_up (Server *self)
{
  int null_fd;

  if (!self->is_linked)
    return;

  self->is_linked = false;
  ags_mux_reset (&self->mux, self->setting.now);
  null_fd = open ("/dev/null", O_RDWR | O_CLOEXEC);
  for (int fd = 0; fd < 3; fd++)
    dup2 (null_fd, fd);
  close (null_fd);
}

static void
read_link (Server *self)
{
  char chunk[CHUNK_SIZE];
  ssize_t size = read (STDIN_FILENO, chunk, sizeof chunk);

  if (size > 0 && ags_mux_receive (&self->mux, chunk, size, self->setting.now))
    self->heard_at = self->setting.now;
  else if (size >= 0 || errno != EAGAIN)
    hang_up (self);
}

/* Returns whether more waits. What cannot be written is dropped: the link ends where reading does,
 * as the app's last words may still be on their way. */
static bool
write_link (Server *self)
{
  AgsWireBuffer *out;
  size_t size;

  while (out = ags_mux_get_output (&self->mux, self->setting.now),
         (size = ags_wire_buffer_get_size (out)) > 0)
    {
      ssize_t n_written = write (STDOUT_FILENO, ags_wire_buffer_get_data (out), size);

      if (n_written < 0 && errno == EAGAIN)
        return true;
      ags_wire_buffer_consume (out, n_written < 0 ? size : (size_t) n_written);
    }

  return false;
}

static void
read_signals (Server *self)
{
  struct signalfd_siginfo info;

  while (read (self->signal_fd, &info, sizeof info) == sizeof info)
    {
      self->setting.has_child_changed |= info.ssi_signo == SIGCHLD;
      if (info.ssi_signo == SIGURG && info.ssi_int == self->token)
        hang_up (self);
      if (info.ssi_signo != SIGTERM && info.ssi_signo != SIGINT)
        continue;

      hang_up (self);
      for (size_t i = 0; i < self->n_jobs; i++)
        ags_job_cancel (self->jobs[i]);
    }
}

static void
wait_for_work (Server *self)
{
  int64_t deadline = self->is_linked ? self->heard_at + self->patience : AGS_JOB_NEVER;
  size_t count = N_OWN_FDS;

  self->fds[FD_IN] = (struct pollfd){ self->is_linked ? STDIN_FILENO : -1, POLLIN };
  self->fds[FD_OUT] = (struct pollfd){ write_link (self) ? STDOUT_FILENO : -1, POLLOUT };
  self->fds[FD_SIGNALS] = (struct pollfd){ self->signal_fd, POLLIN };
  self->fds[FD_LOGIN] = (struct pollfd){ self->login.fd, POLLIN };
  deadline = MIN (deadline, ags_mux_get_due_time (&self->mux));
  if (self->login.fd >= 0)
    deadline = MIN (deadline, self->login.deadline);
  for (size_t i = 0; i < self->n_jobs; i++)
    count += ags_job_prepare (self->jobs[i], self->fds + count, &deadline);

  deadline -= (int64_t) ags_get_steady_time ();
  poll (self->fds, count, (int) MAX (0, MIN (deadline, INT_MAX)));
  self->setting.now = (int64_t) ags_get_steady_time ();
}

static void
work (Server *self)
{
  size_t n_left = 0;

  self->setting.has_child_changed = false;
  if (self->fds[FD_IN].revents != 0)
    read_link (self);
  if (self->fds[FD_SIGNALS].revents != 0)
    read_signals (self);
  if (self->setting.now >= self->heard_at + self->patience)
    hang_up (self);

  ags_login_advance (&self->login, self->setting.now);
  self->setting.login = self->login.variables;

  for (size_t i = 0; i < self->n_jobs; i++)
    if (ags_job_advance (self->jobs[i], &self->setting))
      self->jobs[n_left++] = self->jobs[i];
    else
      ags_job_free (self->jobs[i]);
  self->n_jobs = n_left;
}

/* A hang-up and a closed pipe show on the link itself. */
static int
catch_signals (void)
{
  static const int caught[] = { SIGCHLD, SIGHUP, SIGINT, SIGPIPE, SIGTERM, SIGURG, SIGXFSZ };
  sigset_t signals;

  sigemptyset (&signals);
  for (size_t i = 0; i < sizeof caught / sizeof *caught; i++)
    sigaddset (&signals, caught[i]);
  sigprocmask (SIG_BLOCK, &signals, NULL);
  signal (SIGCHLD, SIG_DFL);
  return signalfd (-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK);
}

static char *
build_folder (const char *variable, const char *home, const char *usual, const char *name)
{
  const char *moved = getenv (variable);
  bool is_moved = moved != NULL && *moved == '/';
  char *folder;

  if (asprintf (&folder, "%s%s/%s", is_moved ? moved : home, is_moved ? "" : usual, name) < 0)
    abort ();
  return folder;
}

static int
serve (int64_t patience, int64_t login_patience)
{
  /* Only the pages that are touched take memory. */
  static Server server;
  Server *self = &server;
  char *home = getenv ("HOME") ?: (char *) "/";
  AgsGreeting greeting = { .home = home };

  self->signal_fd = catch_signals ();
  if (self->signal_fd < 0 || fcntl (STDIN_FILENO, F_SETFL, O_NONBLOCK) < 0
      || fcntl (STDOUT_FILENO, F_SETFL, O_NONBLOCK) < 0 || (chdir (home) < 0 && chdir ("/") < 0))
    {
      perror ("agent-shell-relay");
      return EXIT_FAILURE;
    }

  self->token = (int) (ags_get_steady_time () % INT_MAX) + 1;
  greeting.identity = (uint64_t) getpid () << TOKEN_BITS | self->token;
  greeting.data_folder =
      build_folder ("XDG_DATA_HOME", home, "/.local/share", "agent-shell-remote");
  greeting.relay_folder = build_folder ("XDG_CACHE_HOME", home, "/.cache", AGS_KEEPING_ROOT);
  self->setting = (AgsJobSetting){ .now = (int64_t) ags_get_steady_time (),
                                   .relay_folder = greeting.relay_folder };
  self->heard_at = self->setting.now;
  self->patience = patience;
  self->is_linked = true;
  ags_mux_init (&self->mux, frame_cb, self);
  ags_mux_greet (&self->mux, &greeting, self->setting.now);
  ags_login_start (&self->login, login_patience, self->setting.now);

  while (self->is_linked || self->n_jobs > 0)
    {
      wait_for_work (self);
      work (self);
    }

  ags_login_clear (&self->login);
  ags_mux_clear (&self->mux);
  free (greeting.data_folder);
  free (greeting.relay_folder);
  return EXIT_SUCCESS;
}

int
ags_serve_main (int argc, char **argv)
{
  int64_t patience = AGS_TRUNK_PATIENCE, login_patience = LOGIN_PATIENCE;

  for (int i = 1; i + 1 < argc; i += 2)
    if (strcmp (argv[i], "--report") == 0)
      return ags_login_report (argv[i + 1]);
    else if (strcmp (argv[i], "--patience") == 0)
      patience = strtol (argv[i + 1], NULL, 10);
    else if (strcmp (argv[i], "--login-patience") == 0)
      login_patience = strtol (argv[i + 1], NULL, 10);

  return serve (patience, login_patience);
}
