/* SPDX-License-Identifier: GPL-3.0-or-later */

/* No event carries what a command prints, so that is read from the server while the command runs.
 */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/v2/ags-opencode2-tracker.h"

G_BEGIN_DECLS

/* Starts a fiber for each running command that has none. Those put its output out on @stream, until
 * that closes. @read has the ids of their processes, and it and @tracker last as long as @stream.
 */
void ags_opencode2_follow_output (AgsStream *stream, AgsBackend *backend,
                                  AgsOpencode2Tracker *tracker, GHashTable *read);

G_END_DECLS
