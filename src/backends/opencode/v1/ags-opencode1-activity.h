/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps an AgsOpencodeActivity up to date. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/ags-opencode-activity.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* For fibers. Adds what goes on in @folder. This makes the server load that folder. */
gboolean ags_opencode1_activity_load (AgsOpencodeActivity *self, AgsBackend *backend,
                                      const char *folder, GError **error);
void ags_opencode1_activity_apply (AgsOpencodeActivity *self, JsonObject *event);

G_END_DECLS
