/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Finds out by a second route whether a session has news that its tracker has not heard. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/v1/ags-opencode1-tracker.h"

G_BEGIN_DECLS

/* For fibers. FALSE, with no error, if there is no news. */
gboolean ags_opencode1_probe (AgsBackend *backend, const AgsTopic *topic,
                              AgsOpencode1Tracker *tracker, GError **error);

G_END_DECLS
