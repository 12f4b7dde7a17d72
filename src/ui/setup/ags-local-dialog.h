/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks for an installed agent and a folder, and starts the one in the other. */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

#define AGS_TYPE_LOCAL_DIALOG (ags_local_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsLocalDialog, ags_local_dialog, AGS, LOCAL_DIALOG, AgsFormDialog)

AgsFormDialog *ags_local_dialog_new (AgsEngine *engine);

G_END_DECLS
