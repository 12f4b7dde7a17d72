/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-agent-dialog.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "sync/ags-agents.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsAgentDialog
{
  AgsFormDialog parent_instance;

  GtkEditable *name;
  GtkEditable *command;
  GtkLabel *advice;

  char *machine;
  AgsServer *edited;
};

G_DEFINE_FINAL_TYPE (AgsAgentDialog, ags_agent_dialog, AGS_TYPE_FORM_DIALOG)

static void
field_changed_cb (AgsAgentDialog *self)
{
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self),
                                !ags_text_is_blank (gtk_editable_get_text (self->name))
                                    && !ags_text_is_blank (gtk_editable_get_text (self->command)));
}

static void
save (gpointer data)
{
  g_autoptr (AgsFormDialog) dialog = g_object_ref (data);
  AgsAgentDialog *self = data;
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->name)));
  g_autofree char *command = g_strstrip (g_strdup (gtk_editable_get_text (self->command)));
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsServer) server = ags_engine_save_agent (
      ags_form_dialog_get_engine (dialog), self->machine, self->edited, name, command, &error);

  if (ags_form_dialog_is_closed (dialog))
    return;

  if (server != NULL)
    ags_form_dialog_conclude_with_server (dialog, server, NULL);
  else
    ags_form_dialog_fail (dialog, error->message, NULL);
}

static void
ags_agent_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  ags_fiber_start (cancellable, save, dialog);
}

static void
ags_agent_dialog_finalize (GObject *object)
{
  g_free (AGS_AGENT_DIALOG (object)->machine);
  g_clear_object (&AGS_AGENT_DIALOG (object)->edited);

  G_OBJECT_CLASS (ags_agent_dialog_parent_class)->finalize (object);
}

static void
ags_agent_dialog_class_init (AgsAgentDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_agent_dialog_finalize;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_agent_dialog_submit;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-agent-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsAgentDialog, name);
  gtk_widget_class_bind_template_child (widget_class, AgsAgentDialog, command);
  gtk_widget_class_bind_template_child (widget_class, AgsAgentDialog, advice);
  gtk_widget_class_bind_template_callback (widget_class, field_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_agent_dialog_init (AgsAgentDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_widget_add_css_class (GTK_WIDGET (gtk_editable_get_delegate (self->command)), "monospace");
  ags_label_mark_command (self->advice, "qwen --acp");
  ags_form_dialog_set_first_field (AGS_FORM_DIALOG (self), GTK_WIDGET (self->name));
}

AgsFormDialog *
ags_agent_dialog_new (AgsEngine *engine, const char *machine, AgsServer *edited)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_AGENT_DIALOG, engine);
  AgsAgentDialog *self = AGS_AGENT_DIALOG (dialog);

  self->machine = g_strdup (machine);
  if (g_set_object (&self->edited, edited))
    {
      g_object_set (self, "title", _ ("Edit Agent"), "submit-label", _ ("_Save"), NULL);
      gtk_editable_set_text (self->name, ags_server_get_record (edited)->name);
      gtk_editable_set_text (self->command, ags_server_get_record (edited)->address);
    }

  return dialog;
}
