/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A server and its sessions, in no particular order.
 *
 * Properties: name, place (its address, or its folder), state, problem and offered-certificate. */

#pragma once

#include "model/ags-keyed-list.h"
#include "model/ags-session.h"

G_BEGIN_DECLS

/* The numbers are stored: append only. */
typedef enum
{
  AGS_ORIGIN_REMOTE, /* somebody else started it */
  AGS_ORIGIN_LOCAL,  /* we start it, in its folder */
  AGS_ORIGIN_DEMO,   /* likewise, on the scripted model */
} AgsOrigin;

typedef enum
{
  AGS_SERVER_STOPPED, /* ours to start, and not needed yet */
  AGS_SERVER_CONNECTING,
  AGS_SERVER_ONLINE,
  AGS_SERVER_RECONNECTING,
  AGS_SERVER_FAILED,
  AGS_SERVER_SIGNED_OUT,
  AGS_SERVER_UNTRUSTED, /* ours to start, once the user trusts its folder */
} AgsServerState;

typedef struct
{
  char *id; /* not the address: a local agent's port changes */
  char *kind;
  char *name;
  AgsOrigin origin;
  char *address;         /* of a remote one; of an agent that the user added, its command */
  char *folder;          /* of the others */
  gboolean has_secret;   /* in the keyring */
  gboolean has_headers;  /* likewise */
  char *certificate;     /* the one that the user trusts for it, as PEM; or NULL */
  gboolean is_removed;   /* only its history is kept */
  guint generation;      /* of its protocol, as last seen; 0 counts as the first */
  GStrv trusted_folders; /* whose own programs the user lets an agent of ours start; or NULL */
  char *machine;         /* where we start it, as SSH names that; NULL for this computer */
} AgsServerRecord;

#define AGS_TYPE_SERVER (ags_server_get_type ())
G_DECLARE_FINAL_TYPE (AgsServer, ags_server, AGS, SERVER, GObject)

AgsServer *ags_server_new (const AgsServerRecord *record);

const char *ags_server_get_id (AgsServer *self);
const AgsServerRecord *ags_server_get_record (AgsServer *self);
/* Copies all that can change: not the id, kind, origin, folder or machine. */
void ags_server_set_record (AgsServer *self, const AgsServerRecord *record);

/* The user’s home folder on its machine, where that is not this computer; or NULL. */
const char *ags_server_get_home (AgsServer *self);
void ags_server_set_home (AgsServer *self, const char *home);

AgsKeyedList *ags_server_get_sessions (AgsServer *self);

AgsServerState ags_server_get_state (AgsServer *self);
/* @problem is why it is not online, or NULL. */
void ags_server_set_state (AgsServer *self, AgsServerState state, const char *problem);
/* The certificate that it was refused for, as PEM, if the user may trust that; or NULL. */
const char *ags_server_get_offered_certificate (AgsServer *self);
void ags_server_set_offered_certificate (AgsServer *self, const char *pem);

G_END_DECLS
