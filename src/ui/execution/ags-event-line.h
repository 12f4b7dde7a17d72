/* SPDX-License-Identifier: GPL-3.0-or-later */

/* An icon, a title and a time. It draws them itself, so that changing them costs nothing while
 * it is out of view, as most of a list view's rows are. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_EVENT_LINE (ags_event_line_get_type ())
G_DECLARE_FINAL_TYPE (AgsEventLine, ags_event_line, AGS, EVENT_LINE, GtkWidget)

/* @icon must be static. @command points into @title; it and @time may be NULL. Returns whether the
 * text changed. */
gboolean ags_event_line_set (AgsEventLine *self, const char *icon, const char *title,
                             const char *command, const char *time, gboolean is_problem);

G_END_DECLS
