/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-sandbox.h"

#include "host/ags-flatpak-host.h"
#include "host/ags-native-host.h"

AgsSandbox
ags_get_sandbox (void)
{
  g_autoptr (GKeyFile) info = g_key_file_new ();
  g_autofree char *policy = NULL;

  if (!g_key_file_load_from_file (info, "/.flatpak-info", G_KEY_FILE_NONE, NULL))
    return AGS_SANDBOX_NONE;

  policy = g_key_file_get_string (info, "Session Bus Policy", AGS_SANDBOX_HOST_SERVICE, NULL);
  return g_strcmp0 (policy, "talk") == 0 || g_strcmp0 (policy, "own") == 0 ? AGS_SANDBOX_OPEN
                                                                           : AGS_SANDBOX_CLOSED;
}

AgsHost *
ags_get_computer (void)
{
  return ags_get_sandbox () == AGS_SANDBOX_NONE ? ags_native_host_get () : ags_flatpak_host_get ();
}
