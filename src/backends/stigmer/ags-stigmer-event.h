/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One event of a workflow's log, as a part. */

#pragma once

#include "model/ags-batch.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

gint64 ags_stigmer_event_get_sequence (JsonObject *event);
/* Its part's id. That of a request also names its task. */
char *ags_stigmer_event_dup_id (JsonObject *event);
/* Returns the request's sequence number. @task_name points into @id. */
gint64 ags_stigmer_parse_request_id (const char *id, const char **task_name);

void ags_stigmer_put_event (AgsBatch *batch, const char *workflow, JsonObject *event);

G_END_DECLS
