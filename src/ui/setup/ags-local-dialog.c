/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-local-dialog.h"

#include <glib/gi18n.h>

#include "ui/setup/ags-command-view.h"
#include "ui/setup/ags-folder-entry.h"
#include "ui/setup/ags-options.h"

struct _AgsLocalDialog
{
  AgsFormDialog parent_instance;

  GtkWidget *fields;
  AgsOptions *agents;
  AgsFolderEntry *folder;
  GtkWidget *advice;
  AdwPreferencesGroup *commands;
};

G_DEFINE_FINAL_TYPE (AgsLocalDialog, ags_local_dialog, AGS_TYPE_FORM_DIALOG)

static void
field_changed_cb (AgsLocalDialog *self)
{
  g_autofree char *folder = ags_folder_entry_get_path (self->folder);

  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self),
                                folder != NULL && ags_options_get_chosen (self->agents) != NULL);
}

static void
look_for_agents (AgsLocalDialog *self)
{
  gboolean found = FALSE;
  const AgsProtocol *agent;

  ags_options_clear (self->agents);
  for (guint i = 0; (agent = ags_protocols_get (i)) != NULL; i++)
    if (agent->local_command != NULL
        && ags_host_may_have_program (ags_get_computer (), agent->local_command[0]))
      {
        ags_options_add (self->agents, agent->kind, agent->name, NULL);
        if (!found)
          ags_options_choose (self->agents, agent->kind);
        found = TRUE;
      }

  gtk_widget_set_visible (self->fields, found);
  gtk_widget_set_visible (self->advice, !found);
  ags_form_dialog_set_first_field (AGS_FORM_DIALOG (self),
                                   found ? GTK_WIDGET (self->folder) : NULL);
}

static void
look_again_cb (AgsLocalDialog *self)
{
  look_for_agents (self);

  if (gtk_widget_get_visible (self->fields))
    gtk_widget_grab_focus (GTK_WIDGET (self->folder));
  else
    ags_form_dialog_fail (AGS_FORM_DIALOG (self), _ ("There is still no agent on this computer."),
                          NULL);
}

static void
add_install_command (AgsLocalDialog *self, const AgsProtocol *agent)
{
  GtkWidget *name = g_object_new (GTK_TYPE_LABEL, "label", agent->name, "xalign", 0.0, "margin-top",
                                  6, "margin-bottom", 6, NULL);
  GtkWidget *command = g_object_new (AGS_TYPE_COMMAND_VIEW, "margin-bottom", 6, NULL);

  ags_command_view_set_command (AGS_COMMAND_VIEW (command), agent->install_command);
  adw_preferences_group_add (self->commands, name);
  adw_preferences_group_add (self->commands, command);
}

static void
ags_local_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  AgsLocalDialog *self = AGS_LOCAL_DIALOG (dialog);
  g_autofree char *folder = ags_folder_entry_get_path (self->folder);

  ags_form_dialog_start_agent (dialog, ags_options_get_chosen (self->agents), folder);
}

static void
ags_local_dialog_class_init (AgsLocalDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_local_dialog_submit;

  g_type_ensure (AGS_TYPE_FOLDER_ENTRY);
  g_type_ensure (AGS_TYPE_OPTIONS);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-local-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, fields);
  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, agents);
  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, folder);
  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, advice);
  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, commands);
  gtk_widget_class_bind_template_callback (widget_class, field_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, look_again_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_local_dialog_init (AgsLocalDialog *self)
{
  const AgsProtocol *agent;

  gtk_widget_init_template (GTK_WIDGET (self));

  for (guint i = 0; (agent = ags_protocols_get (i)) != NULL; i++)
    if (agent->local_command != NULL)
      add_install_command (self, agent);

  look_for_agents (self);
}

AgsFormDialog *
ags_local_dialog_new (AgsEngine *engine)
{
  return ags_form_dialog_new (AGS_TYPE_LOCAL_DIALOG, engine);
}
