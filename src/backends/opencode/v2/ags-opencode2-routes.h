/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Requests to the server, for fibers. Its answers come wrapped, as “data”. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

#define AGS_OPENCODE2_EVENTS "/api/event"

/* Starts a GET of @route, which may have a query, about @folder or else the server's own. That
 * makes the server load the folder, with its plug-ins. */
AgsFuture *ags_opencode2_ask_folder (AgsBackend *backend, const char *route, const char *folder);
AgsFuture *ags_opencode2_get_active (AgsBackend *backend);
AgsFuture *ags_opencode2_get_session (AgsBackend *backend, const char *id);
AgsFuture *ags_opencode2_get_inbox (AgsBackend *backend, const char *session_id);
AgsFuture *ags_opencode2_get_message (AgsBackend *backend, const char *session_id, const char *id);
/* The newest first. */
AgsFuture *ags_opencode2_get_messages (AgsBackend *backend, const char *session_id, guint count,
                                       const char *cursor);
/* @route follows the session's path, and may be "". @body may be NULL. */
AgsFuture *ags_opencode2_tell_session (AgsBackend *backend, const char *method, const char *id,
                                       const char *route, JsonObject *body);

/* What these give belongs to the future. */
JsonObject *ags_opencode2_await_object (AgsFuture *future, GError **error);
JsonArray *ags_opencode2_await_array (AgsFuture *future, GError **error);
/* These take the future, and give a reference. */
gboolean ags_opencode2_finish (AgsFuture *future, GError **error);
JsonObject *ags_opencode2_finish_object (AgsFuture *future, GError **error);
JsonArray *ags_opencode2_finish_array (AgsFuture *future, GError **error);

char *ags_opencode2_find_folder (AgsBackend *backend, const AgsTopic *topic, GError **error);
/* Of JsonObject. The sub-agents of a session or, for NULL, the sessions that are nobody's. */
GPtrArray *ags_opencode2_list_sessions (AgsBackend *backend, const char *parent_id, GError **error);
/* Its sub-agents at any depth. */
GPtrArray *ags_opencode2_list_descendants (AgsBackend *backend, const char *session_id,
                                           GError **error);

G_END_DECLS
