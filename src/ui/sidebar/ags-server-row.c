/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/sidebar/ags-server-row.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "sync/ags-wording.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsServerRow
{
  AgsSidebarRow parent_instance;

  GtkLabel *title;
  GtkLabel *aside;
  GtkButton *remedy_button;
  GtkMenuButton *menu_button;
};

G_DEFINE_FINAL_TYPE (AgsServerRow, ags_server_row, AGS_TYPE_SIDEBAR_ROW)

typedef struct
{
  const char *style;
  const char *remedy;
  const char *action;
} Presentation;

static Presentation
present_state (AgsServerState state, const char *offered_certificate)
{
  if (offered_certificate != NULL)
    /* Translators: a button; what is reviewed is a server's certificate. */
    return (Presentation){ "error", C_ ("certificate", "Review"), "win.edit-server" };

  switch (state)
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
    case AGS_SERVER_UNTRUSTED:
      return (Presentation){ "warning", _ ("Trust…"), "win.trust-server-folder" };
    case AGS_SERVER_FAILED:
    default:
      return (Presentation){ "error", _ ("Retry"), "win.retry-server" };
    }
}

static char *
describe_state_cb (AgsSidebarRow *row, AgsServerState state)
{
  return g_strdup (ags_describe_state (ags_sidebar_row_get_server (row)));
}

static GStrv
style_state_cb (AgsSidebarRow *row, AgsServerState state, const char *offered_certificate)
{
  return ags_css_classes_new ("caption", present_state (state, offered_certificate).style);
}

static char *
name_remedy_cb (AgsSidebarRow *row, AgsServerState state, const char *offered_certificate)
{
  return g_strdup (present_state (state, offered_certificate).remedy ?: "");
}

static char *
choose_remedy_cb (AgsSidebarRow *row, AgsServerState state, const char *offered_certificate)
{
  return g_strdup (present_state (state, offered_certificate).action);
}

static void
show_names (AgsServerRow *self, AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  const char *agent = ags_describe_agent (server);
  g_autofree char *host = g_strconcat ("://", record->name, NULL);
  /* An address tells less than the agent does, and a name of the user’s more. */
  gboolean leads_with_agent = agent != NULL && g_str_has_suffix (record->address ?: "", host);

  ags_label_show_text (self->title, leads_with_agent ? agent : record->name);
  ags_label_show_text (self->aside, leads_with_agent ? record->name : ags_server_get_machine_name (server) ?: agent);
}

static void
ags_server_row_describe (AgsSidebarRow *row)
{
  AgsServer *server = ags_sidebar_row_get_server (row);
  g_autofree char *name = ags_server_dup_full_name (server);
  /* Translators: %s is the name of a server. */
  g_autofree char *menu_label = g_strdup_printf (_ ("Menu of “%s”"), name);

  show_names (AGS_SERVER_ROW (row), server);
  ags_sidebar_row_describe (row, name, ags_describe_state (server));
  ags_widget_set_accessible_label (GTK_WIDGET (AGS_SERVER_ROW (row)->menu_button), menu_label);
}

static void
ags_server_row_show_heading (AgsSidebarRow *row, AgsHeading *heading)
{
  AgsServerRow *self = AGS_SERVER_ROW (row);
  AgsServer *server = ags_heading_get_server (heading);
  const char *id = ags_server_get_id (server), *machine = ags_server_get_record (server)->machine;
  g_autoptr (GMenu) menu = g_menu_new ();

  ags_sidebar_add_menu_item (menu, _ ("_New Session…"), "win.choose-folder", id);
  if (ags_protocol_of (server)->uses_pipes)
    ags_sidebar_add_menu_item (menu, _ ("_Look for Sessions"), "win.retry-server", id);
  ags_sidebar_add_menu_item (menu, _ ("Connection _Details"), "win.connection-details", id);
  ags_sidebar_add_menu_item (menu, _ ("_Edit…"), "win.edit-server", id);
  ags_sidebar_add_menu_item (menu, _ ("_Remove…"), "win.remove-server", id);
  if (machine != NULL)
    ags_sidebar_add_menu_item (menu, _ ("Remove _Machine…"), "win.remove-machine", machine);
  gtk_menu_button_set_menu_model (self->menu_button, G_MENU_MODEL (menu));
  gtk_actionable_set_action_target (GTK_ACTIONABLE (self->remedy_button), "s", id);
}

static void
ags_server_row_class_init (AgsServerRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  AGS_SIDEBAR_ROW_CLASS (klass)->show_heading = ags_server_row_show_heading;
  AGS_SIDEBAR_ROW_CLASS (klass)->describe = ags_server_row_describe;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/sidebar/ags-server-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, title);
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, aside);
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, remedy_button);
  gtk_widget_class_bind_template_child (widget_class, AgsServerRow, menu_button);
  gtk_widget_class_bind_template_callback (widget_class, describe_state_cb);
  gtk_widget_class_bind_template_callback (widget_class, style_state_cb);
  gtk_widget_class_bind_template_callback (widget_class, name_remedy_cb);
  gtk_widget_class_bind_template_callback (widget_class, choose_remedy_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_has_text_cb);
}

static void
ags_server_row_init (AgsServerRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
