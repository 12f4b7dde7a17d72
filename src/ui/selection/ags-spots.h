/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Between spots in a conversation’s text and places in its view. */

#pragma once

#include "ui/chat/ags-transcript-view.h"
#include "ui/selection/ags-row-layout.h"
#include "ui/selection/ags-units.h"

G_BEGIN_DECLS

/* NULL unless that row is in view. */
AgsRowLayout *ags_spots_lay_out (AgsTranscriptView *view, guint row);
/* The spot in view that is nearest to @point. Returns whether there is any. */
gboolean ags_spots_pick (AgsTranscriptView *view, graphene_point_t point, AgsSpot *spot);

/* Whether @widget is text that can be selected, or the space around it, rather than a control or
 * something that selects by itself. */
gboolean ags_spots_is_text (AgsTranscriptView *view, GtkWidget *widget);

G_END_DECLS
