/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Small operations on plain text that is shown or typed. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

gboolean ags_text_is_blank (const char *text);

/* The length of the longest start of @text within both limits, in whole characters. */
gsize ags_text_measure_start (const char *text, gsize max_bytes, guint max_lines);
/* That start, and an ellipsis if there is more. */
char *ags_text_shorten (const char *text, gsize max_bytes, guint max_lines);

/* Spells out, as ⟨U+202E⟩, each character that could hide or reorder its neighbours. */
char *ags_text_reveal_controls (const char *text);

/* Likewise, for what is about to run. It also counts out long runs of blank space, and keeps the
 * words in their order from left to right. */
char *ags_text_reveal_command (const char *text);

/* “at 15:32”, or NULL for a time within a minute. @time is in milliseconds since the epoch. */
char *ags_text_name_time (gint64 time);

/* Where in @now the typing is that was done after the text read @before, as byte offsets. */
void ags_text_find_addition (const char *before, const char *now, gsize *start, gsize *end);

G_END_DECLS
