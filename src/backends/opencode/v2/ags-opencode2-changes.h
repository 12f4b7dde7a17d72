/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For fibers. What a turn or a session did to files. */

#pragma once

#include "backends/opencode/v2/ags-opencode2-walk.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* The method of AgsBackendClass. */
char *ags_opencode2_list_changes (AgsBackend *backend, const AgsTopic *topic,
                                  const char *execution_id, GError **error);

/* The files that the walk's latest turn changed, with patches that hold them whole. */
JsonArray *ags_opencode2_diff_turn (AgsOpencode2Walk *walk, GPtrArray *turn, GError **error);

G_END_DECLS
