/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Keeps an AgsOpencodeActivity up to date. */

#pragma once

#include "backends/ags-backend.h"
#include "backends/opencode/ags-opencode-activity.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* The session that an event is about, or NULL. */
const char *ags_opencode2_event_get_session (JsonObject *event);

/* For fibers. Adds the sessions that are at work, and whom they work for. Takes @active, which is
 * the request for them. */
gboolean ags_opencode2_activity_load_busy (AgsOpencodeActivity *self, AgsBackend *backend,
                                           AgsFuture *active, GError **error);
/* After that, adds what is asked in @folder. For a @session_id, what its requests are about too. */
gboolean ags_opencode2_activity_load_requests (AgsOpencodeActivity *self, AgsBackend *backend,
                                               const char *folder, const char *session_id,
                                               GError **error);

void ags_opencode2_activity_apply (AgsOpencodeActivity *self, JsonObject *event);

/* The arguments of the call that @request is about, or NULL while they are not known. */
JsonObject *ags_opencode2_activity_get_arguments (AgsOpencodeActivity *self, JsonObject *request);

G_END_DECLS
