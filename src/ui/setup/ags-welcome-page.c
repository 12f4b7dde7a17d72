/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-welcome-page.h"

#include <glib/gi18n.h>

#include "ui/setup/ags-choice.h"

struct _AgsWelcomePage
{
  AdwBin parent_instance;

  GtkBox *choices;
};

G_DEFINE_FINAL_TYPE (AgsWelcomePage, ags_welcome_page, ADW_TYPE_BIN)

static void
add_choice (AgsWelcomePage *self, const char *action, const char *icon_name, const char *title,
            const char *subtitle)
{
  GtkWidget *choice = ags_choice_new (icon_name, title, subtitle);

  gtk_actionable_set_action_name (GTK_ACTIONABLE (choice), action);
  gtk_box_append (self->choices, choice);
}

static gboolean
ags_welcome_page_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (
      gtk_widget_get_first_child (GTK_WIDGET (AGS_WELCOME_PAGE (widget)->choices)));
}

static void
ags_welcome_page_class_init (AgsWelcomePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->grab_focus = ags_welcome_page_grab_focus;

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/example/AgentShell/setup/ags-welcome-page.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsWelcomePage, choices);
}

static void
ags_welcome_page_init (AgsWelcomePage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));

  add_choice (self, "win.start-local", "computer-symbolic", _ ("Agent on This Computer"),
              _ ("Claude Code, Codex, Gemini CLI or another"));
  add_choice (self, "win.add-machine", "network-server-symbolic", _ ("Add a Machine"),
              _ ("Run agents on another computer, over SSH"));
  add_choice (self, "win.connect", "network-transmit-receive-symbolic", _ ("Connect to a Server"),
              _ ("Use an agent that is already running"));
  add_choice (self, "win.demo", "media-playback-start-symbolic", _ ("Try the Demo"),
              _ ("A scripted tour that needs no account"));
}
