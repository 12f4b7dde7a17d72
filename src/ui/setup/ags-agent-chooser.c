/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-agent-chooser.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "sync/ags-agents.h"
#include "ui/setup/ags-agent-dialog.h"
#include "ui/setup/ags-agent-row.h"
#include "ui/setup/ags-command-view.h"
#include "ui/setup/ags-machine-picker.h"
#include "ui/setup/ags-options.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsAgentChooser
{
  GtkBox parent_instance;

  AgsMachinePicker *machines;
  GtkWidget *add_button;
  AgsOptions *options;
  GtkWidget *advice;
  GtkLabel *advice_label;
  AgsCommandView *install_command;

  AgsEngine *engine;
  gboolean has_servers;
  GSignalGroup *host_signals;
  GPtrArray *items; /* an option’s value is its index here */
  gboolean is_users_choice;
  gboolean is_choosing;
  gboolean is_guessing;
  gpointer guess;
};

G_DEFINE_FINAL_TYPE (AgsAgentChooser, ags_agent_chooser, GTK_TYPE_BOX)

/* NULL for this computer. */
static const char *
get_destination (AgsAgentChooser *self)
{
  AgsMachine *machine = ags_agent_chooser_get_machine (self);

  return machine != NULL ? ags_machine_get_destination (machine) : NULL;
}

static gpointer
get_chosen (AgsAgentChooser *self)
{
  const char *value = ags_options_get_chosen (self->options);

  return value != NULL ? self->items->pdata[g_ascii_strtoull (value, NULL, 10)] : NULL;
}

static void
choose (AgsAgentChooser *self, gpointer item)
{
  g_autofree char *value = NULL;
  guint index;

  if (g_ptr_array_find (self->items, item, &index))
    value = g_strdup_printf ("%u", index);
  self->is_choosing = TRUE;
  ags_options_choose (self->options, value);
  self->is_choosing = FALSE;
}

static gboolean
is_missing (gpointer item)
{
  return AGS_IS_LOCAL_AGENT (item) && ags_local_agent_get_state (item) == AGS_AGENT_MISSING;
}

static void
show_choice (AgsAgentChooser *self)
{
  gpointer item = get_chosen (self);
  const AgsProtocol *missing = is_missing (item) ? ags_local_agent_get_protocol (item) : NULL;
  gboolean needs_command = missing != NULL && missing->install_command != NULL;

  self->is_guessing &= item == self->guess;
  gtk_widget_set_visible (self->advice, needs_command);
  if (needs_command)
    ags_command_view_set_command (self->install_command, missing->install_command);
  g_signal_emit_by_name (self, "changed");
}

static void
chosen_cb (AgsAgentChooser *self)
{
  self->is_users_choice |= !self->is_choosing;
  show_choice (self);
}

static void
guess (AgsAgentChooser *self)
{
  guint index = 0;

  if (!self->is_guessing || self->items->len == 0)
    return;

  while (index < self->items->len && is_missing (self->items->pdata[index]))
    index++;
  self->guess = self->items->pdata[index % self->items->len];
  choose (self, self->guess);
}

static void
state_changed_cb (AgsAgentChooser *self, GParamSpec *pspec, AgsLocalAgent *agent)
{
  /* Should that fail, the choice stays with the reason. */
  self->is_guessing &= ags_local_agent_get_state (agent) != AGS_AGENT_INSTALLING;
  guess (self);
  if (agent == get_chosen (self))
    show_choice (self);
}

static void
check_agents (AgsAgentChooser *self)
{
  for (guint i = 0; i < self->items->len; i++)
    if (AGS_IS_LOCAL_AGENT (self->items->pdata[i]))
      ags_local_agent_check (self->items->pdata[i]);
}

static void
add_agent (AgsAgentChooser *self, AgsLocalAgent *agent)
{
  g_autofree char *value = g_strdup_printf ("%u", self->items->len);

  g_ptr_array_add (self->items, g_object_ref (agent));
  ags_options_add_row (self->options, value, ags_local_agent_get_name (agent),
                       ags_agent_row_new (self->engine, agent));
  AGS_WATCH (self, agent, "notify::state", state_changed_cb);
}

