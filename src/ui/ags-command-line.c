/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/ags-command-line.h"

#include <glib/gi18n.h>

#include "host/ags-ssh-destination.h"

#define EXIT_USAGE 2
#define KEEP_RUNNING (-1)

/* The option's value, or NULL. */
static const char *
get_option (GVariantDict *options, const char *name)
{
  const char *value = NULL;

  g_variant_dict_lookup (options, name, "&s", &value);
  return value;
}

static const char *
find_usage_error (GVariantDict *options, const char *secret)
{
  const char *address = get_option (options, "server");
  const char *session_id = get_option (options, "session");
  const char *agent = get_option (options, "agent");
  const char *host = get_option (options, "host");
  gboolean is_demo = g_variant_dict_contains (options, "demo");

  /* It is not repeated, as it may be a secret that was put in the wrong place. */
  if (g_variant_dict_contains (options, G_OPTION_REMAINING))
    return _ ("Unexpected argument. To open an address, use --server.");
  if (address != NULL && *address == '\0')
    return _ ("--server needs the address of a server.");
  if (session_id != NULL && *session_id == '\0')
    return _ ("--session needs the ID of a session.");
  if (agent != NULL && *agent == '\0')
    return _ ("--agent needs the name of an agent.");
  if (host != NULL && *host == '\0')
    return _ ("--host needs the name of a machine, as for ssh.");
  if (host != NULL && (is_demo || address != NULL || session_id != NULL))
    return _ ("--host cannot be used with --demo, --server or --session.");
  if (is_demo && (address != NULL || session_id != NULL))
    return _ ("--demo cannot be used with --server or --session.");
  if (agent != NULL && (is_demo || address != NULL || session_id != NULL))
    return _ ("--agent cannot be used with --demo, --server or --session.");
  if (agent == NULL && g_variant_dict_contains (options, "folder"))
    return _ ("--folder needs --agent.");
  if (agent == NULL && g_variant_dict_contains (options, "worktree"))
    return _ ("--worktree needs --agent.");
  if (address != NULL && secret != NULL && !g_utf8_validate (secret, -1, NULL))
    return _ ("AGENT_SHELL_TOKEN is not valid UTF-8.");

  return NULL;
}

/* Makes it a string, and for this computer a whole path. Returns what is wrong with it, or NULL. */
static const char *
resolve_folder (GVariantDict *options)
{
  gboolean is_elsewhere = g_variant_dict_contains (options, "host");
  const char *given = is_elsewhere ? "~" : ".";
  g_autoptr (GFile) file = NULL;
  g_autofree char *path = NULL;

  g_variant_dict_lookup (options, "folder", "^&ay", &given);
  if (*given == '\0')
    return _ ("--folder needs the path of a folder.");
  if (!g_utf8_validate (given, -1, NULL))
    return _ ("Agents cannot work in a folder whose name is not valid UTF-8.");
  if (is_elsewhere)
    {
      g_variant_dict_insert_value (options, "folder", g_variant_new_string (given));
      return NULL;
    }
  /* A sandbox starts in another folder than the one that it was run from. */
  if (ags_get_sandbox () != AGS_SANDBOX_NONE && *given != '/' && *given != '~'
      && !g_str_has_prefix (given, "file:"))
    return _ ("In the Flatpak, --folder needs a whole path, such as \"$PWD\".");

  file = g_vfs_parse_name (g_vfs_get_local (), given);
  path = g_file_get_path (file);
  if (path == NULL || !g_utf8_validate (path, -1, NULL))
    return _ ("Agents cannot work in a folder whose name is not valid UTF-8.");

  g_variant_dict_insert (options, "folder", "s", path);
  return NULL;
}

static gboolean
resolve_host (GVariantDict *options, GError **error)
{
  g_autofree char *destination = ags_ssh_destination_parse (get_option (options, "host"), error);

  if (destination != NULL)
    g_variant_dict_insert (options, "host", "s", destination);
  return destination != NULL;
}

