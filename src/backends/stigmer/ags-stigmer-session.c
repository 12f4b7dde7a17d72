/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-session.h"

#include "backends/stigmer/ags-stigmer-catalog.h"
#include "backends/stigmer/ags-stigmer-resource.h"
#include "backends/stigmer/ags-stigmer-turn.h"

#define PAGE_SIZE 25

static int
compare_ages (gconstpointer a, gconstpointer b, gpointer times)
{
  gint64 first = *(gint64 *) g_hash_table_lookup (times, *(JsonObject *const *) a);
  gint64 second = *(gint64 *) g_hash_table_lookup (times, *(JsonObject *const *) b);

  return (first > second) - (first < second);
}

/* Servers differ in their order. Ties are kept as the newer ones, which list newest first, mean. */
static GPtrArray *
sort_executions (JsonArray *entries)
{
  GPtrArray *executions = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_autoptr (GHashTable) times = g_hash_table_new_full (NULL, NULL, NULL, g_free);

  for (guint i = ags_json_length (entries); i > 0; i--)
    {
      JsonObject *execution = ags_json_object_at (entries, i - 1);
      gint64 time = ags_stigmer_get_creation_time (execution);

      if (ags_stigmer_get_id (execution) == NULL)
        continue;
      g_ptr_array_add (executions, json_object_ref (execution));
      g_hash_table_insert (times, execution, g_memdup2 (&time, sizeof time));
    }

  g_ptr_array_sort_with_data (executions, compare_ages, times);
  return executions;
}

void
ags_stigmer_session_free (AgsStigmerSession *self)
{
  json_object_unref (self->session);
  g_ptr_array_unref (self->executions);
  g_free (self);
}

AgsStigmerSession *
ags_stigmer_session_load (AgsBackend *backend, const char *name, GError **error)
{
  g_autoptr (JsonObject) session = ags_stigmer_get_session (backend, name, error);
  g_autoptr (JsonObject) list = NULL;
  AgsStigmerSession *self;

  if (session == NULL)
    return NULL;

  list = ags_stigmer_call (backend, AGS_STIGMER_TURNS ("Query", "listBySession"),
                           ags_stigmer_request ("sessionId", ags_stigmer_get_id (session), NULL),
                           error);
  if (list == NULL)
    return NULL;

  self = g_new (AgsStigmerSession, 1);
  self->session = g_steal_pointer (&session);
  self->executions = sort_executions (ags_json_array (list, "entries"));
  return self;
}

JsonObject *
ags_stigmer_session_find (AgsStigmerSession *self, const char *path, const char *value,
                          guint *index)
{
  for (guint i = 0; value != NULL && i < self->executions->len; i++)
    if (ags_json_is (self->executions->pdata[i], path, value))
      {
        if (index != NULL)
          *index = i;
        return self->executions->pdata[i];
      }

  return NULL;
}

AgsBatch *
ags_stigmer_session_to_batch (AgsStigmerSession *self, const char *older)
{
  AgsBatch *batch = ags_batch_new (older != NULL ? AGS_BATCH_PAGE : AGS_BATCH_SNAPSHOT);
  AgsSessionRecord record = ags_stigmer_read_session (self->session);
  guint start, end = older != NULL ? 0 : self->executions->len;

  ags_stigmer_session_find (self, "metadata.id", older, &end);
  start = end - MIN (end, PAGE_SIZE);
  if (start > 0)
    ags_batch_set_older (batch, ags_stigmer_get_id (self->executions->pdata[start]));

  for (guint i = start; i < end; i++)
    {
      ags_stigmer_put_turn (batch, self->executions->pdata[i]);
      record.updated_at =
          MAX (record.updated_at, ags_stigmer_get_creation_time (self->executions->pdata[i]));
    }
  if (older == NULL)
    ags_batch_put_session (batch, &record);
  return batch;
}

AgsBatch *
ags_stigmer_fetch_session (AgsBackend *backend, const char *name, const char *older, GError **error)
{
  g_autoptr (AgsStigmerSession) self = ags_stigmer_session_load (backend, name, error);

  return self != NULL ? ags_stigmer_session_to_batch (self, older) : NULL;
}
