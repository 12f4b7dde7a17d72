/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/t3/ags-t3-turns.h"

G_BEGIN_DECLS

/* Returns FALSE, and takes nothing, if only a snapshot can tell what the event did. */
gboolean ags_t3_take_event (AgsT3Turns *turns, JsonObject *event, AgsBatch *batch);

G_END_DECLS
