/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <adwaita.h>

#include "ui/review/ags-diff-span.h"

G_BEGIN_DECLS

/* The diffs of any number of files, in one list that scrolls. AgsDiffPane acts on its rows.
 *
 * Properties: is-narrow, while it has no room for two sides.
 *
 * Signals:
 *   selected ()                 Other rows are.
 *   act (const char *, guint)   A row’s button asks for that verb, on the row at that position.
 *   scrolled (AgsListedFile *)  That file has come to the top. */

#define AGS_TYPE_DIFF_LIST (ags_diff_list_get_type ())
G_DECLARE_FINAL_TYPE (AgsDiffList, ags_diff_list, AGS, DIFF_LIST, AdwBin)

/* @files are AgsListedFile. Those that are shown already keep their rows. With no @notes, there are
 * only lines. */
void ags_diff_list_show (AgsDiffList *self, GPtrArray *files, AgsReviewNotes *notes,
                         gboolean is_split);
gboolean ags_diff_list_is_narrow (AgsDiffList *self);

/* For screen readers. */
void ags_diff_list_set_name (AgsDiffList *self, const char *name);

/* An array of AgsDiffSpan: of the row at @position or, for GTK_INVALID_LIST_POSITION, of those that
 * are selected. */
GArray *ags_diff_list_dup_spans (AgsDiffList *self, guint position);
/* Selects the row that has the focus, unless it is among the selected. */
void ags_diff_list_select_focus (AgsDiffList *self);

/* Each brings a row into view, and selects it. */
void ags_diff_list_go_to_file (AgsDiffList *self, guint index, gboolean takes_focus);
void ags_diff_list_go_to_line (AgsDiffList *self, guint number);

G_END_DECLS
