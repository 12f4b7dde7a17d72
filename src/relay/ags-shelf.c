/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "relay/ags-shelf.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "relay/ags-kept-record.h"
#include "wire/ags-keeping.h"
#include "wire/ags-trunk-frames.h"

#define STALE_SECONDS (28L * 24 * 60 * 60)
#define BRIEF_SECONDS (2 * AGS_KEEPING_START_SECONDS)
#define CLAIM_FRAME 1
#define MAX_CLAIM_SIZE 1024
#define LOCK_FILE "lock"
#define SOCKET_FILE "socket"

static int
close_keeping_errno (int fd)
{
  int code = errno;

  if (fd >= 0)
    close (fd);
  errno = code;
  return -1;
}

char **
ags_folder_list (int folder)
{
  int fd = openat (folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  DIR *entries = fd >= 0 ? fdopendir (fd) : NULL;
  AgsWireBuffer names = { 0 };
  const struct dirent *entry;
  char *name;

  while (entries != NULL && (entry = readdir (entries)) != NULL)
    if (entry->d_name[0] != '.' && (name = strdup (entry->d_name)) != NULL)
      ags_wire_buffer_append (&names, &name, sizeof name);
  if (entries != NULL)
    closedir (entries);

  ags_wire_buffer_append (&names, &(char *){ NULL }, sizeof name);
  return (char **) names.memory;
}

int
ags_folder_open_file (int folder, const char *name, int flags)
{
  return openat (folder, name, flags | O_CLOEXEC | O_NOFOLLOW, 0600);
}

bool
ags_file_write_at (int fd, const void *data, size_t size, off_t offset)
{
  for (size_t done = 0; done < size;)
    {
      ssize_t length = pwrite (fd, (const char *) data + done, size - done, offset + done);

      if (length < 0)
        return false;
      done += length;
    }

  return true;
}

/* One that is ours alone. */
static int
open_folder (int parent, const char *name, bool creates)
{
  struct stat info;
  int fd;

  if (creates && mkdirat (parent, name, 0700) < 0 && errno != EEXIST)
    return -1;

  fd = openat (parent, name, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (fd < 0 || fstat (fd, &info) < 0)
    return close_keeping_errno (fd);

  errno = EACCES;
  if (info.st_uid != geteuid () || ((info.st_mode & 0077) != 0 && fchmod (fd, 0700) < 0))
    return close_keeping_errno (fd);
  return fd;
}

/* Closes @parent. */
static int
descend (int parent, const char *name, bool creates)
{
  int fd = parent >= 0 ? open_folder (parent, name, creates) : -1;

  close_keeping_errno (parent);
  return fd;
}

static int
open_owner (int root, const char *owner, bool creates)
{
  return descend (open_folder (root, AGS_KEEPING_KEPT, creates), owner, creates);
}

/* A home may be shared by machines, but their sockets and processes are not. */
static const char *
get_machine (void)
{
  static char machine[sizeof ".0123456789abcdef"];
  char id[HOST_NAME_MAX + 1] = "";
  int fd;

  if (*machine != '\0')
    return machine;

  fd = open ("/etc/machine-id", O_RDONLY | O_CLOEXEC);
  if (fd < 0 || read (fd, id, sizeof id - 1) <= 0)
    gethostname (id, sizeof id - 1);
  close_keeping_errno (fd);

  snprintf (machine, sizeof machine, ".%016" PRIx64, ags_checksum (0, id, strlen (id)));
  return machine;
}

bool
ags_shelf_is_name (const char *name)
{
  size_t length = strspn (name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_");

  return length > 0 && length <= AGS_SHELF_MAX_NAME && name[length] == '\0';
}

int
ags_shelf_open_root (const char *path, bool creates)
{
  const char *cache = getenv ("XDG_CACHE_HOME") ?: "";
  char whole[PATH_MAX];
  int length;

  if (*path == '\0')
    path = getenv (AGS_RELAY_FOLDER_VARIABLE) ?: "";

  if (*path != '\0')
    length = snprintf (whole, sizeof whole, "%s", path);
  else if (*cache == '/')
    length = snprintf (whole, sizeof whole, "%s/" AGS_KEEPING_ROOT, cache);
  else
    length = snprintf (whole, sizeof whole, "%s/.cache/" AGS_KEEPING_ROOT, getenv ("HOME") ?: ".");

  errno = ENAMETOOLONG;
  if ((size_t) length >= sizeof whole)
    return -1;

  for (char *slash = whole; creates && (slash = strchr (slash + 1, '/')) != NULL; *slash = '/')
    {
      *slash = '\0';
      mkdir (whole, 0700);
    }

  return open_folder (AT_FDCWD, whole, creates);
}

char **
ags_shelf_list (int root, const char *owner)
{
  int folder = open_owner (root, owner, false);
  char **names = ags_folder_list (folder);
  size_t count = 0;

  for (char **name = names; *name != NULL; name++)
    {
      char *suffix = strchrnul (*name, '.');
      bool is_here = strcmp (suffix, get_machine ()) == 0;

      *suffix = '\0';
      if (is_here && ags_shelf_is_name (*name))
        names[count++] = *name;
      else
        free (*name);
    }

  names[count] = NULL;
  close_keeping_errno (folder);
  return names;
}

size_t
ags_shelf_count_others (int root, const char *owner)
{
  int kept = open_folder (root, AGS_KEEPING_KEPT, false);
  char **owners = ags_folder_list (kept);
  size_t count = 0;

  for (char **other = owners; *other != NULL; other++)
    if (strcmp (*other, AGS_KEEPING_NO_OWNER) != 0)
      {
        int folder = open_folder (kept, *other, false);
        char **names = ags_folder_list (folder);

        for (char **name = names; *name != NULL; name++)
          count += strcmp (*other, owner) != 0 || strstr (*name, get_machine ()) == NULL;
        ags_wire_free_strings (names);
        close_keeping_errno (folder);
      }

  ags_wire_free_strings (owners);
  close_keeping_errno (kept);
  return count;
}

static bool
take_lock (int fd)
{
  return fcntl (fd, F_OFD_SETLK, &(struct flock){ .l_type = F_WRLCK, .l_len = 1 }) == 0;
}

/* The lock goes last, so that nobody takes what is left for a keeper that never started. */
static bool
delete_folder (int parent, const char *name, int folder)
{
  char **files = ags_folder_list (folder);
  int code = 0;

  for (char **file = files; *file != NULL; file++)
    if (strcmp (*file, LOCK_FILE) != 0 && unlinkat (folder, *file, 0) < 0 && errno != ENOENT)
      code = errno;
  ags_wire_free_strings (files);

  /* The folder may stay for now, as NFS hides an open file in it. */
  if (code == 0 && unlinkat (folder, LOCK_FILE, 0) == 0)
    unlinkat (parent, name, AT_REMOVEDIR);

  errno = code;
  return code == 0;
}

static bool
is_older (int folder, const char *name, time_t seconds)
{
  struct stat info;

  return fstatat (folder, name, &info, AT_SYMLINK_NOFOLLOW) == 0
         && time (NULL) - info.st_mtime > seconds;
}

static void
sweep_keeper (int parent, const char *name, time_t seconds)
{
  int folder = is_older (parent, name, seconds) ? open_folder (parent, name, false) : -1;
  char **files = ags_folder_list (folder);
  bool is_stale = folder >= 0;
  int lock = -1;

  for (char **file = files; *file != NULL; file++)
    is_stale = is_stale && is_older (folder, *file, seconds);

  if (is_stale && (lock = ags_folder_open_file (folder, LOCK_FILE, O_RDWR | O_CREAT)) >= 0
      && take_lock (lock))
    delete_folder (parent, name, folder);

  ags_wire_free_strings (files);
  close_keeping_errno (lock);
  close_keeping_errno (folder);
}

static void
sweep_file (int folder, const char *name, time_t seconds)
{
  int fd = is_older (folder, name, seconds)
               ? ags_folder_open_file (folder, name, O_RDONLY | O_NONBLOCK)
               : -1;

  /* A tie that somebody holds is not at its end. */
  if (fd >= 0 && read (fd, &(char){ 0 }, 1) == 0)
    unlinkat (folder, name, 0);
  close_keeping_errno (fd);
}

static void
sweep_link (int folder, const char *name, time_t seconds)
{
  if (is_older (folder, name, seconds) && faccessat (folder, name, F_OK, 0) < 0)
    unlinkat (folder, name, 0);
}

static void
sweep_each (int parent, const char *name, void (*sweep) (int, const char *, time_t), time_t seconds)
{
  int folder = open_folder (parent, name, false);
  char **names = ags_folder_list (folder);

  for (char **each = names; *each != NULL; each++)
    sweep (folder, *each, seconds);

  ags_wire_free_strings (names);
  close_keeping_errno (folder);
}

static void
sweep_owner (int kept, const char *owner, time_t seconds)
{
  sweep_each (kept, owner, sweep_keeper,
              strcmp (owner, AGS_KEEPING_NO_OWNER) == 0 ? BRIEF_SECONDS : seconds);
  unlinkat (kept, owner, AT_REMOVEDIR);
}

void
ags_shelf_sweep (int root)
{
  sweep_each (root, AGS_KEEPING_KEPT, sweep_owner, STALE_SECONDS);
  sweep_each (root, AGS_KEEPING_TIES, sweep_file, STALE_SECONDS);
  sweep_each (root, AGS_KEEPING_SSH_AGENTS, sweep_link, STALE_SECONDS);
  sweep_each (root, AGS_KEEPING_DELETED, sweep_file, BRIEF_SECONDS);
}

static bool
open_mark (int root, const char *name, bool creates)
{
  int folder = open_folder (root, AGS_KEEPING_DELETED, creates);
  int fd = folder >= 0 ? ags_folder_open_file (folder, name, creates ? O_CREAT : 0) : -1;

  close_keeping_errno (fd);
  close_keeping_errno (folder);
  return fd >= 0;
}

bool
ags_shelf_mark_deleted (int root, const char *name)
{
  return open_mark (root, name, true);
}

bool
ags_shelf_is_marked_deleted (int root, const char *name)
{
  return open_mark (root, name, false);
}

static void
get_folder_name (const AgsPlace *self, char name[static NAME_MAX])
{
  snprintf (name, NAME_MAX, "%s%s", self->name, get_machine ());
}

bool
ags_place_open (AgsPlace *self, int root, const char *owner, const char *name, bool creates)
{
  char folder[NAME_MAX];
  int parent;

  *self = (AgsPlace){ root, -1, -1 };
  snprintf (self->owner, sizeof self->owner, "%s", owner);
  snprintf (self->name, sizeof self->name, "%s", name);
  get_folder_name (self, folder);

  parent = open_owner (root, owner, creates);
  if (parent >= 0 && (self->folder = open_folder (parent, folder, creates)) >= 0)
    self->lock = ags_folder_open_file (self->folder, LOCK_FILE, O_RDWR | (creates ? O_CREAT : 0));

  /* A start that was cut short left it empty. One that is under way tries again. */
  if (self->folder >= 0 && self->lock < 0 && errno == ENOENT)
    {
      unlinkat (parent, folder, AT_REMOVEDIR);
      errno = ENOENT;
    }

  close_keeping_errno (parent);
  if (self->lock < 0)
    ags_place_close (self);
  return self->lock >= 0;
}

void
ags_place_close (AgsPlace *self)
{
  self->lock = close_keeping_errno (self->lock);
  self->folder = close_keeping_errno (self->folder);
}

bool
ags_place_is_deleted (const AgsPlace *self)
{
  struct stat ours, present;

  if (fstatat (self->folder, LOCK_FILE, &present, 0) < 0)
    return errno == ENOENT || errno == ESTALE;
  return fstat (self->lock, &ours) == 0 && ours.st_ino != present.st_ino;
}

bool
ags_place_lock (AgsPlace *self)
{
  return take_lock (self->lock);
}

/* A lock on the second byte, which the kernel takes back however the keeper ends. */
bool
ags_place_set_running (AgsPlace *self, bool is_running)
{
  struct flock lock = { .l_type = is_running ? F_WRLCK : F_UNLCK, .l_start = 1, .l_len = 1 };

  return fcntl (self->lock, F_OFD_SETLK, &lock) == 0;
}

bool
ags_place_is_running (const AgsPlace *self)
{
  struct flock lock = { .l_type = F_WRLCK, .l_start = 1, .l_len = 1 };

  return fcntl (self->lock, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool
ags_place_read_claim (const AgsPlace *self, AgsClaim *claim)
{
  uint8_t bytes[MAX_CLAIM_SIZE];
  ssize_t size = pread (self->lock, bytes, sizeof bytes, 0);
  AgsWireBuffer file = { bytes, 0, size > 0 ? size : 0, sizeof bytes };
  AgsWireFrame frame;

  *claim = (AgsClaim){ 0 };
  if (ags_wire_take (&file, &frame) == AGS_WIRE_FRAME)
    {
      char *client = ags_wire_dup_string (&frame);

      snprintf (claim->client, sizeof claim->client, "%s",
                ags_shelf_is_name (client) ? client : "");
      claim->is_log = ags_wire_get_number (&frame);
      free (client);
    }

  return size != 0;
}

bool
ags_place_write_claim (AgsPlace *self, const AgsClaim *claim)
{
  AgsWireBuffer out = { 0 };
  size_t beginning = ags_wire_begin (&out, CLAIM_FRAME);
  bool is_written;

  ags_wire_put_string (&out, claim->client);
  ags_wire_put_number (&out, claim->is_log);
  ags_wire_end (&out, beginning);
  is_written = ags_file_write_at (self->lock, out.memory, out.end, 0);
  ags_wire_buffer_clear (&out);
  return is_written;
}

/* The keeper's own folder has too long a path for a socket. */
void
ags_place_get_ssh_agent (const AgsPlace *self, char path[static NAME_MAX])
{
  snprintf (path, NAME_MAX, AGS_KEEPING_SSH_AGENTS "/%016" PRIx64,
            ags_checksum (0, self->name, strlen (self->name)));
}

bool
ags_place_link_ssh_agent (const AgsPlace *self, const char *socket)
{
  char path[NAME_MAX];

  close_keeping_errno (open_folder (self->root, AGS_KEEPING_SSH_AGENTS, true));
  ags_place_get_ssh_agent (self, path);
  unlinkat (self->root, path, 0);
  return symlinkat (socket, self->root, path) == 0;
}

bool
ags_place_delete (AgsPlace *self)
{
  int kept = open_folder (self->root, AGS_KEEPING_KEPT, false);
  int parent = open_folder (kept, self->owner, false);
  char folder[NAME_MAX], ssh_agent[NAME_MAX];
  bool is_deleted;
  int code;

  ags_place_get_ssh_agent (self, ssh_agent);
  unlinkat (self->root, ssh_agent, 0);
  get_folder_name (self, folder);
  is_deleted = delete_folder (parent, folder, self->folder);
  code = errno;
  ags_place_close (self);
  unlinkat (parent, folder, AT_REMOVEDIR);
  unlinkat (kept, self->owner, AT_REMOVEDIR);

  errno = code;
  close_keeping_errno (parent);
  close_keeping_errno (kept);
  return is_deleted;
}

/* By way of the descriptor, as the path itself may be too long for a socket. */
static int
open_socket (const AgsPlace *self, struct sockaddr_un *address)
{
  *address = (struct sockaddr_un){ AF_UNIX };
  snprintf (address->sun_path, sizeof address->sun_path, "/proc/self/fd/%d/" SOCKET_FILE,
            self->folder);
  return socket (AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
}

int
ags_place_listen (AgsPlace *self)
{
  struct sockaddr_un address;
  int fd = open_socket (self, &address);

  unlinkat (self->folder, SOCKET_FILE, 0);
  if (fd < 0 || bind (fd, (struct sockaddr *) &address, sizeof address) < 0
      || fchmodat (self->folder, SOCKET_FILE, 0600, 0) < 0 || listen (fd, SOMAXCONN) < 0)
    return close_keeping_errno (fd);
  return fd;
}

int
ags_place_connect (const AgsPlace *self)
{
  struct sockaddr_un address;
  int fd = open_socket (self, &address);

  if (fd < 0 || connect (fd, (struct sockaddr *) &address, sizeof address) < 0
      || ags_socket_get_peer (fd) < 0)
    return close_keeping_errno (fd);
  return fd;
}

pid_t
ags_socket_get_peer (int socket)
{
  struct ucred peer;
  socklen_t size = sizeof peer;

  errno = EACCES;
  return getsockopt (socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid ()
             ? peer.pid
             : -1;
}
