/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One process of an agent's server, which ends with this object unless it is left. A kept one has
 * its address and its secret in a memo, by which the next run of the app takes it over.
 *
 * Signals:
 *   changed ()    Whether it is serving may have changed.
 *   timed-out ()  It has not begun to listen in time. Time without a link does not count.
 *   exited (int)  As for AgsProcess. */

#pragma once

#include "host/ags-host.h"

G_BEGIN_DECLS

#define AGS_TYPE_SERVER_RUN (ags_server_run_get_type ())
G_DECLARE_FINAL_TYPE (AgsServerRun, ags_server_run, AGS, SERVER_RUN, GObject)

/* @secret is what @launch gives it. @timeout is in milliseconds, or 0 for none. */
AgsServerRun *ags_server_run_start (AgsHost *host, const AgsLaunch *launch, const char *secret,
                                    guint timeout, GError **error);
/* The one that was listening among @kept, from ags_kept_list (); or NULL. If there is one, the rest
 * are ended. */
AgsServerRun *ags_server_run_adopt (AgsHost *host, const char *owner, GPtrArray *kept);
gboolean ags_server_run_is_adopted (AgsServerRun *self);
/* If it is kept and listening, it goes on without us. */
void ags_server_run_leave (AgsServerRun *self);

/* NULL until it has printed a line with "listening on http://…". */
const char *ags_server_run_get_address (AgsServerRun *self);
const char *ags_server_run_get_secret (AgsServerRun *self);
/* Whether it has an address, and is known to be alive on the present link. */
gboolean ags_server_run_is_serving (AgsServerRun *self);

/* For one that has exited: whether it had served for a while; and whether it went with its machine
 * or its relay, and so is not to blame. */
gboolean ags_server_run_had_settled (AgsServerRun *self);
gboolean ags_server_run_was_struck (AgsServerRun *self);
char *ags_server_run_dup_last_words (AgsServerRun *self);

G_END_DECLS
