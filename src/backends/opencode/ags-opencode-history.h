/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetches a session's newest turns, or a page of older ones. */

#pragma once

#include "backends/opencode/ags-opencode-tracker.h"

G_BEGIN_DECLS

/* For fibers. @tracker, which is optional, carries on from where a snapshot ends. */
AgsBatch *ags_opencode_history_fetch (AgsBackend *backend, const char *session_id,
                                      const char *older, AgsOpencodeTracker **tracker,
                                      GError **error);

G_END_DECLS
