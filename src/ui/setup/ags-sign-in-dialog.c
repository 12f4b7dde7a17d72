/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-sign-in-dialog.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/ags-agents.h"
#include "ui/setup/ags-command-view.h"
#include "ui/terminal/ags-terminal.h"
#include "ui/widgets/ags-widget-util.h"

#define METHOD_KEY "ags-method"
#define COMMAND_KEY "ags-command"
#define TERMINAL_HEIGHT 300

struct _AgsSignInDialog
{
  AgsFormDialog parent_instance;

  GtkListBox *own_ways;
  GtkBox *commands;

  AgsLocalAgent *agent;
  char *method; /* for the submission under way; NULL if the user has done it */
  gboolean is_filled;
};

G_DEFINE_FINAL_TYPE (AgsSignInDialog, ags_sign_in_dialog, AGS_TYPE_FORM_DIALOG)

static char *
dup_title (AgsLocalAgent *agent)
{
  const char *machine = ags_host_get_name (ags_local_agent_get_host (agent));

  if (machine != NULL)
    /* Translators: an agent, and then the machine that it runs on. */
    return g_strdup_printf (_ ("Sign In to %1$s on %2$s"), ags_local_agent_get_name (agent),
                            machine);

  /* Translators: %s is the name of an agent. */
  return g_strdup_printf (_ ("Sign In to %s"), ags_local_agent_get_name (agent));
}

static void
method_chosen_cb (AgsSignInDialog *self, GObject *row)
{
  ags_set_string (&self->method, g_object_get_data (row, METHOD_KEY));
  ags_form_dialog_submit (AGS_FORM_DIALOG (self));
}

static void
add_own_way (AgsSignInDialog *self, const AgsSignInMethod *method)
{
  g_autofree char *title = g_markup_escape_text (method->name, -1);
  g_autofree char *subtitle = g_markup_escape_text (method->description ?: "", -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                    "activatable", TRUE, NULL);

  adw_action_row_add_suffix (row, ags_decorative_icon_new ("go-next-symbolic"));
  g_object_set_data_full (G_OBJECT (row), METHOD_KEY, g_strdup (method->id), g_free);
  g_signal_connect_swapped (row, "activated", G_CALLBACK (method_chosen_cb), self);
  gtk_list_box_append (self->own_ways, GTK_WIDGET (row));
  gtk_widget_set_visible (GTK_WIDGET (self->own_ways), TRUE);
}

static void
command_ended_cb (AgsSignInDialog *self, gboolean went_well)
{
  if (went_well)
    ags_form_dialog_submit (AGS_FORM_DIALOG (self));
}

static void
run_cb (AgsSignInDialog *dialog, GtkWidget *button)
{
  g_autoptr (AgsSignInDialog) self = g_object_ref (dialog);
  g_autofree char *command = g_strdup (g_object_get_data (G_OBJECT (button), COMMAND_KEY));
  g_autofree char *title = dup_title (self->agent);
  g_autoptr (GError) error = NULL;
  AgsTerminal *terminal;

  if (g_signal_has_handler_pending (self, g_signal_lookup ("run", AGS_TYPE_SIGN_IN_DIALOG), 0,
                                    FALSE))
    {
      g_signal_emit_by_name (self, "run", self->agent, title, command);
      ags_form_dialog_close (AGS_FORM_DIALOG (self));
    }
  else if ((terminal = ags_terminal_new (&error)) == NULL)
    ags_form_dialog_fail (AGS_FORM_DIALOG (self), error->message, NULL);
  else
    {
      gtk_widget_set_size_request (GTK_WIDGET (terminal), -1, TERMINAL_HEIGHT);
      gtk_box_insert_child_after (self->commands, GTK_WIDGET (terminal), button);
      gtk_widget_grab_focus (GTK_WIDGET (terminal));
      AGS_WATCH (self, terminal, "ended", command_ended_cb);
      ags_terminal_run (terminal, ags_local_agent_get_host (self->agent), NULL, command);
    }
}

