/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetches a session's newest turns, or a page of older ones. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/v1/ags-opencode1-tracker.h"

G_BEGIN_DECLS

/* For fibers. @tracker, which is optional, carries on from where a snapshot ends. */
AgsBatch *ags_opencode1_history_fetch (AgsBackend *backend, const char *session_id,
                                       const char *older, AgsOpencode1Tracker **tracker,
                                       GError **error);

G_END_DECLS
