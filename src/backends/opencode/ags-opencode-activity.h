/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a server holds in memory only: which sessions are busy, what they are asking, and whose
 * sub-agents they are. */

#pragma once

#include "backends/ags-http-backend.h"

G_BEGIN_DECLS

typedef struct _AgsOpencodeActivity AgsOpencodeActivity;

AgsOpencodeActivity *ags_opencode_activity_new (void);
AgsOpencodeActivity *ags_opencode_activity_ref (AgsOpencodeActivity *self);
void ags_opencode_activity_unref (AgsOpencodeActivity *self);

/* For fibers. Adds what goes on in @folder. This makes the server load that folder. */
gboolean ags_opencode_activity_load (AgsOpencodeActivity *self, AgsBackend *backend,
                                     const char *folder, GError **error);

void ags_opencode_activity_apply (AgsOpencodeActivity *self, JsonObject *event);

/* The session's status as the server describes it; NULL while it is idle. */
JsonObject *ags_opencode_activity_get_status (AgsOpencodeActivity *self, const char *session_id);
/* The session that this one works for, or itself. */
const char *ags_opencode_activity_get_root (AgsOpencodeActivity *self, const char *session_id);
/* Whether a session is @ancestor_id, or a sub-agent of it at any depth. */
gboolean ags_opencode_activity_is_within (AgsOpencodeActivity *self, const char *session_id,
                                          const char *ancestor_id);
/* The open requests of a session and its sub-agents, oldest first. Each has an id. */
GPtrArray *ags_opencode_activity_list_requests (AgsOpencodeActivity *self, const char *session_id);
/* The arguments of the call that @request is about, or NULL while they are not known. */
JsonObject *ags_opencode_activity_get_arguments (AgsOpencodeActivity *self, JsonObject *request);
/* Idle, working, or needs you. */
AgsStatus ags_opencode_activity_summarize (AgsOpencodeActivity *self, const char *session_id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeActivity, ags_opencode_activity_unref)

G_END_DECLS
