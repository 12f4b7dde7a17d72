/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server's sessions and workflow executions.
 *
 * The server chooses a session's id, too late for an outbox that must work offline. So a session
 * of ours goes by its slug, which we choose and the server lets no second session have. */

#pragma once

#include "backends/stigmer/ags-stigmer-client.h"

G_BEGIN_DECLS

char *ags_stigmer_new_name (void);

/* Both borrow their strings. */
AgsSessionRecord ags_stigmer_read_session (JsonObject *session);
AgsSessionRecord ags_stigmer_read_workflow (JsonObject *workflow);

AgsBatch *ags_stigmer_fetch_catalog (AgsBackend *backend, GError **error);
/* The session that has this name or id, or that holds the execution of this id. */
JsonObject *ags_stigmer_get_session (AgsBackend *backend, const char *name, GError **error);

G_END_DECLS
