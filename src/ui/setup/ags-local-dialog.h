/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

/* Asks for a machine, an agent and a folder, and starts the agent there. */

#define AGS_TYPE_LOCAL_DIALOG (ags_local_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsLocalDialog, ags_local_dialog, AGS, LOCAL_DIALOG, AgsFormDialog)

/* It starts with @chosen, which is an AgsLocalAgent, an AgsMachine or NULL, and @folder, which may
 * be empty. */
AgsFormDialog *ags_local_dialog_new (AgsEngine *engine, gpointer chosen, const char *folder);

G_END_DECLS
