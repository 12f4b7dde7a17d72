/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-link.h"

G_BEGIN_DECLS

/* One process of an agent, and the messages to and from it. One with an owner waits out a lost
 * link. Any other ends with that, unless it waits for the user.
 *
 * Signals:
 *   message (JsonObject *)  A notification, or a request that is the user’s to answer.
 *   junk (GError *)         See AgsRpc.
 *   ended ()                Once. It is no longer of use, though it may not have exited yet. */

#define AGS_TYPE_ACP_PEER (ags_acp_peer_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpPeer, ags_acp_peer, AGS, ACP_PEER, GObject)

/* For fibers. @name is for messages. It ends with the object at the latest. */
AgsAcpPeer *ags_acp_peer_start (AgsHost *host, const AgsLaunch *launch, const char *name,
                                GError **error);
/* One that has answered @greeting to an earlier run of the app. See ags_rpc_new_for_past (). */
AgsAcpPeer *ags_acp_peer_adopt (AgsHost *host, AgsKeptProcess *process, JsonObject *greeting,
                                const char *name);
/* @reason is a sentence, or NULL if nothing is amiss. */
void ags_acp_peer_end (AgsAcpPeer *self, const char *reason);
/* For fibers. Ends it, and waits until it has let go of its sessions. */
void ags_acp_peer_await_exit (AgsAcpPeer *self);

gboolean ags_acp_peer_has_ended (AgsAcpPeer *self);
/* Whether that was its keeper’s doing or its machine’s, and not its own. */
gboolean ags_acp_peer_has_vanished (AgsAcpPeer *self);
/* Why it has ended, if that was not our wish. */
const char *ags_acp_peer_get_problem (AgsAcpPeer *self);
char *ags_acp_peer_dup_log (AgsAcpPeer *self);

/* Its answer to “initialize”. */
JsonObject *ags_acp_peer_get_greeting (AgsAcpPeer *self);
gboolean ags_acp_peer_is_v2 (AgsAcpPeer *self);
/* @ability is as version 2 names it, such as “fork” or “prompt.image”; or “load”. */
gboolean ags_acp_peer_can (AgsAcpPeer *self, const char *ability);

/* When the message in hand was written, or else now; in milliseconds since the epoch. */
gint64 ags_acp_peer_get_time (AgsAcpPeer *self);
/* What that is while its past is gone through; then 0. */
void ags_acp_peer_set_past_time (AgsAcpPeer *self, gint64 time);

/* NULL unless it has an owner. */
AgsKeptProcess *ags_acp_peer_get_kept (AgsAcpPeer *self);
AgsAcpLink *ags_acp_peer_get_link (AgsAcpPeer *self);
AgsRpc *ags_acp_peer_get_rpc (AgsAcpPeer *self);
/* For fibers. An agent that says nothing at all for @patience seconds meanwhile is ended, unless
 * that is 0. The error of one that ends is AGS_ERROR_SERVER, or that of the link. */
#define AGS_ACP_PATIENCE 60
JsonObject *ags_acp_peer_await (AgsAcpPeer *self, AgsFuture *answer, guint patience,
                                GError **error);
/* Likewise, with the usual patience. @params may be NULL. */
JsonObject *ags_acp_peer_call (AgsAcpPeer *self, const char *method, JsonObject *params,
                               GError **error);

/* For fibers. Whether it says so; not all can. */
gboolean ags_acp_peer_is_signed_out (AgsAcpPeer *self);

/* Why a process of @host is gone, and nobody there can tell how it ended. */
char *ags_acp_explain_vanishing (AgsHost *host);
/* Either may be NULL. */
JsonObject *ags_acp_new_params (const char *session_id, const char *folder);
/* The agent’s own number for the error, or 0. */
gint64 ags_acp_error_get_code (const GError *error);
#define AGS_ACP_NEEDS_SIGN_IN (-32000)
#define AGS_ACP_NOT_FOUND (-32002)
#define AGS_ACP_INVALID_REQUEST (-32600)

G_END_DECLS
