/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A text as an array of lines, on which patches can be replayed. Neither the kind of line break nor
 * a byte-order mark counts, since agents' diffs do not keep them. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

GPtrArray *ags_lines_split (const char *text);
/* The old text of a patch that has the whole file as its context. NULL for a binary file, which has
 * none. */
GPtrArray *ags_lines_read_original (const char *patch);
/* NULL unless it fits exactly where it says. It may lack the indentation that all its lines share,
 * as the diff of an editing tool does. */
GPtrArray *ags_lines_patch (GPtrArray *lines, const char *patch);
/* FALSE if either is NULL. */
gboolean ags_lines_equal (GPtrArray *lines, GPtrArray *others);

G_END_DECLS
