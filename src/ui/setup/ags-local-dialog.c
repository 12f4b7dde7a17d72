/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-local-dialog.h"

#include <glib/gi18n.h>

#include "ui/setup/ags-agent-chooser.h"
#include "ui/setup/ags-folder-entry.h"
#include "ui/setup/ags-worktree-group.h"

struct _AgsLocalDialog
{
  AgsFormDialog parent_instance;

  AgsAgentChooser *agents;
  AgsWorktreeGroup *worktree;
  AgsFolderEntry *folder;

  gboolean follows_folder; /* unless it was opened for one agent */
};

G_DEFINE_FINAL_TYPE (AgsLocalDialog, ags_local_dialog, AGS_TYPE_FORM_DIALOG)

static void
show_machine (AgsLocalDialog *self, AgsMachine *machine)
{
  g_autofree char *title =
      /* Translators: %s is the name of a machine. */
      machine != NULL ? g_strdup_printf (_ ("Agent on %s"), ags_machine_get_name (machine))
                      : g_strdup (_ ("Agent on This Computer"));

  g_object_set (self, "title", title, NULL);
  ags_folder_entry_set_machine (self->folder, machine);
}

static void
field_changed_cb (AgsLocalDialog *self)
{
  g_autofree char *folder = NULL;

  show_machine (self, ags_agent_chooser_get_machine (self->agents));
  folder = ags_folder_entry_get_path (self->folder);
  if (self->follows_folder)
    ags_agent_chooser_follow_folder (self->agents, folder);
  ags_worktree_group_set_place (self->worktree, ags_form_dialog_get_engine (AGS_FORM_DIALOG (self)),
                                &(AgsTaskPlace){ ags_agent_chooser_get_server (self->agents),
                                                 ags_agent_chooser_get_agent (self->agents),
                                                 folder });
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self),
                                folder != NULL && ags_agent_chooser_is_complete (self->agents));
}

static void
ags_local_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  AgsLocalDialog *self = AGS_LOCAL_DIALOG (dialog);
  g_autofree char *folder = ags_folder_entry_get_path (self->folder);

  ags_worktree_group_start (self->worktree,
                            &(AgsTaskPlace){ ags_agent_chooser_get_server (self->agents),
                                             ags_agent_chooser_get_agent (self->agents), folder,
                                             ags_form_dialog_trusts_folder (dialog) },
                            cancellable);
}

static void
ags_local_dialog_class_init (AgsLocalDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_local_dialog_submit;

  g_type_ensure (AGS_TYPE_AGENT_CHOOSER);
  g_type_ensure (AGS_TYPE_FOLDER_ENTRY);
  g_type_ensure (AGS_TYPE_WORKTREE_GROUP);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-local-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, agents);
  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, worktree);

  gtk_widget_class_bind_template_child (widget_class, AgsLocalDialog, folder);
  gtk_widget_class_bind_template_callback (widget_class, field_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_local_dialog_init (AgsLocalDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_form_dialog_set_first_field (AGS_FORM_DIALOG (self), GTK_WIDGET (self->folder));
}

AgsFormDialog *
ags_local_dialog_new (AgsEngine *engine, gpointer chosen, const char *folder)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_LOCAL_DIALOG, engine);
  AgsLocalDialog *self = AGS_LOCAL_DIALOG (dialog);

  ags_agent_chooser_fill (self->agents, engine, FALSE, chosen);
  gtk_editable_set_text (GTK_EDITABLE (self->folder), folder);
  self->follows_folder = !AGS_IS_LOCAL_AGENT (chosen);
  field_changed_cb (self);
  return dialog;
}
