/* SPDX-License-Identifier: GPL-3.0-or-later */

/* History withholds text while it streams, so the only way to learn of more is to hear it. That
 * takes a socket of its own, since the feed is what is in doubt. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/ags-opencode-activity.h"

G_BEGIN_DECLS

/* For fibers. Whether an event about that session or a sub-agent comes from @path in a moment. */
gboolean ags_opencode_hears_news (AgsBackend *backend, const char *path, const char *session_id,
                                  AgsOpencodeActivity *activity, GError **error);

G_END_DECLS
