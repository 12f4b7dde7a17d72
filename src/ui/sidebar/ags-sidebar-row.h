/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A recycled row of the sidebar. Its templates bind to the properties session, heading and server,
 * which follow from its item.
 *
 * They look the row up by type, and bind nothing of the row itself: otherwise GTK 4.8 loses track
 * of a weak reference when the row goes. */

#pragma once

#include <gtk/gtk.h>

#include "sync/ags-machine.h"
#include "ui/sidebar/ags-heading.h"

G_BEGIN_DECLS

#define AGS_TYPE_SIDEBAR_ROW (ags_sidebar_row_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsSidebarRow, ags_sidebar_row, AGS, SIDEBAR_ROW, GtkBox)

struct _AgsSidebarRowClass
{
  GtkBoxClass parent_class;

  /* Shows what never changes in a heading. */
  void (*show_heading) (AgsSidebarRow *self, AgsHeading *heading);
  /* Calls ags_sidebar_row_describe (), if what that says can change. */
  void (*describe) (AgsSidebarRow *self);
};

/* An AgsSession, an AgsHeading, an AgsMachine or NULL. The row must have its parent by then. */
void ags_sidebar_row_set_item (AgsSidebarRow *self, gpointer item);
AgsSession *ags_sidebar_row_get_session (AgsSidebarRow *self);
AgsMachine *ags_sidebar_row_get_machine (AgsSidebarRow *self);
/* That of its heading. */
AgsServer *ags_sidebar_row_get_server (AgsSidebarRow *self);

/* For subclasses: what a screen reader says of the row. */
void ags_sidebar_row_describe (AgsSidebarRow *self, const char *name, const char *description);
void ags_sidebar_add_menu_item (GMenu *menu, const char *label, const char *action,
                                const char *target);

G_END_DECLS
