/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* The server’s own terminals. */

#define AGS_TYPE_OPENCODE2_SHELL (ags_opencode2_shell_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencode2Shell, ags_opencode2_shell, AGS, OPENCODE2_SHELL, AgsRemoteShell)

/* The method of AgsBackendClass. */
AgsRemoteShell *ags_opencode2_run_shell (AgsBackend *backend, const AgsTopic *topic,
                                         GError **error);

G_END_DECLS
