/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stretches of a paragraph’s source inside which Markdown means nothing. Each function is given a
 * place @at in the terminated @text, and returns the length of the span that starts there, or 0. */

#pragma once

#include <glib.h>
#include <string.h>

G_BEGIN_DECLS

typedef enum
{
  AGS_TAG_NONE,
  AGS_TAG_BREAK,
  AGS_TAG_DETAILS,
  AGS_TAG_SUMMARY,
  AGS_TAG_END_SUMMARY,
  AGS_TAG_END_DETAILS,
  AGS_TAG_OPEN_DETAILS,
} AgsTag;

static inline gboolean
ags_is_one_of (gunichar c, const char *ascii)
{
  return c != '\0' && c < 0x80 && strchr (ascii, (int) c) != NULL;
}

gsize ags_measure_code_span (const char *at);
/* With its delimiters. Prices, shell variables and escaped brackets are not formulas. */
gsize ags_measure_formula (const char *text, const char *at);
/* A bare one, without the punctuation that follows it. */
gsize ags_measure_address (const char *text, const char *at);
/* Which of the HTML tags that are drawn is there. */
AgsTag ags_read_tag (const char *text, const char *at, gsize *length);

/* Whether @text starts with a scheme that a click may open. */
gboolean ags_is_web_address (const char *text);
/* Whether there is something in @tex that only a formula would have. */
gboolean ags_looks_like_tex (const char *tex, gsize length);
/* The first @delimiter, of two bytes, that no backslash escapes, or NULL. */
const char *ags_find_formula_end (const char *tex, const char *delimiter);

G_END_DECLS
