/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One request to the daemon, from a fiber. No @error here may be NULL. */

#pragma once

#include "backends/ags-http-backend.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

/* Waits out a lock on the request's session, and words and classifies the daemon's own errors. An
 * answer without a body gives an empty object. */
JsonObject *ags_qwen_request (AgsBackend *backend, const AgsHttpRequest *request, GError **error);
/* Likewise, with a path that starts at that workspace or, for NULL, the default one. */
JsonObject *ags_qwen_request_in_workspace (AgsBackend *backend, const char *folder,
                                           const AgsHttpRequest *request, GError **error);
/* Likewise, at that session. */
JsonObject *ags_qwen_request_in_session (AgsBackend *backend, const char *session_id,
                                         const AgsHttpRequest *request, GError **error);
/* Likewise, after a load: that the session is not found will pass. */
JsonObject *ags_qwen_request_in_loaded (AgsBackend *backend, const char *session_id,
                                        const AgsHttpRequest *request, GError **error);
/* Drops an answer of which only matters whether there was one. */
gboolean ags_qwen_succeeded (JsonObject *answer);
/* The array without which @answer is unreadable. A NULL @answer has set @error already. */
JsonArray *ags_qwen_require_array (JsonObject *answer, const char *name, GError **error);

/* It succeeds also if the session was not loaded. */
gboolean ags_qwen_unload (AgsBackend *backend, const char *session_id, GError **error);

/* A session was unloaded between two requests, which does not mean that it is gone. */
GError *ags_qwen_error_new_unloaded (void);
/* Puts that in the place of an error that says that the session or our client is unknown. */
void ags_qwen_error_blame_unloading (GError **error);
GError *ags_qwen_error_explain (const GError *error);
gboolean ags_qwen_error_is_archived (const GError *error);
gboolean ags_qwen_error_is_wrong_host (const GError *error);

/* The folders in which sessions can run, the default one first. */
GStrv ags_qwen_read_folders (JsonObject *capabilities);

G_END_DECLS
