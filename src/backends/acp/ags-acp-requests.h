/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-peer.h"
#include "backends/acp/ags-acp-turn.h"
#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* The approvals and questions that an agent waits for, in one turn. */

typedef struct _AgsAcpRequests AgsAcpRequests;

/* It borrows the first two. The ids of its parts follow from @seed, which no other process has, so
 * they come out the same when the turn is read again from its journal. */
AgsAcpRequests *ags_acp_requests_new (AgsAcpPeer *peer, AgsAcpTurn *turn, const char *seed);
void ags_acp_requests_free (AgsAcpRequests *self);

guint ags_acp_requests_count (AgsAcpRequests *self);
void ags_acp_requests_add (AgsAcpRequests *self, JsonObject *request, AgsBatch *batch);
gboolean ags_acp_requests_answer (AgsAcpRequests *self, const AgsAnswer *answer, AgsBatch *batch,
                                  GError **error);
/* @answer is a whole message, which an earlier run of the app has sent. */
void ags_acp_requests_note_answer (AgsAcpRequests *self, JsonObject *answer, AgsBatch *batch);
/* The one that the agent knows by @id; or, for NULL, all. */
void ags_acp_requests_cancel (AgsAcpRequests *self, JsonNode *id, AgsBatch *batch);

G_END_DECLS
