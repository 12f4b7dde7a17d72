/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Where keepers live: their folders, locks and sockets. What returns an int gives a descriptor, or
 * -1 with errno; and errno goes with false too. */

#pragma once

#include <limits.h>
#include <sys/types.h>

#include "wire/ags-wire.h"

#define AGS_SHELF_MAX_NAME 80

/* One keeper's folder. */
typedef struct
{
  int root;
  int folder;
  int lock;
  char owner[AGS_SHELF_MAX_NAME + 1];
  char name[AGS_SHELF_MAX_NAME + 1];
} AgsPlace;

/* Whose a keeper is. It outlasts the keeper, and its absence says that nothing was started. */
typedef struct
{
  char client[AGS_SHELF_MAX_NAME + 1];
  bool is_log;
} AgsClaim;

/* Whether it may be an owner, a name or a client. */
bool ags_shelf_is_name (const char *name);

/* @path is empty for the usual one. */
int ags_shelf_open_root (const char *path, bool creates);
/* The names of @owner's keepers on this machine, for ags_wire_free_strings (). */
char **ags_shelf_list (int root, const char *owner);
/* Also those of other machines that share the folder, but none that has no owner. */
size_t ags_shelf_count_others (int root, const char *owner);
/* Deletes what nobody has come for in a long time. */
void ags_shelf_sweep (int root);

bool ags_shelf_mark_deleted (int root, const char *name);
bool ags_shelf_is_marked_deleted (int root, const char *name);

/* It borrows @root. */
bool ags_place_open (AgsPlace *self, int root, const char *owner, const char *name, bool creates);
void ags_place_close (AgsPlace *self);
bool ags_place_is_deleted (const AgsPlace *self);

/* A keeper and its guard share the lock, so it is free only once the agent has gone too. EAGAIN if
 * it is not. */
bool ags_place_lock (AgsPlace *self);
bool ags_place_is_running (const AgsPlace *self);
bool ags_place_read_claim (const AgsPlace *self, AgsClaim *claim);
/* A forwarded SSH agent has another socket on each connection, so programs get a link instead. This
 * points that at @socket. The other gives its path within the root. */
bool ags_place_link_ssh_agent (const AgsPlace *self, const char *socket);
void ags_place_get_ssh_agent (const AgsPlace *self, char path[static NAME_MAX]);

/* These four are for whoever has the lock. */
bool ags_place_set_running (AgsPlace *self, bool is_running);
bool ags_place_write_claim (AgsPlace *self, const AgsClaim *claim);
bool ags_place_delete (AgsPlace *self);
int ags_place_listen (AgsPlace *self);

int ags_place_connect (const AgsPlace *self);
/* The process at the other end, or 0 if it is out of our sight; -1 if it is another user's. */
pid_t ags_socket_get_peer (int socket);

/* Those in @folder, less the hidden ones. For ags_wire_free_strings (). */
char **ags_folder_list (int folder);
int ags_folder_open_file (int folder, const char *name, int flags);
bool ags_file_write_at (int fd, const void *data, size_t size, off_t offset);
