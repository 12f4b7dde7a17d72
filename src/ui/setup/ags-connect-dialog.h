/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Asks for a server's address and credentials, and adds or changes it once it has accepted them.
 * Emits "connected" (AgsServer, and the id of the session that the address linked to, or NULL). */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

#define AGS_TYPE_CONNECT_DIALOG (ags_connect_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsConnectDialog, ags_connect_dialog, AGS, CONNECT_DIALOG, AgsFormDialog)

/* With an @address, it only signs in. */
AgsFormDialog *ags_connect_dialog_new (AgsEngine *engine, const char *address);
/* Starts with one that the user has trusted for that address already. */
void ags_connect_dialog_set_certificate (AgsConnectDialog *self, const char *pem);
/* Edits @server. Of an agent that we start, only the name can change. */
AgsFormDialog *ags_connect_dialog_new_for_server (AgsEngine *engine, AgsServer *server);

G_END_DECLS
