/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A row of the sidebar that stands over others and can fold them away: a server, or one of its
 * folders. Property: is-folded. */

#pragma once

#include "model/ags-server.h"

G_BEGIN_DECLS

/* In place of a folder, for the headings that are none. */
#define AGS_HEADING_PINNED "\npinned"
#define AGS_HEADING_ARCHIVED "\narchived"
#define AGS_HEADING_LOGS "\nlogs"
#define AGS_HEADING_GONE "\ngone"

#define AGS_TYPE_HEADING (ags_heading_get_type ())
G_DECLARE_FINAL_TYPE (AgsHeading, ags_heading, AGS, HEADING, GObject)

AgsHeading *ags_heading_new (AgsServer *server, const char *folder);

AgsServer *ags_heading_get_server (AgsHeading *self);
/* NULL for the heading of a whole server, and "" for sessions whose folder is unknown. */
const char *ags_heading_get_folder (AgsHeading *self);

gboolean ags_heading_is_expanded (AgsHeading *self);
void ags_heading_set_expanded (AgsHeading *self, gboolean expanded);

G_END_DECLS
