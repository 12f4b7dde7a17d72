/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A range of a conversation’s text, which stays on its words while rows come, go and change. It
 * knows no widgets. Emits "changed". */

#pragma once

#include "ui/selection/ags-units.h"

G_BEGIN_DECLS

#define AGS_TYPE_SELECTION (ags_selection_get_type ())
G_DECLARE_FINAL_TYPE (AgsSelection, ags_selection, AGS, SELECTION, GObject)

AgsSelection *ags_selection_new (void);
/* @rows may be NULL. */
void ags_selection_set_rows (AgsSelection *self, AgsRowModel *rows);
AgsRowModel *ags_selection_get_rows (AgsSelection *self);

/* Whether there is a place for it, even if it is empty. */
gboolean ags_selection_is_placed (AgsSelection *self);
/* These need that. The anchor stays, and the head moves. */
AgsSpot ags_selection_get_anchor (AgsSelection *self);
AgsSpot ags_selection_get_head (AgsSelection *self);
/* In order. Returns whether there is anything between them. */
gboolean ags_selection_get_bounds (AgsSelection *self, AgsSpot *start, AgsSpot *end);

/* Selects the @unit at @spot, which for a character is nothing. */
void ags_selection_begin (AgsSelection *self, AgsSpot spot, AgsUnit unit);
/* By whole units. */
void ags_selection_extend (AgsSelection *self, AgsSpot spot, AgsUnit unit);
void ags_selection_clear (AgsSelection *self);

G_END_DECLS
