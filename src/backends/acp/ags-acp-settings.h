/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-peer.h"
#include "backends/acp/ags-acp-profile.h"

G_BEGIN_DECLS

/* What can be chosen in a session that an agent has open, and its slash commands. */

typedef struct _AgsAcpSettings AgsAcpSettings;

AgsAcpSettings *ags_acp_settings_new (void);
void ags_acp_settings_free (AgsAcpSettings *self);

void ags_acp_settings_save (AgsAcpSettings *self, GVariantDict *memo);
AgsAcpSettings *ags_acp_settings_new_from_memo (GVariantDict *memo);

/* Takes what an answer or an update says of them. Returns whether it said anything. */
gboolean ags_acp_settings_read (AgsAcpSettings *self, JsonObject *news);
/* Likewise for the @answer to a call with @params, which has changed one. */
void ags_acp_settings_read_change (AgsAcpSettings *self, JsonObject *params, JsonObject *answer);
/* Likewise for an update within a turn, by which an agent may say that it no longer only plans. */
gboolean ags_acp_settings_notice_end_of_plan (AgsAcpSettings *self, const AgsAcpProfile *profile,
                                              JsonObject *update);
/* NULL if it has no such option. The mode is AGS_OPTION_MODE, whatever level that stands for. */
const char *ags_acp_settings_get (AgsAcpSettings *self, const char *key);
gboolean ags_acp_settings_offers (AgsAcpSettings *self, const char *key, const char *value);
/* For fibers. It fails unless the agent then has that value. */
gboolean ags_acp_settings_set (AgsAcpSettings *self, AgsAcpPeer *peer, const char *session_id,
                               const char *key, const char *value, GError **error);

/* As shown to people, or NULL. */
const char *ags_acp_settings_get_model (AgsAcpSettings *self);
/* @rules are those that the session was opened under. With no mode yet, it is at the strict level.
 */
AgsSetup *ags_acp_settings_describe (AgsAcpSettings *self, const AgsAcpProfile *profile,
                                     const char *rules);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsAcpSettings, ags_acp_settings_free)

G_END_DECLS
