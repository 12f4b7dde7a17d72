/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Follows one session, first through its history and then through its events, and turns both into
 * batches. The first events may be older than that history. It does no I/O. */

#pragma once

#include "backends/opencode/ags-opencode-activity.h"
#include "backends/opencode/v2/ags-opencode2-turn.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencode2Tracker AgsOpencode2Tracker;

/* What the server said at about one time. */
typedef struct
{
  JsonObject *session; /* it has an id */
  JsonArray *inbox;    /* NULL for a page */
  AgsOpencodeActivity *activity;
  GPtrArray *messages; /* oldest first */
} AgsOpencode2Reading;

void ags_opencode2_reading_clear (AgsOpencode2Reading *self);

/* @rejected is as for its cards. */
AgsOpencode2Tracker *ags_opencode2_tracker_new (const AgsOpencode2Reading *reading,
                                                GHashTable *rejected);
void ags_opencode2_tracker_free (AgsOpencode2Tracker *self);

/* Call once, on any thread. The messages are whole turns. */
void ags_opencode2_tracker_read_history (AgsOpencode2Tracker *self,
                                         const AgsOpencode2Reading *reading, AgsBatch *batch);

/* Whether this is our session, or one of its sub-agents. */
gboolean ags_opencode2_tracker_follows (AgsOpencode2Tracker *self, const char *session_id);
/* NULL if the event is not about a session that it follows. If it sets @error too, the batch still
 * holds, but the tracker is of no further use. */
AgsBatch *ags_opencode2_tracker_apply (AgsOpencode2Tracker *self, JsonObject *event,
                                       GError **error);

/* Whether a later reading, of the newest few messages, holds what no event has told us of. */
gboolean ags_opencode2_tracker_is_behind (AgsOpencode2Tracker *self,
                                          const AgsOpencode2Reading *reading);

const char *ags_opencode2_tracker_get_folder (AgsOpencode2Tracker *self);
/* The turn that the session itself works on, or NULL. */
AgsOpencode2Turn *ags_opencode2_tracker_get_running (AgsOpencode2Tracker *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencode2Reading, ags_opencode2_reading_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencode2Tracker, ags_opencode2_tracker_free)

G_END_DECLS
