/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What a server holds in memory only: which sessions are busy, what they are asking, and whose
 * sub-agents they are. It does no I/O, and passes over a change that lacks an id. */

#pragma once

#include "model/ags-records.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencodeActivity AgsOpencodeActivity;

AgsOpencodeActivity *ags_opencode_activity_new (void);
AgsOpencodeActivity *ags_opencode_activity_ref (AgsOpencodeActivity *self);
void ags_opencode_activity_unref (AgsOpencodeActivity *self);

/* As the server describes it; NULL while it is idle. */
JsonObject *ags_opencode_activity_get_status (AgsOpencodeActivity *self, const char *session_id);
void ags_opencode_activity_set_status (AgsOpencodeActivity *self, const char *session_id,
                                       JsonObject *status);
/* The ids of those at work, among a session and its sub-agents or, for NULL, among all. */
GStrv ags_opencode_activity_list_busy (AgsOpencodeActivity *self, const char *session_id);
/* Idle, working, or needs you. */
AgsStatus ags_opencode_activity_summarize (AgsOpencodeActivity *self, const char *session_id);

void ags_opencode_activity_set_parent (AgsOpencodeActivity *self, const char *session_id,
                                       const char *parent_id);
/* The session that this one works for, or itself. */
const char *ags_opencode_activity_get_root (AgsOpencodeActivity *self, const char *session_id);
/* Whether a session is @ancestor_id, or a sub-agent of it at any depth. */
gboolean ags_opencode_activity_is_within (AgsOpencodeActivity *self, const char *session_id,
                                          const char *ancestor_id);

void ags_opencode_activity_add_request (AgsOpencodeActivity *self, JsonObject *request);
void ags_opencode_activity_remove_request (AgsOpencodeActivity *self, const char *id);
/* The open requests of a session and its sub-agents, oldest first. Each has an id. */
GPtrArray *ags_opencode_activity_list_requests (AgsOpencodeActivity *self, const char *session_id);
gboolean ags_opencode_activity_has_same_requests (AgsOpencodeActivity *self,
                                                  AgsOpencodeActivity *other,
                                                  const char *session_id);
/* A GEqualFunc for that list. */
gboolean ags_opencode_request_has_id (gconstpointer request, gconstpointer id);

/* Of a call that runs, or waits to; otherwise NULL. */
JsonObject *ags_opencode_activity_get_arguments (AgsOpencodeActivity *self, const char *message_id,
                                                 const char *call_id);
void ags_opencode_activity_set_arguments (AgsOpencodeActivity *self, const char *session_id,
                                          const char *message_id, const char *call_id,
                                          JsonObject *arguments);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencodeActivity, ags_opencode_activity_unref)

G_END_DECLS
