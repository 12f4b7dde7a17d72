/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Looks whether opening a folder would have an agent start programs of that folder's. */

#pragma once

#include "backends/ags-protocol.h"
#include "host/ags-host.h"

G_BEGIN_DECLS

/* As ags_backend_peek (). */
typedef char *(*AgsPeekFunc) (gpointer source, const char *path, GError **error);

/* For fibers. If the folder holds any, the error is AGS_ERROR_UNASKED, and names them. */
gboolean ags_folder_inspect (const AgsProtocol *kind, AgsPeekFunc peek, gpointer source,
                             const char *folder, GError **error);
/* Likewise, and in one round trip unless the home folder is in the folder’s repository. */
gboolean ags_folder_inspect_on_host (const AgsProtocol *kind, AgsHost *host, const char *folder,
                                     GError **error);

G_END_DECLS
