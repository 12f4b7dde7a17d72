/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-agent.h"

#include <errno.h>
#include <glib/gi18n.h>

#include "demo/ags-demo-resource.h"

#define PROJECT_NAME "tea-timer"
#define BUS_VARIABLE "DBUS_SESSION_BUS_ADDRESS"

static gboolean
make_folder (const char *path, GError **error)
{
  int code;

  if (g_mkdir_with_parents (path, 0700) == 0)
    return TRUE;

  code = errno;
  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (code), _ ("Could not create “%s”: %s"),
               path, g_strerror (code));
  return FALSE;
}

/* What the agent has changed is left alone. */
static gboolean
make_file (const char *folder, const char *name, const char *text, GError **error)
{
  g_autofree char *path = g_build_filename (folder, name, NULL);

  return g_file_test (path, G_FILE_TEST_EXISTS)
         || g_file_set_contents_full (path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, error);
}

/* OpenCode lists and reverts changes only in a Git repository. This is the least one, laid out by
 * hand because a sandbox has no git, although the host that runs the agent may. */
static gboolean
make_repository (const char *project, GError **error)
{
  g_autofree char *objects = g_build_filename (project, ".git", "objects", NULL);
  g_autofree char *refs = g_build_filename (project, ".git", "refs", NULL);

  return make_folder (objects, error) && make_folder (refs, error)
         && make_file (project, ".git/HEAD", "ref: refs/heads/main\n", error)
         && make_file (project, ".gitignore", "__pycache__/\n", error);
}

static gboolean
make_project (const char *project, GError **error)
{
  g_auto (GStrv) names = ags_demo_resource_list (PROJECT_NAME);

  if (!make_folder (project, error) || !make_repository (project, error))
    return FALSE;

  for (GStrv name = names; *name != NULL; name++)
    {
      g_autofree char *resource = g_build_filename (PROJECT_NAME, *name, NULL);

      if (!make_file (project, *name, ags_demo_resource_get_text (resource), error))
        return FALSE;
    }

  return TRUE;
}

/* Starts from nothing, so that none of the user's keys, proxies or settings get through. */
static void
set_environment (GSubprocessLauncher *launcher, const char *folder, const char *home,
                 const char *model_address, gboolean is_indirect)
{
  static const char *const inherited[] = { "PATH", "LANG", "TMPDIR", "OPENCODE_SERVER_PASSWORD" };
  g_auto (GStrv) offline = g_strsplit (ags_demo_resource_get_text ("opencode.env"), "\n", 0);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) environment = NULL;

  for (GStrv line = offline; *line != NULL; line++)
    if (g_ascii_isalpha (**line))
      g_strv_builder_add (builder, *line);

  environment = g_strv_builder_end (builder);
  g_subprocess_launcher_set_environ (launcher, environment);

  for (gsize i = 0; i < G_N_ELEMENTS (inherited); i++)
    if (g_getenv (inherited[i]) != NULL)
      g_subprocess_launcher_setenv (launcher, inherited[i], g_getenv (inherited[i]), TRUE);

  /* The way out of a sandbox. */
  if (is_indirect && g_getenv (BUS_VARIABLE) != NULL)
    g_subprocess_launcher_setenv (launcher, BUS_VARIABLE, g_getenv (BUS_VARIABLE), TRUE);

  g_subprocess_launcher_setenv (launcher, "HOME", home, TRUE);
  g_subprocess_launcher_setenv (launcher, "AGS_MODEL_URL", model_address, TRUE);
  g_subprocess_launcher_setenv (launcher, "OPENCODE_CONFIG_CONTENT",
                                ags_demo_resource_get_text ("opencode.json"), TRUE);
  /* The user's home may be a Git repository, which OpenCode would take for the project. */
  g_subprocess_launcher_setenv (launcher, "GIT_CEILING_DIRECTORIES", folder, TRUE);
}

GSubprocess *
ags_demo_agent_start (GStrv command, const char *folder, const char *model_address, GError **error)
{
  g_autofree char *root = g_canonicalize_filename (folder, NULL);
  g_autofree char *program = g_canonicalize_filename (command[0], NULL);
  g_autofree char *project = g_build_filename (root, PROJECT_NAME, NULL);
  g_autofree char *home = g_build_filename (root, "home", NULL);
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;

  if (!make_project (project, error) || !make_folder (home, error))
    return NULL;

  set_environment (launcher, root, home, model_address, command[1] != NULL);
  g_subprocess_launcher_set_cwd (launcher, project);

  g_strv_builder_add (builder, program);
  g_strv_builder_addv (builder, (const char **) command + 1);
  g_strv_builder_add_many (builder, "serve", "--hostname", "127.0.0.1", "--port", "0", NULL);
  argv = g_strv_builder_end (builder);
  return g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, error);
}
