/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-serve-job.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/tcp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <termios.h>
#include <unistd.h>

#include "relay/ags-serve-child.h"
#include "relay/ags-serve-request.h"

#define CHUNK_SIZE ((size_t) 32 << 10)
/* What a program left running may hold its pipes open for good, and go on writing. */
#define LINGER_MS 500
#define MAX_PIPE_SIZE ((size_t) 1 << 20)
/* Once its lane has gone: to deal with the last of its input; or, for a command, to finish. */
#define LAST_WORDS_MS 5000
#define UNATTENDED_MS (60 * 60 * 1000)
/* Between asking it to end and killing it. */
#define GRACE_MS 2000

typedef struct
{
  int fd;
  const struct pollfd *polled;
} Outlet;

struct _AgsJob
{
  AgsServeRequest request;
  AgsLane *lane;
  int in_fd; /* for a command, the file in which its input gathers */
  Outlet outlets[2];
  int terminal_fd; /* the program's side, until it has that */
  size_t n_gathered;
  size_t n_lingered;

  bool has_all_input;
  bool has_started;
  bool is_connecting;
  bool has_exited;
  bool is_unattended;
  bool is_cancelled;
  bool is_ending;
  pid_t pid;
  int status;

  int64_t linger_until;
  int64_t end_at;
  int64_t kill_at;
};

static bool
is_passing (int error_number)
{
  return error_number == EAGAIN || error_number == EINTR;
}

static size_t
count_input (const AgsJob *self)
{
  return self->lane != NULL ? ags_wire_buffer_get_size (&self->lane->in) : 0;
}

static void
close_all (AgsJob *self)
{
  ags_close (&self->in_fd);
  ags_close (&self->outlets[0].fd);
  ags_close (&self->outlets[1].fd);
  ags_close (&self->terminal_fd);
}

static void
release_lane (AgsJob *self)
{
  if (self->lane != NULL)
    ags_lane_release (self->lane, self->status);
  self->lane = NULL;
}

/* For one that has no process. */
static void
finish (AgsJob *self, int status)
{
  close_all (self);
  self->has_started = self->has_exited = true;
  self->is_connecting = false;
  self->status = status;
}

static void
fail (AgsJob *self, int error_number)
{
  const char *words = strerror (error_number);

  if (self->lane != NULL && ags_lane_get_room (self->lane) >= strlen (words))
    ags_lane_send (self->lane, AGS_TRUNK_ERRORS, words, strlen (words));
  finish (self, AGS_TRUNK_CANNOT_RUN);
}

static bool
open_terminal (AgsJob *self)
{
  struct termios modes;
  char name[PATH_MAX];
  int fd = self->outlets[0].fd = posix_openpt (O_RDWR | O_NOCTTY | O_CLOEXEC | O_NONBLOCK);

  if (fd < 0 || unlockpt (fd) < 0 || ptsname_r (fd, name, sizeof name) != 0)
    return false;

  self->terminal_fd = open (name, O_RDWR | O_NOCTTY | O_CLOEXEC);
  self->in_fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  if (self->terminal_fd < 0 || self->in_fd < 0 || tcgetattr (self->terminal_fd, &modes) < 0)
    return false;

  modes.c_iflag |= IUTF8;
  tcsetattr (self->terminal_fd, TCSANOW, &modes);
  ags_job_resize (self, 80, 24);
  return true;
}

static bool
open_port (AgsJob *self)
{
  int fd = self->outlets[0].fd =
      socket (self->request.address.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);

  if (fd < 0)
    return false;

  setsockopt (fd, IPPROTO_TCP, TCP_NODELAY, &(int){ 1 }, sizeof (int));
  self->in_fd = fcntl (fd, F_DUPFD_CLOEXEC, 0);
  self->is_connecting = true;
  return self->in_fd >= 0;
}

