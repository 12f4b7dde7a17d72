/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-review-notes.h"

G_BEGIN_DECLS

/* Where a comment is typed. Each keystroke goes into the notes, so there is nothing to save or to
 * lose, and a comment with no text is none. It is visible only while it is in use.
 *
 * Signals:
 *   closed () */

#define AGS_TYPE_COMMENT_EDITOR (ags_comment_editor_get_type ())
G_DECLARE_FINAL_TYPE (AgsCommentEditor, ags_comment_editor, AGS, COMMENT_EDITOR, GtkBox)

/* @comment is one of the notes’ own, or else a new one. */
void ags_comment_editor_open (AgsCommentEditor *self, AgsReviewNotes *notes, AgsComment *comment);
void ags_comment_editor_close (AgsCommentEditor *self);

G_END_DECLS
