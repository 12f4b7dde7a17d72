/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What it means for a text to match: every search in the app goes by this. No character is special.
 * Whatever folds alike matches. */

#pragma once

#include "store/ags-fold.h"

G_BEGIN_DECLS

typedef struct _AgsNeedle AgsNeedle;

/* NULL if @query is empty or blank. */
AgsNeedle *ags_needle_new (const char *query);
void ags_needle_free (AgsNeedle *self);

/* The start of the first match, or NULL. @text is valid UTF-8, or NULL. */
const char *ags_needle_find (const AgsNeedle *self, const char *text, const char **end);
guint ags_needle_count (const AgsNeedle *self, const char *text);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsNeedle, ags_needle_free)

G_END_DECLS
