/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-native-host.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "host/ags-programs.h"

struct _AgsNativeHost
{
  AgsHost parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsNativeHost, ags_native_host, AGS_TYPE_HOST)

static GStrv
make_environment (const char *program, const char *folder, GStrv variables)
{
  g_autofree char *path = ags_get_path_for_program (program);
  GStrv environment = g_get_environ ();

  environment = g_environ_unsetenv (environment, "AGENT_SHELL_TOKEN");
  environment = g_environ_unsetenv (environment, "SOUP_FORCE_HTTP1");
  environment = g_environ_setenv (environment, "PATH", path, TRUE);
  environment = g_environ_setenv (environment, "PWD", folder, TRUE);

  for (GStrv variable = variables; variable != NULL && *variable != NULL; variable++)
    {
      g_auto (GStrv) pair = g_strsplit (*variable, "=", 2);

      environment = g_environ_setenv (environment, pair[0], pair[1], TRUE);
    }

  return environment;
}

static char *
find_program (AgsHost *self, const char *name)
{
  return ags_find_program (name);
}

static char *
find_folder (GStrv folders, GError **error)
{
  g_autofree char *name = g_filename_display_name (folders[0]);

  for (GStrv folder = folders; *folder != NULL; folder++)
    if (g_file_test (*folder, G_FILE_TEST_IS_DIR))
      return g_canonicalize_filename (*folder, NULL);

  g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("The folder “%s” does not exist."),
               name);
  return NULL;
}

static AgsProcess *
spawn (AgsHost *self, const AgsLaunch *launch, GError **error)
{
  g_autofree char *name = g_filename_display_basename (launch->argv[0]);
  g_autofree char *program = ags_find_program (launch->argv[0]);
  g_autofree char *folder = NULL;
  g_auto (GStrv) argv = g_strdupv (launch->argv);
  g_auto (GStrv) environment = NULL;
  g_autoptr (GError) cause = NULL;
  AgsProcess *process;

  if (program == NULL)
    {
      g_set_error (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND, _ ("“%s” is not installed."), name);
      return NULL;
    }

  folder = find_folder (launch->folders, error);
  if (folder == NULL)
    return NULL;

  ags_set_string (&argv[0], program);
  environment = make_environment (program, folder, launch->variables);
  process = ags_process_new ((const char *const *) argv, folder, environment, launch->takes_input,
                             &cause);
  if (process == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("“%s” could not be started: %s"), name,
                 cause->message);
  return process;
}

static void
add_command (AgsHost *self, GStrvBuilder *command, const char *const *argv)
{
  g_strv_builder_addv (command, (const char **) argv);
}

static void
ags_native_host_class_init (AgsNativeHostClass *klass)
{
  AGS_HOST_CLASS (klass)->find_program = find_program;
  AGS_HOST_CLASS (klass)->spawn = spawn;
  AGS_HOST_CLASS (klass)->add_command = add_command;
}

static void
ags_native_host_init (AgsNativeHost *self)
{
}

AgsHost *
ags_native_host_get (void)
{
  static AgsHost *host;

  if (host == NULL)
    host = g_object_new (AGS_TYPE_NATIVE_HOST, NULL);
  return host;
}
