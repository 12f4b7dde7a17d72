/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

#include "model/ags-batch.h"

G_BEGIN_DECLS

/* A turn’s tool calls, each put together from its updates and from those of its terminal. @part is
 * as for ags_acp_put_tool(); one with no kind makes no row. */

typedef struct _AgsAcpCalls AgsAcpCalls;

AgsAcpCalls *ags_acp_calls_new (const char *folder);
void ags_acp_calls_free (AgsAcpCalls *self);

/* Returns all that is known of that call, until its next update; NULL if it has no id. */
JsonObject *ags_acp_calls_update (AgsAcpCalls *self, AgsPartRecord part, JsonObject *update,
                                  AgsBatch *batch);
void ags_acp_calls_update_terminal (AgsAcpCalls *self, AgsPartRecord part, JsonObject *update,
                                    AgsBatch *batch);
void ags_acp_calls_reject (AgsAcpCalls *self, AgsPartRecord part, const char *id, AgsBatch *batch);
gboolean ags_acp_calls_are_over (AgsAcpCalls *self);

G_END_DECLS
