/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The one spelling that stands for all that a search takes as equal. It drops case, the kind of a
 * space, width, invisible formatting, and the marks that people leave out when they type: those of
 * Latin, Greek, Arabic and Hebrew. A mark that makes another letter, as in が, й or कि, stays.
 *
 * The index holds folded text, so a change here needs a migration that retires it. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* What one character and its marks fold to: nothing, one character, or several, as for ß. */
typedef struct
{
  gunichar characters[2 * G_UNICHAR_MAX_DECOMPOSITION_LENGTH];
  guint length;
} AgsFolded;

static inline guchar
ags_fold_ascii (guchar c)
{
  if (c >= 'A' && c <= 'Z')
    return c - 'A' + 'a';

  return c >= '\t' && c <= '\r' ? ' ' : c;
}

/* Whether ags_fold_ascii () is all that the start of @text needs. It must not be empty. */
static inline gboolean
ags_fold_is_plain (const char *text)
{
  return ((text[0] | text[1]) & 0x80) == 0;
}

/* Folds the start of @text, which is valid UTF-8 and not empty. Returns the rest. */
const char *ags_fold_next (const char *text, AgsFolded *folded);
char *ags_fold_text (const char *text);

G_END_DECLS
