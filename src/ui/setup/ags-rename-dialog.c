/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-rename-dialog.h"

#include "ui/widgets/ags-text.h"

struct _AgsRenameDialog
{
  AgsFormDialog parent_instance;

  GtkEditable *name;
  AgsConversation *conversation;
};

G_DEFINE_FINAL_TYPE (AgsRenameDialog, ags_rename_dialog, AGS_TYPE_FORM_DIALOG)

static void
name_changed_cb (AgsRenameDialog *self)
{
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self),
                                !ags_text_is_blank (gtk_editable_get_text (self->name)));
}

static void
renamed_cb (GObject *conversation, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (AgsFormDialog) dialog = user_data;
  g_autoptr (GError) error = NULL;

  ags_conversation_rename_finish (AGS_CONVERSATION (conversation), result, &error);
  if (ags_form_dialog_is_closed (dialog))
    return;

  if (error != NULL)
    ags_form_dialog_fail (dialog, error->message, NULL);
  else
    ags_form_dialog_close (dialog);
}

static void
ags_rename_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  AgsRenameDialog *self = AGS_RENAME_DIALOG (dialog);
  g_autofree char *title = g_strstrip (g_strdup (gtk_editable_get_text (self->name)));

  ags_conversation_rename_async (self->conversation, title, renamed_cb, g_object_ref (self));
}

static void
ags_rename_dialog_finalize (GObject *object)
{
  g_object_unref (AGS_RENAME_DIALOG (object)->conversation);

  G_OBJECT_CLASS (ags_rename_dialog_parent_class)->finalize (object);
}

static void
ags_rename_dialog_class_init (AgsRenameDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_rename_dialog_finalize;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_rename_dialog_submit;

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-rename-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsRenameDialog, name);
  gtk_widget_class_bind_template_callback (widget_class, name_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_rename_dialog_init (AgsRenameDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

AgsFormDialog *
ags_rename_dialog_new (AgsEngine *engine, AgsConversation *conversation)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_RENAME_DIALOG, engine);
  AgsRenameDialog *self = AGS_RENAME_DIALOG (dialog);

  self->conversation = g_object_ref (conversation);
  gtk_editable_set_text (self->name,
                         ags_session_get_title (ags_conversation_get_session (conversation)));
  ags_form_dialog_set_first_field (dialog, GTK_WIDGET (self->name));
  return dialog;
}
