/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-machine-removal.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "ui/machines/ags-machine-sign-in.h"
#include "ui/setup/ags-options.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-text.h"

#define MAX_TOLD_BYTES 1500
#define MAX_TOLD_LINES 20

struct _AgsMachineRemoval
{
  AgsFormDialog parent_instance;

  AgsOptions *ways;

  GtkWidget *window; /* outlasts the dialog */
  AgsMachine *machine;
};

G_DEFINE_FINAL_TYPE (AgsMachineRemoval, ags_machine_removal, AGS_TYPE_FORM_DIALOG)

static void
forget (AgsMachineRemoval *removal)
{
  g_autoptr (AgsMachineRemoval) self = g_object_ref (removal);

  ags_form_dialog_close (AGS_FORM_DIALOG (self));
  ags_engine_remove_machine (ags_form_dialog_get_engine (AGS_FORM_DIALOG (self)), self->machine);
}

static void
offer_to_forget (AgsMachineRemoval *self, const char *heading, const GError *error)
{
  g_autofree char *cause = ags_text_shorten (error->message, MAX_TOLD_BYTES, MAX_TOLD_LINES);
  g_autofree char *body =
      g_strjoin ("\n\n", cause,
                 _ ("If you forget the machine anyway, what the app put there stays there."), NULL);

  AGS_WATCH (self, ags_compat_confirm (GTK_WIDGET (self), heading, body, _ ("_Forget Anyway")),
             "response::confirm", forget);
}

static void
tell_outcome (AgsMachineRemoval *self, GStrv left)
{
  /* Translators: %s is the name of a machine. */
  g_autofree char *done =
      g_strdup_printf (_ ("“%s” has been removed"), ags_machine_get_name (self->machine));
  g_autofree char *all = g_strjoinv ("\n\n", left);
  g_autofree char *body = ags_text_shorten (all, MAX_TOLD_BYTES, MAX_TOLD_LINES);

  if (*left != NULL)
    ags_compat_alert (self->window, _ ("Some Things Were Kept"), body);
  else
    gtk_widget_activate_action (self->window, "win.show-toast", "s", done);
}

static void
delete_and_forget (gpointer data)
{
  g_autoptr (AgsFormDialog) dialog = g_object_ref (data);
  AgsMachineRemoval *self = data;
  AgsEngine *engine = ags_form_dialog_get_engine (dialog);
  g_autoptr (AgsMachine) reached = NULL;
  g_autoptr (GError) error = NULL;
  g_auto (GStrv) left = NULL;

  ags_form_dialog_show_progress (dialog, _ ("Connecting…"));
  reached = ags_sign_in_to_machine (GTK_WIDGET (self), engine,
                                    ags_machine_get_destination (self->machine), &error);
  if (ags_form_dialog_is_closed (dialog))
    return;

  /* A link that has died unnoticed must not cost the machine its agents. */
  if (reached == NULL || !ags_host_check (ags_machine_get_host (reached), &error))
    g_clear_object (&reached);
  else if (!ags_form_dialog_is_closed (dialog))
    {
      ags_form_dialog_show_progress (dialog, _ ("Deleting…"));
      ags_engine_clear_machine (engine, reached, &left, &error);
    }
  if (ags_form_dialog_is_closed (dialog))
    return;

  if (left != NULL && error == NULL)
    {
      forget (self);
      tell_outcome (self, left);
      return;
    }

  ags_form_dialog_fail (dialog, NULL, NULL);
  if (!g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    offer_to_forget (self,
                     reached == NULL ? _ ("Nothing Was Deleted") : _ ("Not Everything Was Deleted"),
                     error);
}

static void
ags_machine_removal_submit (AgsFormDialog *dialog, AgsEngine *engine, GCancellable *cancellable)
{
  AgsMachineRemoval *self = AGS_MACHINE_REMOVAL (dialog);

  /* Another window may have been quicker. */
  if (g_str_equal (ags_options_get_chosen (self->ways), "delete")
      && ags_engine_find_machine (engine, ags_machine_get_destination (self->machine)) != NULL)
    ags_fiber_start (cancellable, delete_and_forget, self);
  else
    forget (self);
}

static void
ags_machine_removal_finalize (GObject *object)
{
  g_object_unref (AGS_MACHINE_REMOVAL (object)->machine);

  G_OBJECT_CLASS (ags_machine_removal_parent_class)->finalize (object);
}

static void
ags_machine_removal_class_init (AgsMachineRemovalClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_machine_removal_finalize;
  AGS_FORM_DIALOG_CLASS (klass)->submit = ags_machine_removal_submit;

  g_type_ensure (AGS_TYPE_OPTIONS);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-machine-removal.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsMachineRemoval, ways);
}

static void
add_way (AgsMachineRemoval *self, const char *value, const char *title, const char *subtitle)
{
  g_autofree char *markup = g_markup_escape_text (subtitle, -1);
  AdwActionRow *row = g_object_new (ADW_TYPE_ACTION_ROW, "subtitle", markup, NULL);

  ags_options_add_row (self->ways, value, title, row);
  adw_action_row_set_title_lines (row, 0);
}

static void
ags_machine_removal_init (AgsMachineRemoval *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  add_way (self, "delete", _ ("Delete What the App Put There"),
           _ ("Ends its agents, and deletes the relay, checkpoints, and the agents and worktrees "
              "that the app added. Worktrees with unsaved work are kept."));
  add_way (self, "forget", _ ("Only Forget the Machine"),
           _ ("Deletes nothing there, and needs no connection."));
  ags_options_choose (self->ways, "delete");
  ags_form_dialog_set_destructive (AGS_FORM_DIALOG (self));
  ags_form_dialog_set_complete (AGS_FORM_DIALOG (self), TRUE);
}

void
ags_machine_removal_present (GtkWidget *window, AgsEngine *engine, AgsMachine *machine)
{
  AgsFormDialog *dialog = ags_form_dialog_new (AGS_TYPE_MACHINE_REMOVAL, engine);

  AGS_MACHINE_REMOVAL (dialog)->window = window;
  AGS_MACHINE_REMOVAL (dialog)->machine = g_object_ref (machine);
  g_object_set (dialog, "subtitle", ags_machine_get_name (machine), NULL);
  ags_form_dialog_present (dialog, window);
}
