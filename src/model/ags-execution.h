/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A turn's prompt and all the work that it caused. Emits "changed" when its record changes, and
 * "part-changed" when a part does other than by growing. */

#pragma once

#include "model/ags-keyed-list.h"
#include "model/ags-part.h"

G_BEGIN_DECLS

#define AGS_TYPE_EXECUTION (ags_execution_get_type ())
G_DECLARE_FINAL_TYPE (AgsExecution, ags_execution, AGS, EXECUTION, GObject)

AgsExecution *ags_execution_new (const AgsExecutionRecord *record);

const char *ags_execution_get_id (AgsExecution *self);
const AgsExecutionRecord *ags_execution_get_record (AgsExecution *self);
/* The record's phase; but waiting, if it is live and has an open request. */
AgsPhase ags_execution_get_phase (AgsExecution *self);
gboolean ags_execution_is_live (AgsExecution *self);
/* Whether the agent has visibly taken up the prompt. */
gboolean ags_execution_has_started (AgsExecution *self);
/* Whether it ran to its end: it did not fail, and no Stop or refusal ended it. */
gboolean ags_execution_went_well (AgsExecution *self);
AgsKeyedList *ags_execution_get_parts (AgsExecution *self);
/* Call once a request of its own has opened or closed by other means than a change. */
void ags_execution_note_request (AgsExecution *self, AgsPart *request);

/* These return whether anything changed. */
gboolean ags_execution_update (AgsExecution *self, const AgsExecutionRecord *update);
gboolean ags_execution_put_part (AgsExecution *self, const AgsPartRecord *record);
gboolean ags_execution_append_text (AgsExecution *self, const char *part_id, const char *text);
gboolean ags_execution_remove_part (AgsExecution *self, const char *part_id);
/* Takes on the server's @copy, but keeps what we received and the server has lost. */
gboolean ags_execution_reconcile (AgsExecution *self, AgsExecution *copy);

/* Its place in the session's history. Positions ascend, and need not be adjacent. */
gint64 ags_execution_get_position (AgsExecution *self);
gboolean ags_execution_set_position (AgsExecution *self, gint64 position);
/* If we do not hold what comes just before it: the cursor that fetches that. */
const char *ags_execution_get_older (AgsExecution *self);
gboolean ags_execution_set_older (AgsExecution *self, const char *older);

/* What the store has yet to write: single parts, or all of them if their order changed. */
gboolean ags_execution_get_all_unsaved (AgsExecution *self);
gboolean ags_execution_is_part_unsaved (AgsExecution *self, AgsPart *part);
guint ags_execution_count_unsaved_parts (AgsExecution *self);
void ags_execution_set_saved (AgsExecution *self, gboolean saved);

G_END_DECLS
