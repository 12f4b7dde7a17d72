/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For fibers. A Stop or a crash leaves prompts parked in a session's inbox, and whatever wakes the
 * session in the usual way would start them all. This keeps them where they are. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

gboolean ags_opencode2_item_is_herald (JsonObject *item);

/* Takes those prompts of @inbox that would join the next turn, and puts them in line behind it.
 * That leaves out @spared, which may be NULL, and its expansion. */
gboolean ags_opencode2_hold_back (AgsBackend *backend, const char *session_id, JsonArray *inbox,
                                  const char *spared, GError **error);
/* Has a prompt that is in line join the next turn, under a new id. */
gboolean ags_opencode2_bring_forward (AgsBackend *backend, const char *session_id, JsonObject *item,
                                      GError **error);
/* Starts a session at rest on what was not held back. */
gboolean ags_opencode2_wake_gently (AgsBackend *backend, const char *session_id, GError **error);

gboolean ags_opencode2_withdraw (AgsBackend *backend, const char *session_id, const char *id,
                                 GError **error);

/* For what cannot be done gently. Sets AGS_ERROR_REFUSED if any work or prompt is in the way. */
gboolean ags_opencode2_require_rest (AgsBackend *backend, const char *session_id, GError **error);

/* The ids of those at work, among a session and its sub-agents. */
GStrv ags_opencode2_list_busy (AgsBackend *backend, const char *session_id, GError **error);

G_END_DECLS
