/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/t3/ags-t3-turns.h"

G_BEGIN_DECLS

/* Puts the executions of a thread’s snapshot into @batch, which may be a page. Returns the state
 * that its events continue from. */
AgsT3Turns *ags_t3_read_snapshot (JsonObject *snapshot, AgsBatch *batch);

G_END_DECLS
