/* SPDX-License-Identifier: GPL-3.0-or-later */

/* One line of a waterfall: a bar between its name and its length or, with no bar, the axis. It
 * draws its own text, so that a list view can keep hundreds at no cost. */

#pragma once

#include <gtk/gtk.h>

#include "model/ags-bar.h"
#include "ui/execution/ags-time-scale.h"

G_BEGIN_DECLS

#define AGS_TYPE_LANE (ags_lane_get_type ())
G_DECLARE_FINAL_TYPE (AgsLane, ags_lane, AGS, LANE, GtkWidget)

GtkWidget *ags_lane_new (AgsTimeScale *scale);
/* It describes the bar on its parent, which is what takes the focus. */
void ags_lane_set_bar (AgsLane *self, AgsBar *bar);

G_END_DECLS
