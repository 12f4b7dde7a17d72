/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The daemon has no diff of a turn or a session, so one is made from the edits in its history. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

/* As AgsBackendClass's list_changes. */
char *ags_qwen_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                             GError **error);

G_END_DECLS
