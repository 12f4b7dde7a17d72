/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-host-dialog.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "ui/setup/ags-command-view.h"
#include "ui/setup/ags-options.h"

#define WATCH_INTERVAL_MS 1500

struct _AgsHostDialog
{
  AgsFormDialog parent_instance;

  GtkWidget *machine_advice;
  AgsOptions *agents;
  GtkWidget *invitation;
  AgsCommandView *command;
  GtkLabel *status;
  GtkExpander *expander;
  AgsCommandView *override;

  char *folder;
  GStrv arguments; /* for the new process, unless they follow from the agent */
  GCancellable *waiting;
  GCancellable *watching;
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
invite (AgsHostDialog *self, const char *kind)
{
  g_autoptr (AgsInvitation) invitation = ags_invitation_new (kind);
  /* Translators: “it” is the agent, and %s is an address. */
  g_autofree char *status = g_strdup_printf (_ ("Waiting for it at %s…"), invitation->address);

  ags_command_view_set_command (self->command, invitation->command);
  gtk_label_set_text (self->status, status);
  gtk_widget_set_visible (GTK_WIDGET (self->status), TRUE);

  self->waiting = g_cancellable_new ();
  ags_engine_await_async (ags_form_dialog_get_engine (AGS_FORM_DIALOG (self)), invitation,
                          self->waiting, arrived_cb, g_object_ref (self));
}

static void
agent_chosen_cb (AgsHostDialog *self)
{
  const AgsProtocol *agent = ags_protocols_find (ags_options_get_chosen (self->agents));

  stop_waiting (self);
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self), FALSE);

  /* With no server that the user could start, that is the only way. */
  gtk_widget_set_visible (self->invitation, !agent->uses_pipes);
  gtk_expander_set_expanded (self->expander, agent->uses_pipes);
  if (!agent->uses_pipes)
    invite (self, agent->kind);
}

static GStrv
dup_arguments (AgsHostDialog *self)
{
  g_autofree char *agent = NULL, *folder = NULL;

  if (self->arguments != NULL)
    return g_strdupv (self->arguments);

  agent = g_strconcat (*self->folder != '\0' ? "--agent=" : "--choose-agent=",
                       ags_options_get_chosen (self->agents), NULL);
  folder = *self->folder != '\0' ? g_strconcat ("--folder=", self->folder, NULL) : NULL;
  return g_strdupv ((char *[]){ agent, folder, NULL });
}

static void
watch_for_override (gpointer data)
{
  g_autoptr (AgsFormDialog) dialog = g_object_ref (data);
  AgsHostDialog *self = data;
  AgsEngine *engine = ags_form_dialog_get_engine (dialog);
  g_auto (GStrv) arguments = NULL;
  g_autoptr (GError) error = NULL;

  while (!ags_sandbox_would_open () || ags_engine_has_unsaved (engine))
    if (!ags_fiber_sleep (WATCH_INTERVAL_MS, NULL))
      return;

  arguments = dup_arguments (self);
  if (ags_sandbox_relaunch ((const char *const *) arguments, &error))
    g_action_group_activate_action (G_ACTION_GROUP (g_application_get_default ()), "quit", NULL);
  else if (!ags_form_dialog_is_closed (dialog))
    ags_form_dialog_fail (dialog, _ ("It is allowed now. Quit Agent Shell, and open it again."),
                          NULL);
}

static void
ags_host_dialog_finalize (GObject *object)
{
  g_free (AGS_HOST_DIALOG (object)->folder);
  g_strfreev (AGS_HOST_DIALOG (object)->arguments);
  g_object_unref (AGS_HOST_DIALOG (object)->watching);

  G_OBJECT_CLASS (ags_host_dialog_parent_class)->finalize (object);
}

static void
ags_host_dialog_unrealize (GtkWidget *widget)
{
  stop_waiting (AGS_HOST_DIALOG (widget));
  g_cancellable_cancel (AGS_HOST_DIALOG (widget)->watching);

  GTK_WIDGET_CLASS (ags_host_dialog_parent_class)->unrealize (widget);
}

static void
ags_host_dialog_class_init (AgsHostDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_host_dialog_finalize;
  widget_class->unrealize = ags_host_dialog_unrealize;

  g_type_ensure (AGS_TYPE_COMMAND_VIEW);
  g_type_ensure (AGS_TYPE_OPTIONS);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-host-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, machine_advice);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, agents);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, command);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, status);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, invitation);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, expander);
  gtk_widget_class_bind_template_child (widget_class, AgsHostDialog, override);
}

static void
ags_host_dialog_init (AgsHostDialog *self)
{
  self->watching = g_cancellable_new ();
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_command_view_set_command (
      self->override, "flatpak override --user --talk-name=" AGS_SANDBOX_HOST_SERVICE " " APP_ID);
}

AgsFormDialog *
ags_host_dialog_new (AgsEngine *engine, AgsLocalAgent *chosen, const char *folder)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_HOST_DIALOG, engine);
  AgsHostDialog *self = AGS_HOST_DIALOG (dialog);
  const AgsProtocol *agent;

  self->folder = g_strdup (folder);
  for (guint i = 0; (agent = ags_protocols_get (i)) != NULL; i++)
    if (agent->local_command != NULL)
      {
        ags_options_add (self->agents, agent->kind, agent->name, NULL);
        if (ags_options_get_chosen (self->agents) == NULL
            || (chosen != NULL && ags_local_agent_get_protocol (chosen) == agent))
          ags_options_choose (self->agents, agent->kind);
      }

  g_signal_connect_swapped (self->agents, "notify::chosen", G_CALLBACK (agent_chosen_cb), self);
  agent_chosen_cb (self);
  ags_fiber_start (self->watching, watch_for_override, self);
  return dialog;
}

AgsFormDialog *
ags_host_dialog_new_for_machines (AgsEngine *engine, const char *const *arguments)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_HOST_DIALOG, engine);
  AgsHostDialog *self = AGS_HOST_DIALOG (dialog);
  GtkBox *form = GTK_BOX (gtk_widget_get_parent (self->machine_advice));
  g_autoptr (GtkWidget) steps = g_object_ref (gtk_expander_get_child (self->expander));

  self->arguments = g_strdupv ((GStrv) arguments);
  g_object_set (self, "title", _ ("Add a Machine"), NULL);
  ags_form_dialog_set_complete (dialog, FALSE);
  gtk_widget_set_visible (self->machine_advice, TRUE);
  gtk_widget_set_visible (self->invitation, FALSE);

  /* There is no other way, so it is not tucked away. */
  gtk_expander_set_child (self->expander, NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->expander), FALSE);
  gtk_widget_set_margin_top (steps, 0);
  gtk_box_append (form, steps);

  ags_fiber_start (self->watching, watch_for_override, self);
  return dialog;
}
