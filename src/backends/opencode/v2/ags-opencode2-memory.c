/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-memory.h"

#define MEMORY_KEY "ags-opencode2-memory"

static void
free_memory (gpointer data)
{
  AgsOpencode2Memory *self = data;

  g_hash_table_unref (self->parents);
  g_hash_table_unref (self->told_grants);
  g_hash_table_unref (self->unlaunched);
  g_hash_table_unref (self->rejected);
  g_hash_table_unref (self->readings);
  g_hash_table_unref (self->open_folders);
  g_free (self->reverted_id);
  g_free (self->reverted_work_tree);
  g_clear_pointer (&self->reverted_files, json_array_unref);
  g_free (self);
}

AgsOpencode2Memory *
ags_opencode2_get_memory (AgsBackend *backend)
{
  AgsOpencode2Memory *self = g_object_get_data (G_OBJECT (backend), MEMORY_KEY);

  if (self == NULL)
    {
      self = g_new0 (AgsOpencode2Memory, 1);
      self->parents = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
      self->told_grants = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      self->unlaunched = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      self->rejected = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      self->readings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
      self->open_folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
      g_object_set_data_full (G_OBJECT (backend), MEMORY_KEY, self, free_memory);
    }

  return self;
}
