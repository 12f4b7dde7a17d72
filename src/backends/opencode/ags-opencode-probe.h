/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds out by a second route whether a session has news that its tracker has not heard. */

#pragma once

#include "backends/opencode/ags-opencode-tracker.h"

G_BEGIN_DECLS

/* @tracker must last until the callback. */
void ags_opencode_probe_async (AgsBackend *backend, const AgsTopic *topic,
                               AgsOpencodeTracker *tracker, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data);
/* FALSE, with no error, if there is no news. */
gboolean ags_opencode_probe_finish (GAsyncResult *result, GError **error);

G_END_DECLS
