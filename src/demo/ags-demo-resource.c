/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-resource.h"

#include <gio/gio.h>

#define PREFIX "/org/example/AgentShell/demo/"

const char *
ags_demo_resource_get_text (const char *name)
{
  g_autofree char *path = g_strconcat (PREFIX, name, NULL);
  g_autoptr (GBytes) bytes = g_resources_lookup_data (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);

  /* An uncompressed resource is part of the program's image, and ends with a NUL. */
  return g_bytes_get_data (bytes, NULL);
}

GStrv
ags_demo_resource_list (const char *folder)
{
  g_autofree char *path = g_strconcat (PREFIX, folder, NULL);

  return g_resources_enumerate_children (path, G_RESOURCE_LOOKUP_FLAGS_NONE, NULL);
}
