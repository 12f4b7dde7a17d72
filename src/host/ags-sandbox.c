/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-sandbox.h"

#include "base/ags-fiber.h"
#include "host/ags-command.h"
#include "host/ags-flatpak-host.h"
#include "host/ags-native-host.h"

#include <fcntl.h>
#include <glib-unix.h>

#define INFO_PATH "/.flatpak-info"

static AgsSandbox
read_policy (GKeyFile *info)
{
  g_autofree char *policy =
      g_key_file_get_string (info, "Session Bus Policy", AGS_SANDBOX_HOST_SERVICE, NULL);

  return g_strcmp0 (policy, "talk") == 0 || g_strcmp0 (policy, "own") == 0 ? AGS_SANDBOX_OPEN
                                                                           : AGS_SANDBOX_CLOSED;
}

AgsSandbox
ags_get_sandbox (void)
{
  g_autoptr (GKeyFile) info = g_key_file_new ();

  return g_key_file_load_from_file (info, INFO_PATH, G_KEY_FILE_NONE, NULL) ? read_policy (info)
                                                                            : AGS_SANDBOX_NONE;
}

gboolean
ags_sandbox_would_open (void)
{
  g_autoptr (GKeyFile) info = g_key_file_new ();
  g_autoptr (GBytes) text = ags_host_run (
      ags_native_host_get (),
      (const char *[]){ "flatpak-spawn", "--directory=/", "cat", INFO_PATH, NULL }, NULL);

  return text != NULL && g_bytes_get_size (text) > 0
         && g_key_file_load_from_bytes (info, text, G_KEY_FILE_NONE, NULL)
         && read_policy (info) == AGS_SANDBOX_OPEN;
}

gboolean
ags_sandbox_relaunch (const char *const *arguments, GError **error)
{
  /* The pipe ends with this process, and the next one must not find us on the bus. */
  static const char script[] =
      "exec 3<&0; { cat <&3 >/dev/null; exec " GETTEXT_PACKAGE " \"$@\" 3<&-; } &";
  g_autoptr (GSubprocessLauncher) launcher = g_subprocess_launcher_new (G_SUBPROCESS_FLAGS_NONE);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GSubprocess) spawner = NULL;
  g_auto (GStrv) command = NULL;
  int lifeline[2];

  if (!g_unix_open_pipe (lifeline, FD_CLOEXEC, error))
    return FALSE;

  g_strv_builder_add_many (builder, "flatpak-spawn", "--directory=/", "sh", "-c", script, "sh",
                           NULL);
  g_strv_builder_addv (builder, (const char **) arguments);
  command = g_strv_builder_end (builder);
  g_subprocess_launcher_take_stdin_fd (launcher, lifeline[0]);
  spawner = g_subprocess_launcher_spawnv (launcher, (const char *const *) command, error);
  return spawner != NULL
         && g_subprocess_wait_check_finish (
             spawner, AGS_AWAIT (g_subprocess_wait_check_async, spawner), error);
}

AgsHost *
ags_get_computer (void)
{
  return ags_get_sandbox () == AGS_SANDBOX_NONE ? ags_native_host_get () : ags_flatpak_host_get ();
}
