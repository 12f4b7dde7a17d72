/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-keeper-commands.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

#include "relay/ags-keeper.h"
#include "relay/ags-kept-journal.h"
#include "relay/ags-ward.h"
#include "wire/ags-trunk-frames.h"

/* For a lock that is held while nobody listens: by a guard that is ending its program, say. */
#define LOCK_PATIENCE_MS 10000
#define LOCK_RETRY_MS 5
/* For a keeper that is told to end its program. */
#define ANSWER_PATIENCE_MS 3000

static bool
await_request (AgsWireBuffer *in, AgsKeepingFrame type, AgsWireFrame *frame)
{
  signal (SIGPIPE, SIG_IGN);
  signal (SIGXFSZ, SIG_IGN);
  while (ags_await_frame (STDIN_FILENO, in, -1, frame))
    if (frame->type == type)
      return true;
  return false;
}

static void
write_out (AgsWireBuffer *out)
{
  while (ags_write_some (STDOUT_FILENO, out) && ags_wire_buffer_get_size (out) > 0)
    poll (&(struct pollfd){ STDOUT_FILENO, POLLOUT }, 1, -1);
  ags_wire_buffer_clear (out);
}

static bool
wait_until (uint64_t deadline)
{
  poll (NULL, 0, LOCK_RETRY_MS);
  errno = ETIMEDOUT;
  return ags_get_steady_time () < deadline;
}

/* Takes @socket. This needs no word from the keeper, so it works on one of any age. Its guard then
 * ends the program as gently as ever. */
static void
kill_keeper (int socket)
{
  pid_t keeper = socket >= 0 ? ags_socket_get_peer (socket) : 0;

  if (keeper > 0)
    kill (keeper, SIGKILL);
  ags_close (&socket);
}

static bool
belongs_to (const AgsPlace *place, const char *client)
{
  AgsClaim claim;

  return *client == '\0' || !ags_place_read_claim (place, &claim) || *claim.client == '\0'
         || strcmp (claim.client, client) == 0;
}

/* Leads a program that runs to the SSH agent of this connection. One that we start gets the link,
 * unless the login has chosen another agent. */
static void
link_ssh_agent (const AgsPlace *place)
{
  const char *forwarded = getenv (AGS_FORWARDED_AGENT_VARIABLE);
  const char *root = getenv (AGS_RELAY_FOLDER_VARIABLE);
  struct sockaddr_un link;
  char path[NAME_MAX];

  ags_place_get_ssh_agent (place, path);
  if (forwarded != NULL && root != NULL && ags_place_link_ssh_agent (place, forwarded)
      && strcmp (getenv ("SSH_AUTH_SOCK") ?: "", forwarded) == 0
      && snprintf (link.sun_path, sizeof link.sun_path, "%s/%s", root, path)
             < (int) sizeof link.sun_path)
    setenv ("SSH_AUTH_SOCK", link.sun_path, true);
}

/* Returns the socket that leads to it. It is in a session of its own, and no child of ours. */
static int
fork_keeper (AgsPlace *place, const AgsHello *hello)
{
  int ends[2];
  pid_t child;

  if (socketpair (AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0, ends) < 0
      || (child = fork ()) < 0)
    return -1;

  if (child == 0)
    {
      int null = open ("/dev/null", O_RDWR);

      if (null < 0 || setsid () < 0 || fork () != 0)
        _exit (EXIT_SUCCESS);

      for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        dup2 (null, fd);
      close (null);
      close (ends[0]);
      ags_role_set ("keep");
      ags_keeper_run (place, hello, ends[1]);
      _exit (EXIT_SUCCESS);
    }

  close (ends[1]);
  waitpid (child, NULL, 0);
  return ends[0];
}

/* For a place that we have locked. ENOENT if there is nothing to serve or to start. */
static int
revive (AgsPlace *place, const AgsHello *hello)
{
  if (!ags_shelf_is_marked_deleted (place->root, place->name)
      && (hello->mode == AGS_KEEPING_START || ags_place_read_claim (place, &(AgsClaim){ 0 })))
    {
      link_ssh_agent (place);
      return fork_keeper (place, hello);
    }

  ags_place_delete (place);
  errno = ENOENT;
  return -1;
}

/* Takes @socket. Returns it unless the keeper had to be killed. */
static int
pass_greeting (const AgsPlace *place, int socket, const AgsHello *hello,
               const AgsWireBuffer *greeting, AgsWireBuffer *up)
{
  bool is_ours = belongs_to (place, hello->mode == AGS_KEEPING_ADOPT ? "" : hello->client);

  if (is_ours)
    link_ssh_agent (place);

  ags_wire_buffer_append (up, greeting->memory, greeting->end);
  if (!hello->wants_end || !is_ours)
    return socket;

  ags_write_some (socket, up);
  if (poll (&(struct pollfd){ socket, POLLIN }, 1, ANSWER_PATIENCE_MS) != 0)
    return socket;

  kill_keeper (socket);
  ags_wire_buffer_clear (up);
  return -1;
}

