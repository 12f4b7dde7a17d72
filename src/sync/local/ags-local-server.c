/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/local/ags-local-server.h"

#include "backends/ags-protocols.h"
#include "host/ags-programs.h"
#include "host/ags-sandbox.h"

const AgsProtocol *
ags_local_server_get_demo_kind (void)
{
  return ags_protocols_find ("opencode");
}

static AgsLocalAgent *
new_demo_agent (const AgsProtocol *kind, const char *folder)
{
  g_autofree char *demo = ags_find_helper ("agent-shell-demo");
  g_autofree char *program = ags_find_program (kind->local_command[0]);
  const char *argv[] = { demo, "serve", "--opencode", program, "--folder", folder, NULL };

  /* The demo makes its own folder. If the agent is missing, starting it plainly says so. */
  return ags_local_agent_new (program != NULL ? argv : kind->local_command, "/",
                              kind->secret_variable);
}

static char *
get_script_path (const char *demo_folder)
{
  return g_build_filename (demo_folder, "start-agent", NULL);
}

static AgsLocalAgent *
new_host_agent (const AgsProtocol *kind, const AgsServerRecord *server)
{
  g_autofree char *host = ags_find_helper ("agent-shell-host");
  g_autofree char *demo = ags_find_helper ("agent-shell-demo");
  g_autofree char *script = get_script_path (server->folder);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  gboolean waits_for_user = ags_local_server_waits_for_user (server);
  g_auto (GStrv) argv = NULL;
  AgsLocalAgent *agent;

  if (server->origin == AGS_ORIGIN_DEMO)
    {
      g_strv_builder_add_many (builder, demo, "serve", "--folder", server->folder, "--", host,
                               "--isolate", NULL);
      if (waits_for_user)
        g_strv_builder_add_many (builder, "--script", script, NULL);
      g_strv_builder_add_many (builder, "--", kind->local_command[0], NULL);
    }
  else
    {
      g_strv_builder_add_many (builder, host, "--pass", kind->secret_variable, "--folder",
                               server->folder, NULL);
      if (kind->user_variable != NULL)
        g_strv_builder_add_many (builder, "--pass", kind->user_variable, NULL);
      if (kind->any_folder)
        g_strv_builder_add_many (builder, "--folder", g_get_home_dir (), NULL);
      g_strv_builder_add (builder, "--");
      g_strv_builder_addv (builder, (const char **) kind->local_command);
    }

  argv = g_strv_builder_end (builder);
  agent = ags_local_agent_new ((const char *const *) argv, "/", kind->secret_variable);
  ags_local_agent_set_name (agent, kind->local_command[0]);
  if (waits_for_user)
    ags_local_agent_set_start_timeout (agent, 0);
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

static AgsLocalAgent *
new_agent (const AgsProtocol *kind, const AgsServerRecord *server)
{

  if (ags_get_sandbox () != AGS_SANDBOX_NONE)
    return new_host_agent (kind, server);
  if (server->origin == AGS_ORIGIN_DEMO)
    return new_demo_agent (kind, server->folder);

  /* An agent that serves any folder must outlive the one that it was first started in. */
  if (kind->any_folder && !g_file_test (server->folder, G_FILE_TEST_IS_DIR))
    return ags_local_agent_new (kind->local_command, g_get_home_dir (), kind->secret_variable);

  return ags_local_agent_new (kind->local_command, server->folder, kind->secret_variable);
}

AgsLocalAgent *
ags_local_server_new_agent (const AgsServerRecord *server)
{
  const AgsProtocol *kind = ags_protocols_find (server->kind);
  AgsLocalAgent *agent = new_agent (kind, server);

  if (kind->user_variable != NULL)
    ags_local_agent_set_variable (agent, kind->user_variable, kind->usual_user);

  return agent;
}
