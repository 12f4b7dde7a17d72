/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-markdown.h"

G_BEGIN_DECLS

AgsMarkdown *ags_test_parse (const char *text);
/* Not owned by the caller. */
AgsBlock *ags_test_get_block (AgsMarkdown *markdown, guint position);
/* A line for each block, with all there is to know about it. Asserts that its markup is valid. */
char *ags_test_describe (AgsMarkdown *markdown);
/* Streams @text in random pieces of up to @max_piece bytes, and compares with @text parsed whole.
 */
void ags_test_assert_streams (const char *text, int max_piece);

/* Asserts what @source reads as: whole, byte by byte, and in two pieces split at every byte.
 * It must write back, too. */
void ags_test_assert_reads (const char *source, const char *blocks);

char *ags_test_write (AgsMarkdown *markdown, guint first, guint n_blocks, gsize start, gsize end);
/* Asserts that the blocks of @source, written as Markdown, read as the same blocks. */
void ags_test_assert_writes_back (const char *source);

G_END_DECLS
