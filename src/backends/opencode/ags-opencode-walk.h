/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Goes through a session's messages from the newest back, without those that are undone. */

#pragma once

#include "backends/opencode/ags-opencode-round.h"

G_BEGIN_DECLS

/* Returns whether to go on. */
typedef gboolean (*AgsOpencodeVisit) (GTask *task, JsonObject *message);
/* Returns on @task, or begins its next round. */
typedef void (*AgsOpencodeVisited) (GTask *task, JsonObject *session);

/* A step of @task, like a round: an error is returned on it. */
void ags_opencode_walk (GTask *task, const char *session_id, AgsOpencodeVisit visit,
                        AgsOpencodeVisited next);

/* Whether this step may have changed files of which the server took no snapshot. */
gboolean ags_opencode_message_is_untracked (JsonObject *message);
GError *ags_opencode_new_untracked_error (void);

G_END_DECLS
