/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Text that was written for a terminal. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* The length of the ECMA-48 sequence that starts at @at, or 0. */
gsize ags_measure_escape_sequence (const char *at);

/* Appends @length bytes of @text, less its sequences. */
void ags_append_without_escapes (GString *out, const char *text, gsize length);
/* What a terminal is left showing of @output: of a line that was drawn again, its last state. Only
 * tabs and newlines remain of its control characters. */
char *ags_replay_output (const char *output);

G_END_DECLS
