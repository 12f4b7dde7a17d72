/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a session's agent may do unasked: the level and mode of the turn that runs, which need not
 * be those chosen for the next, and the user's grants. Agents' own grants reach further than their
 * cards say, so ours stay here, and each request that they cover is allowed once.
 *
 * Properties: grants, can-grant.
 *
 * Signals:
 *   asking-answered ()      The server has changed the running level, or refused to.
 *   problem (const char *)  The level could not be changed. */

#pragma once

#include "sync/conversation/ags-controls.h"

G_BEGIN_DECLS

#define AGS_TYPE_PERMISSIONS (ags_permissions_get_type ())
G_DECLARE_FINAL_TYPE (AgsPermissions, ags_permissions, AGS, PERMISSIONS, GObject)

AgsPermissions *ags_permissions_new (AgsSession *session, AgsHistory *history,
                                     AgsControls *controls, AgsSupervisor *supervisor,
                                     AgsStore *store);

/* What the server was last known to run on, as to level and mode: AGS_CHOSEN_TYPE, or NULL. */
GVariant *ags_permissions_get_in_force (AgsPermissions *self);
/* @options is AGS_CHOSEN_TYPE: those of a prompt that starts a turn now, or what the server says.
 */
void ags_permissions_note_sending (AgsPermissions *self, GVariant *options);
void ags_permissions_note_in_force (AgsPermissions *self, GVariant *options);
/* Call after each change of the transcript. Returns whether a turn has begun on unknown terms. */
gboolean ags_permissions_follow_turn (AgsPermissions *self);
/* Call while nothing runs or is being sent. Returns whether a prompt had been expected to. */
gboolean ags_permissions_expect_nothing (AgsPermissions *self);
gboolean ags_permissions_is_changing (AgsPermissions *self);
/* Has the running turn ask at this level, if its agent can. */
void ags_permissions_change_asking (AgsPermissions *self, const char *value);

/* AGS_GRANTS_TYPE, or NULL. */
GVariant *ags_permissions_get_grants (AgsPermissions *self);
void ags_permissions_restore (AgsPermissions *self, GVariant *grants);
/* Not while the agent is only to plan. */
gboolean ags_permissions_can_grant (AgsPermissions *self);
/* Allows @request, and from now on those like it. */
void ags_permissions_grant (AgsPermissions *self, AgsPart *request);
void ags_permissions_revoke (AgsPermissions *self, GVariant *grant);
/* Allows the open requests that are covered. Call only while the transcript is up to date. */
void ags_permissions_apply_grants (AgsPermissions *self);

G_END_DECLS
