/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks how much is to go with a machine, and removes it. */

#pragma once

#include "sync/ags-machine.h"
#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

#define AGS_TYPE_MACHINE_REMOVAL (ags_machine_removal_get_type ())
G_DECLARE_FINAL_TYPE (AgsMachineRemoval, ags_machine_removal, AGS, MACHINE_REMOVAL, AgsFormDialog)

/* It tells the outcome over @window, once it has closed. */
void ags_machine_removal_present (GtkWidget *window, AgsEngine *engine, AgsMachine *machine);

G_END_DECLS
