/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The running of an agent that we start, here or on a machine: its host, its gate, its server if it
 * has one, and what becomes of it when the app quits.
 *
 * Signals:
 *   ready (const char *)      Its server listens, perhaps at a new address, and has this secret.
 *   failed (GError *)         That cannot be started, and is not tried again until a Retry.
 *   admitted ()               A folder that its gate refused may pass now.
 *   unfinished (AgsSession *) That session was in mid-turn when the last run of the app ended. */

#pragma once

#include "model/ags-server.h"
#include "store/ags-store.h"
#include "sync/link/ags-subscription.h"

G_BEGIN_DECLS

#define AGS_TYPE_OWN_AGENT (ags_own_agent_get_type ())
G_DECLARE_FINAL_TYPE (AgsOwnAgent, ags_own_agent, AGS, OWN_AGENT, GObject)

/* @list follows the server's sessions. Nothing runs yet, and no machine is dialed. */
AgsOwnAgent *ags_own_agent_new (AgsServer *server, AgsSupervisor *supervisor, AgsSubscription *list,
                                AgsStore *store);

AgsFolderGate *ags_own_agent_get_gate (AgsOwnAgent *self);

/* Its server, if it has one, then runs whenever @list wants it. */
void ags_own_agent_start (AgsOwnAgent *self);
/* At launch: looks for turns that may have gone on without us. */
void ags_own_agent_resume (AgsOwnAgent *self);
/* Whether it may be sent requests. */
gboolean ags_own_agent_is_ready (AgsOwnAgent *self);
/* Fills in all but the access, with what it lends. */
void ags_own_agent_describe (AgsOwnAgent *self, AgsEndpoint *endpoint);

/* Whether a turn or a prompt is under way. */
void ags_own_agent_set_busy (AgsOwnAgent *self, gboolean is_busy);
/* For a server of the user's that has started, moved or ended. */
void ags_own_agent_look_again (AgsOwnAgent *self);
void ags_own_agent_wake (AgsOwnAgent *self);

/* Whether quitting would cut a turn short: that of @session or, for NULL, any. */
gboolean ags_own_agent_cuts_short (AgsOwnAgent *self, AgsSession *session);
/* Whether it would, but need not. */
gboolean ags_own_agent_can_finish (AgsOwnAgent *self);
/* From now on it will not. */
void ags_own_agent_let_finish (AgsOwnAgent *self);

/* As the app quits, while @list still runs: leaves the turns that are to go on. */
void ags_own_agent_leave_turns (AgsOwnAgent *self);
/* Ends all that it has not left, for good. */
void ags_own_agent_end (AgsOwnAgent *self);
/* For fibers. Until its machine, if that is reached, has heard of that. */
void ags_own_agent_await_end (AgsOwnAgent *self);
/* For a server that is removed: ends, in the background, also what earlier runs left. */
void ags_own_agent_end_kept (AgsOwnAgent *self);

G_END_DECLS