/* Asking again is how one learns the outcome. */
static void
connect_port (AgsJob *self)
{
  if (connect (self->in_fd, &self->request.address.any, sizeof self->request.address) == 0
      || errno == EISCONN)
    self->is_connecting = false;
  else if (errno != EINPROGRESS && errno != EALREADY)
    fail (self, errno);
}

static bool
open_stdio (AgsJob *self, int fds[3])
{
  switch (self->request.kind)
    {
    case AGS_LANE_COMMAND:
      fds[0] = self->in_fd;
      self->in_fd = -1;
      return (fds[0] < 0 || lseek (fds[0], 0, SEEK_SET) == 0)
             && ags_open_pipe (&self->outlets[0].fd, &fds[1], false)
             && ags_open_pipe (&self->outlets[1].fd, &fds[2], false);
    case AGS_LANE_RELAY:
      return ags_open_pipe (&self->in_fd, &fds[0], true)
             && ags_open_pipe (&self->outlets[0].fd, &fds[1], false);
    default:
      for (int i = 0; i < 3; i++)
        fds[i] = fcntl (self->terminal_fd, F_DUPFD_CLOEXEC, 0);
      ags_close (&self->terminal_fd);
      return fds[2] >= 0;
    }
}

/* Our own file may have been replaced or deleted by now. */
static void
become_relay (char **arguments, const char *folder)
{
  size_t count = 0;
  char **argv;

  while (arguments[count] != NULL)
    count++;
  argv = calloc (count + 2, sizeof *argv);
  if (argv == NULL || setenv (AGS_RELAY_FOLDER_VARIABLE, folder, true) < 0)
    return;

  argv[0] = program_invocation_name;
  memcpy (argv + 1, arguments, count * sizeof *argv);
  execv ("/proc/self/exe", argv);
}

static _Noreturn void
become_program (const AgsServeRequest *request, const AgsJobSetting *setting)
{
  const char *ssh_agent = getenv ("SSH_AUTH_SOCK");

  if (request->needs_login)
    environ = setting->login;
  if (request->kind == AGS_LANE_RELAY && ssh_agent != NULL)
    setenv (AGS_FORWARDED_AGENT_VARIABLE, ssh_agent, true);
  if (request->kind == AGS_LANE_TERMINAL)
    ioctl (STDIN_FILENO, TIOCSCTTY, 0);

  if (request->kind == AGS_LANE_RELAY)
    become_relay (request->words, setting->relay_folder);
  else
    execvp (request->words[0], request->words);
  perror (request->words[0]);
  _exit (AGS_TRUNK_CANNOT_RUN);
}

static bool
spawn (AgsJob *self, const AgsJobSetting *setting)
{
  int fds[] = { -1, -1, -1 };
  pid_t pid = open_stdio (self, fds) ? ags_child_fork (fds) : -1;
  int error_number = errno;

  if (pid == 0)
    become_program (&self->request, setting);

  for (int i = 0; i < 3; i++)
    ags_close (&fds[i]);
  self->pid = MAX (pid, 0);
  errno = error_number;
  return pid > 0;
}

static void
start_if_ready (AgsJob *self, const AgsJobSetting *setting)
{
  if (self->has_started || (self->request.needs_login && setting->login == NULL)
      || (self->request.kind == AGS_LANE_COMMAND && !self->has_all_input))
    return;

  self->has_started = true;
  if (!(self->request.kind == AGS_LANE_PORT ? open_port (self) : spawn (self, setting)))
    fail (self, errno);
}

/* Through a pipe, a command could not tell the end of its input from the end of the link, or of
 * this process, and would write half a file as a whole one. */
