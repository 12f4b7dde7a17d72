/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "relay/ags-keeper-client.h"
#include "relay/ags-keeper-input.h"
#include "relay/ags-ward.h"

#define ERRORS_FILE "errors"
#define ERRORS_DELAY_MS 100
#define DISK_RETRY_MS 250
#define GREETING_MS 2000
#define LONELY_CHECK_MS 5000

typedef struct
{
  AgsPlace *place;
  AgsClaim claim;
  uint64_t attempt;
  int listener;
  int tie;
  AgsKeeperClient *client;
  uint64_t acked;

  AgsWard ward;
  AgsKeptJournal journal;
  AgsKeeperInput input;
  AgsNews news;
  AgsWireBuffer unentered; /* output for which the disk had no room */
  int output_trouble;
  int input_trouble;
  uint64_t errors_due; /* when to pass on what standard error has added, or 0 */

  uint64_t idle_time;
  uint64_t active_at;
  bool was_given_up;
  bool is_done;
} Keeper;

static void
refuse (int socket, AgsKeepingRefusal refusal, int code)
{
  AgsWireBuffer out = { 0 };

  AGS_PUT_FRAME (&out, AGS_KEEPING_REFUSED, refusal, code);
  ags_write_some (socket, &out);
  ags_wire_buffer_clear (&out);
  close (socket);
}

static void
get_tie_path (const Keeper *self, char path[static NAME_MAX])
{
  snprintf (path, NAME_MAX, AGS_KEEPING_TIES "/%s", self->claim.client);
}

/* The app holds the pipe open until it ends, and removes its name to leave us. */
static void
check_tie (Keeper *self)
{
  char path[NAME_MAX];

  if (self->tie < 0 || read (self->tie, &(char){ 0 }, 1) != 0)
    return;

  ags_close (&self->tie);
  get_tie_path (self, path);
  if (unlinkat (self->place->root, path, 0) == 0)
    {
      ags_ward_end (&self->ward);
      ags_place_delete (self->place);
      self->is_done = true;
    }
}

static void
tie (Keeper *self)
{
  char path[NAME_MAX];

  get_tie_path (self, path);
  if (self->tie < 0)
    self->tie = ags_folder_open_file (self->place->root, path, O_RDONLY | O_NONBLOCK);
  /* One that was let go of before we opened it wakes no poll (). */
  check_tie (self);
}

static void
drop_client (Keeper *self)
{
  if (self->client != NULL)
    ags_keeper_client_free (self->client);
  self->client = NULL;
  self->input_trouble = 0;
  self->active_at = ags_get_steady_time ();
}

static uint64_t
get_acked (Keeper *self)
{
  if (self->client != NULL && ags_keeper_client_get_acked (self->client) > self->acked)
    self->acked = ags_keeper_client_get_acked (self->client);
  return self->claim.is_log ? UINT64_MAX : self->acked;
}

static void
take_input (Keeper *self, AgsWireFrame *frame)
{
  uint64_t count = self->input.count;
  int code = ags_keeper_input_take (&self->input, frame, get_acked (self));

  self->news.n_declined += code != 0;
  if (code != 0 || self->input.count != count)
    self->input_trouble = code != EAGAIN ? code : 0;
}

static void
take_frames (Keeper *self)
{
  AgsWireResult result;
  AgsWireFrame frame;

  while ((result = ags_wire_take (&self->client->in, &frame)) == AGS_WIRE_FRAME)
    if (frame.type == AGS_KEEPING_INPUT && !self->news.is_whole)
      take_input (self, &frame);
    else if (frame.type == AGS_KEEPING_ACK)
      ags_keeper_client_take_ack (self->client, &frame);
    else if (frame.type == AGS_KEEPING_END)
      self->client->wants_end = true;

  self->news.n_inputs = self->input.count;
  if (self->client->wants_end)
    ags_ward_end (&self->ward);
  if (result == AGS_WIRE_TOO_LARGE)
    drop_client (self);
}

static void
hand_over (Keeper *self, const AgsHello *hello)
{
  char path[NAME_MAX];

  get_tie_path (self, path);
  unlinkat (self->place->root, path, 0);
  ags_close (&self->tie);

  snprintf (self->claim.client, sizeof self->claim.client, "%s", hello->client);
  ags_place_write_claim (self->place, &self->claim);
  ags_keeper_input_drop_unfinished (&self->input);
  self->acked = 0;
}

/* Takes @socket. */
static void
greet (Keeper *self, int socket, AgsWireBuffer *in, const AgsHello *hello)
{
  bool is_same = strcmp (hello->client, self->claim.client) == 0;

  /* A greeting that was held up on an old link must not displace its successor. */
  if (is_same ? hello->attempt < self->attempt : hello->mode != AGS_KEEPING_ADOPT)
    {
      refuse (socket, AGS_KEEPING_FENCED, 0);
      return;
    }

  drop_client (self);
  if (!is_same)
    hand_over (self, hello);

  self->attempt = hello->attempt;
  self->client =
      ags_keeper_client_new (socket, in, hello, &self->journal, &self->news, self->claim.is_log);
  if (hello->is_tied)
    tie (self);
  if (!self->is_done)
    take_frames (self);
}

