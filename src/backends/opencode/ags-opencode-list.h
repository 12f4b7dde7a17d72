/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetches the root sessions of all folders, each with its status. */

#pragma once

#include "backends/opencode/ags-opencode-roster.h"

G_BEGIN_DECLS

/* For fibers. @roster, which is optional, carries on from the snapshot. */
AgsBatch *ags_opencode_list_fetch (AgsBackend *backend, AgsOpencodeRoster **roster, GError **error);

G_END_DECLS
