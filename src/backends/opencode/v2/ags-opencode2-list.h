/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The root sessions of all folders, each with its status. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/ags-opencode-roster.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* For fibers. @roster, which is optional, carries on from the snapshot. */
AgsBatch *ags_opencode2_list_fetch (AgsBackend *backend, AgsOpencodeRoster **roster,
                                    GError **error);
/* NULL if the event is about no session. An error says that only a new snapshot can tell. */
AgsBatch *ags_opencode2_list_apply (AgsOpencodeRoster *roster, JsonObject *event, GError **error);

G_END_DECLS
