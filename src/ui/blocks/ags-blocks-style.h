/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

/* Loads the stylesheet of the widgets in this folder, once. */
void ags_blocks_ensure_style (void);
void ags_blocks_set_css_class (GtkWidget *widget, const char *css_class, gboolean set);
void ags_blocks_remove_children (GtkWidget *widget);

G_END_DECLS
