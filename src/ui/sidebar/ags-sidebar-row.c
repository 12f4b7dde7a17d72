/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-sidebar-row.h"

#include "base/ags-property.h"

typedef struct
{
  gpointer item;
} AgsSidebarRowPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AgsSidebarRow, ags_sidebar_row, GTK_TYPE_BOX)

/* What takes the focus is the list view's own widget around ours. */
static GtkAccessible *
get_list_item (AgsSidebarRow *self)
{
  return GTK_ACCESSIBLE (gtk_widget_get_parent (GTK_WIDGET (self)));
}

static AgsHeading *
get_heading (AgsSidebarRow *self)
{
  AgsSidebarRowPrivate *priv = ags_sidebar_row_get_instance_private (self);

  return AGS_IS_HEADING (priv->item) ? priv->item : NULL;
}

static void
describe (AgsSidebarRow *self)
{
  if (get_heading (self) != NULL)
    gtk_accessible_update_state (get_list_item (self), GTK_ACCESSIBLE_STATE_EXPANDED,
                                 ags_heading_is_expanded (get_heading (self)), -1);
  else
    gtk_accessible_reset_state (get_list_item (self), GTK_ACCESSIBLE_STATE_EXPANDED);

  if (AGS_SIDEBAR_ROW_GET_CLASS (self)->describe != NULL)
    AGS_SIDEBAR_ROW_GET_CLASS (self)->describe (self);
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

  AGS_PROPERTY (klass, "session", AGS_TYPE_SESSION, ags_sidebar_row_get_session);
  AGS_PROPERTY (klass, "heading", AGS_TYPE_HEADING, get_heading);
  AGS_PROPERTY (klass, "server", AGS_TYPE_SERVER, ags_sidebar_row_get_server);
}

static void
ags_sidebar_row_init (AgsSidebarRow *self)
{
}

void
ags_sidebar_row_set_item (AgsSidebarRow *self, gpointer item)
{
  AGS_NOTIFY_ON_RETURN (self);
  AgsSidebarRowPrivate *priv = ags_sidebar_row_get_instance_private (self);

  if (priv->item != NULL)
    g_signal_handlers_disconnect_by_func (priv->item, describe, self);
  if (AGS_IS_HEADING (priv->item))
    g_signal_handlers_disconnect_by_func (ags_heading_get_server (priv->item), describe, self);
  g_set_object (&priv->item, item);
  if (item == NULL)
    return;

  g_signal_connect_swapped (item, "notify", G_CALLBACK (describe), self);
  if (AGS_IS_HEADING (item))
    {
      g_signal_connect_swapped (ags_heading_get_server (item), "notify", G_CALLBACK (describe),
                                self);
      AGS_SIDEBAR_ROW_GET_CLASS (self)->show_heading (self, item);
    }
  describe (self);
}

AgsSession *
ags_sidebar_row_get_session (AgsSidebarRow *self)
{
  AgsSidebarRowPrivate *priv = ags_sidebar_row_get_instance_private (self);

  return AGS_IS_SESSION (priv->item) ? priv->item : NULL;
}

AgsMachine *
ags_sidebar_row_get_machine (AgsSidebarRow *self)
{
  AgsSidebarRowPrivate *priv = ags_sidebar_row_get_instance_private (self);

  return AGS_IS_MACHINE (priv->item) ? priv->item : NULL;
}

AgsServer *
ags_sidebar_row_get_server (AgsSidebarRow *self)
{
  return get_heading (self) != NULL ? ags_heading_get_server (get_heading (self)) : NULL;
}

void
ags_sidebar_row_describe (AgsSidebarRow *self, const char *name, const char *description)
{
  gtk_accessible_update_property (get_list_item (self), GTK_ACCESSIBLE_PROPERTY_LABEL, name,
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, description, -1);
}

void
ags_sidebar_add_menu_item (GMenu *menu, const char *label, const char *action, const char *target)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "s", target);
  g_menu_append_item (menu, item);
}
