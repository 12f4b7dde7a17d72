/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-session.h"

G_BEGIN_DECLS

/* The sessions of one agent: those that it lists, and those that we have followed in this run.
 *
 * Signals:
 *   batch (AgsBatch *)  Of the list. */

#define AGS_TYPE_ACP_ROSTER (ags_acp_roster_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpRoster, ags_acp_roster, AGS, ACP_ROSTER, GObject)

AgsAcpRoster *ags_acp_roster_new (AgsAcpAgent *agent);
AgsAcpAgent *ags_acp_roster_get_agent (AgsAcpRoster *self);
/* As ags_acp_worker_close (), for all. */
void ags_acp_roster_close (AgsAcpRoster *self, gboolean may_go_on);
/* For fibers. Asks the relay, once, what earlier runs of the app have left with it. Each process is
 * adopted by its session, or else ended and deleted. Until then, nothing is known of any session.
 */
gboolean ags_acp_roster_recall (AgsAcpRoster *self, GError **error);
/* Lets those that could not be resumed try again, and perhaps ends the processes that have no turn.
 */
void ags_acp_roster_start_afresh (AgsAcpRoster *self, gboolean ends_processes);

/* A reference. For a topic with no id, its folder’s spare. */
AgsAcpSession *ags_acp_roster_ensure (AgsAcpRoster *self, const AgsTopic *topic);
/* No reference, and NULL unless we have followed it. */
AgsAcpSession *ags_acp_roster_lookup (AgsAcpRoster *self, const char *id);
/* Makes a session of a spare that is open, unless another has. */
gboolean ags_acp_roster_claim (AgsAcpRoster *self, AgsAcpSession *spare);
void ags_acp_roster_remove (AgsAcpRoster *self, const char *id);

AgsBatch *ags_acp_roster_make_snapshot (AgsAcpRoster *self);
/* Has the agent list them again, as ags_acp_agent_refresh() does. */
void ags_acp_roster_refresh (AgsAcpRoster *self);

G_END_DECLS
