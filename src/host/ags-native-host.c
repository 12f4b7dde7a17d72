/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-native-host.h"

#include <gio/gunixoutputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "host/ags-guarded-process.h"
#include "host/ags-kept-process.h"
#include "host/ags-programs.h"

struct _AgsNativeHost
{
  AgsHost parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsNativeHost, ags_native_host, AGS_TYPE_HOST)

static GStrv
get_shareable_environment (void)
{
  return g_environ_unsetenv (g_environ_unsetenv (g_get_environ (), "AGENT_SHELL_TOKEN"),
                             "SOUP_FORCE_HTTP1");
}

static GStrv
make_environment (const char *program, const char *folder, GStrv variables)
{
  g_autofree char *path = ags_get_path_for_program (program);
  GStrv environment = get_shareable_environment ();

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
  if (launch->owner != NULL)
    process = ags_kept_process_start_found (self,
                                            &(AgsLaunch){ argv, (char *[]){ folder, NULL },
                                                          environment, launch->takes_input,
                                                          launch->owner, launch->is_log },
                                            &cause);
  else
    process = ags_guarded_process_new ((const char *const *) argv, folder, environment,
                                       launch->takes_input, &cause);
  if (process == NULL)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_FAILED, _ ("“%s” could not be started: %s"), name,
                 cause->message);
  return process;
}

static GIOStream *
open_relay (AgsHost *self, const char *const *arguments, gboolean needs_login, GError **error)
{
  g_autofree char *relay = ags_find_helper ("agent-shell-relay");

  return ags_open_local_relay (self, relay, arguments, error);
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
  AGS_HOST_CLASS (klass)->open_relay = open_relay;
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

GIOStream *
ags_open_local_relay (AgsHost *host, const char *path, const char *const *arguments, GError **error)
{
  g_autoptr (GSubprocessLauncher) launcher =
      g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) environment = get_shareable_environment ();
  g_auto (GStrv) command = ags_host_wrap_command (host, (const char *[]){ path, NULL });
  g_auto (GStrv) argv = NULL;
  g_autoptr (GSubprocess) relay = NULL;
  GOutputStream *input;

  g_strv_builder_addv (builder, (const char **) command);
  g_strv_builder_addv (builder, (const char **) arguments);
  argv = g_strv_builder_end (builder);

  g_subprocess_launcher_set_cwd (launcher, "/");
  g_subprocess_launcher_set_environ (launcher, environment);
  relay = g_subprocess_launcher_spawnv (launcher, (const char *const *) argv, error);
  if (relay == NULL)
    return NULL;

  /* One that has stopped reading, or has ended, must neither block us nor end us. */
  input = g_subprocess_get_stdin_pipe (relay);
  g_unix_set_fd_nonblocking (g_unix_output_stream_get_fd (G_UNIX_OUTPUT_STREAM (input)), TRUE,
                             NULL);
  signal (SIGPIPE, SIG_IGN);
  return g_simple_io_stream_new (g_subprocess_get_stdout_pipe (relay), input);
}
