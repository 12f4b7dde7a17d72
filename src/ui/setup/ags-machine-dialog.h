/* SPDX-License-Identifier: GPL-3.0-or-later */

/* “Add a Machine”. Signal: added (AgsMachine), also for one that was there already. */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

#define AGS_TYPE_MACHINE_DIALOG (ags_machine_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsMachineDialog, ags_machine_dialog, AGS, MACHINE_DIALOG, AgsFormDialog)

AgsFormDialog *ags_machine_dialog_new (AgsEngine *engine);

G_END_DECLS
