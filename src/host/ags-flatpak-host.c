/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-flatpak-host.h"

#include "host/ags-command.h"
#include "host/ags-kept-process.h"
#include "host/ags-native-host.h"
#include "host/ags-programs.h"

#define APP_FOLDER "/app/"

struct _AgsFlatpakHost
{
  AgsHost parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsFlatpakHost, ags_flatpak_host, AGS_TYPE_HOST)

static AgsProcess *
spawn_stand_in (const AgsLaunch *launch, GError **error)
{
  g_autofree char *stand_in = ags_find_helper ("agent-shell-stand-in");
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) argv = NULL;
  char *root[] = { (char *) "/", NULL };

  g_strv_builder_add (builder, stand_in);
  for (GStrv folder = launch->folders; *folder != NULL; folder++)
    g_strv_builder_add_many (builder, "--folder", *folder, NULL);
  for (GStrv variable = launch->variables; variable != NULL && *variable != NULL; variable++)
    {
      g_autofree char *name = g_strndup (*variable, strcspn (*variable, "="));

      g_strv_builder_add_many (builder, "--pass", name, NULL);
    }
  g_strv_builder_add (builder, "--");
  g_strv_builder_addv (builder, (const char **) launch->argv);
  argv = g_strv_builder_end (builder);

  return ags_host_spawn (ags_native_host_get (),
                         &(AgsLaunch){ argv, root, launch->variables, launch->takes_input }, error);
}

static AgsProcess *
spawn (AgsHost *self, const AgsLaunch *launch, GError **error)
{
  return launch->owner != NULL ? ags_kept_process_start (self, launch)
                               : spawn_stand_in (launch, error);
}

/* What is /app to us has another path on the host. */
static char *
find_relay (void)
{
  g_autofree char *relay = ags_find_helper ("agent-shell-relay");
  g_autoptr (GKeyFile) info = g_key_file_new ();
  g_autofree char *app = NULL;

  if (g_str_has_prefix (relay, APP_FOLDER)
      && g_key_file_load_from_file (info, "/.flatpak-info", G_KEY_FILE_NONE, NULL))
    app = g_key_file_get_string (info, "Instance", "app-path", NULL);

  return app != NULL ? g_build_filename (app, relay + strlen (APP_FOLDER), NULL)
                     : g_steal_pointer (&relay);
}

static GIOStream *
open_relay (AgsHost *self, const char *const *arguments, gboolean needs_login, GError **error)
{
  g_autofree char *relay = find_relay ();

  return ags_open_local_relay (self, relay, arguments, error);
}

static char *
find_program (AgsHost *self, const char *name)
{
  g_autofree char *path_script = ags_write_path_script (name);
  g_autofree char *script = g_strconcat (path_script, "command -v \"$1\"", NULL);
  g_autoptr (GBytes) path =
      ags_host_run (self, (const char *[]){ "sh", "-c", script, "sh", name, NULL }, NULL);

  if (path == NULL || g_bytes_get_size (path) == 0)
    return NULL;
  return g_strchomp (g_strndup (g_bytes_get_data (path, NULL), g_bytes_get_size (path)));
}

static void
add_command (AgsHost *self, GStrvBuilder *command, const char *const *argv)
{
  g_strv_builder_add_many (command, "flatpak-spawn", "--host", "--directory=/", NULL);
  g_strv_builder_addv (command, (const char **) argv);
}

static void
ags_flatpak_host_class_init (AgsFlatpakHostClass *klass)
{
  AGS_HOST_CLASS (klass)->find_program = find_program;
  AGS_HOST_CLASS (klass)->spawn = spawn;
  AGS_HOST_CLASS (klass)->open_relay = open_relay;
  AGS_HOST_CLASS (klass)->add_command = add_command;
}

static void
ags_flatpak_host_init (AgsFlatpakHost *self)
{
}

AgsHost *
ags_flatpak_host_get (void)
{
  static AgsHost *host;

  if (host == NULL)
    host = g_object_new (AGS_TYPE_FLATPAK_HOST, NULL);
  return host;
}
