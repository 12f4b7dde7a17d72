/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-host.h"

#include "base/ags-fiber.h"

G_DEFINE_ABSTRACT_TYPE (AgsHost, ags_host, G_TYPE_OBJECT)

static void
ags_host_class_init (AgsHostClass *klass)
{
}

static void
ags_host_init (AgsHost *self)
{
}

char *
ags_host_find_program (AgsHost *self, const char *name)
{
  return AGS_HOST_GET_CLASS (self)->find_program (self, name);
}

AgsProcess *
ags_host_spawn (AgsHost *self, const AgsLaunch *launch, GError **error)
{
  return AGS_HOST_GET_CLASS (self)->spawn (self, launch, error);
}

GBytes *
ags_host_run (AgsHost *self, const char *const *argv, GError **error)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_autoptr (GSubprocess) process = NULL;
  g_auto (GStrv) command = NULL;
  g_autoptr (GBytes) output = NULL;

  AGS_HOST_GET_CLASS (self)->add_command (self, builder, argv);
  command = g_strv_builder_end (builder);
  process =
      g_subprocess_newv ((const char *const *) command, G_SUBPROCESS_FLAGS_STDOUT_PIPE, error);
  if (process == NULL
      || !g_subprocess_communicate_finish (
          process, AGS_AWAIT (g_subprocess_communicate_async, process, NULL), &output, NULL, error)
      || !g_spawn_check_wait_status (g_subprocess_get_status (process), error))
    return NULL;

  return g_steal_pointer (&output);
}

char *
ags_host_resolve_folder (AgsHost *self, const char *folder)
{
  g_autoptr (GBytes) found = ags_host_run (
      self,
      (const char *[]){ "/bin/sh", "-c", "cd \"$1\" 2>/dev/null && pwd -P", "sh", folder, NULL },
      NULL);
  gsize size = found != NULL ? g_bytes_get_size (found) : 0;

  return size > 1 && g_utf8_validate_len (g_bytes_get_data (found, NULL), size - 1, NULL)
             ? g_strndup (g_bytes_get_data (found, NULL), size - 1)
             : NULL;
}