static void
accept_client (Keeper *self)
{
  int socket = accept4 (self->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
  AgsWireBuffer in = { 0 };
  AgsHello hello = { 0 };
  AgsWireFrame frame;

  /* A bridge has the greeting ready before it connects. */
  if (socket >= 0 && ags_socket_get_peer (socket) >= 0
      && ags_await_frame (socket, &in, GREETING_MS, &frame) && ags_hello_parse (&hello, &frame))
    greet (self, socket, &in, &hello);
  else
    ags_close (&socket);

  ags_hello_clear (&hello);
  ags_wire_buffer_clear (&in);
}

static void
read_client (Keeper *self)
{
  if (ags_read_some (self->client->fd, &self->client->in))
    take_frames (self);
  else
    drop_client (self);
}

static void
read_errors (Keeper *self)
{
  AgsNews *news = &self->news;
  uint8_t bytes[AGS_ERRORS_SIZE + AGS_KEEPING_PIECE_SIZE];
  ssize_t size = read (self->ward.errors, bytes + news->errors_size, AGS_KEEPING_PIECE_SIZE);

  if (size == 0)
    ags_close (&self->ward.errors);
  if (size <= 0)
    return;

  memcpy (bytes, news->errors, news->errors_size);
  size += news->errors_size;
  news->errors_size = size < AGS_ERRORS_SIZE ? size : AGS_ERRORS_SIZE;
  memcpy (news->errors, bytes + size - news->errors_size, news->errors_size);
  self->errors_due = self->errors_due ?: ags_get_steady_time () + ERRORS_DELAY_MS;
}

/* Only the latest counts, so it lies beside the entries, where a flood cannot crowd those out. */
static void
save_errors (Keeper *self)
{
  int fd = ags_folder_open_file (self->place->folder, ERRORS_FILE, O_WRONLY | O_CREAT);

  ags_file_write_at (fd, self->news.errors, self->news.errors_size, 0);
  ags_close (&fd);
  self->news.errors_version++;
  self->errors_due = 0;
}

static void
load_errors (Keeper *self)
{
  int fd = ags_folder_open_file (self->place->folder, ERRORS_FILE, O_RDONLY);
  ssize_t size = read (fd, self->news.errors, sizeof self->news.errors);

  ags_close (&fd);
  self->news.errors_size = size > 0 ? size : 0;
  self->news.errors_version = size > 0;
}

static void
reap (Keeper *self)
{
  ags_ward_reap (&self->ward);
  if (self->ward.guard != 0)
    return;

  ags_place_set_running (self->place, false);
  read_errors (self);
  ags_close (&self->ward.errors);
  if (self->errors_due != 0)
    save_errors (self);
  self->news.status = self->was_given_up ? AGS_KEEPING_ABANDONED : self->ward.status;
}

static bool
enter (Keeper *self, AgsRecord record)
{
  self->output_trouble = ags_kept_journal_append (&self->journal, record) ? 0 : errno;
  return self->output_trouble == 0;
}

static bool
enter_output (Keeper *self)
{
  AgsRecord record = { AGS_KEEPING_KIND_OUTPUT, 0, ags_wire_buffer_get_data (&self->unentered),
                       ags_wire_buffer_get_size (&self->unentered) };

  if (record.size > 0 && !enter (self, record))
    return false;

  ags_wire_buffer_consume (&self->unentered, record.size);
  return true;
}

static void
read_output (Keeper *self)
{
  if (!ags_read_some (self->ward.output, &self->unentered))
    ags_close (&self->ward.output);
  self->active_at = ags_get_steady_time ();
}

/* What is left in the pipe goes in whatever the bound: it is little, unless something that the
 * guard could not end still writes. */
static void
enter_ending (Keeper *self)
{
  for (int left = fcntl (self->ward.output, F_GETPIPE_SZ); left > 0; left -= AGS_KEEPING_PIECE_SIZE)
    {
      read_output (self);
      if (!enter_output (self))
        return;
    }

  ags_close (&self->ward.output);
  self->news.is_whole = enter (self, (AgsRecord){ AGS_KEEPING_KIND_EXIT, self->news.status });
}

static void
check_loneliness (Keeper *self)
{
  bool is_idle = ags_get_steady_time () - self->active_at >= self->idle_time;

  if (self->ward.guard == 0)
    self->is_done |= self->tie < 0 && (self->news.is_whole || is_idle);
  else if (is_idle && !self->was_given_up)
    {
      self->was_given_up = true;
      ags_ward_end (&self->ward);
    }

  self->is_done |= ags_place_is_deleted (self->place);
}

static int
get_timeout (const Keeper *self)
{
  if (self->errors_due != 0)
    return ERRORS_DELAY_MS;
  if (self->output_trouble != 0)
    return DISK_RETRY_MS;
  if (self->client != NULL)
    return -1;
  return self->idle_time < LONELY_CHECK_MS ? (int) self->idle_time / 4 + 1 : LONELY_CHECK_MS;
}

static void
wait_and_read (Keeper *self, bool has_input, bool has_news)
{
  bool takes_output =
      self->output_trouble == 0
      && ags_kept_journal_measure_unacked (&self->journal, get_acked (self)) < self->journal.bound;
  enum
  {
    OUTPUT,
    ERRORS,
    DEATHS,
    CLIENT,
    LISTENER,
    TIE,
    INPUT,
    N_FDS
  };
  struct pollfd fds[N_FDS] = {
    [OUTPUT] = { takes_output ? self->ward.output : -1, POLLIN },
    [ERRORS] = { self->ward.errors, POLLIN },
    [DEATHS] = { self->ward.deaths, POLLIN },
    [CLIENT] = { self->client != NULL ? self->client->fd : -1, POLLIN | (has_news ? POLLOUT : 0) },
    [LISTENER] = { self->listener, POLLIN },
    [TIE] = { self->tie, POLLIN },
    [INPUT] = { has_input ? self->ward.input : -1, POLLOUT },
  };

  poll (fds, N_FDS, get_timeout (self));

  if (fds[OUTPUT].revents != 0)
    read_output (self);
  if (fds[ERRORS].revents != 0)
    read_errors (self);
  if (fds[DEATHS].revents != 0)
    reap (self);
  if (self->client != NULL && (fds[CLIENT].revents & ~POLLOUT) != 0)
    read_client (self);
  if (fds[TIE].revents != 0)
    check_tie (self);
  if (fds[LISTENER].revents != 0 && !self->is_done)
    accept_client (self);
}

static void
turn (Keeper *self)
{
  bool has_input, has_news;

  if (self->errors_due != 0 && ags_get_steady_time () >= self->errors_due)
    save_errors (self);
  if (enter_output (self) && self->news.status >= 0 && !self->news.is_whole)
    enter_ending (self);
  self->news.trouble = self->output_trouble ?: self->input_trouble;

  has_input = ags_keeper_input_feed (&self->input, &self->ward.input);
  has_news =
      self->client != NULL && ags_keeper_client_tell (self->client, &self->journal, &self->news);
  ags_kept_journal_trim (&self->journal, get_acked (self), ags_keeper_input_get_fed (&self->input));

  if (self->client == NULL)
    check_loneliness (self);
  if (!self->is_done)
    wait_and_read (self, has_input, has_news);
}

/* The claim comes before the program, so that nothing ever starts it again. */
static bool
start (Keeper *self, const AgsHello *hello)
{
  snprintf (self->claim.client, sizeof self->claim.client, "%s", hello->client);
  self->claim.is_log = hello->is_log;
  self->idle_time = hello->idle_time;
  self->news.status = -1;

  return ags_kept_journal_create (&self->journal, self->place->folder, hello->bound)
         && ags_place_set_running (self->place, true)
         && ags_place_write_claim (self->place, &self->claim)
         && (hello->is_tied || fdatasync (self->place->lock) == 0)
         && ags_ward_start (&self->ward, hello, self->place->lock);
}

static void
load (Keeper *self)
{
  ags_kept_journal_load (&self->journal, self->place->folder);
  load_errors (self);
  self->news.status = self->journal.status >= 0 ? self->journal.status : AGS_KEEPING_VANISHED;
  self->news.n_inputs = self->journal.n_inputs;
  self->news.is_whole = true;
  self->idle_time = UINT64_MAX;
}

void
ags_keeper_run (AgsPlace *place, const AgsHello *hello, int socket)
{
  Keeper self = { .place = place, .tie = -1, .ward = AGS_NO_WARD, .journal.fd = -1 };
  bool is_new = !ags_place_read_claim (place, &self.claim);

  if (!is_new)
    load (&self);

  self.listener = ags_place_listen (place);
  /* A journal can be read even if the disk has no room for a socket. */
  if (is_new && (self.listener < 0 || !start (&self, hello)))
    {
      int code = errno;

      ags_place_delete (place);
      refuse (socket, AGS_KEEPING_FAILED, code);
    }
  else
    {
      ags_keeper_input_init (&self.input, &self.journal, place->folder);
      greet (&self, socket, &(AgsWireBuffer){ 0 }, hello);
      while (!self.is_done)
        turn (&self);
      ags_keeper_input_clear (&self.input);
    }

  drop_client (&self);
  ags_close (&self.listener);
  ags_close (&self.tie);
  ags_wire_buffer_clear (&self.unentered);
  ags_kept_journal_clear (&self.journal);
  ags_place_close (place);
}
