/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What sessions and executions have in common. */

#pragma once

#include "model/ags-batch.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

const char *ags_stigmer_get_id (JsonObject *resource);
gint64 ags_stigmer_get_creation_time (JsonObject *resource);
AgsPhase ags_stigmer_get_phase (JsonObject *execution);
AgsStatus ags_stigmer_get_status (JsonObject *execution);

G_END_DECLS
