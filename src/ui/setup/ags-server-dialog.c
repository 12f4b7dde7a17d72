/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/setup/ags-server-dialog.h"

#include <glib/gi18n.h>

#include "sync/ags-machine.h"
#include "ui/setup/ags-agent-dialog.h"
#include "ui/setup/ags-connect-dialog.h"
#include "ui/widgets/ags-compat.h"

typedef struct
{
  AgsEngine *engine;
  AgsServer *server;
  GtkCheckButton *erase;
} Removal;

static void
free_removal (gpointer data, GClosure *closure)
{
  Removal *removal = data;

  g_object_unref (removal->engine);
  g_object_unref (removal->server);
  g_object_unref (removal->erase);
  g_free (removal);
}

static void
removal_confirmed_cb (Removal *removal)
{
  ags_engine_remove_server (removal->engine, removal->server,
                            gtk_check_button_get_active (removal->erase));
}

static GtkCheckButton *
new_erase_button (AgsEngine *engine)
{
  const char *text = ags_engine_has_set_aside (engine)
                         ? _ ("_Erase its history and drafts from this computer, and the damaged "
                              "history that was set aside")
                         : _ ("_Erase its history and drafts from this computer");
  GtkWidget *button = gtk_check_button_new ();
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", text, "use-underline", TRUE, "wrap",
                                   TRUE, "xalign", 0.0, "mnemonic-widget", button, NULL);

  gtk_widget_set_margin_start (label, 6);
  gtk_check_button_set_child (GTK_CHECK_BUTTON (button), label);
  gtk_widget_set_halign (button, GTK_ALIGN_CENTER);
  return GTK_CHECK_BUTTON (button);
}

void
ags_server_dialog_present (GtkWidget *parent, AgsEngine *engine, AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  gboolean has_command = record->origin == AGS_ORIGIN_LOCAL && record->address != NULL;

  ags_form_dialog_present (has_command ? ags_agent_dialog_new (engine, record->machine, server)
                                       : ags_connect_dialog_new_for_server (engine, server),
                           parent);
}

void
ags_server_dialog_remove (GtkWidget *parent, AgsEngine *engine, AgsServer *server)
{
  const AgsServerRecord *record = ags_server_get_record (server);
  g_autofree char *name = ags_server_dup_full_name (server);
  /* Translators: %s is the name of a server. */
  g_autofree char *heading = g_strdup_printf (_ ("Remove “%s”?"), name);
  Removal removal = { g_object_ref (engine), g_object_ref (server),
                      g_object_ref_sink (new_erase_button (engine)) };
  GObject *dialog = ags_compat_confirm (
      parent, heading,
      record->origin == AGS_ORIGIN_REMOTE
          ? _ ("Its saved password and headers will be deleted, and its sessions will stay on the "
               "server. What you do not erase comes back if you add it again.")
          : _ ("The agent will be stopped, and will keep its own sessions. What you do not erase "
               "comes back if you start it again."),
      _ ("_Remove"));

  g_object_set (dialog, "extra-child", removal.erase, NULL);
  g_signal_connect_data (dialog, "response::confirm", G_CALLBACK (removal_confirmed_cb),
                         g_memdup2 (&removal, sizeof removal), free_removal, G_CONNECT_SWAPPED);
}
