/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Brings a server's list of sessions, in memory and on disk, in line with what it reports. */

#pragma once

#include "model/ags-batch.h"
#include "model/ags-server.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

typedef struct
{
  /* Whether a session is followed, and so finds out for itself if the server still has it. */
  AgsKeepFunc is_in_use;
  /* Whether a session must stay away although the server lists it. */
  gboolean (*was_deleted) (const char *id, gpointer user_data);
  /* Called for each session whose reported status has changed. */
  void (*status_changed) (AgsSession *session, gpointer user_data);
  /* A session that a snapshot leaves out is only idle. */
  gboolean list_is_partial;
} AgsCatalogCallbacks;

/* Returns whether anything changed. A session that is no longer listed is marked as gone, and
 * leaves only if nothing of it is worth keeping. */
gboolean ags_catalog_apply (AgsServer *server, AgsBatch *batch, AgsStore *store,
                            const AgsCatalogCallbacks *callbacks, gpointer user_data);

void ags_catalog_add (AgsServer *server, AgsSession *session, AgsStore *store);
/* To an id that no other session has. All that belongs to it goes along, in one transaction. */
void ags_catalog_move (AgsServer *server, AgsSession *session, const char *id,
                       AgsSessionPresence presence, AgsStore *store);
/* What is @erased is also wiped from the disk. */
void ags_catalog_remove (AgsServer *server, AgsSession *session, gboolean erased, AgsStore *store);

/* The folders of the sessions that it has or will have, the most recently used first. */
GPtrArray *ags_catalog_get_folders (AgsServer *server);

G_END_DECLS
