/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/connection/ags-connection-dialog.h"

#include <glib/gi18n.h>

#include "sync/ags-report.h"
#include "sync/ags-wording.h"
#include "ui/connection/ags-check-group.h"
#include "ui/connection/ags-outage-group.h"
#include "ui/widgets/ags-chat-text.h"
#include "ui/widgets/ags-compat.h"

#define WIDTH 520
#define HEIGHT 680
#define MAX_PROBLEM_BYTES 600
#define MAX_PROBLEM_LINES 8

struct _AgsConnectionDialog
{
  AdwBin parent_instance;

  AdwToastOverlay *toasts;
  AdwWindowTitle *title;
  AdwActionRow *state_row;
  GtkImage *state_icon;
  GtkLabel *silence;
  AgsCheckGroup *check_group;
  AgsOutageGroup *outage_group;

  AgsConnection *connection;
  AgsPolicy *policy;
  guint tick_source;
};

G_DEFINE_FINAL_TYPE (AgsConnectionDialog, ags_connection_dialog, ADW_TYPE_BIN)

static void
show_state_icon (AgsConnectionDialog *self, AgsServerState state, gboolean is_out)
{
  const char *icon = "ags-step-pending-symbolic";
  const char *style = "dim-label";

  if (is_out)
    {
      icon = "dialog-warning-symbolic";
      style = state == AGS_SERVER_FAILED ? "error" : "warning";
    }
  else if (state == AGS_SERVER_ONLINE)
    {
      icon = "ags-step-done-symbolic";
      style = "success";
    }

  gtk_image_set_from_icon_name (self->state_icon, icon);
  gtk_widget_set_css_classes (GTK_WIDGET (self->state_icon), (const char *[]){ style, NULL });
}

static void
update (AgsConnectionDialog *self)
{
  AgsServer *server = ags_connection_get_server (self->connection);
  const AgsServerRecord *record = ags_server_get_record (server);
  AgsOutageLog *outages = ags_connection_get_outages (self->connection);
  gboolean is_out = ags_outage_log_is_out (outages);
  g_autofree char *silence = ags_describe_silence (ags_connection_get_silence (self->connection));
  g_autofree char *detail = NULL;
  AgsAgentInfo agent;

  ags_engine_get_server_agent (server, &agent);
  if (ags_server_get_problem (server) != NULL)
    detail =
        ags_text_shorten (ags_server_get_problem (server), MAX_PROBLEM_BYTES, MAX_PROBLEM_LINES);
  else
    detail = g_strjoin (" · ", agent.name,
                        record->address != NULL ? record->address : record->folder, NULL);

  adw_window_title_set_subtitle (self->title, record->name);
  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->state_row),
                                 ags_describe_health (server, is_out));
  adw_action_row_set_subtitle (self->state_row, detail);
  show_state_icon (self, ags_server_get_state (server), is_out);
  gtk_label_set_label (self->silence, silence);
  ags_outage_group_show (self->outage_group, outages);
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
  g_signal_connect_swapped (ags_connection_get_server (self->connection), "changed",
                            G_CALLBACK (update), self);
  g_signal_connect_swapped (ags_connection_get_outages (self->connection), "changed",
                            G_CALLBACK (update), self);
  update (self);
}

static void
ags_connection_dialog_unmap (GtkWidget *widget)
{
  AgsConnectionDialog *self = AGS_CONNECTION_DIALOG (widget);

  g_clear_handle_id (&self->tick_source, g_source_remove);
  g_signal_handlers_disconnect_by_data (ags_connection_get_server (self->connection), self);
  g_signal_handlers_disconnect_by_data (ags_connection_get_outages (self->connection), self);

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

  gtk_widget_class_install_action (widget_class, "connection.copy-report", NULL,
                                   copy_report_action);

  g_type_ensure (AGS_TYPE_CHECK_GROUP);
  g_type_ensure (AGS_TYPE_OUTAGE_GROUP);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/connection/ags-connection-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, toasts);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, title);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, state_row);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, state_icon);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, silence);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, check_group);
  gtk_widget_class_bind_template_child (widget_class, AgsConnectionDialog, outage_group);
}

static void
ags_connection_dialog_init (AgsConnectionDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_connection_dialog_present (GtkWidget *parent, AgsEngine *engine, AgsServer *server)
{
  AgsConnectionDialog *self = g_object_new (AGS_TYPE_CONNECTION_DIALOG, NULL);

  self->connection = g_object_ref (ags_engine_get_connection (engine, server));
  self->policy = g_object_ref (ags_engine_get_policy (engine));
  ags_check_group_set_connection (self->check_group, self->connection);
  ags_compat_present_sized_dialog (parent, GTK_WIDGET (self),
                                   adw_window_title_get_title (self->title), WIDTH, HEIGHT);
}
