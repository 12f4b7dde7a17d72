/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stretches of a paragraph’s source inside which Markdown means nothing. Each function is given a
 * place @at in the terminated @text, and returns the length of the span that starts there, or 0. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

gsize ags_measure_code_span (const char *at);
/* With its delimiters. Prices, shell variables and escaped brackets are not formulas. */
gsize ags_measure_formula (const char *text, const char *at);

/* Whether there is something in @tex that only a formula would have. */
gboolean ags_looks_like_tex (const char *tex, gsize length);
/* The first @delimiter, of two bytes, that no backslash escapes, or NULL. */
const char *ags_find_formula_end (const char *tex, const char *delimiter);

G_END_DECLS
