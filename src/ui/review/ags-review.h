/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The files that a turn or a session changed, kept up to date: from the server or, failing that,
 * from the transcript’s edits.
 *
 * Properties: failed, has-files.
 *
 * Signals:
 *   listed ()  It has a new list of files, which is empty while it reloads. */

#pragma once

#include "sync/conversation/ags-conversation.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_SCOPE_TURN,
  AGS_SCOPE_SESSION,
} AgsScope;

typedef enum
{
  AGS_REVIEW_LOADING,
  AGS_REVIEW_LISTED,     /* by the server */
  AGS_REVIEW_EDITS_ONLY, /* as the server lists no changes */
  AGS_REVIEW_FAILED,     /* likewise only edits, as asking it failed */
} AgsReviewState;

#define AGS_TYPE_REVIEW (ags_review_get_type ())
G_DECLARE_FINAL_TYPE (AgsReview, ags_review, AGS, REVIEW, GObject)

/* With no @execution_id, it starts on the session, and its turn is the last one that ended. */
AgsReview *ags_review_new (AgsConversation *conversation, const char *execution_id);

void ags_review_set_scope (AgsReview *self, AgsScope scope);
void ags_review_reload (AgsReview *self);

AgsScope ags_review_get_scope (AgsReview *self);
AgsReviewState ags_review_get_state (AgsReview *self);
/* Why there are only edits. */
const char *ags_review_get_problem (AgsReview *self);
/* Whether edits may be missing, because the transcript does not reach back to them. */
gboolean ags_review_is_partial (AgsReview *self);
/* Of AgsChangedFile. */
GPtrArray *ags_review_get_files (AgsReview *self);

G_END_DECLS
