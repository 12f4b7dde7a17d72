/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-opening-failure.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "sync/ags-engine.h"
#include "sync/ags-local-server.h"
#include "ui/setup/ags-command-view.h"
#include "ui/widgets/ags-compat.h"
#include "ui/widgets/ags-widget-util.h"

struct _AgsOpeningFailure
{
  AdwBin parent_instance;

  AdwStatusPage *page;
  GtkLabel *details;
  AgsCommandView *install_command;
  GtkWidget *buttons; /* each has its detail as its id */
};

G_DEFINE_FINAL_TYPE (AgsOpeningFailure, ags_opening_failure, ADW_TYPE_BIN)

static guint chosen_signal;

static void
clicked_cb (AgsOpeningFailure *self, GtkBuildable *button)
{
  g_signal_emit (self, chosen_signal,
                 g_quark_from_string (gtk_buildable_get_buildable_id (button)));
}

static void
offer (AgsOpeningFailure *self, const char *remedy)
{
  /* A stray key must not be what gives a secret away, or starts a stranger's program. */
  gboolean is_risky = g_str_equal (remedy, "cleartext") || g_str_equal (remedy, "trust");

  for (GtkWidget *button = gtk_widget_get_first_child (self->buttons); button != NULL;
       button = gtk_widget_get_next_sibling (button))
    {
      const char *id = gtk_buildable_get_buildable_id (GTK_BUILDABLE (button));

      gtk_widget_set_visible (button, g_str_equal (id, remedy) || g_str_equal (id, "cancel"));
      if (g_str_equal (id, remedy) && !is_risky)
        gtk_widget_grab_focus (button);
    }
}

static void
ags_opening_failure_class_init (AgsOpeningFailureClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  chosen_signal =
      g_signal_new ("chosen", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST | G_SIGNAL_DETAILED, 0,
                    NULL, NULL, NULL, G_TYPE_NONE, 0);

  g_type_ensure (AGS_TYPE_COMMAND_VIEW);
  gtk_widget_class_set_template_from_resource (
      widget_class, "/org/example/AgentShell/setup/ags-opening-failure.ui");
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningFailure, page);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningFailure, buttons);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningFailure, details);
  gtk_widget_class_bind_template_child (widget_class, AgsOpeningFailure, install_command);
  gtk_widget_class_bind_template_callback (widget_class, clicked_cb);
}

static void
ags_opening_failure_init (AgsOpeningFailure *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ags_opening_failure_show (AgsOpeningFailure *self, const GError *error, AgsOpeningStage stage,
                          gboolean has_address)
{
  gboolean lacks_agent =
      stage == AGS_OPENING_DEMO && g_error_matches (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND);
  const char *title = _ ("Can’t Open the Session");
  /* After its first line may come a program’s words, or a command to copy. */
  g_auto (GStrv) lines = g_strsplit (error->message, "\n", 2);
  const char *description = lines[0];
  const char *icon_name = "dialog-warning-symbolic";
  const char *remedy = "retry";

  if (has_address && g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    {
      title = _ ("Sign-In Required");
      icon_name = "dialog-password-symbolic";
      remedy = "sign-in";
    }
  else if (ags_error_get_certificate (error) != NULL)
    {
      title = _ ("Unknown Certificate");
      icon_name = "channel-insecure-symbolic";
      remedy = "review";
    }
  else if (g_error_matches (error, AGS_CONSENT_ERROR, AGS_CONSENT_ERROR_CLEARTEXT))
    {
      title = _ ("Connection Not Encrypted");
      icon_name = "channel-insecure-symbolic";
      remedy = "cleartext";
    }
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_UNASKED))
    {
      title = _ ("Trust This Folder?");
      icon_name = "folder-symbolic";
      remedy = "trust";
    }
  else if (stage == AGS_OPENING_CONNECTION)
    {
      title = _ ("Can’t Connect");
      icon_name = "network-offline-symbolic";
    }
  else if (lacks_agent)
    {
      title = _ ("The Demo Needs OpenCode");
      icon_name = "ags-terminal-symbolic";
      description = _ ("Run this in a terminal to install it, and then retry.");
      ags_command_view_set_command (self->install_command,
                                    ags_local_server_get_demo_kind ()->install_command);
    }
  else if (stage == AGS_OPENING_DEMO)
    title = _ ("Can’t Start the Demo");
  else if (stage == AGS_OPENING_AGENT)
    {
      title = _ ("Can’t Start the Agent");
      remedy = "choose";
    }

  ags_status_page_show (self->page, icon_name, title, description);
  ags_label_show_text (self->details, lines[0] != NULL ? lines[1] : NULL);
  gtk_widget_set_visible (GTK_WIDGET (self->install_command), lacks_agent);
  offer (self, remedy);
  ags_compat_announce (GTK_WIDGET (self), error->message);
}
