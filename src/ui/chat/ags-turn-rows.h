/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The rows for one execution. They change only in ags_turn_rows_update (). */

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

/* Does nothing if @part is of another turn. */
void ags_turn_rows_invalidate_part (AgsTurnRows *self, AgsPart *part);
/* No row is busy unless @is_current. Returns whether rows may have come or gone. */
gboolean ags_turn_rows_update (AgsTurnRows *self, gboolean is_current);

G_END_DECLS
