/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks for an agent or a server, and one of its folders, and makes a session there. */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

#define AGS_TYPE_NEW_SESSION_DIALOG (ags_new_session_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsNewSessionDialog, ags_new_session_dialog, AGS, NEW_SESSION_DIALOG,
                      AgsFormDialog)

/* It starts on @server, or if that is NULL on the likeliest. */
AgsFormDialog *ags_new_session_dialog_new (AgsEngine *engine, AgsServer *server);

G_END_DECLS