static void
gather_input (AgsJob *self)
{
  size_t size = count_input (self);

  if (size > 0 && self->in_fd < 0)
    self->in_fd = memfd_create ("input", MFD_CLOEXEC);

  self->n_gathered += size;
  if (self->n_gathered > (size_t) AGS_TRUNK_MAX_INPUT_MIB << 20)
    fail (self, EFBIG);
  else if (size > 0
           && write (self->in_fd, ags_wire_buffer_get_data (&self->lane->in), size)
                  != (ssize_t) size)
    fail (self, ENOMEM);

  ags_lane_consume (self->lane, size);
  self->has_all_input = self->lane->has_ended;
}

static void
feed (AgsJob *self)
{
  size_t size = count_input (self);

  if (size > 0 && self->in_fd >= 0)
    {
      ssize_t n_written = write (self->in_fd, ags_wire_buffer_get_data (&self->lane->in), size);

      if (n_written < 0 && !is_passing (errno))
        ags_close (&self->in_fd);
      else
        size = MAX (n_written, 0);
    }

  /* What it will not read is dropped. */
  if (size > 0)
    ags_lane_consume (self->lane, size);

  if (self->in_fd < 0 || count_input (self) > 0
      || (self->lane != NULL && !self->lane->has_ended && !self->lane->is_closed))
    return;

  if (self->request.kind == AGS_LANE_PORT)
    shutdown (self->in_fd, SHUT_WR);
  ags_close (&self->in_fd);
}

static size_t
get_room (const AgsJob *self)
{
  return self->is_unattended ? CHUNK_SIZE : MIN (ags_lane_get_room (self->lane), CHUNK_SIZE);
}

static void
drain (AgsJob *self, Outlet *outlet, uint8_t type, int64_t now)
{
  bool is_overdue = now >= self->linger_until;
  bool is_ready = outlet->polled != NULL && outlet->polled->revents != 0;
  char chunk[CHUNK_SIZE];
  ssize_t size;

  outlet->polled = NULL;
  if (outlet->fd < 0 || get_room (self) == 0 || !(is_ready || is_overdue))
    return;

  size = read (outlet->fd, chunk, get_room (self));
  if (size > 0 && !self->is_unattended)
    ags_lane_send (self->lane, type, chunk, size);
  if (size > 0 && is_overdue)
    self->n_lingered += size;
  if (size > 0 ? self->n_lingered <= 2 * MAX_PIPE_SIZE
               : size < 0 && is_passing (errno) && !is_overdue)
    return;

  ags_close (&outlet->fd);
  /* The output of the others ends with their status. */
  if (!self->is_unattended
      && (self->request.kind == AGS_LANE_RELAY || self->request.kind == AGS_LANE_PORT))
    ags_lane_end (self->lane);
}

static void
note_lane_closed (AgsJob *self)
{
  AgsLaneKind kind = self->request.kind;

  self->is_unattended = true;
  self->is_cancelled |=
      kind == AGS_LANE_TERMINAL
      || (kind == AGS_LANE_COMMAND && !(self->lane->is_cut && self->lane->has_ended));
}

static void
end (AgsJob *self, int64_t now)
{
  self->is_ending = true;
  self->end_at = AGS_JOB_NEVER;
  release_lane (self);
  if (self->pid == 0)
    {
      finish (self, 0);
      return;
    }

  /* A shell ignores SIGTERM, and closing its terminal reaches the programs that it runs. */
  if (self->request.kind == AGS_LANE_TERMINAL)
    close_all (self);
  ags_child_signal (self->pid, self->request.kind == AGS_LANE_TERMINAL ? SIGHUP : SIGTERM);
  self->kill_at = now + GRACE_MS;
}

static void
wind_down (AgsJob *self, int64_t now)
{
  AgsLaneKind kind = self->request.kind;

  if (count_input (self) == 0)
    release_lane (self);

  if (self->is_ending)
    {
      if (now < self->kill_at)
        return;
      ags_child_signal (self->pid, SIGKILL);
      close_all (self);
      self->kill_at = AGS_JOB_NEVER;
    }
  else if (self->is_cancelled || now >= self->end_at || (kind == AGS_LANE_PORT && self->in_fd < 0))
    {
      end (self, now);
    }
  else if (self->has_started && self->end_at == AGS_JOB_NEVER)
    {
      self->end_at = now + (kind == AGS_LANE_COMMAND ? UNATTENDED_MS : LAST_WORDS_MS);
    }
}

