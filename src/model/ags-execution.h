/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A turn's prompt and all the work that it caused. Emits "part-changed" when a part changes
 * other than by growing.
 *
 * Properties: phase, reported-phase (its record’s), has-open-request, model, started-at, ended-at,
 * input-tokens, output-tokens, tokens (all of them), cost and tally. */

#pragma once

#include "model/ags-keyed-list.h"
#include "model/ags-part.h"

G_BEGIN_DECLS

#define AGS_TYPE_EXECUTION (ags_execution_get_type ())
G_DECLARE_FINAL_TYPE (AgsExecution, ags_execution, AGS, EXECUTION, GObject)

/* Is told what changes in a transcript. These are plain calls, since every delta makes some. */
typedef struct _AgsObserver AgsObserver;
struct _AgsObserver
{
  /* Something in it did, if only its record or its place. */
  void (*execution_changed) (AgsObserver *self, AgsExecution *execution);
  /* @part is NULL for all of them: they are new, in another order, or fewer. */
  void (*part_changed) (AgsObserver *self, AgsExecution *execution, AgsPart *part);
  /* @execution is NULL if the transcript did not hold it. */
  void (*execution_removed) (AgsObserver *self, AgsExecution *execution, const char *id);
  /* What history had at the positions in this half-open range is no longer true. */
  void (*range_dropped) (AgsObserver *self, gint64 from, gint64 until);
};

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

/* These return whether anything changed, and tell @observer, unless NULL, which parts did. */
gboolean ags_execution_update (AgsExecution *self, const AgsExecutionRecord *update,
                               AgsObserver *observer);
gboolean ags_execution_put_part (AgsExecution *self, const AgsPartRecord *record,
                                 AgsObserver *observer);
gboolean ags_execution_append_text (AgsExecution *self, const char *part_id, const char *text,
                                    AgsObserver *observer);
gboolean ags_execution_remove_part (AgsExecution *self, const char *part_id, AgsObserver *observer);
/* Takes on the server's @copy, but keeps what we received and the server has lost. */
gboolean ags_execution_reconcile (AgsExecution *self, AgsExecution *copy, AgsObserver *observer);

/* What our own checkpoints show that it changed; NULL if they do not. Stored with those. */
const AgsTally *ags_execution_get_tally (AgsExecution *self);
void ags_execution_set_tally (AgsExecution *self, const AgsTally *tally);

/* Its place in the session's history. Positions ascend, and need not be adjacent. */
gint64 ags_execution_get_position (AgsExecution *self);
gboolean ags_execution_set_position (AgsExecution *self, gint64 position);
/* If we do not hold what comes just before it: the cursor that fetches that. */
const char *ags_execution_get_older (AgsExecution *self);
gboolean ags_execution_set_older (AgsExecution *self, const char *older);

G_END_DECLS
