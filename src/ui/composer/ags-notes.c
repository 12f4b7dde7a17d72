/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/composer/ags-notes.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "sync/ags-engine.h"
#include "sync/ags-machine.h"
#include "ui/composer/ags-option.h"

static gboolean
is_warning (const AgsSetup *setup)
{
  return setup != NULL && setup->model == NULL;
}

static char *
describe_sign_in (AgsServer *server, const AgsProtocol *agent)
{
  if (agent->sign_in_command == NULL)
    return g_strdup (_ ("Sign in to a provider in the agent’s own settings."));

  if (ags_server_get_record (server)->origin == AGS_ORIGIN_REMOTE)
    /* Translators: “one” is a provider of models, and %s is a command. */
    return g_strdup_printf (_ ("To sign in to one, run “%s” on the server."),
                            agent->sign_in_command);

  if (ags_server_get_machine_name (server) != NULL)
    /* Translators: “one” is a provider of models. A command and a machine follow. */
    return g_strdup_printf (_ ("To sign in to one, run “%1$s” in a terminal on “%2$s”."),
                            agent->sign_in_command, ags_server_get_machine_name (server));

  /* Translators: “one” is a provider of models, and %s is a command. */
  return g_strdup_printf (_ ("To sign in to one, run “%s” in a terminal."), agent->sign_in_command);
}

char *
ags_note_describe_setup (GObject *composer, AgsServer *server, const AgsSetup *setup)
{
  g_autofree char *trouble = NULL;
  g_autofree char *remedy = NULL;
  const AgsProtocol *agent;

  if (ags_server_get_record (server)->origin == AGS_ORIGIN_DEMO)
    return g_strdup (_ ("This is a demo: the replies are scripted."));

  agent = ags_protocol_of (server);
  if (setup == NULL || (setup->model != NULL && !setup->hosted_fallback))
    return g_strdup (ags_translate (agent->caveat));

  if (setup->model == NULL)
    /* Translators: %s is the name of an agent. */
    trouble = g_strdup_printf (_ ("%s has no working model provider."), agent->name);
  else
    trouble = g_strdup_printf (
        /* Translators: %s is the name of an agent. */
        _ ("With no provider of your own, %s sends your messages to a model hosted by its makers."),
        agent->name);

  remedy = describe_sign_in (server, agent);
  return g_strjoin (" ", trouble, remedy, NULL);
}

char *
ags_note_choose_icon (GObject *composer, const AgsSetup *setup)
{
  return g_strdup (is_warning (setup) ? "dialog-warning-symbolic" : "ags-info-symbolic");
}

GStrv
ags_note_choose_style (GObject *composer, const AgsSetup *setup)
{
  return g_strsplit (is_warning (setup) ? "horizontal warning" : "horizontal", " ", -1);
}

char *
ags_note_describe_level (GObject *composer, AgsAgentSetup *setup, AgsExecution *live)
{
  for (gsize i = 0; live != NULL && i < ags_count_options (setup); i++)
    {
      g_auto (AgsOption) option = ags_option_get (setup, i);

      if (option.running_label != NULL)
        /* Translators: both are choices, such as “Ask Before Acting”. */
        return g_strdup_printf (_ ("This turn goes on with “%1$s”. “%2$s” applies from the next."),
                                option.running_label, option.label);
    }

  return NULL;
}
