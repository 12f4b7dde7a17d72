/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

/* Offers an agent’s own ways to sign in, and closes once it says that one has worked. */

#define AGS_TYPE_SIGN_IN_DIALOG (ags_sign_in_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsSignInDialog, ags_sign_in_dialog, AGS, SIGN_IN_DIALOG, AgsFormDialog)

/* It emits "run" (AgsLocalAgent *, a title, a command) for whoever has a terminal. If nobody
 * listens, it opens one of its own. */
AgsFormDialog *ags_sign_in_dialog_new (AgsEngine *engine, AgsLocalAgent *agent);

G_END_DECLS
