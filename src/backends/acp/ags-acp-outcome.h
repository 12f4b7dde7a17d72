/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

#include "model/ags-records.h"

G_BEGIN_DECLS

/* How an agent says that a turn went: version 1’s answer to the prompt, or the last state of
 * version 2. */

/* One for a prompt whose call failed so. */
JsonObject *ags_acp_outcome_new_for_error (const GError *error);
AgsPhase ags_acp_outcome_get_phase (JsonObject *outcome);
/* @outcome may be NULL. */
void ags_acp_outcome_count_tokens (JsonObject *outcome, AgsExecutionRecord *record);

G_END_DECLS
