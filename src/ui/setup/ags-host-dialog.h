/* SPDX-License-Identifier: GPL-3.0-or-later */

/* “Agent on This Computer” for a sandbox: says what to run, and connects once that is up. */

#pragma once

#include "ui/setup/ags-form-dialog.h"

G_BEGIN_DECLS

#define AGS_TYPE_HOST_DIALOG (ags_host_dialog_get_type ())
G_DECLARE_FINAL_TYPE (AgsHostDialog, ags_host_dialog, AGS, HOST_DIALOG, AgsFormDialog)

/* As ags_local_dialog_new (), which follows it in a new process once the sandbox has been opened.
 */
AgsFormDialog *ags_host_dialog_new (AgsEngine *engine, AgsLocalAgent *chosen, const char *folder);
/* For other machines, which only an open sandbox can reach. The new process gets @arguments. */
AgsFormDialog *ags_host_dialog_new_for_machines (AgsEngine *engine, const char *const *arguments);

G_END_DECLS
