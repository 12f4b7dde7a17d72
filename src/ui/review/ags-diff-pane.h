/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "ui/review/ags-diff-list.h"

G_BEGIN_DECLS

/* A list of diffs, and all that can be done with its rows. It relies on the actions "chat.quote",
 * "win.open-turn" and "win.show-toast".
 *
 * Signals, for what it cannot do itself:
 *   rewrite (AgsRewriteKind, GArray *)     Those AgsPicks.
 *   expand (AgsListedFile *)
 *   open (AgsListedFile *, guint)          At that line, or 0. */

#define AGS_TYPE_DIFF_PANE (ags_diff_pane_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffPane, ags_diff_pane, AGS, DIFF_PANE, GtkBox)

/* As ags_diff_list_show (). With no @notes, lines can only be copied and quoted. */
void ags_diff_pane_show (AgsDiffPane *self, GPtrArray *files, AgsReviewNotes *notes,
                         gboolean is_split);
AgsDiffList *ags_diff_pane_get_list (AgsDiffPane *self);
void ags_diff_pane_close_editor (AgsDiffPane *self);

G_END_DECLS