static bool
is_over (const AgsJob *self)
{
  if (!self->has_started || self->outlets[0].fd >= 0 || self->outlets[1].fd >= 0)
    return false;
  return self->pid == 0 ? self->in_fd < 0 : self->has_exited && self->kill_at == AGS_JOB_NEVER;
}

bool
ags_job_advance (AgsJob *self, const AgsJobSetting *setting)
{
  int64_t now = setting->now;

  if (!self->is_unattended && self->lane->is_closed)
    note_lane_closed (self);

  if (!self->is_cancelled)
    {
      if (!self->has_started && !self->has_all_input && self->request.kind == AGS_LANE_COMMAND)
        gather_input (self);
      start_if_ready (self, setting);
      if (self->is_connecting)
        connect_port (self);
      if (self->has_started && !self->is_connecting)
        feed (self);
    }

  if (setting->has_child_changed && self->pid > 0 && !self->has_exited
      && ags_child_has_exited (self->pid, &self->status))
    {
      self->has_exited = true;
      self->linger_until = now + LINGER_MS;
    }

  drain (self, &self->outlets[0], AGS_TRUNK_DATA, now);
  drain (self, &self->outlets[1], AGS_TRUNK_ERRORS, now);
  if (self->is_unattended)
    wind_down (self, now);
  return !is_over (self);
}

size_t
ags_job_prepare (AgsJob *self, struct pollfd *fds, int64_t *deadline)
{
  size_t count = 0;

  *deadline = MIN (*deadline, MIN (self->end_at, self->kill_at));
  if (!self->has_started)
    return 0;

  if (self->in_fd >= 0 && (self->is_connecting || count_input (self) > 0))
    fds[count++] = (struct pollfd){ self->in_fd, POLLOUT };

  for (Outlet *outlet = self->outlets; outlet < self->outlets + 2; outlet++)
    if (outlet->fd >= 0 && !self->is_connecting && get_room (self) > 0)
      {
        outlet->polled = &fds[count];
        fds[count++] = (struct pollfd){ outlet->fd, POLLIN };
        *deadline = MIN (*deadline, self->linger_until);
      }

  return count;
}

void
ags_job_resize (AgsJob *self, uint64_t n_columns, uint64_t n_rows)
{
  if (self->request.kind == AGS_LANE_TERMINAL)
    ioctl (self->outlets[0].fd, TIOCSWINSZ,
           &(struct winsize){ MIN (n_rows, USHRT_MAX), MIN (n_columns, USHRT_MAX) });
}

void
ags_job_cancel (AgsJob *self)
{
  self->is_unattended = self->is_cancelled = true;
}

AgsJob *
ags_job_new (AgsLane *lane, AgsWireFrame *frame)
{
  AgsJob *self = malloc (sizeof *self);

  if (self == NULL)
    abort ();

  *self = (AgsJob){
    .lane = lane,
    .in_fd = -1,
    .outlets = { { -1 }, { -1 } },
    .terminal_fd = -1,
    .linger_until = AGS_JOB_NEVER,
    .end_at = AGS_JOB_NEVER,
    .kill_at = AGS_JOB_NEVER,
  };
  lane->user_data = self;

  if (!ags_serve_request_read (&self->request, frame))
    fail (self, EINVAL);
  else if (self->request.kind == AGS_LANE_TERMINAL && !open_terminal (self))
    fail (self, errno);
  return self;
}

void
ags_job_free (AgsJob *self)
{
  if (self->pid > 0)
    ags_child_reap (self->pid);
  release_lane (self);
  close_all (self);
  ags_serve_request_clear (&self->request);
  free (self);
}
