/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-local-server.h"

#include "backends/ags-protocols.h"
#include "host/ags-native-host.h"
#include "host/ags-programs.h"
#include "host/ags-sandbox.h"
#include "host/ags-ssh-host.h"

const AgsProtocol *
ags_local_server_get_demo_kind (void)
{
  return ags_protocols_find ("opencode");
}

static char *
get_script_path (const char *demo_folder)
{
  return g_build_filename (demo_folder, "start-agent", NULL);
}

/* The demo's model runs beside the app, and starts the agent itself. */
static AgsDaemon *
new_demo_agent (const AgsProtocol *kind, const AgsServerRecord *server)
{
  static const char *const root[] = { "/", NULL }; /* it makes its own folder */
  g_autofree char *demo = ags_find_helper ("agent-shell-demo");
  g_autofree char *stand_in = ags_find_helper ("agent-shell-stand-in");
  g_autofree char *program = ags_find_program (kind->local_command[0]);
  g_autofree char *script = get_script_path (server->folder);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean waits_for_user = ags_local_server_waits_for_user (server);
  g_auto (GStrv) argv = NULL;
  AgsDaemon *agent;

  if (ags_get_sandbox () == AGS_SANDBOX_NONE)
    {
      const char *words[] = {
        demo, "serve", "--opencode", program, "--folder", server->folder, NULL
      };

      /* If the agent is missing, starting it plainly says so. */
      return ags_daemon_new (ags_native_host_get (), program != NULL ? words : kind->local_command,
                             root, kind->secret_variable);
    }

  g_strv_builder_add_many (builder, demo, "serve", "--folder", server->folder, "--", stand_in,
                           "--isolate", NULL);
  if (waits_for_user)
    g_strv_builder_add_many (builder, "--script", script, NULL);
  g_strv_builder_add_many (builder, "--", kind->local_command[0], NULL);
  argv = g_strv_builder_end (builder);

  agent = ags_daemon_new (ags_native_host_get (), (const char *const *) argv, root,
                          kind->secret_variable);
  ags_daemon_set_name (agent, kind->local_command[0]);
  if (waits_for_user)
    ags_daemon_set_start_timeout (agent, 0);
  return agent;
}

gboolean
ags_local_server_waits_for_user (const AgsServerRecord *server)
{
  return server->origin == AGS_ORIGIN_DEMO && ags_get_sandbox () == AGS_SANDBOX_CLOSED;
}

char *
ags_local_server_get_demo_command (const char *folder)
{
  g_autofree char *script = get_script_path (folder);
  g_autofree char *quoted = g_shell_quote (script);

  return g_strconcat ("sh ", quoted, NULL);
}

static gboolean
clear_folder (gpointer gate, const char *folder, GError **error)
{
  return ags_folder_gate_pass (gate, folder, NULL, error);
}

AgsDaemon *
ags_local_server_new_agent (const AgsServerRecord *server, AgsFolderGate *gate)
{
  const AgsProtocol *kind = ags_protocols_find (server->kind);
  const char *folders[] = { server->folder, NULL };
  AgsDaemon *agent = server->origin == AGS_ORIGIN_DEMO
                         ? new_demo_agent (kind, server)
                         : ags_daemon_new (ags_get_host (server->machine), kind->local_command,
                                           folders, kind->secret_variable);

  if (server->origin != AGS_ORIGIN_DEMO)
    {
      ags_daemon_set_owner (agent, server->id);
      ags_daemon_set_finder (agent, kind->find_service, kind->await_service);
      /* An agent that serves any folder must outlive the one that it was first started in. */
      if (kind->any_folder)
        ags_daemon_allow_home (agent);
    }
  if (gate != NULL)
    ags_daemon_set_folder_check (agent, clear_folder, gate);
  if (kind->newer_secret_variable != NULL)
    ags_daemon_set_variable (agent, kind->newer_secret_variable, ags_daemon_get_secret (agent));
  if (kind->user_variable != NULL)
    ags_daemon_set_variable (agent, kind->user_variable, kind->usual_user);

  return agent;
}
