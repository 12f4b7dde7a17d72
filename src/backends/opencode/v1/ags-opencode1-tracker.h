/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Follows one session's newest turns, first through its history and then through its events, and
 * turns both into batches. It does no I/O. */

#pragma once

#include "backends/opencode/ags-opencode-activity.h"
#include "model/ags-batch.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencode1Tracker AgsOpencode1Tracker;

/* @session must have an id. @activity is kept up to date from here on. */
AgsOpencode1Tracker *ags_opencode1_tracker_new (JsonObject *session, AgsOpencodeActivity *activity);
void ags_opencode1_tracker_free (AgsOpencode1Tracker *self);

/* Call once, on any thread. @messages are whole turns, oldest first. @is_starting says that the
 * newest prompt, if it has no answer, is about to get one although the server looks idle. */
void ags_opencode1_tracker_read_history (AgsOpencode1Tracker *self, GPtrArray *messages,
                                         gboolean is_starting, AgsBatch *batch);

/* Whether this is our session, or one of its sub-agents. */
gboolean ags_opencode1_tracker_follows (AgsOpencode1Tracker *self, const char *session_id);

/* NULL if the event is not about a session that it follows. If it sets @error too, the batch still
 * holds, but the tracker is of no further use. */
AgsBatch *ags_opencode1_tracker_apply (AgsOpencode1Tracker *self, JsonObject *event,
                                       GError **error);

/* Whether the server's present state holds something that no event has told us of. */
gboolean ags_opencode1_tracker_is_behind (AgsOpencode1Tracker *self, JsonObject *session,
                                          JsonArray *newest_messages, AgsOpencodeActivity *activity,
                                          gboolean is_starting);

/* The first message that the user has undone, or NULL. It and all after it are still listed. */
const char *ags_opencode1_session_get_undone (JsonObject *session);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencode1Tracker, ags_opencode1_tracker_free)

G_END_DECLS
