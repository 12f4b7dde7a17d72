/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-sidebar-row.h"

typedef struct
{
  GObject *item;
} AgsSidebarRowPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsSidebarRow, ags_sidebar_row, GTK_TYPE_BOX)

/* What takes the focus is the list view's own widget around ours. */
static GtkAccessible *
get_list_item (AgsSidebarRow *self)
{
  return GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self)));
}

static void
update (AgsSidebarRow *self)
{
  AgsSidebarRowPrivate *priv = ags_sidebar_row_get_instance_private (self);

  if (priv->item == NULL)
    return;

  gtk_accessible_reset_state (get_list_item (self), GTK_ACCESSIBLE_STATE_EXPANDED);
  AGS_SIDEBAR_ROW_GET_CLASS (self)->update (self, priv->item);
}

static void
ags_sidebar_row_dispose (GObject *object)
{
  ags_sidebar_row_set_item (AGS_SIDEBAR_ROW (object), NULL);

  G_OBJECT_CLASS (ags_sidebar_row_parent_class)->dispose (object);
}

static void
ags_sidebar_row_class_init (AgsSidebarRowClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_sidebar_row_dispose;
}

static void
ags_sidebar_row_init (AgsSidebarRow *self)
{
}

gpointer
ags_sidebar_row_get_item (AgsSidebarRow *self)
{
  AgsSidebarRowPrivate *priv = ags_sidebar_row_get_instance_private (self);

  return priv->item;
}

void
ags_sidebar_row_set_item (AgsSidebarRow *self, gpointer item)
{
  AgsSidebarRowPrivate *priv = ags_sidebar_row_get_instance_private (self);

  if (priv->item != NULL)
    g_signal_handlers_disconnect_by_func (priv->item, update, self);
  g_set_object (&priv->item, item);
  if (item != NULL)
    g_signal_connect_swapped (item, "changed", G_CALLBACK (update), self);

  update (self);
}

void
ags_sidebar_row_describe (AgsSidebarRow *self, const char *name, const char *description)
{
  gtk_accessible_update_property (get_list_item (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

void
ags_sidebar_row_set_expanded (AgsSidebarRow *self, GtkWidget *arrow, gboolean expanded)
{
  gtk_widget_set_visible (arrow, !expanded);
  gtk_accessible_update_state (get_list_item (self), GTK_ACCESSIBLE_STATE_EXPANDED, expanded, -1);
}