/* Returns the socket of a keeper that has had the @greeting, or is to get it from @up. */
static int
find_keeper (int root, const AgsHello *hello, const AgsWireBuffer *greeting, AgsWireBuffer *up)
{
  uint64_t deadline = ags_get_steady_time () + LOCK_PATIENCE_MS;
  bool creates = hello->mode == AGS_KEEPING_START;

  do
    {
      bool is_settled = false;
      int socket = -1;
      AgsPlace place;

      /* An owner's folder goes with its last keeper, perhaps just as we make ours. */
      if (!ags_place_open (&place, root, hello->owner, hello->name, creates))
        is_settled = !creates || errno != ENOENT;
      else if (ags_place_lock (&place))
        {
          is_settled = !ags_place_is_deleted (&place);
          socket = is_settled ? revive (&place, hello) : -1;
        }
      else if (errno != EAGAIN && errno != EACCES)
        is_settled = true;
      else if ((socket = ags_place_connect (&place)) >= 0)
        socket = pass_greeting (&place, socket, hello, greeting, up);

      ags_place_close (&place);
      if (is_settled || socket >= 0)
        return socket;
    }
  while (wait_until (deadline));

  return -1;
}

/* Until the keeper has had all of our input, or we have passed on all that it said. */
static void
bridge (int socket, AgsWireBuffer *up)
{
  AgsWireBuffer down = { 0 };
  bool has_app = true, has_keeper = true;

  fcntl (STDOUT_FILENO, F_SETFL, fcntl (STDOUT_FILENO, F_GETFL) | O_NONBLOCK);
  while ((has_app || ags_wire_buffer_get_size (up) > 0)
         && (has_keeper || ags_wire_buffer_get_size (&down) > 0))
    {
      bool has_up = ags_wire_buffer_get_size (up) > 0;
      bool has_down = ags_wire_buffer_get_size (&down) > 0;
      struct pollfd fds[] = {
        { has_up ? socket : STDIN_FILENO, has_up ? POLLOUT : POLLIN },
        { has_down ? STDOUT_FILENO : socket, has_down ? POLLOUT : POLLIN },
      };

      poll (fds, 2, -1);
      if (fds[0].revents != 0)
        {
          has_app = has_app && (has_up || ags_read_some (STDIN_FILENO, up));
          ags_write_some (socket, up);
        }
      if (fds[1].revents != 0)
        {
          has_keeper = has_keeper && (has_down || ags_read_some (socket, &down));
          ags_write_some (STDOUT_FILENO, &down);
        }
    }

  ags_wire_buffer_clear (&down);
}

static void
attach (const AgsHello *hello, const AgsWireBuffer *greeting, const AgsWireBuffer *rest)
{
  int root = ags_shelf_open_root (hello->root, hello->mode == AGS_KEEPING_START);
  AgsWireBuffer out = { 0 };
  int socket = root >= 0 ? find_keeper (root, hello, greeting, &out) : -1;

  if (socket < 0)
    {
      AGS_PUT_FRAME (&out, AGS_KEEPING_REFUSED,
                     errno == ENOENT ? AGS_KEEPING_GONE : AGS_KEEPING_FAILED, errno);
      write_out (&out);
      return;
    }

  if (hello->mode == AGS_KEEPING_START)
    ags_shelf_sweep (root);
  ags_wire_buffer_append (&out, ags_wire_buffer_get_data (rest), ags_wire_buffer_get_size (rest));
  bridge (socket, &out);
  ags_wire_buffer_clear (&out);
}

int
ags_attach_main (int argc, char **argv)
{
  AgsWireBuffer in = { 0 }, greeting = { 0 };
  AgsHello hello = { 0 };
  AgsWireFrame frame;
  bool is_understood = await_request (&in, AGS_KEEPING_HELLO, &frame);

  /* Or a keeper would hold open whatever we were started with. */
  ags_close_from (STDERR_FILENO + 1);
  ags_role_init (argv[0]);

  if (is_understood)
    {
      ags_wire_buffer_append (&greeting, frame.rest - AGS_WIRE_HEADER_SIZE,
                              AGS_WIRE_HEADER_SIZE + frame.n_left);
      is_understood = ags_hello_parse (&hello, &frame);
    }
  if (is_understood)
    attach (&hello, &greeting, &in);

  ags_hello_clear (&hello);
  ags_wire_buffer_clear (&greeting);
  ags_wire_buffer_clear (&in);
  return is_understood ? EXIT_SUCCESS : EXIT_FAILURE;
}

