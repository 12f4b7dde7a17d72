/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-ledger.h"
#include "backends/acp/ags-acp-peer.h"
#include "backends/acp/ags-acp-profile.h"
#include "backends/acp/ags-acp-settings.h"
#include "backends/acp/ags-acp-turn.h"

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

/* As a backend’s methods. The first is for fibers, and for a prompt that has just been written,
 * whose call gives @answer. */
char *ags_acp_run_send (AgsAcpRun *self, const AgsPromptRecord *prompt, AgsFuture *answer,
                        GError **error);
void ags_acp_run_stop (AgsAcpRun *self);
gboolean ags_acp_run_answer (AgsAcpRun *self, const AgsAnswer *answer, GError **error);

/* A new run that is loaded from a memo, and then hears and is told what the saved one was, gives
 * the same changes as that. */
void ags_acp_run_save (AgsAcpRun *self, GVariantDict *memo);
void ags_acp_run_load (AgsAcpRun *self, GVariantDict *memo);
/* As ags_acp_requests_note_answer (), while a turn is open. */
void ags_acp_run_note_answer (AgsAcpRun *self, JsonObject *answer);
/* Opens a turn whose start it has missed, unless one is open. @id may be NULL; so may @answer,
 * which is that to the prompt in version 1. */
void ags_acp_run_rejoin (AgsAcpRun *self, const char *id, AgsFuture *answer);
/* Of the turn that is open, or NULL. */
AgsAcpTurn *ags_acp_run_get_reader (AgsAcpRun *self);

G_END_DECLS
