/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a session's next prompt will run on: the options that the server offers and those that the
 * user has chosen, how full the context is, and the folder's files.
 *
 * Properties: description, model, chosen, running, asking-fixed, usage, compacts, can-compact.
 *
 * Signals:
 *   described ()            The server has answered, or failed to, which may let grants apply.
 *   problem (const char *)  It could not compact. */

#pragma once

#include "sync/conversation/ags-outbox.h"
#include "sync/conversation/ags-permissions.h"
#include "sync/conversation/ags-preset.h"

G_BEGIN_DECLS

#define AGS_TYPE_AGENT_SETUP (ags_agent_setup_get_type ())
G_DECLARE_FINAL_TYPE (AgsAgentSetup, ags_agent_setup, AGS, AGENT_SETUP, GObject)

/* @cancellable ends its requests, and is cancelled before it goes away. */
AgsAgentSetup *ags_agent_setup_new (AgsSession *session, AgsHistory *history, AgsOutbox *outbox,
                                    AgsCourier *courier, AgsPermissions *permissions,
                                    AgsSupervisor *supervisor, GCancellable *cancellable);

/* NULL until the session has been opened in a window. */
AgsPreset *ags_agent_setup_get_preset (AgsAgentSetup *self);
void ags_agent_setup_use_defaults (AgsAgentSetup *self, AgsDefaults *defaults, AgsServer *server);
/* Has the project’s next session start on this one’s model. */
void ags_agent_setup_pass_model_on (AgsAgentSetup *self);

/* Each is NULL until the server has said. Both are asked for on opening, and as turns end. */
const AgsSetup *ags_agent_setup_get_description (AgsAgentSetup *self);
const AgsUsage *ags_agent_setup_get_usage (AgsAgentSetup *self);
/* The one that the session last ran on, for want of a description; or NULL. */
const char *ags_agent_setup_get_model (AgsAgentSetup *self);

/* Whether anybody looks at it. */
void ags_agent_setup_set_shown (AgsAgentSetup *self, gboolean is_shown);
/* Asks for what is out of date, if that is of use. For after any change in the session. */
void ags_agent_setup_ask (AgsAgentSetup *self);
/* For when the user is about to prompt: starts an agent that runs only when there is work. */
void ags_agent_setup_warm_up (AgsAgentSetup *self);
/* For when the user is about to look closely. */
void ags_agent_setup_ask_again (AgsAgentSetup *self);
/* Puts out of date all that the server has said; or only what it has failed to say. */
void ags_agent_setup_expire (AgsAgentSetup *self);
void ags_agent_setup_expire_failures (AgsAgentSetup *self);
/* What the server said last, or is about to say, of its options may no longer hold. */
void ags_agent_setup_doubt (AgsAgentSetup *self);

/* What the user has chosen for one of the options, or NULL. It goes with each prompt. */
const char *ags_agent_setup_get_option (AgsAgentSetup *self, const char *key);
void ags_agent_setup_set_option (AgsAgentSetup *self, const char *key, const char *value);
/* The level of asking and the mode of the turn under way: AGS_CHOSEN_TYPE, or NULL. */
GVariant *ags_agent_setup_get_running (AgsAgentSetup *self);
/* The level of asking that sessions start with unless the user has said otherwise; or NULL. */
const char *ags_agent_setup_get_strict_level (AgsAgentSetup *self);
/* Whether the mode leaves no choice of it: an agent that is only to plan asks before all else. */
gboolean ags_agent_setup_is_asking_fixed (AgsAgentSetup *self);
/* A reference to what a prompt that is written now goes with: AGS_CHOSEN_TYPE, or NULL. */
GVariant *ags_agent_setup_settle_options (AgsAgentSetup *self);

/* Does nothing unless it can. */
void ags_agent_setup_compact (AgsAgentSetup *self);

/* Paths in the session’s folder, the best match first. It does not keep @self alive. */
void ags_agent_setup_find_files_async (AgsAgentSetup *self, const char *query,
                                       GCancellable *cancellable, GAsyncReadyCallback callback,
                                       gpointer user_data);
GStrv ags_agent_setup_find_files_finish (AgsAgentSetup *self, GAsyncResult *result, GError **error);

G_END_DECLS
