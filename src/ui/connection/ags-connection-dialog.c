/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/connection/ags-connection-dialog.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/ags-report.h"
#include "sync/ags-wording.h"
#include "ui/connection/ags-check-group.h"
#include "ui/connection/ags-outage-group.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define WIDTH 520
#define HEIGHT 680
#define MAX_PROBLEM_BYTES 600
#define MAX_PROBLEM_LINES 8

struct _AgsConnectionDialog
{
  AdwBin parent_instance;

  AdwToastOverlay *toasts;
  AdwWindowTitle *title;
  GtkLabel *silence;
  AgsCheckGroup *check_group;
  AgsOutageGroup *outage_group;

  AgsConnection *connection;
  AgsServer *server;     /* the connection’s */
  AgsOutageLog *outages; /* likewise */
  AgsPolicy *policy;
  guint tick_source;
};

G_DEFINE_FINAL_TYPE (AgsConnectionDialog, ags_connection_dialog, ADW_TYPE_BIN)

static char *
name_state_cb (AgsConnectionDialog *self, AgsServerState state, gboolean is_out)
{
  return g_strdup (ags_describe_health (self->server, is_out));
}

static char *
describe_state_cb (AgsConnectionDialog *self, const char *problem, const char *place)
{
  const AgsProtocol *agent;

  if (problem != NULL)
    return ags_text_shorten (problem, MAX_PROBLEM_BYTES, MAX_PROBLEM_LINES);

  agent = ags_protocol_of (self->server);
  return g_strjoin (" · ", agent->name, place, NULL);
}

static char *
choose_icon_cb (AgsConnectionDialog *self, AgsServerState state, gboolean is_out)
{
  if (is_out)
    return g_strdup ("dialog-warning-symbolic");

  return g_strdup (state == AGS_SERVER_ONLINE ? "ags-step-done-symbolic"
                                              : "ags-step-pending-symbolic");
}

static GStrv
style_icon_cb (AgsConnectionDialog *self, AgsServerState state, gboolean is_out)
{
  if (is_out)
    return ags_css_classes_new (state == AGS_SERVER_FAILED ? "error" : "warning", NULL);

  return ags_css_classes_new (state == AGS_SERVER_ONLINE ? "success" : "dim-label", NULL);
}

/* What changes as time passes. */
static void
update (AgsConnectionDialog *self)
{
  g_autofree char *silence = ags_describe_silence (ags_connection_get_silence (self->connection));

  gtk_label_set_label (self->silence, silence);
  ags_outage_group_show (self->outage_group, self->outages);
}

static gboolean
tick_cb (gpointer user_data)
{
  update (user_data);
  return G_SOURCE_CONTINUE;
}

static void
copy_report_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  AgsConnectionDialog *self = AGS_CONNECTION_DIALOG (widget);
  g_autofree char *toolkit =
      g_strdup_printf ("GTK %u.%u.%u, libadwaita %u.%u.%u", gtk_get_major_version (),
                       gtk_get_minor_version (), gtk_get_micro_version (), adw_get_major_version (),
                       adw_get_minor_version (), adw_get_micro_version ());
  g_autofree char *report = ags_report_write (self->connection, self->policy, toolkit);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), report);
  adw_toast_overlay_add_toast (self->toasts, adw_toast_new (_ ("Report copied")));
}

static void
ags_connection_dialog_map (GtkWidget *widget)
{
  AgsConnectionDialog *self = AGS_CONNECTION_DIALOG (widget);

  GTK_WIDGET_CLASS (ags_connection_dialog_parent_class)->map (widget);

  self->tick_source = g_timeout_add_seconds (1, tick_cb, self);
  g_signal_connect_swapped (self->outages, "notify", G_CALLBACK (update), self);
  update (self);
}

static void
ags_connection_dialog_unmap (GtkWidget *widget)
{
  AgsConnectionDialog *self = AGS_CONNECTION_DIALOG (widget);

  g_clear_handle_id (&self->tick_source, g_source_remove);
  g_signal_handlers_disconnect_by_data (self->outages, self);

  GTK_WIDGET_CLASS (ags_connection_dialog_parent_class)->unmap (widget);
}

static void
ags_connection_dialog_finalize (GObject *object)
{
  AgsConnectionDialog *self = AGS_CONNECTION_DIALOG (object);

  g_clear_object (&self->connection);
  g_clear_object (&self->policy);

  G_OBJECT_CLASS (ags_connection_dialog_parent_class)->finalize (object);
}

static void
ags_connection_dialog_class_init (AgsConnectionDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_connection_dialog_finalize;
  widget_class->map = ags_connection_dialog_map;
  widget_class->unmap = ags_connection_dialog_unmap;

  AGS_FIELD_PROPERTY (klass, "server", AGS_TYPE_SERVER, AgsConnectionDialog, server);
  AGS_FIELD_PROPERTY (klass, "outages", AGS_TYPE_OUTAGE_LOG, AgsConnectionDialog, outages);

  gtk_widget_class_install_action (widget_class, "connection.copy-report", NULL,
                                   copy_report_action);

  g_type_ensure (AGS_TYPE_CHECK_GROUP);
  g_type_ensure (AGS_TYPE_OUTAGE_GROUP);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/connection/ags-connection-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, toasts);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, title);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, silence);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, check_group);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, outage_group);
  gtk_widget_class_bind_template_callback (widget_class, name_state_cb);
  gtk_widget_class_bind_template_callback (widget_class, describe_state_cb);
  gtk_widget_class_bind_template_callback (widget_class, choose_icon_cb);
  gtk_widget_class_bind_template_callback (widget_class, style_icon_cb);
}

static void
ags_connection_dialog_init (AgsConnectionDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
set_connection (AgsConnectionDialog *self, AgsConnection *connection)
{
  AGS_NOTIFY_ON_RETURN (self);

  self->connection = g_object_ref (connection);
  self->server = ags_connection_get_server (connection);
  self->outages = ags_connection_get_outages (connection);
  ags_check_group_set_connection (self->check_group, connection);
}

void
ags_connection_dialog_present (GtkWidget *parent, AgsEngine *engine, AgsServer *server)
{
  AgsConnectionDialog *self = g_object_new (AGS_TYPE_CONNECTION_DIALOG, NULL);

  set_connection (self, ags_engine_get_connection (engine, server));
  self->policy = g_object_ref (ags_engine_get_policy (engine));
  ags_compat_present_sized_dialog (parent, GTK_WIDGET (self),
                                   adw_window_title_get_title (self->title), WIDTH, HEIGHT);
}
