/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Its first child is the content, and its last a banner. A pane goes beside the content or, where
 * there is no room, in its place. The banner floats below the bar that is the content's first
 * child, or over the pane's bottom.
 *
 * Properties: share, the part of the width that the user has given a wide pane. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_SIDE_PANE (ags_side_pane_get_type ())
G_DECLARE_FINAL_TYPE (AgsSidePane, ags_side_pane, AGS, SIDE_PANE, GtkWidget)

/* NULL for none. One with "hexpand" set is wide, and can be resized. */
void ags_side_pane_set_pane (AgsSidePane *self, GtkWidget *pane);
void ags_side_pane_set_share (AgsSidePane *self, double share);
GtkWidget *ags_side_pane_get_pane (AgsSidePane *self);
gboolean ags_side_pane_shows_content (AgsSidePane *self);

/* Shows @pane until it is uncovered. One pane is kept beneath: the first. */
void ags_side_pane_cover (AgsSidePane *self, GtkWidget *pane);
void ags_side_pane_uncover (AgsSidePane *self);
GtkWidget *ags_side_pane_get_covered (AgsSidePane *self);

G_END_DECLS
