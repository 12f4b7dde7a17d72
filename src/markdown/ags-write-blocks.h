/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-block.h"

G_BEGIN_DECLS

/* Markdown for the consecutive @blocks, from byte @start of the first one’s text to byte @end of
 * the last one’s. Both are cut down to the length of that text. What a summary has folded away
 * comes with it, unless the range ends inside the summary.
 *
 * Part of a single paragraph, heading or cell comes with its inline styles alone. The result ends
 * with no newline. */
char *ags_blocks_to_markdown (AgsBlock *const *blocks, guint n_blocks, gsize start, gsize end);

G_END_DECLS
