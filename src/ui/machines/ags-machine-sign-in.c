/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/machines/ags-machine-sign-in.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "host/ags-ssh-destination.h"
#include "net/ags-error.h"
#include "ui/machines/ags-ssh-question.h"
#include "ui/widgets/ags-compat.h"

typedef struct
{
  GtkWidget *parent;
  const char *name;
} Asker;

typedef struct
{
  GtkWidget *parent;
  AgsEngine *engine;
  AgsMachine *machine;
  gboolean tells;
} Click;

static char *
ask (const AgsSshQuestion *question, gpointer data)
{
  const Asker *asker = data;

  return ags_ssh_question_ask (question, asker->name, asker->parent);
}

AgsMachine *
ags_sign_in_to_machine (GtkWidget *parent, AgsEngine *engine, const char *typed, GError **error)
{
  g_autoptr (GtkWidget) held_parent = g_object_ref (parent);
  g_autoptr (AgsEngine) held_engine = g_object_ref (engine);
  g_autofree char *destination = ags_ssh_destination_parse (typed, error);
  g_autofree char *name = destination != NULL ? ags_ssh_destination_get_name (destination) : NULL;

  if (destination == NULL)
    return NULL;

  return ags_engine_add_machine (held_engine, destination, ask, &(Asker){ held_parent, name },
                                 error);
}

static void
sign_in (gpointer data)
{
  Click click = *(Click *) data;
  /* Translators: %s is the name of a machine. */
  g_autofree char *heading =
      g_strdup_printf (_ ("Can’t Sign In to “%s”"), ags_machine_get_name (click.machine));
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsMachine) machine = ags_sign_in_to_machine (
      click.parent, click.engine, ags_machine_get_destination (click.machine), &error);

  /* The banner and the sidebar tell of a link that is down. */
  if (machine == NULL && click.tells && !ags_fiber_is_cancelled ()
      && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
      && !ags_error_is_transport (error))
    ags_compat_alert (click.parent, heading, error->message);
}

void
ags_start_signing_in (GtkWidget *parent, AgsEngine *engine, AgsMachine *machine, gboolean tells)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  if (ags_machine_is_signing_in (machine))
    return;

  AGS_WATCH (cancellable, parent, "unrealize", g_cancellable_cancel);
  ags_fiber_start (cancellable, sign_in, &(Click){ parent, engine, machine, tells });
}
