/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-new-session-dialog.h"

#include "sync/ags-agents.h"
#include "ui/setup/ags-agent-chooser.h"
#include "ui/setup/ags-folder-entry.h"
#include "ui/setup/ags-options.h"
#include "ui/setup/ags-worktree-group.h"
#include "ui/widgets/ags-folder-names.h"

/* The likeliest come first, and the sidebar has a button for each of the rest. */
#define MAX_FOLDERS 50

struct _AgsNewSessionDialog
{
  AgsFormDialog parent_instance;

  AgsAgentChooser *agents;
  AgsWorktreeGroup *worktree;
  GtkSpinner *spinner;
  AgsOptions *folders;
  GtkWidget *other_group;
  AgsFolderEntry *other_folder;

  AgsServer *first;
  gboolean follows_folder; /* not at first, if it was opened for one agent */
  gpointer place; /* whose folders are shown: a server, a machine, or the engine for this one */
  GCancellable *listing;
};

G_DEFINE_FINAL_TYPE (AgsNewSessionDialog, ags_new_session_dialog, AGS_TYPE_FORM_DIALOG)

static char *
get_folder (AgsNewSessionDialog *self)
{
  const char *chosen = ags_options_get_chosen (self->folders);

  return chosen != NULL ? g_strdup (chosen) : ags_folder_entry_get_path (self->other_folder);
}

static void
update_complete (AgsNewSessionDialog *self)
{
  g_autofree char *folder = get_folder (self);

  ags_worktree_group_set_place (self->worktree, ags_form_dialog_get_engine (AGS_FORM_DIALOG (self)),
                                &(AgsTaskPlace){ ags_agent_chooser_get_server (self->agents),
                                                 ags_agent_chooser_get_agent (self->agents),
                                                 folder });
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self),
                                folder != NULL && ags_agent_chooser_is_complete (self->agents));
}

static void
folder_changed (AgsNewSessionDialog *self)
{
  g_autofree char *folder = get_folder (self);

  if (self->follows_folder)
    ags_agent_chooser_follow_folder (self->agents, folder);
  update_complete (self);
}

static void
folder_chosen_cb (AgsNewSessionDialog *self)
{
  if (ags_options_get_chosen (self->folders) != NULL)
    gtk_editable_set_text (GTK_EDITABLE (self->other_folder), "");
  folder_changed (self);
}

static void
folder_typed_cb (AgsNewSessionDialog *self)
{
  if (*gtk_editable_get_text (GTK_EDITABLE (self->other_folder)) != '\0')
    ags_options_choose (self->folders, NULL);
  folder_changed (self);
}

static void
show_folders (AgsNewSessionDialog *self, AgsServer *server, GStrv folders)
{
  AgsMachine *machine = ags_agent_chooser_get_machine (self->agents);
  const char *home = machine != NULL ? ags_machine_get_home (machine) : g_get_home_dir ();
  g_autofree char *typed = get_folder (self);

  for (guint i = 0; folders[i] != NULL && i < MAX_FOLDERS; i++)
    {
      g_autofree char *name = ags_folder_get_name (folders[i]);
      g_autofree char *path = server != NULL ? ags_folder_get_label (server, folders[i])
                                             : ags_folder_get_label_for_home (home, folders[i]);

      ags_options_add (self->folders, folders[i], name, path);
    }

  if (typed == NULL)
    ags_options_choose (self->folders, folders[0]);
}

static void
listed_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsNewSessionDialog) self = user_data;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) folders = ags_engine_list_folders_finish (AGS_ENGINE (engine), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      || ags_form_dialog_is_closed (AGS_FORM_DIALOG (self)))
    return;

  gtk_spinner_stop (self->spinner);
  if (folders == NULL)
    {
      ags_form_dialog_fail (AGS_FORM_DIALOG (self), error->message, NULL);
      return;
    }

  show_folders (self, self->place, folders);
  if (ags_options_get_chosen (self->folders) != NULL
      && gtk_widget_get_focus_child (GTK_WIDGET (self->other_folder)) == NULL)
    ags_form_dialog_focus_submit (AGS_FORM_DIALOG (self));
}

