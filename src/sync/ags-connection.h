/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One server in use: its supervisor, its list of sessions, the conversations that are open or
 * busy, and the agent if it is ours. */

#pragma once

#include "store/ags-store.h"
#include "sync/ags-check.h"
#include "sync/ags-credentials.h"
#include "sync/ags-outage-log.h"
#include "sync/ags-own-agent.h"
#include "sync/conversation/ags-conversation.h"
#include "sync/link/ags-supervisor.h"

G_BEGIN_DECLS

#define AGS_TYPE_CONNECTION (ags_connection_get_type ())
G_DECLARE_FINAL_TYPE (AgsConnection, ags_connection, AGS, CONNECTION, GObject)

AgsConnection *ags_connection_new (AgsServer *server, AgsBackend *backend, AgsStore *store,
                                   AgsClock *clock, AgsPolicy *policy);

AgsServer *ags_connection_get_server (AgsConnection *self);
AgsBackend *ags_connection_get_backend (AgsConnection *self);
/* NULL unless we start its agent. The demo has no gate. */
AgsOwnAgent *ags_connection_get_own_agent (AgsConnection *self);
AgsFolderGate *ags_connection_get_gate (AgsConnection *self);
AgsStore *ags_connection_get_store (AgsConnection *self);
AgsCredentials *ags_connection_get_credentials (AgsConnection *self);

/* Does nothing if it has been started. */
void ags_connection_start (AgsConnection *self);
/* For fibers. Starts it, and waits until requests have an address, a secret and the right
 * generation of backend to go with. */
gboolean ags_connection_prepare (AgsConnection *self, GError **error);
/* Ends all its activity, for good. */
void ags_connection_end (AgsConnection *self, gboolean save);

void ags_connection_rename (AgsConnection *self, const char *name);
/* These apply at once, with whatever else has changed in the credentials. */
void ags_connection_set_secret (AgsConnection *self, const char *secret, gboolean remember);
void ags_connection_update (AgsConnection *self, const AgsServerRecord *record);
/* Pins @certificate, whose fingerprint the user has seen; or NULL for none. */
void ags_connection_trust (AgsConnection *self, const char *certificate);

/* Lasts while it is viewed or has work to do. No reference. */
AgsConversation *ags_connection_follow (AgsConnection *self, AgsSession *session);
AgsConversation *ags_connection_open (AgsConnection *self, AgsSession *session);
void ags_connection_close (AgsConnection *self, AgsConversation *conversation);
/* For a session that the user has deleted: nothing of it stays, or is written again. */
void ags_connection_forget (AgsConnection *self, AgsSession *session);

void ags_connection_wake (AgsConnection *self);
void ags_connection_retry (AgsConnection *self);

AgsOutageLog *ags_connection_get_outages (AgsConnection *self);
/* Milliseconds since the server last sent anything; negative if it never has. */
gint64 ags_connection_get_silence (AgsConnection *self);
/* Starts a check in place of the last one, which is NULL at first. Neither gives a reference. */
AgsCheck *ags_connection_check (AgsConnection *self);
AgsCheck *ags_connection_get_check (AgsConnection *self);

G_END_DECLS
