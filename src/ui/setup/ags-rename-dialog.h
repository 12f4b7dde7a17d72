/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

#define AGS_TYPE_RENAME_DIALOG (ags_rename_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsRenameDialog, ags_rename_dialog, AGS, RENAME_DIALOG, AgsFormDialog)

AgsFormDialog *ags_rename_dialog_new (AgsEngine *engine, AgsConversation *conversation);

G_END_DECLS
