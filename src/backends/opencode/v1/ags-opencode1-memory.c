/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-memory.h"

#define MEMORY_KEY "ags-opencode-memory"

static void
free_memory (gpointer data)
{
  AgsOpencode1Memory *self = data;

  g_hash_table_unref (self->starting);
  g_hash_table_unref (self->busy_folders);
  g_hash_table_unref (self->endings);
  g_hash_table_unref (self->unlaunched);
  g_free (self->reverted_work_tree);
  g_free (self);
}

AgsOpencode1Memory *
ags_opencode1_get_memory (AgsBackend *backend)
{
  AgsOpencode1Memory *self = g_object_get_data (G_OBJECT (backend), MEMORY_KEY);

  if (self != NULL)
    return self;

  self = g_new0 (AgsOpencode1Memory, 1);
  self->starting = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->busy_folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->endings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->unlaunched = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_object_set_data_full (G_OBJECT (backend), MEMORY_KEY, self, free_memory);
  return self;
}

gboolean
ags_opencode1_is_starting (AgsBackend *backend, const char *session_id)
{
  const gint64 *until =
      g_hash_table_lookup (ags_opencode1_get_memory (backend)->starting, session_id);

  return until != NULL && g_get_monotonic_time () < *until;
}

void
ags_opencode1_set_starting (AgsBackend *backend, const char *session_id, gint64 until)
{
  g_hash_table_insert (ags_opencode1_get_memory (backend)->starting, g_strdup (session_id),
                       g_memdup2 (&until, sizeof until));
}
