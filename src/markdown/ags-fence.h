/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Writes text as Markdown code, whatever backticks it holds. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Of what the user may quote in a message at once. */
#define AGS_MAX_QUOTE_BYTES 100000

/* @text is one line. */
void ags_append_code_span (GString *out, const char *text);
/* Ends with a newline. */
void ags_append_code_block (GString *out, const char *language, const char *text);

G_END_DECLS
