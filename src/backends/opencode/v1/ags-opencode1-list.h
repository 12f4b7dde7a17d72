/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetches the root sessions of all folders, each with its status. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/ags-opencode-roster.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* For fibers. @roster, which is optional, carries on from the snapshot. */
AgsBatch *ags_opencode1_list_fetch (AgsBackend *backend, AgsOpencodeRoster **roster,
                                    GError **error);
AgsBatch *ags_opencode1_list_apply (AgsOpencodeRoster *roster, JsonObject *event);

G_END_DECLS
