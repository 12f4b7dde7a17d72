/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Hides signs from cmark while it looks for blocks, each behind a reserved byte. All of these
 * change their text in place. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* At the start of each line: a “<” that begins no HTML, and a “>” that begins no quote. */
void ags_mask_line_starts (char *text);
/* Whether the rest of a line starts with one of the tags of details. */
gboolean ags_is_masked_tag (const char *at);
/* So that @line cannot be a definition. */
void ags_mask_label (char *line);
/* The pipes that divide no cells. @n_columns is 0 unless @line is known to be a row. */
void ags_mask_pipes (char *line, guint n_columns);

/* A copy of @text as it was, or NULL if nothing in it is masked. */
char *ags_unmask (const char *text);

G_END_DECLS
