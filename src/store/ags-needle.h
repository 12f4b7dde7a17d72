/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What it means for a text to match: every search in the app goes by this. No character is special.
 * Case, the kind of a space and the width of a Latin letter make no difference. */

#pragma once

#include <glib.h>

G_BEGIN_DECLS

typedef struct _AgsNeedle AgsNeedle;

/* The one character that stands for all that match @c. */
gunichar ags_fold_character (gunichar c);
char *ags_fold_text (const char *text);

/* NULL if @query is empty or blank. */
AgsNeedle *ags_needle_new (const char *query);
void ags_needle_free (AgsNeedle *self);

/* The start of the first match, or NULL. @text is valid UTF-8, or NULL. */
const char *ags_needle_find (const AgsNeedle *self, const char *text, const char **end);
guint ags_needle_count (const AgsNeedle *self, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsNeedle, ags_needle_free)

G_END_DECLS
