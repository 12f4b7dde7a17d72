/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The scrolling list of a conversation's rows. It flushes its model in step with the frames, and
 * not at all while hidden. Emits "wants-older" when the reader nears the top, "wants-newer" near
 * the bottom of rows that end before the newest turn, and "wants-latest" before a jump to that.
 * Emits "paint" with its GtkSnapshot, for what goes under the rows. */

#pragma once

#include <adwaita.h>

#include "ui/chat/ags-scroller.h"

G_BEGIN_DECLS

#define AGS_TYPE_TRANSCRIPT_VIEW (ags_transcript_view_get_type ())
G_DECLARE_FINAL_TYPE (AgsTranscriptView, ags_transcript_view, AGS, TRANSCRIPT_VIEW, AdwBin)

/* NULL for none. Opens at the end. */
void ags_transcript_view_set_rows (AgsTranscriptView *self, AgsRowModel *rows);
AgsRowModel *ags_transcript_view_get_rows (AgsTranscriptView *self);

void ags_transcript_view_jump_to_end (AgsTranscriptView *self);
void ags_transcript_view_scroll_pages (AgsTranscriptView *self, double n_pages);
/* As ags_scroller_seek (). */
void ags_transcript_view_reveal (AgsTranscriptView *self, AgsRow *row, AgsLocateFunc locate,
                                 gpointer user_data);

/* The AgsRowSlots that are in view, from the top. */
GPtrArray *ags_transcript_view_list_slots (AgsTranscriptView *self);
/* What holds the rows. It can take the focus, and outlasts them. */
GtkScrolledWindow *ags_transcript_view_get_window (AgsTranscriptView *self);

/* While text is selected, the view does not follow a reply, and keeps the focus. */
void ags_transcript_view_set_selecting (AgsTranscriptView *self, gboolean selecting);
gboolean ags_transcript_view_get_selecting (AgsTranscriptView *self);

/* Paints over the @widget of a row that is in view. @snapshot is that of @target. */
typedef void (*AgsRowPainter) (AgsRow *row, GtkWidget *widget, GtkWidget *target,
                               GtkSnapshot *snapshot, gpointer user_data);
/* NULL for none. */
void ags_transcript_view_set_painter (AgsTranscriptView *self, AgsRowPainter painter,
                                      gpointer user_data);

G_END_DECLS
