/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A transcript and its outbox as a flat GListModel of AgsRow.
 *
 * It changes only in ags_row_model_flush (), and emits "stale" once when that becomes due, and
 * "flushed" after it. The cost of a flush depends on what changed, not on the session's length. */

#pragma once

#include "model/ags-transcript.h"
#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

/* What the rows show that the transcript does not hold. */
typedef struct
{
  gboolean is_current;
  gboolean is_stopping;
  const char *older_problem;
  const char *unreported_waits; /* static; said in place of “Working…” once a turn is quiet */
  AgsTranscript *stretch;       /* of earlier turns, to show in place of all else; or NULL */
} AgsRowModelState;

#define AGS_TYPE_ROW_MODEL (ags_row_model_get_type ())
G_DECLARE_FINAL_TYPE (AgsRowModel, ags_row_model, AGS, ROW_MODEL, GObject)

AgsRowModel *ags_row_model_new (AgsTranscript *transcript, AgsKeyedList *outbox,
                                AgsViewState *view_state);

void ags_row_model_set_state (AgsRowModel *self, const AgsRowModelState *state);

gboolean ags_row_model_contains (AgsRowModel *self, AgsRow *row);
gboolean ags_row_model_find (AgsRowModel *self, AgsRow *row, guint *position);
/* These give no reference, and NULL if there is no such row or turn. */
AgsRow *ags_row_model_get (AgsRowModel *self, guint position);
GPtrArray *ags_row_model_get_turn_rows (AgsRowModel *self, AgsExecution *execution);

/* The rows of a turn, or all for NULL, with the steps that runs hide. The array holds no
 * references. */
GPtrArray *ags_row_model_list_unfolded (AgsRowModel *self, AgsExecution *execution);
/* Unfolds the run that hides @row, if one does, and flushes. */
void ags_row_model_uncover (AgsRowModel *self, AgsRow *row);

gboolean ags_row_model_is_stale (AgsRowModel *self);
/* Whether the next flush brings turns at the start. */
gboolean ags_row_model_lacks_first_turn (AgsRowModel *self);
void ags_row_model_flush (AgsRowModel *self);

/* Whether there is older history, nothing has gone wrong in fetching it, and the rows already
 * show the last page that came. */
gboolean ags_row_model_wants_older (AgsRowModel *self);
/* Whether the rows end before the newest turn. */
gboolean ags_row_model_has_newer (AgsRowModel *self);

G_END_DECLS