static void
add_server (AgsAgentChooser *self, AgsServer *server)
{
  g_autofree char *value = g_strdup_printf ("%u", self->items->len);
  const AgsServerRecord *record = ags_server_get_record (server);

  g_ptr_array_add (self->items, g_object_ref (server));
  ags_options_add (self->options, value, record->name,
                   record->origin == AGS_ORIGIN_DEMO ? _ ("Scripted demo")
                                                     : ags_protocol_of (server)->name);
}

static void
clear_items (AgsAgentChooser *self)
{
  g_signal_handlers_block_by_func (self->options, chosen_cb, self);
  ags_options_clear (self->options);
  g_signal_handlers_unblock_by_func (self->options, chosen_cb, self);
  for (guint i = 0; i < self->items->len; i++)
    g_signal_handlers_disconnect_by_func (self->items->pdata[i], state_changed_cb, self);
  g_ptr_array_set_size (self->items, 0);
}

static void
list_items (AgsAgentChooser *self, gpointer chosen)
{
  gboolean can_start = ags_get_sandbox () != AGS_SANDBOX_CLOSED;
  AgsMachine *machine = ags_agent_chooser_get_machine (self);
  g_autoptr (GPtrArray) agents = ags_engine_list_agents (self->engine, get_destination (self));
  AgsKeyedList *servers = ags_engine_get_servers (self->engine);
  g_autofree char *advice =
      /* Translators: %s is the name of a machine. */
      machine != NULL ? g_strdup_printf (_ ("To install it, run this in a terminal on “%s”:"),
                                         ags_machine_get_name (machine))
                      : g_strdup (_ ("To install it, run this in a terminal:"));

  ags_label_show_text (self->advice_label, advice);
  g_signal_group_set_target (self->host_signals, ags_get_host (get_destination (self)));

  for (guint i = 0; self->has_servers && machine == NULL && i < ags_keyed_list_get_size (servers);
       i++)
    if (!can_start
        || ags_engine_get_agent_of (self->engine, ags_keyed_list_get (servers, i)) == NULL)
      add_server (self, ags_keyed_list_get (servers, i));
  for (guint i = 0; can_start && i < agents->len; i++)
    add_agent (self, agents->pdata[i]);

  choose (self, chosen);
  self->is_guessing = get_chosen (self) == NULL;
  guess (self);
  check_agents (self);
}

static void
machine_changed_cb (AgsAgentChooser *self)
{
  clear_items (self);
  self->is_users_choice = FALSE;
  list_items (self, NULL);
}

static void
added_cb (AgsAgentChooser *self, AgsServer *server)
{
  AgsLocalAgent *agent = ags_engine_get_agent_of (self->engine, server);

  add_agent (self, agent);
  choose (self, agent);
  self->is_users_choice = TRUE;
}

static void
add_cb (AgsAgentChooser *self)
{
  AgsFormDialog *dialog = ags_agent_dialog_new (self->engine, get_destination (self), NULL);

  AGS_WATCH (self, dialog, "connected", added_cb);
  ags_form_dialog_present (dialog, GTK_WIDGET (self));
}

static void
ags_agent_chooser_dispose (GObject *object)
{
  g_clear_object (&AGS_AGENT_CHOOSER (object)->host_signals);

  G_OBJECT_CLASS (ags_agent_chooser_parent_class)->dispose (object);
}

static void
ags_agent_chooser_finalize (GObject *object)
{
  g_clear_object (&AGS_AGENT_CHOOSER (object)->engine);
  g_ptr_array_unref (AGS_AGENT_CHOOSER (object)->items);

  G_OBJECT_CLASS (ags_agent_chooser_parent_class)->finalize (object);
}

