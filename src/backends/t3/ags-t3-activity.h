/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Tool calls, requests, plans and failures, as parts. */

#pragma once

#include "backends/t3/ags-t3-turns.h"

G_BEGIN_DECLS

void ags_t3_take_activity (AgsT3Turns *turns, JsonObject *activity, AgsBatch *batch);

/* Call when the model answers. */
void ags_t3_end_retry (const char *execution_id, AgsBatch *batch);

G_END_DECLS
