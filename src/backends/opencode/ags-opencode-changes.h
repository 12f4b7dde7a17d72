/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a turn or a session did to files. */

#pragma once

#include "backends/ags-http-backend.h"
#include "diff/ags-net-diff.h"

G_BEGIN_DECLS

/* The method of AgsBackendClass. */
char *ags_opencode_list_changes (AgsBackend *backend, const AgsTopic *topic,
                                 const char *execution_id, GError **error);

/* The server tells each turn's changes by itself. These @files are those of a turn that came before
 * all that were added so far. */
void ags_opencode_add_earlier_turn (AgsNetDiff *diff, JsonArray *files);

G_END_DECLS
