/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-machine-dialog.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "host/ags-ssh-destination.h"
#include "ui/machines/ags-machine-sign-in.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

/* Typing brings up the rest. */
#define MAX_SUGGESTIONS 6

struct _AgsMachineDialog
{
  AgsFormDialog parent_instance;

  GtkEditable *destination;
  GtkLabel *advice;
  GtkWidget *suggestion_group;
  GtkListBox *suggestions;

  GStrv configured;
};

G_DEFINE_FINAL_TYPE (AgsMachineDialog, ags_machine_dialog, AGS_TYPE_FORM_DIALOG)

static guint added_signal;

/* What precedes the host: “user@”, or nothing. */
static char *
dup_user (AgsMachineDialog *self)
{
  const char *text = gtk_editable_get_text (self->destination), *at = strrchr (text, '@');

  return g_strndup (text, at != NULL ? at + 1 - text : 0);
}

static void
suggestion_chosen_cb (AgsMachineDialog *self, GtkWidget *button)
{
  g_autofree char *user = dup_user (self);
  g_autofree char *text = g_strconcat (user, g_object_get_data (G_OBJECT (button), "host"), NULL);

  gtk_widget_grab_focus (GTK_WIDGET (self->destination));
  gtk_editable_set_text (self->destination, text);
  ags_form_dialog_submit (AGS_FORM_DIALOG (self));
}

/* Unlike a row, a button can be pressed by assistive technology. */
static void
add_suggestion (AgsMachineDialog *self, const char *host)
{
  g_autofree char *title = g_markup_escape_text (host, -1);
  GtkWidget *button =
      g_object_new (GTK_TYPE_BUTTON, "icon-name", "go-next-symbolic", "has-frame", FALSE, "valign",
                    GTK_ALIGN_CENTER, "can-focus", FALSE, "can-target", FALSE, NULL);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "title", title, "title-lines", 1,
                                    "activatable", TRUE, NULL);

  ags_widget_set_accessible_label (button, host);
  g_object_set_data_full (G_OBJECT (button), "host", g_strdup (host), g_free);
  g_object_set_data (G_OBJECT (row), "host", g_object_get_data (G_OBJECT (button), "host"));
  AGS_WATCH (self, button, "clicked", suggestion_chosen_cb);
  AGS_WATCH (self, row, "activated", suggestion_chosen_cb);
  adw_action_row_add_prefix (row, ags_decorative_icon_new ("network-server-symbolic"));
  adw_action_row_add_suffix (row, button);
  gtk_list_box_append (self->suggestions, GTK_WIDGET (row));
}

static void
suggest (AgsMachineDialog *self)
{
  AgsEngine *engine = ags_form_dialog_get_engine (AGS_FORM_DIALOG (self));
  g_autofree char *user = dup_user (self);
  const char *typed = gtk_editable_get_text (self->destination) + strlen (user);
  g_autofree char *wanted = g_strstrip (g_utf8_casefold (typed, -1));
  GtkListBoxRow *row;
  guint count = 0;

  while ((row = gtk_list_box_get_row_at_index (self->suggestions, 0)) != NULL)
    gtk_list_box_remove (self->suggestions, GTK_WIDGET (row));

  for (GStrv host = self->configured; host != NULL && *host != NULL && count < MAX_SUGGESTIONS;
       host++)
    {
      g_autofree char *folded = g_utf8_casefold (*host, -1);

      if (strstr (folded, wanted) != NULL && !g_str_equal (*host, typed)
          && (*user != '\0' || ags_engine_find_machine (engine, *host) == NULL))
        {
          add_suggestion (self, *host);
          count++;
        }
    }
  gtk_widget_set_visible (self->suggestion_group, count > 0);
}

static void
destination_changed_cb (AgsMachineDialog *self)
{
  suggest (self);
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self),
                                !ags_text_is_blank (gtk_editable_get_text (self->destination)));
}

static void
read_configuration (gpointer data)
{
  g_autoptr (AgsMachineDialog) self = g_object_ref (data);

  self->configured = ags_ssh_list_configured ();
  if (!ags_form_dialog_is_closed (AGS_FORM_DIALOG (self)))
    suggest (self);
}

static void
add (gpointer data)
{
  g_autoptr (AgsFormDialog) dialog = g_object_ref (data);
  AgsMachineDialog *self = data;
  g_autoptr (AgsMachine) machine = NULL;
  g_autoptr (GError) error = NULL;

  ags_form_dialog_show_progress (dialog, _ ("Connecting…"));
  machine = ags_sign_in_to_machine (GTK_WIDGET (self), ags_form_dialog_get_engine (dialog),
                                    gtk_editable_get_text (self->destination), &error);
  if (ags_form_dialog_is_closed (dialog))
    return;

  if (machine != NULL)
    {
      ags_form_dialog_close (dialog);
      g_signal_emit (self, added_signal, 0, machine);
    }
  else if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ags_form_dialog_fail (dialog, NULL, NULL);
  else
    ags_form_dialog_fail (dialog, error->message, GTK_WIDGET (self->destination));
}

static void
ags_machine_dialog_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  ags_fiber_start (cancellable, add, dialog);
}

static void
ags_machine_dialog_finalize (GObject *object)
{
  g_strfreev (AGS_MACHINE_DIALOG (object)->configured);

  G_OBJECT_CLASS (ags_machine_dialog_parent_class)->finalize (object);
}

static void
ags_machine_dialog_class_init (AgsMachineDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_machine_dialog_finalize;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_machine_dialog_submit;

  added_signal = AGS_SIGNAL (klass, "added", 1, AGS_TYPE_MACHINE);

  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-machine-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsMachineDialog, destination);
  gtk_widget_class_bind_template_child (widget_class, AgsMachineDialog, advice);
  gtk_widget_class_bind_template_child (widget_class, AgsMachineDialog, suggestion_group);
  gtk_widget_class_bind_template_child (widget_class, AgsMachineDialog, suggestions);
  gtk_widget_class_bind_template_callback (widget_class, destination_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ags_form_dialog_submit);
}

static void
ags_machine_dialog_init (AgsMachineDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ags_label_mark_command (self->advice, "ada@example.org");
  ags_form_dialog_set_first_field (AGS_FORM_DIALOG (self), GTK_WIDGET (self->destination));
}

AgsFormDialog *
ags_machine_dialog_new (AgsEngine *engine)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_MACHINE_DIALOG, engine);

  ags_fiber_start (NULL, read_configuration, dialog);
  return dialog;
}
