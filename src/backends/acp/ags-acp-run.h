/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-ledger.h"
#include "backends/acp/ags-acp-peer.h"
#include "backends/acp/ags-acp-profile.h"
#include "backends/acp/ags-acp-settings.h"

G_BEGIN_DECLS

/* The turns of a session, for as long as one process has it open. That process serves no other, so
 * whatever it says of another session is a sub-agent’s. If it ends, its turn is interrupted.
 *
 * Signals:
 *   batch (AgsBatch *)     Changes, with the ledger as their cursor where that has changed.
 *   signed-out (GError *)  A turn has failed because the agent needs signing in. */

#define AGS_TYPE_ACP_RUN (ags_acp_run_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpRun, ags_acp_run, AGS, ACP_RUN, GObject)

/* It keeps @ledger and @settings up to date, and borrows them until @peer has ended. */
AgsAcpRun *ags_acp_run_new (AgsAcpPeer *peer, const AgsAcpProfile *profile, const AgsTopic *session,
                            AgsAcpLedger *ledger, AgsAcpSettings *settings);

/* The id of the one that is open, or NULL. */
const char *ags_acp_run_get_turn (AgsAcpRun *self);
AgsStatus ags_acp_run_get_status (AgsAcpRun *self);
/* Whether ending its process would cut nothing short. */
gboolean ags_acp_run_is_idle (AgsAcpRun *self);

/* As a backend’s methods. The first and the last are for fibers. */
char *ags_acp_run_send (AgsAcpRun *self, const AgsPromptRecord *prompt, GError **error);
void ags_acp_run_stop (AgsAcpRun *self);
gboolean ags_acp_run_answer (AgsAcpRun *self, const AgsAnswer *answer, GError **error);
/* Ends an agent that hangs in a turn. */
void ags_acp_run_probe (AgsAcpRun *self);

G_END_DECLS
