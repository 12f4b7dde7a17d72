/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The entries that have come from a keeper and are not yet dealt with. Those of the past are taken
 * one by one; the rest are a kept process's output.
 *
 * Signals:
 *   drained ()  It holds less. */

#pragma once

#include "host/ags-kept-process.h"
#include "wire/ags-wire.h"

G_BEGIN_DECLS

#define AGS_TYPE_KEPT_OUTPUT (ags_kept_output_get_type ())
G_DECLARE_FINAL_TYPE (AgsKeptOutput, ags_kept_output, AGS, KEPT_OUTPUT, GInputStream)

/* With a past, nothing can be read until that has been taken. */
AgsKeptOutput *ags_kept_output_new (guint64 from, gboolean has_past);

/* The keeper's next entry at a greeting. The first is where the past ends. */
void ags_kept_output_set_journal_end (AgsKeptOutput *self, guint64 end);
/* G_MAXUINT64 until that is known. */
guint64 ags_kept_output_get_past_end (AgsKeptOutput *self);

/* @clock_offset is added to its time. */
void ags_kept_output_add_entry (AgsKeptOutput *self, AgsWireFrame *frame, gint64 clock_offset);
/* Returns whether output that is to be read was lost. */
gboolean ags_kept_output_add_gap (AgsKeptOutput *self, guint64 end);
void ags_kept_output_finish (AgsKeptOutput *self);

/* The first entry that has not come, and the first that is not dealt with. */
guint64 ags_kept_output_get_next (AgsKeptOutput *self);
guint64 ags_kept_output_get_position (AgsKeptOutput *self);
gint64 ags_kept_output_get_read_time (AgsKeptOutput *self);
/* What it holds, as the keeper counts room; and all that it has ever let go of. */
guint64 ags_kept_output_get_held (AgsKeptOutput *self);
guint64 ags_kept_output_get_drained (AgsKeptOutput *self);

/* NULL if the next has not all come, or once the past is over. */
AgsEntry *ags_kept_output_take_past (AgsKeptOutput *self);
gboolean ags_kept_output_is_in_past (AgsKeptOutput *self);

G_END_DECLS
