/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server's sessions and workflow executions.
 *
 * The server chooses a session's id, too late for an outbox that must work offline. So a session
 * of ours goes by its slug, which we choose and the server lets no second session have. */

#pragma once

#include "backends/stigmer/ags-stigmer-call.h"

G_BEGIN_DECLS

char *ags_stigmer_new_name (void);

/* Both borrow their strings. */
AgsSessionRecord ags_stigmer_read_session (JsonObject *session);
AgsSessionRecord ags_stigmer_read_workflow (JsonObject *workflow);

/* Returns a snapshot on @task. */
void ags_stigmer_fetch_catalog (GTask *task);
/* Gives @reply the session that has this name or id, or that holds the execution of this id. */
void ags_stigmer_get_session (GTask *task, const char *name, AgsStigmerReply reply);

G_END_DECLS
