/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "sync/ags-machines.h"

G_BEGIN_DECLS

/* A machine and its agents, each with its state; with those of this computer, perhaps the servers
 * too. Until the user chooses, the first that is installed stands chosen.
 *
 * Signal: changed (), when the choice or its state has. */

#define AGS_TYPE_AGENT_CHOOSER (ags_agent_chooser_get_type ())
G_DECLARE_FINAL_TYPE (AgsAgentChooser, ags_agent_chooser, AGS, AGENT_CHOOSER, GtkBox)

/* Call once. @chosen is an AgsLocalAgent, an AgsServer, an AgsMachine or NULL. */
void ags_agent_chooser_fill (AgsAgentChooser *self, AgsEngine *engine, gboolean has_servers,
                             gpointer chosen);

/* NULL for this computer. No reference. */
AgsMachine *ags_agent_chooser_get_machine (AgsAgentChooser *self);
/* At most one of them is not NULL. No references. */
AgsLocalAgent *ags_agent_chooser_get_agent (AgsAgentChooser *self);
AgsServer *ags_agent_chooser_get_server (AgsAgentChooser *self);
/* Whether something is chosen that may start. */
gboolean ags_agent_chooser_is_complete (AgsAgentChooser *self);

/* Turns from one agent of the machine to the one that last worked in @folder, unless the user has
 * picked one. */
void ags_agent_chooser_follow_folder (AgsAgentChooser *self, const char *folder);

G_END_DECLS