static void
add_command (AgsSignInDialog *self, const AgsSignInMethod *method)
{
  GtkWidget *heading = ags_wrapping_label_new (method->name, "heading");
  GtkWidget *command = g_object_new (AGS_TYPE_COMMAND_VIEW, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_BUTTON, "label", _ ("Run in Terminal"), "halign",
                                    GTK_ALIGN_START, NULL);

  gtk_widget_set_margin_top (heading, 6);
  ags_command_view_set_command (AGS_COMMAND_VIEW (command), method->command);
  gtk_box_append (self->commands, heading);
  gtk_box_append (self->commands, command);

  g_object_set_data_full (G_OBJECT (button), COMMAND_KEY, g_strdup (method->command), g_free);
  AGS_WATCH (self, button, "clicked", run_cb);
  gtk_box_append (self->commands, button);
}

static void
fill (AgsSignInDialog *self, AgsSignIn *sign_in)
{
  self->is_filled = TRUE;
  for (guint i = 0; i < sign_in->methods->len; i++)
    {
      const AgsSignInMethod *method = &g_array_index (sign_in->methods, AgsSignInMethod, i);

      if (method->command != NULL)
        add_command (self, method);
      else
        add_own_way (self, method);
    }

  if (sign_in->methods->len == 0)
    gtk_box_append (self->commands,
                    ags_wrapping_label_new (_ ("This agent names no way to sign in. Do it as its "
                                               "own manual says, and then choose Done."),
                                            NULL));
}

static void
ask_agent (gpointer data)
{
  g_autoptr (AgsFormDialog) dialog = g_object_ref (data);
  AgsSignInDialog *self = data;
  g_autofree char *method = g_steal_pointer (&self->method);
  g_autoptr (AgsSignIn) sign_in = NULL;
  g_autoptr (GError) error = NULL;

  if (method == NULL || ags_local_agent_sign_in (self->agent, method, &error))
    sign_in = ags_local_agent_describe_sign_in (self->agent, &error);
  if (ags_form_dialog_is_closed (dialog))
    return;

  if (sign_in == NULL)
    ags_form_dialog_fail (dialog, error->message, NULL);
  else if (!self->is_filled)
    {
      fill (self, sign_in);
      ags_form_dialog_fail (dialog, NULL, NULL);
    }
  else
    {
      ags_engine_retry_agent (ags_form_dialog_get_engine (dialog), self->agent);
      if (sign_in->is_needed)
        ags_form_dialog_fail (dialog, _ ("The agent says that it is still signed out."), NULL);
      else
        ags_form_dialog_close (dialog);
    }
}

static void
ags_sign_in_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  ags_fiber_start (cancellable, ask_agent, dialog);
}

static void
ags_sign_in_dialog_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ags_sign_in_dialog_parent_class)->map (widget);

  if (!AGS_SIGN_IN_DIALOG (widget)->is_filled)
    ags_form_dialog_submit (AGS_FORM_DIALOG (widget));
}

static void
ags_sign_in_dialog_finalize (GObject *object)
{
  g_object_unref (AGS_SIGN_IN_DIALOG (object)->agent);
  g_free (AGS_SIGN_IN_DIALOG (object)->method);

  G_OBJECT_CLASS (ags_sign_in_dialog_parent_class)->finalize (object);
}

static void
ags_sign_in_dialog_class_init (AgsSignInDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_sign_in_dialog_finalize;
  widget_class->map = ags_sign_in_dialog_map;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_sign_in_dialog_submit;

  AGS_SIGNAL (klass, "run", 3, AGS_TYPE_LOCAL_AGENT, G_TYPE_STRING, G_TYPE_STRING);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-sign-in-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsSignInDialog, own_ways);
  gtk_widget_class_bind_template_child (widget_class, AgsSignInDialog, commands);
}

static void
ags_sign_in_dialog_init (AgsSignInDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self), TRUE);
}

AgsFormDialog *
ags_sign_in_dialog_new (AgsEngine *engine, AgsLocalAgent *agent)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_SIGN_IN_DIALOG, engine);
  g_autofree char *title = dup_title (agent);

  AGS_SIGN_IN_DIALOG (dialog)->agent = g_object_ref (agent);
  g_object_set (dialog, "title", title, NULL);
  return dialog;
}
