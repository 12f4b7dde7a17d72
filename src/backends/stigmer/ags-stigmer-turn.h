/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Turns the snapshot of an agent execution into changes. */

#pragma once

#include "model/ags-batch.h"
#include "net/ags-json.h"

G_BEGIN_DECLS

#define AGS_STIGMER_REJECT "APPROVAL_ACTION_REJECT"

/* The execution, and all its parts. */
void ags_stigmer_put_turn (AgsBatch *batch, JsonObject *execution);

/* Floating, of AGS_CHOICES_TYPE: the answers to a tool's request. */
GVariant *ags_stigmer_new_tool_choices (gboolean can_grant);
/* The tool call that an approval is about; borrowed from the approval's id. */
const char *ags_stigmer_get_call_id (const char *request_id);
/* Looks among the sub-agents' calls too. */
JsonObject *ags_stigmer_find_call (JsonObject *execution, const char *call_id);

G_END_DECLS
