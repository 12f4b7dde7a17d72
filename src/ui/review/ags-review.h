/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "sync/conversation/ags-conversation.h"
#include "workspace/ags-listing.h"

G_BEGIN_DECLS

/* The changed files of a session, kept up to date: from its checkout, or else from its server, or
 * failing that from the transcript’s edits.
 *
 * Signals:
 *   listed ()   It has a new list of files, which is empty while it reloads. */

typedef enum
{
  AGS_REVIEW_LOADING,
  AGS_REVIEW_SEEN,       /* in the checkout */
  AGS_REVIEW_LISTED,     /* by the server */
  AGS_REVIEW_EDITS_ONLY, /* as neither can tell */
  AGS_REVIEW_FAILED,     /* likewise only edits, as asking failed */
} AgsReviewState;

#define AGS_TYPE_REVIEW (ags_review_get_type ())
G_DECLARE_FINAL_TYPE (AgsReview, ags_review, AGS, REVIEW, GObject)

/* With no @execution_id, its turn is the last one, and it starts on the session: or, if that has
 * changed nothing, on what has. */
AgsReview *ags_review_new (AgsConversation *conversation, const char *execution_id);
void ags_review_set_scope (AgsReview *self, AgsScope scope);
void ags_review_reload (AgsReview *self);
/* Whether it keeps looking at the disk. */
void ags_review_set_watchful (AgsReview *self, gboolean is_watchful);
/* Shows more of the lines around that file’s changes, and at last all of them. */
void ags_review_expand (AgsReview *self, AgsListedFile *file);

AgsScope ags_review_get_scope (AgsReview *self);
AgsReviewState ags_review_get_state (AgsReview *self);
/* Why there are only edits. */
const GError *ags_review_get_problem (AgsReview *self);
/* Whether changes may be missing, as the checkpoints or the transcript do not reach back to them.
 */
gboolean ags_review_is_partial (AgsReview *self);
/* Of AgsListedFile. One that has not changed stays the same object. */
GPtrArray *ags_review_get_files (AgsReview *self);
/* Of the checkout as it was then, or NULL. */
AgsSnapshot *ags_review_get_snapshot (AgsReview *self);

G_END_DECLS
