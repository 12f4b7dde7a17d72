/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* For servers that describe an edit by the text before and after. */
void ags_append_unified_diff (GString *diff, const char *path, const char *before,
                              const char *after);

/* The same in Git’s style, in two steps. Each text may be a stretch of its file, after as many
 * lines as its offset says. */
void ags_append_diff_header (GString *diff, const char *path, gboolean is_new);
void ags_append_diff_hunks (GString *diff, const char *before, guint old_offset, const char *after,
                            guint new_offset);

/* For each line of @after, as guint: the index of the line of @before that it is, or G_MAXUINT. */
GArray *ags_match_lines (const char *before, const char *after);

/* As Git does, with quotes where the name would otherwise be misread. */
char *ags_quote_diff_path (const char *prefix, const char *path);

G_END_DECLS
