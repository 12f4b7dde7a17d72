/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/ags-engine.h"
#include "workspace/ags-worktree.h"

G_BEGIN_DECLS

/* For fibers. A session in a worktree of its own, from its start to the worktree’s removal. */

/* Where a new session is to be: on @server or, if that is NULL, with @agent. */
typedef struct
{
  AgsServer *server;
  AgsLocalAgent *agent;
  const char *folder;
  gboolean is_trusted;
} AgsTaskPlace;

typedef struct
{
  AgsProject *project; /* as the user last had it */
  GStrv bases;         /* NULL if the server makes the worktree, in its own way */
} AgsTaskOffer;

void ags_task_offer_free (AgsTaskOffer *offer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsTaskOffer, ags_task_offer_free)

/* Fails, and says why, if there can be no worktree of that folder. */
AgsTaskOffer *ags_engine_offer_task (AgsEngine *engine, const AgsTaskPlace *place, GError **error);

/* With no worktree. */
AgsSession *ags_engine_start_in_place (AgsEngine *engine, const AgsTaskPlace *place,
                                       GError **error);

/* Remembers @project for that folder, and starts a session: in a new worktree if it says so. With
 * NULL, it is in one that is made as the last was. @branch may be empty. Its errors are those of
 * ags_engine_start_local_async () too, and leave no worktree behind. */
AgsSession *ags_engine_start_task (AgsEngine *engine, const AgsTaskPlace *place,
                                   const AgsProject *project, const char *branch, GError **error);

/* Whether it has one that we could remove. */
gboolean ags_engine_has_worktree (AgsEngine *engine, AgsSession *session);
/* Fails while another session that is not archived uses it. @session may have been deleted. */
AgsRemoval *ags_engine_plan_worktree_removal (AgsEngine *engine, AgsSession *session,
                                              GError **error);
gboolean ags_engine_remove_worktree (AgsEngine *engine, AgsSession *session,
                                     const AgsRemoval *removal, GError **error);

G_END_DECLS
