/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For fibers. Fetches a session's newest turns, or a page of older ones. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/v2/ags-opencode2-tracker.h"

G_BEGIN_DECLS

/* @tracker, which is optional, carries on from where a snapshot ends. */
AgsBatch *ags_opencode2_history_fetch (AgsBackend *backend, const char *session_id,
                                       const char *older, AgsOpencode2Tracker **tracker,
                                       GError **error);

/* Finds out by a second route whether a session has news that its tracker has not heard. */
gboolean ags_opencode2_history_has_news (AgsBackend *backend, const char *session_id,
                                         AgsOpencode2Tracker *tracker, GError **error);

G_END_DECLS
