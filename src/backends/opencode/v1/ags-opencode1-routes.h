/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Requests to the server, for fibers. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* Where a paged list that has come goes on, or NULL at its end. */
const char *ags_opencode1_get_cursor (AgsFuture *page);

/* The path of a folder's events. */
char *ags_opencode1_locate_events (const char *folder);

AgsFuture *ags_opencode1_get_statuses (AgsBackend *backend, const char *folder);
AgsFuture *ags_opencode1_get_session (AgsBackend *backend, const char *id);
AgsFuture *ags_opencode1_get_message (AgsBackend *backend, const char *session_id, const char *id);
/* The newest ones, if @before is NULL. */
AgsFuture *ags_opencode1_get_messages (AgsBackend *backend, const char *session_id, guint count,
                                       const char *before);

/* These wait. */
gboolean ags_opencode1_patch_session (AgsBackend *backend, const char *id, JsonObject *patch,
                                      GError **error);
/* It succeeds also if the message was gone already. */
gboolean ags_opencode1_delete_message (AgsBackend *backend, const char *session_id, const char *id,
                                       GError **error);
/* Asked about in any other folder, a session looks idle, and its requests gone. */
char *ags_opencode1_find_folder (AgsBackend *backend, const AgsTopic *topic, GError **error);
/* AGS_ERROR_REFUSED if the session is at work. */
gboolean ags_opencode1_require_idle (AgsBackend *backend, JsonObject *session, GError **error);

G_END_DECLS
