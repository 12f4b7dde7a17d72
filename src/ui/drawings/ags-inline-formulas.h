/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* The formulas within a label's text, as a widget to lay over the label. The text keeps their
 * source, for selecting, finding and screen readers: that is shrunk to nothing, and spaced out to
 * leave room. "changed" is emitted when the markup must be taken through it again. */
#define AGS_TYPE_INLINE_FORMULAS (ags_inline_formulas_get_type ())
G_DECLARE_FINAL_TYPE (AgsInlineFormulas, ags_inline_formulas, AGS, INLINE_FORMULAS, GtkWidget)

/* @label must have attributes, outlast it, and be allocated before it, in the same place. Queue an
 * allocation of this when the label's text changes. */
GtkWidget *ags_inline_formulas_new (GtkLabel *label);
/* Gives the markup for the label. */
char *ags_inline_formulas_read (AgsInlineFormulas *self, const char *markup);
/* No formula is drawn wider than this. */
void ags_inline_formulas_set_room (AgsInlineFormulas *self, int width);

G_END_DECLS
