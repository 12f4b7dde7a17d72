/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-host-dialog.h"

#include <glib/gi18n.h>

#include "ui/setup/ags-command-view.h"
#include "ui/setup/ags-options.h"

struct _AgsHostDialog
{
  AgsFormDialog parent_instance;

  AgsOptions *agents;
  AgsCommandView *command;
  GtkLabel *status;
  AgsCommandView *override;

  GCancellable *waiting;
};

G_DEFINE_FINAL_TYPE (AgsHostDialog, ags_host_dialog, AGS_TYPE_FORM_DIALOG)

static void
arrived_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsHostDialog) self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsServer) server =
      ags_engine_connect_finish (AGS_ENGINE (engine), result, NULL, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  gtk_widget_set_visible (GTK_WIDGET (self->status), FALSE);
  if (server != NULL)
    ags_form_dialog_conclude_with_server (AGS_FORM_DIALOG (self), server, NULL);
  else
    ags_form_dialog_fail (AGS_FORM_DIALOG (self), error->message, NULL);
}

static void
stop_waiting (AgsHostDialog *self)
{
  g_cancellable_cancel (self->waiting);
  g_clear_object (&self->waiting);
}

static void
agent_chosen_cb (AgsHostDialog *self)
{
  g_autoptr (AgsInvitation) invitation = ags_invitation_new (ags_options_get_chosen (self->agents));
  /* Translators: “it” is the agent, and %s is an address. */
  g_autofree char *status = g_strdup_printf (_ ("Waiting for it at %s…"), invitation->address);

  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self), FALSE);
  ags_command_view_set_command (self->command, invitation->command);
  gtk_label_set_text (self->status, status);
  gtk_widget_set_visible (GTK_WIDGET (self->status), TRUE);

  stop_waiting (self);
  self->waiting = g_cancellable_new ();
  ags_engine_await_async (ags_form_dialog_get_engine (AGS_FORM_DIALOG (self)), invitation,
                          self->waiting, arrived_cb, g_object_ref (self));
}

static void
ags_host_dialog_unrealize (GtkWidget *widget)
{
  stop_waiting (AGS_HOST_DIALOG (widget));

  GTK_WIDGET_CLASS (ags_host_dialog_parent_class)->unrealize (widget);
}

static void
ags_host_dialog_class_init (AgsHostDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->unrealize = ags_host_dialog_unrealize;

  g_type_ensure (AGS_TYPE_COMMAND_VIEW);
  g_type_ensure (AGS_TYPE_OPTIONS);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-host-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, agents);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, command);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, status);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, override);
}

static void
ags_host_dialog_init (AgsHostDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_command_view_set_command (
      self->override, "flatpak override --user --talk-name=" AGS_SANDBOX_HOST_SERVICE " " APP_ID);
}

AgsFormDialog *
ags_host_dialog_new (AgsEngine *engine)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_HOST_DIALOG, engine);
  AgsHostDialog *self = AGS_HOST_DIALOG (dialog);
  const AgsProtocol *agent;

  g_signal_connect_swapped (self->agents, "notify::chosen", G_CALLBACK (agent_chosen_cb), self);
  for (guint i = 0; (agent = ags_protocols_get (i)) != NULL; i++)
    if (agent->local_command != NULL)
      {
        ags_options_add (self->agents, agent->kind, agent->name, NULL);
        if (ags_options_get_chosen (self->agents) == NULL)
          ags_options_choose (self->agents, agent->kind);
      }

  return dialog;
}
