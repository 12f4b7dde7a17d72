/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For fibers. The server keeps a snapshot of the folder around each step, but compares and restores
 * only what whole runs of a session name. For any less, it is given a short-lived sub-agent whose
 * steps name just that.
 *
 * Each of @snapshots is what a step has: a “start”, perhaps an “end”, and the “files” that changed.
 */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* The files that differ between the first start and the last end, with their patches. */
JsonArray *ags_opencode2_snapshots_compare (AgsBackend *backend, JsonObject *session,
                                            JsonArray *snapshots, GError **error);
/* Puts each file back to the first start that lists it. Returns the snapshots that undo that. */
JsonArray *ags_opencode2_snapshots_restore (AgsBackend *backend, JsonObject *session,
                                            JsonArray *snapshots, GError **error);

G_END_DECLS
