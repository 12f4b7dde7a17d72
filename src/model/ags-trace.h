/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An execution in the order of time: its events, and a bar for each thing that took time.
 * Emits "stale" when ags_trace_update () has work to do. */

#pragma once

#include "model/ags-bar.h"
#include "model/ags-execution.h"

G_BEGIN_DECLS

#define AGS_TYPE_TRACE (ags_trace_get_type ())
G_DECLARE_FINAL_TYPE (AgsTrace, ags_trace, AGS, TRACE, GObject)

/* The parts of a log are in order already, only ever grow at the end, and may be very many. */
AgsTrace *ags_trace_new (AgsExecution *execution, gboolean is_log);

/* Takes a few milliseconds at most, and returns whether there is more to do. */
gboolean ags_trace_update (AgsTrace *self);

AgsExecution *ags_trace_get_execution (AgsTrace *self);
gboolean ags_trace_is_log (AgsTrace *self);
/* Of AgsPart, and of AgsBar. */
AgsKeyedList *ags_trace_get_events (AgsTrace *self);
AgsKeyedList *ags_trace_get_bars (AgsTrace *self);

/* The first and the last time that the server has named; 0 if it has named none. */
gint64 ags_trace_get_start (AgsTrace *self);
gint64 ags_trace_get_end (AgsTrace *self);
/* In US dollars; negative if there is no limit, or none is known. */
double ags_trace_get_budget_left (AgsTrace *self);

G_END_DECLS
