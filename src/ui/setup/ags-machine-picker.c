/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-machine-picker.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "ui/machines/ags-machine-sign-in.h"
#include "ui/setup/ags-machine-dialog.h"
#include "ui/widgets/ags-text.h"
#include "ui/widgets/ags-widget-util.h"

#define MAX_PROBLEM_BYTES 600
#define MAX_PROBLEM_LINES 8

struct _AgsMachinePicker
{
  AdwBin parent_instance;

  AdwComboRow *choice; /* this computer, and then the engine’s machines */
  GtkWidget *trouble;
  GtkLabel *problem;
  GtkButton *remedy_button;

  AgsEngine *engine;
  AgsMachine *machine;
  GSignalGroup *machine_signals;
  GCancellable *reaching;
  gboolean is_listing;
};

G_DEFINE_FINAL_TYPE (AgsMachinePicker, ags_machine_picker, ADW_TYPE_BIN)

static void
show_state (AgsMachinePicker *self)
{
  AgsMachineState state = self->machine ? ags_machine_get_state (self->machine) : AGS_MACHINE_IDLE;
  const char *problem = self->machine != NULL ? ags_machine_get_problem (self->machine) : NULL;
  g_autofree char *brief = ags_text_shorten (problem ?: "", MAX_PROBLEM_BYTES, MAX_PROBLEM_LINES);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->choice),
                               state == AGS_MACHINE_CONNECTING ? _ ("Connecting…") : "");
  gtk_widget_set_visible (self->trouble, problem != NULL);
  ags_label_show_text (self->problem, brief);
  gtk_button_set_label (self->remedy_button,
                        state == AGS_MACHINE_SIGNED_OUT ? _ ("Sign In") : _ ("Retry"));
}

static void
reach (gpointer machine)
{
  ags_machine_reach (machine, NULL, NULL, NULL);
}

static void
stop_reaching (AgsMachinePicker *self)
{
  g_cancellable_cancel (self->reaching);
  g_clear_object (&self->reaching);
}

static void
set_machine (AgsMachinePicker *self, AgsMachine *machine)
{
  if (!g_set_object (&self->machine, machine))
    return;

  stop_reaching (self);
  g_signal_group_set_target (self->machine_signals, machine);
  if (machine != NULL)
    {
      self->reaching = g_cancellable_new ();
      ags_fiber_start (self->reaching, reach, machine);
    }
  show_state (self);
  g_object_notify (G_OBJECT (self), "machine");
}

static void
selected_cb (AgsMachinePicker *self)
{
  guint index = adw_combo_row_get_selected (self->choice);

  if (!self->is_listing && self->engine != NULL)
    set_machine (self, index > 0
                           ? ags_keyed_list_get (ags_engine_get_machines (self->engine), index - 1)
                           : NULL);
}

/* One that is not among them is this computer. */
static void
list_machines (AgsMachinePicker *self, AgsMachine *chosen)
{
  AgsKeyedList *machines = ags_engine_get_machines (self->engine);
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);
  guint index;

  gtk_string_list_append (names, _ ("This Computer"));
  for (guint i = 0; i < ags_keyed_list_get_size (machines); i++)
    gtk_string_list_append (names, ags_machine_get_name (ags_keyed_list_get (machines, i)));

  self->is_listing = TRUE;
  adw_combo_row_set_model (self->choice, G_LIST_MODEL (names));
  if (chosen != NULL && ags_keyed_list_find (machines, chosen, &index))
    adw_combo_row_set_selected (self->choice, index + 1);
  self->is_listing = FALSE;
  selected_cb (self);
}

static void
machines_changed_cb (AgsMachinePicker *self)
{
  if (self->engine != NULL)
    list_machines (self, self->machine);
}

static void
add_cb (AgsMachinePicker *self)
{
  AgsFormDialog *dialog = ags_machine_dialog_new (self->engine);

  AGS_WATCH (self, dialog, "added", list_machines);
  ags_form_dialog_present (dialog, GTK_WIDGET (self));
}

static void
remedy_cb (AgsMachinePicker *self)
{
  /* The button is about to go. */
  gtk_widget_grab_focus (GTK_WIDGET (self->choice));
  ags_start_signing_in (GTK_WIDGET (self), self->engine, self->machine, FALSE);
}

static void
ags_machine_picker_dispose (GObject *object)
{
  AgsMachinePicker *self = AGS_MACHINE_PICKER (object);

  g_clear_object (&self->machine_signals);
  stop_reaching (self);
  g_clear_object (&self->machine);
  g_clear_object (&self->engine);

  G_OBJECT_CLASS (ags_machine_picker_parent_class)->dispose (object);
}

static void
ags_machine_picker_class_init (AgsMachinePickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_machine_picker_dispose;

  AGS_PROPERTY (klass, "machine", AGS_TYPE_MACHINE, ags_machine_picker_get_machine);

  gtk_widget_class_set_css_name (widget_class, "machinepicker");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-machine-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsMachinePicker, choice);
  gtk_widget_class_bind_template_child (widget_class, AgsMachinePicker, trouble);
  gtk_widget_class_bind_template_child (widget_class, AgsMachinePicker, problem);
  gtk_widget_class_bind_template_child (widget_class, AgsMachinePicker, remedy_button);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
  gtk_widget_class_bind_template_callback (widget_class, remedy_cb);
  gtk_widget_class_bind_template_callback (widget_class, selected_cb);
}

static void
ags_machine_picker_init (AgsMachinePicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->machine_signals = g_signal_group_new (AGS_TYPE_MACHINE);
  g_signal_group_connect_swapped (self->machine_signals, "notify", G_CALLBACK (show_state), self);
}

void
ags_machine_picker_fill (AgsMachinePicker *self, AgsEngine *engine, AgsMachine *chosen)
{
  self->engine = g_object_ref (engine);
  AGS_WATCH (self, ags_engine_get_machines (engine), "items-changed", machines_changed_cb);
  list_machines (self, chosen);
}

AgsMachine *
ags_machine_picker_get_machine (AgsMachinePicker *self)
{
  return self->machine;
}
