/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds out by a second route whether a session has news that its tracker has not heard. */

#pragma once

#include "backends/opencode/ags-opencode-tracker.h"

G_BEGIN_DECLS

/* For fibers. FALSE, with no error, if there is no news. */
gboolean ags_opencode_probe (AgsBackend *backend, const AgsTopic *topic,
                             AgsOpencodeTracker *tracker, GError **error);

G_END_DECLS
