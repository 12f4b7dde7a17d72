/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-login.h"

#include <glib/gi18n.h>

#include "host/ags-command.h"
#include "host/ags-programs.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

static void
append_word (GString *command, const char *word)
{
  g_autofree char *quoted = g_shell_quote (word);

  g_string_append_printf (
      command, "%s%s", command->len > 0 ? " " : "",
      g_regex_match_simple ("^[\\w@%+=:,./-]+\\z", word, G_REGEX_RAW, 0) ? word : quoted);
}

/* @program may be in a folder that a terminal does not look in. @variables may say where the agent
 * keeps its credentials. */
static char *
write_command (GStrv variables, const char *program, GStrv argv, JsonArray *arguments)
{
  GString *command = g_string_new (variables != NULL ? "env" : NULL);

  for (guint i = 0; variables != NULL && variables[i] != NULL; i++)
    append_word (command, variables[i]);
  append_word (command, program ?: argv[0]);
  for (guint i = 1; argv[i] != NULL; i++)
    append_word (command, argv[i]);
  for (guint i = 0; i < ags_json_length (arguments); i++)
    append_word (command, ags_json_string_at (arguments, i) ?: "");

  return g_string_free (command, FALSE);
}

static void
add_methods (AgsSignIn *sign_in, AgsAcpAgent *agent, AgsAcpPeer *peer, AgsHost *host, GStrv argv,
             GStrv variables)
{
  JsonArray *methods = ags_json_array (ags_acp_peer_get_greeting (peer), "authMethods");
  const char *usual = ags_acp_agent_get_profile (agent)->protocol.sign_in_command;
  g_autofree char *program = ags_host_locate_program (host, argv[0], NULL);
  g_auto (GStrv) usual_argv = usual != NULL ? g_strsplit (usual, " ", -1) : NULL;
  g_autofree char *usual_command =
      usual != NULL ? write_command (
          variables, g_str_equal (usual_argv[0], argv[0]) ? program : NULL, usual_argv, NULL)
                    : NULL;

  for (guint i = 0; i < ags_json_length (methods); i++)
    {
      JsonObject *method = ags_json_object_at (methods, i);
      const char *id = ags_json_string (method, "methodId") ?: ags_json_string (method, "id");
      g_autofree char *command =
          ags_json_is (method, "type", "terminal")
              ? write_command (variables, program, argv, ags_json_array (method, "args"))
              : NULL;

      /* That one takes its credentials from the client. */
      if (id != NULL && !ags_json_has (method, "_meta.gateway"))
        ags_sign_in_add (sign_in, id, ags_json_string (method, "name") ?: id,
                         ags_json_string (method, "description"), command);
    }

  if (usual != NULL)
    ags_sign_in_add (sign_in, "terminal-program", _ ("In a Terminal"), NULL, usual_command);
}

/* Whether it refuses something that leaves no trace. */
static gboolean
refuses (AgsAcpAgent *agent, AgsAcpPeer *peer)
{
  g_autoptr (JsonObject) params = ags_acp_new_params (NULL, "/");
  g_autoptr (JsonObject) answer = NULL;
  g_autoptr (GError) error = NULL;

  if (ags_acp_agent_get_profile (agent)->lists_nothing)
    answer = ags_acp_peer_call (peer, "session/new", params, &error);
  else if (ags_acp_peer_can (peer, "list"))
    answer = ags_acp_peer_call (peer, "session/list", params, &error);
  return g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH);
}

AgsSignIn *
ags_acp_describe_sign_in (AgsAcpAgent *agent, AgsHost *host, GError **error)
{
  g_auto (GStrv) variables = NULL;
  g_auto (GStrv) argv = ags_acp_agent_dup_command (agent, &variables, error);
  g_autoptr (AgsAcpPeer) peer =
      argv != NULL ? ags_acp_agent_start (agent, NULL, NULL, error) : NULL;
  g_autoptr (AgsSignIn) sign_in = NULL;

  if (peer == NULL)
    return NULL;

  sign_in = ags_sign_in_new ();
  sign_in->is_needed = ags_acp_peer_is_signed_out (peer) || refuses (agent, peer);
  add_methods (sign_in, agent, peer, host, argv, variables);
  /* Only the loss of the link ends it for no reason of its own, and then nothing was answered. */
  if (ags_acp_peer_has_ended (peer) && ags_acp_peer_get_problem (peer) == NULL)
    ags_host_fail_as_unreached (host, error);
  return *error == NULL ? g_steal_pointer (&sign_in) : NULL;
}

gboolean
ags_acp_sign_in (AgsAcpAgent *agent, const char *method, GError **error)
{
  g_autoptr (AgsAcpPeer) peer = ags_acp_agent_start (agent, NULL, NULL, error);
  g_autoptr (JsonObject) params = json_object_new ();
  g_autoptr (AgsFuture) future = NULL;
  g_autoptr (JsonObject) answer = NULL;

  if (peer == NULL)
    return FALSE;

  ags_json_set_string (params, "methodId", method);
  future = ags_rpc_start (ags_acp_peer_get_rpc (peer),
                          ags_acp_peer_is_v2 (peer) ? "auth/login" : "authenticate", params, FALSE);
  /* It waits for the user, in a browser. */
  answer = ags_acp_peer_await (peer, future, 0, error);
  return answer != NULL;
}
