/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-quitting.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "sync/ags-parting.h"
#include "ui/widgets/ags-compat.h"

static void
stop_and_quit (gpointer data)
{
  g_autoptr (AgsEngine) engine = g_object_ref (data);

  ags_engine_stop_local_turns (engine);
  g_application_quit (g_application_get_default ());
}

/* Stopping may take a moment, in which nothing new should begin. */
static void
quit_cb (AgsEngine *engine)
{
  GtkApplication *application = GTK_APPLICATION (g_application_get_default ());

  for (GList *l = gtk_application_get_windows (application); l != NULL; l = l->next)
    gtk_widget_set_sensitive (l->data, FALSE);
  ags_stop_and_quit (engine);
}

static void
let_finish_cb (AgsEngine *engine)
{
  ags_engine_let_turns_finish (engine);
  quit_cb (engine);
}

gboolean
ags_must_ask_to_quit (AgsEngine *engine)
{
  return ags_engine_has_local_turn (engine) || ags_engine_has_unsaved (engine);
}

GObject *
ags_ask_to_quit (GtkWidget *window, AgsEngine *engine)
{
  GObject *dialog;

  if (ags_engine_has_unsaved (engine))
    dialog = ags_compat_confirm (
        window, _ ("Quit Without Saving?"),
        _ ("The latest changes could not be saved yet. What you typed may be lost, and what you "
           "withdrew or deleted may come back."),
        _ ("_Quit"));
  else if (ags_engine_can_finish_turns (engine))
    {
      dialog = ags_compat_confirm (
          window, _ ("Quit and Stop the Agent?"),
          _ ("An agent on this computer is still working. You can let it finish after the app has "
             "quit, but approvals, questions and queued messages will wait until you are back."),
          _ ("_Quit"));
      ags_compat_add_alternative (dialog, "finish", _ ("_Let It Finish"));
      AGS_WATCH (engine, dialog, "response::finish", let_finish_cb);
    }
  else
    dialog = ags_compat_confirm (
        window, _ ("Quit and Stop the Agent?"),
        _ ("An agent on this computer is still working. Quitting will leave its work unfinished."),
        _ ("_Quit"));

  AGS_WATCH (engine, dialog, "response::confirm", quit_cb);
  return dialog;
}

void
ags_stop_and_quit (AgsEngine *engine)
{
  ags_fiber_start (NULL, stop_and_quit, engine);
}
