/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

/* What the user has written and ticked off while reviewing a session, and has not yet sent or
 * committed. Emits "changed". */

/* (comments, each viewed file’s path → a digest of its diff, the commit message) */
#define AGS_REVIEW_NOTES_TYPE G_VARIANT_TYPE ("(a(subsss)a{ss}s)")

typedef struct
{
  char *path;
  /* The line that it follows. */
  guint number;
  gboolean is_old; /* that number is from before the change */
  char *line;
  char *quote; /* Markdown: all its lines, and where they are */
  char *text;
} AgsComment;

#define AGS_TYPE_REVIEW_NOTES (ags_review_notes_get_type ())
G_DECLARE_FINAL_TYPE (AgsReviewNotes, ags_review_notes, AGS, REVIEW_NOTES, GObject)

AgsReviewNotes *ags_review_notes_new (void);

/* NULL if there is nothing to keep. */
GVariant *ags_review_notes_serialize (AgsReviewNotes *self);
/* Adds what was stored, which may be NULL. */
void ags_review_notes_restore (AgsReviewNotes *self, GVariant *stored);

/* Of AgsComment, in the order written. */
GPtrArray *ags_review_notes_get_comments (AgsReviewNotes *self);
/* Either may be NULL, and @old need not be among them. */
void ags_review_notes_replace_comment (AgsReviewNotes *self, AgsComment *old, AgsComment *comment);

gboolean ags_review_notes_is_viewed (AgsReviewNotes *self, const char *path, const char *digest);
/* With a @digest of NULL, it is not viewed. */
void ags_review_notes_set_viewed (AgsReviewNotes *self, const char *path, const char *digest);

const char *ags_review_notes_get_message (AgsReviewNotes *self);
void ags_review_notes_set_message (AgsReviewNotes *self, const char *message);

/* It is counted, and never changes. */
AgsComment *ags_comment_new (const AgsComment *like, const char *text);
AgsComment *ags_comment_ref (AgsComment *comment);
void ags_comment_unref (AgsComment *comment);
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsComment, ags_comment_unref)

G_END_DECLS
