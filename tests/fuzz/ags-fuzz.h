/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Each target takes any bytes, and aborts if a promise of its parser does not hold. Its seeds are
 * in the folder of corpus/ that has its name. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef void (*AgsFuzzTarget) (const char *bytes, gsize length);

AgsFuzzTarget ags_fuzz_find (const char *name);

void ags_fuzz_acp (const char *bytes, gsize length);
void ags_fuzz_lines (const char *bytes, gsize length);
void ags_fuzz_address (const char *bytes, gsize length);
void ags_fuzz_connect (const char *bytes, gsize length);
void ags_fuzz_diff (const char *bytes, gsize length);
void ags_fuzz_json (const char *bytes, gsize length);
void ags_fuzz_markdown (const char *bytes, gsize length);
void ags_fuzz_sse (const char *bytes, gsize length);
void ags_fuzz_trunk (const char *bytes, gsize length);

/* The relay's: what a client says to a keeper, and the files of a journal in a row. */
void ags_fuzz_keeper (const char *bytes, gsize length);
void ags_fuzz_journal (const char *bytes, gsize length);

/* These take an event on each line, as JSON. */
void ags_fuzz_opencode (const char *bytes, gsize length);
void ags_fuzz_opencode2 (const char *bytes, gsize length);
void ags_fuzz_qwen (const char *bytes, gsize length);
void ags_fuzz_stigmer (const char *bytes, gsize length);
void ags_fuzz_t3 (const char *bytes, gsize length);

G_END_DECLS
