/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a turn or a session did to files. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* The method of AgsBackendClass. */
char *ags_opencode1_list_changes (AgsBackend *backend, const AgsTopic *topic,
                                  const char *execution_id, GError **error);

char *ags_opencode1_list_checkout (AgsBackend *backend, const AgsTopic *topic, gboolean is_branch,
                                   GError **error);

G_END_DECLS
