/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The matches in a conversation's rows, folded away or not, and the one that is current. */

#pragma once

#include "store/ags-needle.h"
#include "ui/chat/ags-row-model.h"

G_BEGIN_DECLS

typedef struct _AgsMatches AgsMatches;

/* Takes @needle. */
AgsMatches *ags_matches_new (AgsRowModel *rows, AgsNeedle *needle);
void ags_matches_free (AgsMatches *self);

const AgsNeedle *ags_matches_get_needle (AgsMatches *self);

/* Counts again, reading only the rows that are new or have changed. Returns FALSE, and changes
 * nothing yet, if that takes more than part of a frame: call it again. */
gboolean ags_matches_update (AgsMatches *self);
guint ags_matches_get_count (AgsMatches *self);
gboolean ags_matches_has_row (AgsMatches *self, AgsRow *row);

/* From 1; or 0 if none is current. */
guint ags_matches_get_number (AgsMatches *self);
/* Wraps around. With none current, goes to the last. */
void ags_matches_step (AgsMatches *self, gboolean forward);
/* To the first in a part, or else near it. Returns whether its turn shows any. */
gboolean ags_matches_go_to (AgsMatches *self, AgsExecution *execution, const char *part_id);

/* Unfolds what hides the current match, if there is one. Returns the row that shows it, and its
 * @index among the matches in that. */
AgsRow *ags_matches_unfold (AgsMatches *self, guint *index);

G_END_DECLS
