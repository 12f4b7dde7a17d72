/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For the routes that answer only when their turn is over. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Posts @body to the session's @route, and waits until the session is at work or the request is
 * answered. With a @command_id, that stored command must also have been expanded. The turn outlives
 * the request. */
gboolean ags_opencode1_launch (AgsBackend *backend, const AgsTopic *topic, const char *route,
                               JsonObject *body, const char *command_id, GError **error);

G_END_DECLS