static void
list_folders (AgsNewSessionDialog *self, AgsEngine *engine, AgsServer *server)
{
  AgsOrigin origin = server != NULL ? ags_server_get_record (server)->origin : AGS_ORIGIN_LOCAL;
  AgsMachine *machine = ags_agent_chooser_get_machine (self->agents);
  g_auto (GStrv) recent = NULL;

  g_cancellable_cancel (self->listing);
  g_clear_object (&self->listing);
  ags_options_clear (self->folders);
  gtk_editable_set_text (GTK_EDITABLE (self->other_folder), "");
  ags_folder_entry_set_local (self->other_folder, origin == AGS_ORIGIN_LOCAL);
  ags_folder_entry_set_machine (self->other_folder, machine);
  gtk_widget_set_visible (
      self->other_group,
      server == NULL || (origin == AGS_ORIGIN_REMOTE && ags_protocol_of (server)->any_folder));
  gtk_spinner_set_spinning (self->spinner, server != NULL);

  if (server == NULL)
    {
      recent = ags_engine_list_local_folders (
          engine, machine != NULL ? ags_machine_get_destination (machine) : NULL, self->first);
      show_folders (self, NULL, recent);
      return;
    }

  self->listing = g_cancellable_new ();
  ags_engine_list_folders_async (engine, server, self->listing, listed_cb, g_object_ref (self));
}

/* The agents of a machine share their folders, so the user’s choice of one stays. */
static void
agent_changed_cb (AgsNewSessionDialog *self)
{
  AgsEngine *engine = ags_form_dialog_get_engine (AGS_FORM_DIALOG (self));
  AgsServer *server = ags_agent_chooser_get_server (self->agents);
  gpointer place = server != NULL ? (gpointer) server : (gpointer) ags_agent_chooser_get_machine (self->agents) ?: engine;

  if (place != self->place)
    {
      self->place = place;
      list_folders (self, engine, server);
    }
  update_complete (self);
}

static void
ags_new_session_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  AgsNewSessionDialog *self = AGS_NEW_SESSION_DIALOG (dialog);
  g_autofree char *folder = get_folder (self);

  ags_worktree_group_start (self->worktree,
                            &(AgsTaskPlace){ ags_agent_chooser_get_server (self->agents),
                                             ags_agent_chooser_get_agent (self->agents), folder,
                                             ags_form_dialog_trusts_folder (dialog) },
                            cancellable);
}

static void
ags_new_session_dialog_map (GtkWidget *widget)
{
  AgsNewSessionDialog *self = AGS_NEW_SESSION_DIALOG (widget);

  GTK_WIDGET_CLASS (ags_new_session_dialog_parent_class)->map (widget);

  if (ags_options_get_chosen (self->folders) != NULL)
    ags_form_dialog_focus_submit (AGS_FORM_DIALOG (self));
}

static void
ags_new_session_dialog_unrealize (GtkWidget *widget)
{
  AgsNewSessionDialog *self = AGS_NEW_SESSION_DIALOG (widget);

  g_signal_handlers_disconnect_by_func (self->agents, agent_changed_cb, self);
  g_clear_object (&self->first);
  g_cancellable_cancel (self->listing);
  g_clear_object (&self->listing);

  GTK_WIDGET_CLASS (ags_new_session_dialog_parent_class)->unrealize (widget);
}

static void
ags_new_session_dialog_class_init (AgsNewSessionDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->map = ags_new_session_dialog_map;
  widget_class->unrealize = ags_new_session_dialog_unrealize;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_new_session_dialog_submit;

  g_type_ensure (AGS_TYPE_AGENT_CHOOSER);
  g_type_ensure (AGS_TYPE_FOLDER_ENTRY);
  g_type_ensure (AGS_TYPE_WORKTREE_GROUP);
  g_type_ensure (AGS_TYPE_OPTIONS);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-new-session-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, agents);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, worktree);

  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, folders);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, other_group);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, other_folder);
  gtk_widget_class_bind_template_callback (widget_class, agent_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, folder_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, folder_typed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_new_session_dialog_init (AgsNewSessionDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AgsFormDialog *
ags_new_session_dialog_new (AgsEngine *engine, AgsServer *server)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_NEW_SESSION_DIALOG, engine);
  AgsNewSessionDialog *self = AGS_NEW_SESSION_DIALOG (dialog);

  if (server == NULL)
    server = ags_engine_find_last_server (engine, NULL, NULL);
  g_set_object (&self->first, server ?: ags_keyed_list_get (ags_engine_get_servers (engine), 0));
  ags_agent_chooser_fill (self->agents, engine, TRUE,
                          (gpointer) self->first
                              ?: ags_keyed_list_get_last (ags_engine_get_machines (engine)));
  self->follows_folder = TRUE;
  return dialog;
}
