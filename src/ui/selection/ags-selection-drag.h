/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Selects with the pointer: by a drag, which scrolls at the edges, and by several clicks. Emits
 * "clicked" after a click that selected nothing and opened no link, "finished" after any other, and
 * "menu" with a point in the view and the address of a link there, or NULL. */

#pragma once

#include "ui/chat/ags-transcript-view.h"
#include "ui/selection/ags-selection.h"

G_BEGIN_DECLS

#define AGS_TYPE_SELECTION_DRAG (ags_selection_drag_get_type ())
G_DECLARE_FINAL_TYPE (AgsSelectionDrag, ags_selection_drag, AGS, SELECTION_DRAG, GObject)

/* Holds no reference to either. */
AgsSelectionDrag *ags_selection_drag_new (AgsTranscriptView *view, AgsSelection *selection);

G_END_DECLS
