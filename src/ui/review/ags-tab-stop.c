/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/review/ags-tab-stop.h"

struct _AgsTabStop
{
  AdwBin parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsTabStop, ags_tab_stop, ADW_TYPE_BIN)

static gboolean
is_in_view (GtkWidget *row, GtkWidget *list)
{
  graphene_rect_t bounds;

  return gtk_widget_get_mapped (row) && gtk_widget_compute_bounds (row, list, &bounds)
         && bounds.origin.y >= 0 && bounds.origin.y < gtk_widget_get_height (list);
}

/* The first selected row in view or else the first in view, so that the list holds still. */
static GtkWidget *
find_entry (GtkWidget *list)
{
  GtkWidget *entry = NULL;

  for (GtkWidget *row = gtk_widget_get_first_child (list); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    if (is_in_view (row, list))
      {
        if (gtk_widget_get_state_flags (row) & GTK_STATE_FLAG_SELECTED)
          return row;
        entry = entry ?: row;
      }

  return entry;
}

static gboolean
ags_tab_stop_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GtkWidget *window = adw_bin_get_child (ADW_BIN (widget));
  GtkWidget *entry;

  if (gtk_widget_get_focus_child (widget) != NULL)
    return direction != GTK_DIR_TAB_FORWARD && direction != GTK_DIR_TAB_BACKWARD
           && gtk_widget_child_focus (window, direction);

  entry = find_entry (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (window)));
  return entry != NULL && gtk_widget_grab_focus (entry);
}

static void
ags_tab_stop_class_init (AgsTabStopClass *klass)
{
  GTK_WIDGET_CLASS (klass)->focus = ags_tab_stop_focus;
}

static void
ags_tab_stop_init (AgsTabStop *self)
{
}
