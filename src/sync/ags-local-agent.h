/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-protocols.h"

G_BEGIN_DECLS

/* An agent that the app can start, on this computer or another machine, and how far it is from
 * being of use.
 *
 * Properties: name, state, detail. */

typedef enum
{
  AGS_AGENT_UNKNOWN,
  AGS_AGENT_MISSING,    /* detail: why it could not be installed */
  AGS_AGENT_INSTALLING, /* detail: how far that has come */
  AGS_AGENT_CHECKING,   /* it is installed, and is being asked */
  AGS_AGENT_READY,
  AGS_AGENT_SIGNED_OUT,
  AGS_AGENT_BROKEN, /* detail: why it does not start */
  AGS_AGENT_OUT_OF_REACH,
} AgsAgentState;

#define AGS_TYPE_LOCAL_AGENT (ags_local_agent_get_type ())
G_DECLARE_FINAL_TYPE (AgsLocalAgent, ags_local_agent, AGS, LOCAL_AGENT, GObject)

/* @machine is a destination, or NULL for this computer. @command is NULL unless the user gave it.
 */
AgsLocalAgent *ags_local_agent_new (const char *machine, const AgsProtocol *protocol,
                                    const char *name, const char *command);

const char *ags_local_agent_get_machine (AgsLocalAgent *self);
AgsHost *ags_local_agent_get_host (AgsLocalAgent *self);
const AgsProtocol *ags_local_agent_get_protocol (AgsLocalAgent *self);
const char *ags_local_agent_get_name (AgsLocalAgent *self);
AgsAgentState ags_local_agent_get_state (AgsLocalAgent *self);
const char *ags_local_agent_get_detail (AgsLocalAgent *self);
/* The server that it is once it has been started in @folder. That borrows its strings. */
AgsServerRecord ags_local_agent_describe (AgsLocalAgent *self, const char *folder);
gboolean ags_local_agent_runs (AgsLocalAgent *self, AgsServer *server);

/* Finds out its state. One that was ready is not started again for that. */
void ags_local_agent_check (AgsLocalAgent *self);
/* If its protocol names a package. */
void ags_local_agent_install (AgsLocalAgent *self);
void ags_local_agent_cancel (AgsLocalAgent *self);

/* For fibers, and agents that use pipes. Both start it, and set its state. */
AgsSignIn *ags_local_agent_describe_sign_in (AgsLocalAgent *self, GError **error);
gboolean ags_local_agent_sign_in (AgsLocalAgent *self, const char *method, GError **error);

G_END_DECLS
