/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-setup-note.h"

#include <glib/gi18n.h>

#include "ui/widgets/ags-chat-widgets.h"

struct _AgsSetupNote
{
  GtkBox parent_instance;

  GtkImage *icon;
  GtkLabel *label;
};

G_DEFINE_FINAL_TYPE (AgsSetupNote, ags_setup_note, GTK_TYPE_BOX)

static char *
describe_sign_in (AgsServer *server, const AgsAgentInfo *agent)
{
  if (agent->sign_in_command == NULL)
    return g_strdup (_ ("Sign in to a provider in the agent’s own settings."));

  if (ags_server_get_record (server)->origin == AGS_ORIGIN_REMOTE)
    /* Translators: “one” is a provider of models, and %s is a command. */
    return g_strdup_printf (_ ("To sign in to one, run “%s” on the server."),
                            agent->sign_in_command);

  /* Translators: “one” is a provider of models, and %s is a command. */
  return g_strdup_printf (_ ("To sign in to one, run “%s” in a terminal."), agent->sign_in_command);
}

static char *
describe (AgsServer *server, const AgsSetup *setup)
{
  g_autofree char *trouble = NULL;
  g_autofree char *remedy = NULL;
  AgsAgentInfo agent;

  if (ags_server_get_record (server)->origin == AGS_ORIGIN_DEMO)
    return g_strdup (_ ("This is a demo: the replies are scripted."));

  ags_engine_get_server_agent (server, &agent);
  if (setup == NULL || (setup->model != NULL && !setup->hosted_fallback))
    return g_strdup (agent.caveat);

  if (setup->model == NULL)
    /* Translators: %s is the name of an agent. */
    trouble = g_strdup_printf (_ ("%s has no working model provider."), agent.name);
  else
    trouble = g_strdup_printf (
        /* Translators: %s is the name of an agent. */
        _ ("With no provider of your own, %s sends your messages to a model hosted by its makers."),
        agent.name);

  remedy = describe_sign_in (server, &agent);
  return g_strjoin (" ", trouble, remedy, NULL);
}

static void
ags_setup_note_class_init (AgsSetupNoteClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_css_name (widget_class, "setupnote");
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/composer/ags-setup-note.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsSetupNote, icon);
  gtk_widget_class_bind_template_child (widget_class, AgsSetupNote, label);
}

static void
ags_setup_note_init (AgsSetupNote *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_setup_note_update (AgsSetupNote *self, AgsServer *server, const AgsSetup *setup)
{
  g_autofree char *text = describe (server, setup);
  gboolean is_warning = setup != NULL && setup->model == NULL;

  gtk_widget_set_visible (GTK_WIDGET (self), text != NULL);
  if (text == NULL || g_str_equal (text, gtk_label_get_label (self->label)))
    return;

  gtk_label_set_label (self->label, text);
  gtk_image_set_from_icon_name (self->icon,
                                is_warning ? "dialog-warning-symbolic" : "ags-info-symbolic");
  ags_widget_set_css_class (GTK_WIDGET (self), "warning", is_warning);
}