void
ags_command_line_describe (GApplication *application)
{
  g_autofree char *description = g_strjoin (
      "\n", _ ("To give --server a password or token for one run, set AGENT_SHELL_TOKEN."),
      _ ("With --host, --folder is a path on that machine, from your home there."), NULL);

  g_application_add_main_option (
      application, "agent", 0, 0, G_OPTION_ARG_STRING,
      _ ("Start claude, codex, gemini, opencode, qwen or an agent that you added"), _ ("NAME"));
  g_application_add_main_option (application, "folder", 0, 0, G_OPTION_ARG_FILENAME,
                                 _ ("Start it in this folder instead of the current one"),
                                 _ ("DIR"));
  g_application_add_main_option (application, "worktree", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Start it in a new Git worktree of that folder"), NULL);
  g_application_add_main_option (application, "host", 0, 0, G_OPTION_ARG_STRING,
                                 _ ("Start it on this machine over SSH, or open that machine"),
                                 _ ("DESTINATION"));
  /* For the app itself, as it opens again in a wider sandbox. */
  g_application_add_main_option (application, "add-machine", 0, G_OPTION_FLAG_HIDDEN,
                                 G_OPTION_ARG_NONE, "", NULL);
  g_application_add_main_option (application, "choose-agent", 0, G_OPTION_FLAG_HIDDEN,
                                 G_OPTION_ARG_STRING, "", NULL);
  g_application_add_main_option (application, "server", 0, 0, G_OPTION_ARG_STRING,
                                 _ ("Open the agent server at this address"), _ ("URL"));
  g_application_add_main_option (application, "session", 0, 0, G_OPTION_ARG_STRING,
                                 _ ("Open this session of the server"), _ ("ID"));
  g_application_add_main_option (application, "demo", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Try a real agent on a scripted model"), NULL);
  g_application_add_main_option (application, "version", 0, 0, G_OPTION_ARG_NONE,
                                 _ ("Show the version and exit"), NULL);
  g_application_add_main_option (application, G_OPTION_REMAINING, 0, G_OPTION_FLAG_HIDDEN,
                                 G_OPTION_ARG_FILENAME_ARRAY, "", NULL);

  g_application_set_option_context_summary (application, _ ("Chat with AI agents."));
  g_application_set_option_context_description (application, description);
}

int
ags_command_line_prepare (GVariantDict *options, const char *secret)
{
  const char *problem = find_usage_error (options, secret);
  g_autoptr (GError) error = NULL;

  if (g_variant_dict_contains (options, "version"))
    {
      g_print ("%s %s\n", GETTEXT_PACKAGE, PACKAGE_VERSION);
      return EXIT_SUCCESS;
    }

  if (problem == NULL && g_variant_dict_contains (options, "host")
      && !resolve_host (options, &error))
    problem = error->message;
  if (problem == NULL && g_variant_dict_contains (options, "agent"))
    problem = resolve_folder (options);
  if (problem != NULL)
    {
      g_printerr ("%s\n", problem);
      return EXIT_USAGE;
    }

  /* The options go to the first instance; the rest of our environment has no business there. */
  if (secret != NULL && g_variant_dict_contains (options, "server"))
    g_variant_dict_insert (options, "secret", "s", secret);
  return KEEP_RUNNING;
}

static void
open_dialog (AgsWindow *window, const char *action, GVariant *parameter)
{
  gtk_window_present (GTK_WINDOW (window));
  gtk_widget_activate_action_variant (GTK_WIDGET (window), action, parameter);
}

/* The options again, for the process that will follow this one. */
static GVariant *
repeat_options (GVariantDict *options)
{
  static const char *const names[] = { "host", "agent", "folder" };
  GVariantBuilder words;

  g_variant_builder_init (&words, G_VARIANT_TYPE_STRING_ARRAY);
  for (gsize i = 0; i < G_N_ELEMENTS (names); i++)
    if (get_option (options, names[i]) != NULL)
      g_variant_builder_add_value (
          &words, g_variant_new_printf ("--%s=%s", names[i], get_option (options, names[i])));
  if (g_variant_dict_contains (options, "worktree"))
    g_variant_builder_add (&words, "s", "--worktree");
  return g_variant_builder_end (&words);
}

gboolean
ags_command_line_open (GVariantDict *options, AgsWindow *window)
{
  AgsOpeningPage *opener = ags_window_get_opener (window);
  const char *address = get_option (options, "server");
  const char *session_id = get_option (options, "session");
  const char *agent = get_option (options, "agent");
  const char *folder = get_option (options, "folder") ?: "";
  const char *host = get_option (options, "host");
  gboolean can_start = ags_get_sandbox () != AGS_SANDBOX_CLOSED;

  if (g_variant_dict_contains (options, "demo"))
    ags_opening_page_open_demo (opener);
  else if (address != NULL)
    ags_opening_page_open_address (opener, address, get_option (options, "secret"), session_id);
  else if (session_id != NULL)
    ags_opening_page_open_session (opener, NULL, session_id);
  else if (host != NULL && !can_start)
    open_dialog (window, "win.allow-machines", repeat_options (options));
  else if (host != NULL && agent == NULL)
    ags_opening_page_open_machine (opener, host);
  else if (agent != NULL && can_start)
    ags_opening_page_open_agent (opener, host, agent, folder,
                                 g_variant_dict_contains (options, "worktree"));
  else if (agent != NULL || g_variant_dict_contains (options, "choose-agent"))
    open_dialog (window, "win.choose-agent", g_variant_new ("(sss)", "", agent ?: get_option (options, "choose-agent") ?: "", folder));
  else if (g_variant_dict_contains (options, "add-machine"))
    open_dialog (window, "win.add-machine", NULL);

  return ags_opening_page_is_active (opener);
}
