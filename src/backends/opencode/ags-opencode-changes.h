/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a turn or a session did to files. This is a method of AgsBackendClass. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

void ags_opencode_list_changes (AgsBackend *backend, const AgsTopic *topic,
                                const char *execution_id, GTask *task);

G_END_DECLS
