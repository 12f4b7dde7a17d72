/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A line of buttons that goes on to the next line when it runs out of room. */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_WRAP_BOX (ags_wrap_box_get_type ())
G_DECLARE_FINAL_TYPE (AgsWrapBox, ags_wrap_box, AGS, WRAP_BOX, GtkWidget)

/* Add children with gtk_widget_set_parent (). */
GtkWidget *ags_wrap_box_new (void);

G_END_DECLS
