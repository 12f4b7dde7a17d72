/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-peer.h"
#include "backends/acp/ags-acp-profile.h"
#include "backends/acp/ags-acp-replay.h"

G_BEGIN_DECLS

/* An agent as it is installed: how to start it, what it can do, and the sessions that it lists.
 * What concerns no open session is asked of one more process, its lobby, which ends when it is
 * idle.
 *
 * Signals:
 *   learned ()  Its traits may have changed.
 *   listed ()   So may its list of sessions. */

#define AGS_TYPE_ACP_AGENT (ags_acp_agent_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpAgent, ags_acp_agent, AGS, ACP_AGENT, GObject)

AgsAcpAgent *ags_acp_agent_new (const AgsProtocol *protocol);
/* With no host, it starts nothing more. Returns whether its command has changed. */
gboolean ags_acp_agent_set_endpoint (AgsAcpAgent *self, const AgsEndpoint *endpoint);

/* NULL once it starts nothing more. */
AgsHost *ags_acp_agent_get_host (AgsAcpAgent *self);
/* Fails while the link to that is down. */
gboolean ags_acp_agent_is_in_reach (AgsAcpAgent *self, GError **error);
/* That of its kept processes, or NULL if none is to be kept. */
const char *ags_acp_agent_get_owner (AgsAcpAgent *self);
const AgsAcpProfile *ags_acp_agent_get_profile (AgsAcpAgent *self);
const AgsTraits *ags_acp_agent_get_traits (AgsAcpAgent *self);
/* As ags_host_parse_command (). */
GStrv ags_acp_agent_dup_command (AgsAcpAgent *self, GStrv *variables, GError **error);
gboolean ags_acp_agent_is_trusted (AgsAcpAgent *self, const char *folder);

/* Of the last list: id → AgsSessionRecord. */
GHashTable *ags_acp_agent_get_listed (AgsAcpAgent *self);
void ags_acp_agent_add_listed (AgsAcpAgent *self, const AgsSessionRecord *record);
/* Lists them again in the background, if it has been used and can. */
void ags_acp_agent_refresh (AgsAcpAgent *self);
/* Likewise, for one that is about to be. */
void ags_acp_agent_note_use (AgsAcpAgent *self);

/* Takes over one of its owner’s processes, from its latest memo on. */
AgsAcpPeer *ags_acp_agent_adopt (AgsAcpAgent *self, const AgsKept *kept, JsonObject *greeting);

/* The rest is for fibers. */

/* Makes sure of the profile, which takes asking an agent that the user added. */
gboolean ags_acp_agent_identify (AgsAcpAgent *self, GError **error);
/* Fails with AGS_ERROR_UNASKED unless the agent may open @folder, at @level if that is not NULL.
 * @consent is the message of such an error that the user has accepted, or NULL. */
gboolean ags_acp_agent_clear_folder (AgsAcpAgent *self, const char *folder,
                                     const AgsAcpLevel *level, const char *consent, GError **error);
/* In a folder that is cleared, or for NULL in none. @rules are those of a level, or NULL. */
AgsAcpPeer *ags_acp_agent_start (AgsAcpAgent *self, const char *folder, const char *rules,
                                 GError **error);

/* Likewise, for a session. The process is kept if it has an owner. */
AgsAcpPeer *ags_acp_agent_start_kept (AgsAcpAgent *self, const char *folder, const char *rules,
                                      GError **error);

/* Fails with AGS_ERROR_AUTH if @peer says that it is signed out. It may be wrong about that, so
 * once the user has been told and has tried again, it is no longer asked. */
gboolean ags_acp_agent_check_sign_in (AgsAcpAgent *self, AgsAcpPeer *peer, GError **error);

/* Asks the lobby. AGS_ERROR_UNSUPPORTED if it lacks @ability. */
JsonObject *ags_acp_agent_call (AgsAcpAgent *self, const char *ability, const char *method,
                                JsonObject *params, GError **error);
gboolean ags_acp_agent_list (AgsAcpAgent *self, GError **error);
/* A replay that opens nothing, and is yet to be finished. AGS_ERROR_UNSUPPORTED if it has none. */
AgsAcpReplay *ags_acp_agent_read (AgsAcpAgent *self, const AgsTopic *session,
                                  const AgsAcpLedger *ledger, GError **error);

G_END_DECLS
