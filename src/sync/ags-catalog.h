/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Brings a server's list of sessions, in memory and on disk, in line with what it reports. */

#pragma once

#include "model/ags-batch.h"
#include "model/ags-server.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

typedef struct
{
  /* Whether a session must stay although the server no longer lists it. */
  AgsKeepFunc is_in_use;
  /* Whether a session must stay away although the server lists it. */
  gboolean (*was_deleted) (const char *id, gpointer user_data);
  /* Called for each session whose reported status has changed. */
  void (*status_changed) (AgsSession *session, gpointer user_data);
} AgsCatalogCallbacks;

/* Returns whether anything changed. */
gboolean ags_catalog_apply (AgsServer *server, AgsBatch *batch, AgsStore *store,
                            const AgsCatalogCallbacks *callbacks, gpointer user_data);

void ags_catalog_add (AgsServer *server, AgsSession *session, AgsStore *store);
void ags_catalog_remove (AgsServer *server, AgsSession *session, AgsStore *store);

/* The folders of its sessions, the most recently used first. */
GPtrArray *ags_catalog_get_folders (AgsServer *server);

G_END_DECLS
