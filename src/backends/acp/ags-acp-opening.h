/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-peer.h"
#include "backends/acp/ags-acp-replay.h"
#include "backends/acp/ags-acp-settings.h"

G_BEGIN_DECLS

/* Having a process of an agent open a session, and setting what the user has chosen there. */

typedef struct
{
  AgsAcpPeer *peer;
  const AgsAcpProfile *profile;
  const char *rules; /* of the level that it was opened for */
  AgsAcpSettings *settings;
} AgsAcpOpening;

/* All are for fibers. */

/* Makes a new session if @session has no id; otherwise @replay is told the old one. Returns the
 * id. AGS_ERROR_GONE if the agent cannot take it up again. */
char *ags_acp_opening_open (AgsAcpOpening *self, const AgsTopic *session, AgsAcpReplay *replay,
                            GError **error);
/* @options is AGS_CHOSEN_TYPE, or NULL. The first sets all but the level, and the second sets that,
 * whatever the agent says that it is. */
gboolean ags_acp_opening_apply (AgsAcpOpening *self, const char *session_id, GVariant *options,
                                GError **error);
gboolean ags_acp_opening_apply_level (AgsAcpOpening *self, const char *session_id,
                                      GVariant *options, GError **error);
gboolean ags_acp_opening_set_level (AgsAcpOpening *self, const char *session_id, const char *value,
                                    GError **error);

/* Whether the agent's last word is that it is at the level of @options. It does not wait. */
gboolean ags_acp_opening_is_at_level (AgsAcpOpening *self, GVariant *options);

/* Ends its process. */
void ags_acp_opening_clear (AgsAcpOpening *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsAcpOpening, ags_acp_opening_clear)

/* The value of the level that @options name; the strict one if they name none. */
const char *ags_acp_choose_level (const AgsAcpProfile *profile, GVariant *options);

G_END_DECLS
