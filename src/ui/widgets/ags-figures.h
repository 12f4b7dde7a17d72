/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Lengths of time, amounts, and the ticks of a time axis. Times are in milliseconds. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

char *ags_format_duration (gint64 length);
/* Without the decimals of a round number. */
char *ags_format_tick (gint64 offset);
char *ags_format_cost (double dollars);
char *ags_format_count (gint64 count);

/* The smallest round step that covers @length in no more than @max_intervals. */
gint64 ags_choose_tick_step (gint64 length, guint max_intervals);

G_END_DECLS
