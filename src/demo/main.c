/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <locale.h>
#include <stdio.h>

#include "demo/ags-demo-agent.h"
#include "demo/ags-demo-model.h"

typedef struct
{
  GSubprocess *agent;
  gboolean done;
} Run;

static gboolean
signal_cb (gpointer data)
{
  Run *run = data;

  if (run->agent != NULL)
    g_subprocess_send_signal (run->agent, SIGTERM);
  else
    run->done = TRUE;

  return G_SOURCE_CONTINUE;
}

static void
agent_exited_cb (GObject *agent, GAsyncResult *result, gpointer data)
{
  ((Run *) data)->done = TRUE;
}

/* Serves until @agent ends or, with none, until a signal comes. */
static void
serve (GSubprocess *agent)
{
  Run run = { agent };
  guint term_id = g_unix_signal_add (SIGTERM, signal_cb, &run);
  guint int_id = g_unix_signal_add (SIGINT, signal_cb, &run);

  if (agent != NULL)
    g_subprocess_wait_async (agent, NULL, agent_exited_cb, &run);

  while (!run.done)
    g_main_context_iteration (NULL, TRUE);

  g_source_remove (term_id);
  g_source_remove (int_id);
}

static int
fail (const char *message)
{
  g_printerr ("%s\n", message);
  return EXIT_FAILURE;
}

int
main (int argc, char **argv)
{
  g_autoptr (GOptionContext) context = g_option_context_new ("model|serve [-- COMMAND…]");
  g_autoptr (AgsDemoModel) model = NULL;
  g_autoptr (GSubprocess) agent = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *opencode = NULL;
  g_autofree char *folder = NULL;
  g_auto (GStrv) words = NULL;
  g_auto (GStrv) command = NULL;
  gboolean with_agent;
  int port = 0;
  const GOptionEntry options[] = {
    { "port", 0, 0, G_OPTION_ARG_INT, &port, N_ ("The model’s port (default: any free one)"),
      N_ ("PORT") },
    { "opencode", 0, 0, G_OPTION_ARG_FILENAME, &opencode, N_ ("The OpenCode program"),
      N_ ("PATH") },
    { "folder", 0, 0, G_OPTION_ARG_FILENAME, &folder, N_ ("Where the demo keeps its files"),
      N_ ("FOLDER") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &words },
    G_OPTION_ENTRY_NULL,
  };

  setlocale (LC_ALL, "");
  bindtextdomain (GETTEXT_PACKAGE, LOCALEDIR);
  bind_textdomain_codeset (GETTEXT_PACKAGE, "UTF-8");
  textdomain (GETTEXT_PACKAGE);

  g_option_context_set_summary (context, _ ("“model” serves a scripted language model on loopback. "
                                            "“serve” also runs OpenCode on it."));
  g_option_context_add_main_entries (context, options, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, &error))
    return fail (error->message);

  with_agent = words != NULL && g_str_equal (words[0], "serve");
  if (!with_agent && (words == NULL || !g_str_equal (words[0], "model") || words[1] != NULL))
    return fail (_ ("The command must be “model” or “serve”"));
  if (with_agent && ((opencode == NULL) == (words[1] == NULL) || folder == NULL))
    return fail (_ ("“serve” needs --folder, and either --opencode or a command that runs it"));
  if (port < 0 || port > G_MAXUINT16)
    return fail (_ ("The port must be between 0 and 65535"));

  model = ags_demo_model_new (port, &error);
  if (model == NULL)
    return fail (error->message);

  if (!with_agent)
    {
      printf ("scripted model listening on %s\n", ags_demo_model_get_address (model));
      fflush (stdout);
      serve (NULL);
      return EXIT_SUCCESS;
    }

  command = g_strdupv (opencode != NULL ? (char *[]){ opencode, NULL } : words + 1);
  agent = ags_demo_agent_start (command, folder, ags_demo_model_get_address (model), &error);
  if (agent == NULL)
    return fail (error->message);

  serve (agent);

  return g_subprocess_get_if_exited (agent) ? g_subprocess_get_exit_status (agent) : EXIT_FAILURE;
}
