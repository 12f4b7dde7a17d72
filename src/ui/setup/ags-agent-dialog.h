/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

/* Asks for the name and the command of an agent that the app does not know. */

#define AGS_TYPE_AGENT_DIALOG (ags_agent_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsAgentDialog, ags_agent_dialog, AGS, AGENT_DIALOG, AgsFormDialog)

/* @machine is a destination, or NULL. @edited is the server of one that was added so, or NULL. */
AgsFormDialog *ags_agent_dialog_new (AgsEngine *engine, const char *machine, AgsServer *edited);

G_END_DECLS
