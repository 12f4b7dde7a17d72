/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

/* Byte offsets. */
typedef struct
{
  guint start;
  guint end;
} AgsTextRange;

/* The words in which two lines differ, as an array of AgsTextRange into one of them. It is empty
 * if they have so little in common that marks would only distract. */
GArray *ags_find_changed_words (const char *before, const char *after, gboolean in_after);

G_END_DECLS
