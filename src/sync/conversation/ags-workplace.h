/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-server.h"
#include "sync/link/ags-supervisor.h"
#include "workspace/ags-checkout.h"

G_BEGIN_DECLS

/* A session’s folder, and what can be done in it: by us if it is on a host of ours, and otherwise
 * by its server. It keeps the session’s place up to date.
 *
 * Signals:
 *   changed ()   It has been located, or its checkout has been summed up.
 *   reached ()   Its host has a new link. */

#define AGS_TYPE_WORKPLACE (ags_workplace_get_type ())
G_DECLARE_FINAL_TYPE (AgsWorkplace, ags_workplace, AGS, WORKPLACE, GObject)

AgsWorkplace *ags_workplace_new (AgsServer *server, AgsSession *session, AgsSupervisor *supervisor,
                                 AgsStore *store);

/* NULL unless the folder is in a repository on such a host, and has been located. */
AgsCheckout *ags_workplace_get_checkout (AgsWorkplace *self);
/* From the top of that to the folder. */
const char *ags_workplace_get_prefix (AgsWorkplace *self);
/* Why there is none, though the folder is here; or NULL. */
const GError *ags_workplace_get_problem (AgsWorkplace *self);
/* NULL unless the folder is known to be on one that we can run programs on. */
AgsHost *ags_workplace_get_host (AgsWorkplace *self);
gboolean ags_workplace_may_be_here (AgsWorkplace *self);
/* Whether the times in its transcript are by the clock of that host, rather than ours. */
gboolean ags_workplace_has_host_time (AgsWorkplace *self);

/* Looks for it in a moment, or at its checkout again. */
void ags_workplace_refresh (AgsWorkplace *self);

/* The rest is for fibers that have a reference. */

/* Its checkout, which it looks for if it has none. No reference. */
AgsCheckout *ags_workplace_locate (AgsWorkplace *self);

/* @path is whole, or from the folder or the top of its checkout. @whole gets the one that was read.
 */
GBytes *ags_workplace_read_file (AgsWorkplace *self, const char *path, char **whole,
                                 GError **error);
/* Only one that is inside the folder, and on a host of ours. */
GBytes *ags_workplace_read_own_file (AgsWorkplace *self, const char *path, GError **error);

/* Its server’s own, if the capabilities name them. */
char *ags_workplace_list_checkout (AgsWorkplace *self, gboolean is_branch, GError **error);
AgsRemoteShell *ags_workplace_run_shell (AgsWorkplace *self, GError **error);

G_END_DECLS
