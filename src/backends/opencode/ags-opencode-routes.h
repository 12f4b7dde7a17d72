/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Requests to the server, for fibers. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-error.h"

G_BEGIN_DECLS

/* Starts a request. Takes @path. A @deadline_ms of 0 is the usual one. */
AgsFuture *ags_opencode_start (AgsBackend *backend, const char *method, char *path,
                               JsonObject *body, guint deadline_ms);
/* The same, with the arguments of ags_http_format_path (). */
#define AGS_OPENCODE_GET(backend, ...)                                                             \
  ags_opencode_start (backend, "GET", ags_http_format_path (__VA_ARGS__), NULL, 0)
#define AGS_OPENCODE_SEND(backend, method, body, ...)                                              \
  ags_opencode_start (backend, method, ags_http_format_path (__VA_ARGS__), body, 0)

/* For a request that travels alone. Each takes its future, waits, and gives a reference. */
gboolean ags_opencode_finish (AgsFuture *future, GError **error);
JsonObject *ags_opencode_finish_object (AgsFuture *future, GError **error);
JsonArray *ags_opencode_finish_array (AgsFuture *future, GError **error);

/* Like ags_error_excuse (), for routes that answer 500 about some things that are not there. */
gboolean ags_opencode_excuse_failing (GError **error);
/* Makes it an error after which the request may have been carried out, in the same words. */
void ags_opencode_make_doubtful (GError **error);
/* Where a paged list that has come goes on, or NULL at its end. */
const char *ags_opencode_get_cursor (AgsFuture *page);

AgsFuture *ags_opencode_get_statuses (AgsBackend *backend, const char *folder);
AgsFuture *ags_opencode_get_session (AgsBackend *backend, const char *id);
AgsFuture *ags_opencode_get_message (AgsBackend *backend, const char *session_id, const char *id);
/* The newest ones, if @before is NULL. */
AgsFuture *ags_opencode_get_messages (AgsBackend *backend, const char *session_id, guint count,
                                      const char *before);

/* These wait. */
gboolean ags_opencode_patch_session (AgsBackend *backend, const char *id, JsonObject *patch,
                                     GError **error);
/* It succeeds also if the message was gone already. */
gboolean ags_opencode_delete_message (AgsBackend *backend, const char *session_id, const char *id,
                                      GError **error);
/* Asked about in any other folder, a session looks idle, and its requests gone. */
char *ags_opencode_find_folder (AgsBackend *backend, const AgsTopic *topic, GError **error);
/* AGS_ERROR_REFUSED if the session is at work. */
gboolean ags_opencode_require_idle (AgsBackend *backend, JsonObject *session, GError **error);

G_END_DECLS
