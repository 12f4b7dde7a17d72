/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-new-session-dialog.h"

#include <glib/gi18n.h>

#include "ui/setup/ags-folder-entry.h"
#include "ui/setup/ags-options.h"
#include "ui/widgets/ags-folder-names.h"

/* The likeliest come first, and the sidebar has a button for each of the rest. */
#define MAX_FOLDERS 50

struct _AgsNewSessionDialog
{
  AgsFormDialog parent_instance;

  AdwComboRow *servers;
  GtkSpinner *spinner;
  AgsOptions *folders;
  GtkWidget *other_group;
  AgsFolderEntry *other_folder;

  GCancellable *listing;
};

G_DEFINE_FINAL_TYPE (AgsNewSessionDialog, ags_new_session_dialog, AGS_TYPE_FORM_DIALOG)

static AgsServer *
get_server (AgsNewSessionDialog *self)
{
  return adw_combo_row_get_selected_item (self->servers);
}

static char *
get_server_name (AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  g_autofree char *folder = NULL;
  const AgsProtocol *agent = ags_protocol_of (server);

  if (record->origin != AGS_ORIGIN_LOCAL || agent->any_folder)
    return g_strdup (record->name);

  folder = ags_folder_get_name (record->folder);
  /* Translators: the names of an agent and of the one folder that it works in. */
  return g_strdup_printf (_ ("%1$s in “%2$s”"), record->name, folder);
}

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

  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self), folder != NULL);
}

static void
folder_chosen_cb (AgsNewSessionDialog *self)
{
  if (ags_options_get_chosen (self->folders) != NULL)
    gtk_editable_set_text (GTK_EDITABLE (self->other_folder), "");
  update_complete (self);
}

static void
folder_typed_cb (AgsNewSessionDialog *self)
{
  if (*gtk_editable_get_text (GTK_EDITABLE (self->other_folder)) != '\0')
    ags_options_choose (self->folders, NULL);
  update_complete (self);
}

static void
listed_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsNewSessionDialog) self = user_data;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) folders = ags_engine_list_folders_finish (AGS_ENGINE (engine), result, &error);
  g_autofree char *typed = NULL;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      || ags_form_dialog_is_closed (AGS_FORM_DIALOG (self)))
    return;

  gtk_spinner_stop (self->spinner);
  if (folders == NULL)
    {
      ags_form_dialog_fail (AGS_FORM_DIALOG (self), error->message, NULL);
      return;
    }

  for (guint i = 0; folders[i] != NULL && i < MAX_FOLDERS; i++)
    {
      g_autofree char *name = ags_folder_get_name (folders[i]);
      g_autofree char *path = ags_folder_get_label (get_server (self), folders[i]);

      ags_options_add (self->folders, folders[i], name, path);
    }

  typed = get_folder (self);
  if (typed != NULL)
    return;

  ags_options_choose (self->folders, folders[0]);
  if (gtk_widget_get_focus_child (GTK_WIDGET (self->other_folder)) == NULL)
    ags_form_dialog_focus_submit (AGS_FORM_DIALOG (self));
}

static void
server_changed_cb (AgsNewSessionDialog *self)
{
  AgsServer *server = get_server (self);
  AgsOrigin origin;
  const AgsProtocol *agent;

  g_cancellable_cancel (self->listing);
  g_clear_object (&self->listing);
  if (server == NULL)
    return;

  origin = ags_server_get_record (server)->origin;
  agent = ags_protocol_of (server);

  ags_options_clear (self->folders);
  gtk_editable_set_text (GTK_EDITABLE (self->other_folder), "");
  ags_folder_entry_set_local (self->other_folder, origin == AGS_ORIGIN_LOCAL);
  gtk_widget_set_visible (self->other_group,
                          origin == AGS_ORIGIN_LOCAL
                              || (origin == AGS_ORIGIN_REMOTE && agent->any_folder));
  update_complete (self);

  self->listing = g_cancellable_new ();
  gtk_spinner_start (self->spinner);
  ags_engine_list_folders_async (ags_form_dialog_get_engine (AGS_FORM_DIALOG (self)), server,
                                 self->listing, listed_cb, g_object_ref (self));
}

static void
made_cb (GObject *engine, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsFormDialog) dialog = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsSession) session =
      ags_engine_new_session_finish (AGS_ENGINE (engine), result, &error);

  ags_form_dialog_conclude (dialog, session, error);
}

static void
ags_new_session_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  AgsNewSessionDialog *self = AGS_NEW_SESSION_DIALOG (dialog);
  AgsServer *server = get_server (self);
  g_autofree char *folder = get_folder (self);
  const AgsProtocol *agent = ags_protocol_of (server);

  /* An agent that is tied to its folder is started once more, in the other one. */
  if (!agent->any_folder && ags_options_get_chosen (self->folders) == NULL)
    ags_form_dialog_start_agent (dialog, agent->kind, folder);
  else
    ags_engine_new_session_async (engine, server, folder, ags_form_dialog_trusts_folder (dialog),
                                  cancellable, made_cb, g_object_ref (self));
}

static void
ags_new_session_dialog_unrealize (GtkWidget *widget)
{
  AgsNewSessionDialog *self = AGS_NEW_SESSION_DIALOG (widget);

  g_signal_handlers_disconnect_by_func (self->servers, server_changed_cb, self);
  g_cancellable_cancel (self->listing);
  g_clear_object (&self->listing);

  GTK_WIDGET_CLASS (ags_new_session_dialog_parent_class)->unrealize (widget);
}

static void
ags_new_session_dialog_class_init (AgsNewSessionDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->unrealize = ags_new_session_dialog_unrealize;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_new_session_dialog_submit;

  g_type_ensure (AGS_TYPE_FOLDER_ENTRY);
  g_type_ensure (AGS_TYPE_OPTIONS);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-new-session-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, servers);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, spinner);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, folders);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, other_group);
  gtk_widget_class_bind_template_child (widget_class, AgsNewSessionDialog, other_folder);
  gtk_widget_class_bind_template_callback (widget_class, folder_chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, folder_typed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_new_session_dialog_init (AgsNewSessionDialog *self)
{
  g_autoptr (GtkExpression) name = gtk_cclosure_expression_new (
      G_TYPE_STRING, NULL, 0, NULL, G_CALLBACK (get_server_name), NULL, NULL);

  gtk_widget_init_template (GTK_WIDGET (self));
  adw_combo_row_set_expression (self->servers, name);
}

AgsFormDialog *
ags_new_session_dialog_new (AgsEngine *engine, AgsServer *server)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_NEW_SESSION_DIALOG, engine);
  AgsNewSessionDialog *self = AGS_NEW_SESSION_DIALOG (dialog);
  AgsKeyedList *servers = ags_engine_get_servers (engine);
  guint position;

  adw_combo_row_set_model (self->servers, G_LIST_MODEL (servers));
  if (ags_keyed_list_find (servers, server, &position))
    adw_combo_row_set_selected (self->servers, position);

  g_signal_connect_swapped (self->servers, "notify::selected-item", G_CALLBACK (server_changed_cb),
                            self);
  server_changed_cb (self);
  return dialog;
}
