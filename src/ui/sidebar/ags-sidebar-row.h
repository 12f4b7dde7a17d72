/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recycled row of the sidebar, which redraws itself when its item emits "changed". */

#pragma once

#include <gtk/gtk.h>

G_BEGIN_DECLS

#define AGS_TYPE_SIDEBAR_ROW (ags_sidebar_row_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsSidebarRow, ags_sidebar_row, AGS, SIDEBAR_ROW, GtkBox)

struct _AgsSidebarRowClass
{
  GtkBoxClass parent_class;

  void (*update) (AgsSidebarRow *self, gpointer item);
};

gpointer ags_sidebar_row_get_item (AgsSidebarRow *self);
void ags_sidebar_row_set_item (AgsSidebarRow *self, gpointer item);

/* For subclasses: what a screen reader says of the row. */
void ags_sidebar_row_describe (AgsSidebarRow *self, const char *name, const char *description);
/* For headings, which show @arrow while they are folded. */
void ags_sidebar_row_set_expanded (AgsSidebarRow *self, GtkWidget *arrow, gboolean expanded);

G_END_DECLS
