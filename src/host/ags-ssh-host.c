/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-host.h"

#include "host/ags-sandbox.h"

struct _AgsSshHost
{
  AgsHost parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsSshHost, ags_ssh_host, AGS_TYPE_HOST)

static void
ags_ssh_host_class_init (AgsSshHostClass *klass)
{
}

static void
ags_ssh_host_init (AgsSshHost *self)
{
}

AgsHost *
ags_get_host (const char *machine)
{
  static GHashTable *hosts;

  if (machine == NULL)
    return ags_get_computer ();

  if (hosts == NULL)
    hosts = g_hash_table_new (g_str_hash, g_str_equal);
  if (!g_hash_table_contains (hosts, machine))
    g_hash_table_insert (hosts, g_strdup (machine), g_object_new (AGS_TYPE_SSH_HOST, NULL));
  return g_hash_table_lookup (hosts, machine);
}

AgsSshDialer *
ags_ssh_host_get_dialer (AgsSshHost *self)
{
  return NULL;
}

gboolean
ags_ssh_host_sign_in (AgsSshHost *self, AgsSshAskFunc ask, gpointer user_data, GError **error)
{
  g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED, "Not yet");
  return FALSE;
}

void
ags_ssh_host_disconnect (AgsSshHost *self)
{
}
