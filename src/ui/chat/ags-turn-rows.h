/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows for one execution, with runs of steps folded. They change only in
 * ags_turn_rows_update (), whose cost depends on how far from the end something has changed. */

#pragma once

#include "ui/chat/ags-row.h"

G_BEGIN_DECLS

typedef struct _AgsTurnRows AgsTurnRows;

typedef void (*AgsTurnStaleFunc) (AgsTurnRows *turn, gpointer user_data);

/* Calls @on_stale whenever an update is due, the first one included. @view_state must outlive it.
 */
AgsTurnRows *ags_turn_rows_new (AgsExecution *execution, AgsViewState *view_state,
                                AgsTurnStaleFunc on_stale, gpointer user_data);
void ags_turn_rows_free (AgsTurnRows *self);

AgsExecution *ags_turn_rows_get_execution (AgsTurnRows *self);
GPtrArray *ags_turn_rows_get (AgsTurnRows *self);

/* Whether or not it is among them. */
AgsRow *ags_turn_rows_get_ending (AgsTurnRows *self);
/* The newest that is busy, folded away or not; or NULL. */
AgsRow *ags_turn_rows_get_current_step (AgsTurnRows *self);
/* The row of the run that @step is in, or NULL. */
AgsRow *ags_turn_rows_get_run (AgsTurnRows *self, AgsPart *step);

/* Does nothing if @part is of another turn. */
void ags_turn_rows_note_toggle (AgsTurnRows *self, AgsPart *part);
/* No row is busy unless @is_current. Returns whether rows may have come or gone, and if so
 * gives the number at the start that have not. */
gboolean ags_turn_rows_update (AgsTurnRows *self, gboolean is_current, guint *n_kept);

G_END_DECLS
