/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a session runs on, and under which rules. These are the methods of AgsBackendClass. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

AgsSetup *ags_opencode1_describe (AgsBackend *backend, const AgsTopic *topic, GError **error);
char *ags_opencode1_create_session (AgsBackend *backend, const AgsTopic *topic, GError **error);
char *ags_opencode1_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                          GError **error);

G_END_DECLS