static void
ags_agent_chooser_class_init (AgsAgentChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ags_agent_chooser_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_agent_chooser_finalize;

  AGS_SIGNAL (klass, "changed", 0);

  g_type_ensure (AGS_TYPE_COMMAND_VIEW);
  g_type_ensure (AGS_TYPE_MACHINE_PICKER);
  g_type_ensure (AGS_TYPE_OPTIONS);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-agent-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsAgentChooser, machines);
  gtk_widget_class_bind_template_child (widget_class, AgsAgentChooser, add_button);
  gtk_widget_class_bind_template_child (widget_class, AgsAgentChooser, options);
  gtk_widget_class_bind_template_child (widget_class, AgsAgentChooser, advice);
  gtk_widget_class_bind_template_child (widget_class, AgsAgentChooser, advice_label);
  gtk_widget_class_bind_template_child (widget_class, AgsAgentChooser, install_command);
  gtk_widget_class_bind_template_callback (widget_class, add_cb);
  gtk_widget_class_bind_template_callback (widget_class, chosen_cb);
  gtk_widget_class_bind_template_callback (widget_class, check_agents);
}

static void
ags_agent_chooser_init (AgsAgentChooser *self)
{
  self->items = g_ptr_array_new_with_free_func (g_object_unref);
  self->host_signals = g_signal_group_new (AGS_TYPE_HOST);
  g_signal_group_connect_swapped (self->host_signals, "reached", G_CALLBACK (check_agents), self);
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_agent_chooser_fill (AgsAgentChooser *self, AgsEngine *engine, gboolean has_servers,
                        gpointer chosen)
{
  gboolean can_start = ags_get_sandbox () != AGS_SANDBOX_CLOSED;

  self->engine = g_object_ref (engine);
  self->has_servers = has_servers;
  gtk_widget_set_visible (self->add_button, can_start);
  gtk_widget_set_visible (GTK_WIDGET (self->machines), can_start);

  if (can_start && AGS_IS_SERVER (chosen))
    chosen = (gpointer) ags_engine_get_agent_of (engine, chosen) ?: chosen;
  if (can_start)
    ags_machine_picker_fill (self->machines, engine,
                             AGS_IS_LOCAL_AGENT (chosen) ? ags_engine_find_machine (
                                 engine, ags_local_agent_get_machine (chosen))
                             : AGS_IS_MACHINE (chosen) ? chosen
                                                       : NULL);
  AGS_WATCH (self, self->machines, "notify::machine", machine_changed_cb);
  list_items (self, chosen);
}

AgsMachine *
ags_agent_chooser_get_machine (AgsAgentChooser *self)
{
  return ags_machine_picker_get_machine (self->machines);
}

void
ags_agent_chooser_follow_folder (AgsAgentChooser *self, const char *folder)
{
  AgsLocalAgent *last;

  if (self->is_users_choice || self->is_choosing || folder == NULL
      || ags_agent_chooser_get_agent (self) == NULL)
    return;

  last = ags_engine_get_agent_of (
      self->engine, ags_engine_find_last_server (self->engine, get_destination (self), folder));
  if (last != NULL && !is_missing (last))
    {
      self->is_guessing = FALSE;
      choose (self, last);
    }
}

AgsLocalAgent *
ags_agent_chooser_get_agent (AgsAgentChooser *self)
{
  return AGS_IS_LOCAL_AGENT (get_chosen (self)) ? get_chosen (self) : NULL;
}

AgsServer *
ags_agent_chooser_get_server (AgsAgentChooser *self)
{
  return AGS_IS_SERVER (get_chosen (self)) ? get_chosen (self) : NULL;
}

gboolean
ags_agent_chooser_is_complete (AgsAgentChooser *self)
{
  AgsLocalAgent *agent = ags_agent_chooser_get_agent (self);

  return agent != NULL
             ? !is_missing (agent) && ags_local_agent_get_state (agent) != AGS_AGENT_INSTALLING
                   && ags_local_agent_get_state (agent) != AGS_AGENT_OUT_OF_REACH
             : get_chosen (self) != NULL;
}
