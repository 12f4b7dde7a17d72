/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "host/ags-host.h"
#include "store/ags-store.h"

G_BEGIN_DECLS

/* For fibers. Deletes what this layer has put on a host. A turn stays in the store until its refs
 * are gone. */

/* The checkpoints of deleted sessions. */
void ags_workspace_prune_host (AgsStore *store, AgsHost *host);
/* That on every host: now, or when somebody next reaches it. */
void ags_workspace_prune (AgsStore *store);

/* All of our checkpoints on a machine, and the worktrees in which no work would be lost. If it
 * @is_shared with another computer, only those worktrees in which our own turns ran. @left gets a
 * sentence for each thing that stays. It fails only with the link or the store. */
gboolean ags_workspace_clear_host (AgsStore *store, AgsHost *host, gboolean is_shared,
                                   GStrvBuilder *left, GError **error);

G_END_DECLS
