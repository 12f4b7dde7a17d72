/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetches a session's newest turns, or a page of older ones. */

#pragma once

#include "backends/opencode/ags-opencode-tracker.h"

G_BEGIN_DECLS

void ags_opencode_history_fetch_async (AgsBackend *backend, const char *session_id,
                                       const char *older, GCancellable *cancellable,
                                       GAsyncReadyCallback callback, gpointer user_data);
/* @tracker, which is optional, carries on from where a snapshot ends. */
AgsBatch *ags_opencode_history_fetch_finish (GAsyncResult *result, AgsOpencodeTracker **tracker,
                                             GError **error);

G_END_DECLS
