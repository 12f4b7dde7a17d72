/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-server-row.h"

#include <glib/gi18n.h>

#include "sync/ags-wording.h"
#include "ui/sidebar/ags-heading.h"

struct _AgsServerRow
{
  AgsSidebarRow parent_instance;

  GtkLabel *name;
  GtkWidget *arrow;
  GtkLabel *state;
  GtkButton *remedy_button;
  GtkMenuButton *menu_button;

  AgsServer *server; /* whose menu that is; only compared */
};

G_DEFINE_FINAL_TYPE (AgsServerRow, ags_server_row, AGS_TYPE_SIDEBAR_ROW)

typedef struct
{
  const char *style;
  const char *remedy;
  const char *action;
} Presentation;

static Presentation
present_state (AgsServer *server)
{
  if (ags_server_get_offered_certificate (server) != NULL)
    /* Translators: a button; what is reviewed is a server's certificate. */
    return (Presentation){ "error", C_ ("certificate", "Review"), "win.edit-server" };

  switch (ags_server_get_state (server))
    {
    case AGS_SERVER_STOPPED:
      return (Presentation){ "dim-label", _ ("Start"), "win.retry-server" };
    case AGS_SERVER_CONNECTING:
    case AGS_SERVER_ONLINE:
      return (Presentation){ "dim-label" };
    case AGS_SERVER_RECONNECTING:
      return (Presentation){ "warning", _ ("Retry"), "win.retry-server" };
    case AGS_SERVER_SIGNED_OUT:
      return (Presentation){ "warning", _ ("Sign In"), "win.sign-in" };
    case AGS_SERVER_FAILED:
    default:
      return (Presentation){ "error", _ ("Retry"), "win.retry-server" };
    }
}

static void
add_menu_item (GMenu *menu, const char *label, const char *action, AgsServer *server)
{
  g_autoptr (GMenuItem) item = g_menu_item_new (label, NULL);

  g_menu_item_set_action_and_target (item, action, "s", ags_server_get_id (server));
  g_menu_append_item (menu, item);
}

static void
update_menu (AgsServerRow *self, AgsServer *server)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  add_menu_item (menu, _ ("_New Session…"), "win.choose-folder", server);
  add_menu_item (menu, _ ("Connection _Details"), "win.connection-details", server);
  add_menu_item (menu, _ ("_Edit…"), "win.edit-server", server);
  add_menu_item (menu, _ ("_Remove…"), "win.remove-server", server);
  gtk_menu_button_set_menu_model (self->menu_button, G_MENU_MODEL (menu));
}

static void
ags_server_row_update (AgsSidebarRow *row, gpointer heading)
{
  AgsServerRow *self = AGS_SERVER_ROW (row);
  AgsServer *server = ags_heading_get_server (heading);
  const AgsServerRecord *record = ags_server_get_record (server);
  Presentation state = present_state (server);
  /* Translators: %s is the name of a server. */
  g_autofree char *menu_label = g_strdup_printf (_ ("Menu of “%s”"), record->name);

  gtk_label_set_text (self->name, record->name);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name),
                               record->address != NULL ? record->address : record->folder);
  gtk_label_set_text (self->state, ags_describe_state (server));
  gtk_widget_set_css_classes (GTK_WIDGET (self->state),
                              (const char *[]){ "caption", state.style, NULL });
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->state), ags_server_get_problem (server));
  ags_sidebar_row_describe (row, record->name, ags_describe_state (server));
  ags_sidebar_row_set_expanded (row, self->arrow, ags_heading_is_expanded (heading));

  gtk_widget_set_visible (GTK_WIDGET (self->remedy_button), state.remedy != NULL);
  if (state.remedy != NULL)
    {
      gtk_button_set_label (self->remedy_button, state.remedy);
      gtk_actionable_set_action_target (GTK_ACTIONABLE (self->remedy_button), "s", record->id);
      gtk_actionable_set_action_name (GTK_ACTIONABLE (self->remedy_button), state.action);
    }

  gtk_accessible_update_property (GTK_ACCESSIBLE (self->menu_button), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  menu_label, -1);
  /* A change of state must not close a menu that is open. */
  if (g_set_weak_pointer (&self->server, server))
    update_menu (self, server);
}

static void
ags_server_row_finalize (GObject *object)
{
  g_clear_weak_pointer (&AGS_SERVER_ROW (object)->server);

  G_OBJECT_CLASS (ags_server_row_parent_class)->finalize (object);
}

static void
ags_server_row_class_init (AgsServerRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_server_row_finalize;
  AGS_SIDEBAR_ROW_CLASS (klass)->update = ags_server_row_update;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/sidebar/ags-server-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, name);
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, arrow);
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, state);
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, remedy_button);
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, menu_button);
}

static void
ags_server_row_init (AgsServerRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