static int
list (int root, const char *owner, AgsWireFrame *request)
{
  char **names;

  ags_shelf_sweep (root);
  names = ags_shelf_list (root, owner);
  for (char **name = names; *name != NULL; name++)
    {
      AgsWireBuffer out = { 0 };
      AgsKeptJournal journal;
      AgsPlace place;
      size_t beginning;

      if (!ags_place_open (&place, root, owner, *name, false))
        continue;

      beginning = ags_wire_begin (&out, AGS_KEEPING_KEPT_ONE);
      ags_wire_put_string (&out, *name);
      ags_wire_put_number (&out, ags_place_is_running (&place));
      ags_kept_journal_load (&journal, place.folder);
      ags_wire_put_number (&out, journal.has_memo);
      ags_wire_put_bytes (&out, ags_wire_buffer_get_data (&journal.memo),
                          ags_wire_buffer_get_size (&journal.memo));
      ags_wire_put_number (&out, journal.memo_from);
      ags_wire_end (&out, beginning);
      ags_kept_journal_clear (&journal);
      ags_place_close (&place);
      write_out (&out);
    }

  ags_wire_free_strings (names);
  return 0;
}

/* Returns 0 or errno: EAGAIN while it is being ended. One whose lock is held for too long goes
 * @anyway, which its keeper notices. */
static int
try_to_delete (int root, const char *owner, const char *name, const char *client, bool anyway)
{
  AgsPlace place;
  int code = 0;

  if (!ags_place_open (&place, root, owner, name, false))
    return errno != ENOENT ? errno : 0;

  if (!belongs_to (&place, client))
    code = 0;
  else if (ags_place_lock (&place) || anyway)
    code = ags_place_delete (&place) ? 0 : errno;
  else
    {
      kill_keeper (ags_place_connect (&place));
      code = EAGAIN;
    }

  ags_place_close (&place);
  return code;
}

static int
delete_each (int root, const char *owner, char **names, const char *client)
{
  uint64_t deadline = ags_get_steady_time () + LOCK_PATIENCE_MS;
  bool is_waiting = true, anyway = false;
  int failure = 0;

  while (is_waiting)
    {
      is_waiting = false;
      for (char **name = names; *name != NULL; name++)
        {
          int code = try_to_delete (root, owner, *name, client, anyway);

          is_waiting |= code == EAGAIN && !anyway;
          failure = code != EAGAIN && code != 0 ? code : failure;
        }
      anyway = is_waiting && !wait_until (deadline);
    }

  return failure;
}

static int
end_and_delete (int root, const char *owner, AgsWireFrame *request)
{
  char *name = ags_wire_dup_string (request);
  char *client = ags_wire_dup_string (request);
  bool marks = ags_wire_get_number (request);
  int code = EINVAL;

  if (!request->is_malformed && *name == '\0')
    {
      char **names = ags_shelf_list (root, owner);

      code = delete_each (root, owner, names, client);
      ags_wire_free_strings (names);
    }
  else if (!request->is_malformed && ags_shelf_is_name (name))
    {
      if (marks)
        ags_shelf_mark_deleted (root, name);
      code = delete_each (root, owner, (char *[]){ name, NULL }, client);
    }

  free (name);
  free (client);
  return code;
}

static int
answer (AgsKeepingFrame type, int (*act) (int root, const char *owner, AgsWireFrame *request))
{
  AgsWireBuffer in = { 0 }, out = { 0 };
  AgsWireFrame request;
  char *path, *owner;
  int root = -1, code = EINVAL;

  if (!await_request (&in, type, &request))
    {
      ags_wire_buffer_clear (&in);
      return EXIT_FAILURE;
    }

  ags_wire_get_number (&request);
  path = ags_wire_dup_string (&request);
  owner = ags_wire_dup_string (&request);
  if (!request.is_malformed && ags_shelf_is_name (owner))
    {
      root = ags_shelf_open_root (path, false);
      code = root >= 0 ? act (root, owner, &request) : errno != ENOENT ? errno : 0;
    }

  AGS_PUT_FRAME (&out, AGS_KEEPING_DONE, code, ags_shelf_count_others (root, owner));
  write_out (&out);
  free (path);
  free (owner);
  ags_wire_buffer_clear (&in);
  return EXIT_SUCCESS;
}

int
ags_list_main (int argc, char **argv)
{
  return answer (AGS_KEEPING_LIST, list);
}

int
ags_delete_main (int argc, char **argv)
{
  return answer (AGS_KEEPING_DELETE, end_and_delete);
}
