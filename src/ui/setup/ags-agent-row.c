/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-agent-row.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "ui/setup/ags-sign-in-dialog.h"
#include "ui/widgets/ags-text.h"

#define MAX_DETAIL_BYTES 600
#define MAX_DETAIL_LINES 8

struct _AgsAgentRow
{
  AdwActionRow parent_instance;

  GtkSpinner *spinner;
  GtkButton *button;

  AgsEngine *engine;
  AgsLocalAgent *agent;
};

G_DEFINE_FINAL_TYPE (AgsAgentRow, ags_agent_row, ADW_TYPE_ACTION_ROW)

static const struct
{
  const char *state;
  const char *remedy;
} words[] = {
  [AGS_AGENT_UNKNOWN] = { N_ ("Checking…") },
  [AGS_AGENT_MISSING] = { N_ ("Not installed"), N_ ("Install") },
  [AGS_AGENT_INSTALLING] = { N_ ("Installing…"), N_ ("Cancel") },
  [AGS_AGENT_CHECKING] = { N_ ("Checking…") },
  [AGS_AGENT_READY] = { N_ ("Ready") },
  [AGS_AGENT_SIGNED_OUT] = { N_ ("Needs signing in"), N_ ("Sign In") },
  [AGS_AGENT_BROKEN] = { N_ ("Does not start"), N_ ("Retry") },
  [AGS_AGENT_OUT_OF_REACH] = { N_ ("Not connected") },
};

static void
update (AgsAgentRow *self)
{
  AgsAgentState state = ags_local_agent_get_state (self->agent);
  const char *detail = ags_local_agent_get_detail (self->agent);
  g_autofree char *brief =
      detail != NULL ? ags_text_shorten (detail, MAX_DETAIL_BYTES, MAX_DETAIL_LINES) : NULL;
  g_autofree char *subtitle = g_strjoin (" · ", _ (words[state].state), brief, NULL);
  g_autofree char *markup = g_markup_escape_text (subtitle, -1);
  gboolean has_remedy = words[state].remedy != NULL
                        && (state != AGS_AGENT_MISSING
                            || ags_local_agent_get_protocol (self->agent)->package != NULL);

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self), markup);
  gtk_spinner_set_spinning (self->spinner, state == AGS_AGENT_INSTALLING);
  gtk_widget_set_visible (GTK_WIDGET (self->spinner), state == AGS_AGENT_INSTALLING);
  gtk_widget_set_visible (GTK_WIDGET (self->button), has_remedy);
  if (has_remedy)
    gtk_button_set_label (self->button, _ (words[state].remedy));
}

static void
clicked_cb (AgsAgentRow *self)
{
  gtk_widget_activate (adw_action_row_get_activatable_widget (ADW_ACTION_ROW (self)));

  switch (ags_local_agent_get_state (self->agent))
    {
    case AGS_AGENT_MISSING:
      ags_local_agent_install (self->agent);
      break;
    case AGS_AGENT_INSTALLING:
      ags_local_agent_cancel (self->agent);
      break;
    case AGS_AGENT_SIGNED_OUT:
      ags_form_dialog_present (ags_sign_in_dialog_new (self->engine, self->agent),
                               GTK_WIDGET (self));
      break;
    default:
      ags_local_agent_check (self->agent);
    }
}

static void
ags_agent_row_finalize (GObject *object)
{
  g_object_unref (AGS_AGENT_ROW (object)->engine);
  g_object_unref (AGS_AGENT_ROW (object)->agent);

  G_OBJECT_CLASS (ags_agent_row_parent_class)->finalize (object);
}

static void
ags_agent_row_class_init (AgsAgentRowClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_agent_row_finalize;
}

static void
ags_agent_row_init (AgsAgentRow *self)
{
  self->spinner = GTK_SPINNER (gtk_spinner_new ());
  self->button = g_object_new (GTK_TYPE_BUTTON, "valign", GTK_ALIGN_CENTER, NULL);
  g_signal_connect_swapped (self->button, "clicked", G_CALLBACK (clicked_cb), self);
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), GTK_WIDGET (self->spinner));
  adw_action_row_add_suffix (ADW_ACTION_ROW (self), GTK_WIDGET (self->button));
}

AdwActionRow *
ags_agent_row_new (AgsEngine *engine, AgsLocalAgent *agent)
{
  AgsAgentRow *self = g_object_new (AGS_TYPE_AGENT_ROW, NULL);

  self->engine = g_object_ref (engine);
  self->agent = g_object_ref (agent);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button),
                                  GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  ags_local_agent_get_name (agent), -1);
  AGS_WATCH (self, agent, "notify", update);
  update (self);
  return ADW_ACTION_ROW (self);
}
