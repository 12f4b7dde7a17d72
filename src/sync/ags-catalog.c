/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-catalog.h"

#include "backends/ags-protocols.h"
#include "store/ags-write.h"

typedef struct
{
  AgsServer *server;
  const AgsCatalogCallbacks *callbacks;
  gpointer user_data;

  GHashTable *listed; /* id → AgsSession */
  GPtrArray *added;
  GPtrArray *with_new_status;
  AgsWrite *write; /* made by the first change */
} Update;

static AgsWrite *
get_write (Update *update)
{
  if (update->write == NULL)
    update->write = ags_write_new ();

  return update->write;
}

static void
put_session (Update *update, const AgsSessionRecord *record)
{
  AgsSession *session =
      ags_keyed_list_lookup (ags_server_get_sessions (update->server), record->id);
  AgsStatus status_before;
  gboolean changed = FALSE;

  if (session == NULL && update->callbacks->was_deleted (record->id, update->user_data))
    return;

  if (session == NULL)
    session = g_hash_table_lookup (update->listed, record->id);
  if (session == NULL)
    {
      session = ags_session_new (ags_server_get_id (update->server),
                                 &(AgsSessionRecord){ .id = record->id });
      g_ptr_array_add (update->added, session);
      changed = TRUE;
    }

  if (ags_session_get_presence (session) == AGS_SESSION_GONE
      && !update->callbacks->is_in_use (session, update->user_data))
    {
      ags_session_set_presence (session, AGS_SESSION_ON_SERVER);
      changed = TRUE;
    }

  status_before = ags_session_get_record (session)->status;
  if (ags_session_update (session, record) || changed)
    ags_write_session (get_write (update), session);
  if (ags_session_get_record (session)->status != status_before)
    g_ptr_array_add (update->with_new_status, g_object_ref (session));

  g_hash_table_insert (update->listed, (char *) record->id, session);
}

/* Asked about each session that the server no longer lists. Ours may be the only copy. */
static gboolean
outlives_listing (gpointer item, gpointer user_data)
{
  Update *update = user_data;

  if (ags_session_get_presence (item) == AGS_SESSION_NOT_CREATED
      || update->callbacks->is_in_use (item, update->user_data))
    return TRUE;

  if (ags_session_is_worth_keeping (item))
    {
      if (ags_session_get_presence (item) != AGS_SESSION_GONE)
        {
          ags_session_set_presence (item, AGS_SESSION_GONE);
          ags_write_session (get_write (update), item);
        }
      return TRUE;
    }

  ags_write_session_removal (get_write (update), item);
  return FALSE;
}

static void
remove_unlisted (Update *update)
{
  AgsKeyedList *sessions = ags_server_get_sessions (update->server);
  g_autoptr (GPtrArray) listed = g_ptr_array_new ();

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);

      if (g_hash_table_contains (update->listed, ags_session_get_id (session)))
        g_ptr_array_add (listed, session);
      else if (ags_session_get_record (session)->status != AGS_STATUS_IDLE)
        {
          ags_session_update (session, &(AgsSessionRecord){ .status = AGS_STATUS_IDLE });
          g_ptr_array_add (update->with_new_status, g_object_ref (session));
        }
    }

  if (!update->callbacks->list_is_partial)
    ags_keyed_list_merge (sessions, 0, listed, outlives_listing, update);
}

gboolean
ags_catalog_apply (AgsServer *server, AgsBatch *batch, AgsStore *store,
                   const AgsCatalogCallbacks *callbacks, gpointer user_data)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);
  g_autoptr (GHashTable) listed = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (GPtrArray) added = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GPtrArray) with_new_status = g_ptr_array_new_with_free_func (g_object_unref);
  Update update = { server, callbacks, user_data, listed, added, with_new_status };

  for (guint i = 0; i < batch->changes->len; i++)
    if (ags_batch_get_change (batch, i)->kind == AGS_CHANGE_PUT_SESSION)
      put_session (&update, &ags_batch_get_change (batch, i)->session);

  ags_keyed_list_splice (sessions, ags_keyed_list_get_size (sessions), 0, added->pdata, added->len);
  if (batch->kind == AGS_BATCH_SNAPSHOT)
    remove_unlisted (&update);

  for (guint i = 0; i < batch->changes->len; i++)
    {
      const AgsChange *change = ags_batch_get_change (batch, i);
      AgsSession *session = change->kind == AGS_CHANGE_REMOVE_SESSION
                                ? ags_keyed_list_lookup (sessions, change->session.id)
                                : NULL;

      if (session != NULL && !outlives_listing (session, &update))
        ags_keyed_list_remove (sessions, session);
    }

  if (update.write != NULL)
    ags_write_commit (update.write, store, NULL, NULL, NULL);

  for (guint i = 0; i < with_new_status->len; i++)
    if (ags_keyed_list_lookup (sessions, ags_session_get_id (with_new_status->pdata[i])) != NULL)
      callbacks->status_changed (with_new_status->pdata[i], user_data);

  return update.write != NULL || with_new_status->len > 0;
}

void
ags_catalog_add (AgsServer *server, AgsSession *session, AgsStore *store)
{
  ags_write_commit_session (session, store);
  ags_keyed_list_append (ags_server_get_sessions (server), session);
}

void
ags_catalog_move (AgsServer *server, AgsSession *session, const char *id,
                  AgsSessionPresence presence, AgsStore *store)
{
  AgsWrite *write = ags_write_new ();

  /* The store writes in order: all that came before under the old id, and the rest under this. */
  ags_write_session_id (write, session, id, presence);
  ags_write_commit (write, store, NULL, NULL, NULL);

  ags_keyed_list_set_key (ags_server_get_sessions (server), session, id,
                          (AgsSetKeyFunc) ags_session_set_id);
  ags_session_set_presence (session, presence);
}

void
ags_catalog_remove (AgsServer *server, AgsSession *session, gboolean erased, AgsStore *store)
{
  AgsWrite *write = ags_write_new ();

  ags_write_session_removal (write, session);
  if (erased)
    ags_write_erasure (write);
  ags_write_commit (write, store, NULL, NULL, NULL);
  ags_keyed_list_remove (ags_server_get_sessions (server), session);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  gint64 time_a = ags_session_get_record (*(AgsSession *const *) a)->updated_at;
  gint64 time_b = ags_session_get_record (*(AgsSession *const *) b)->updated_at;

  return (time_a < time_b) - (time_a > time_b);
}

GPtrArray *
ags_catalog_get_folders (AgsServer *server)
{
  AgsKeyedList *sessions = ags_server_get_sessions (server);
  g_autoptr (GPtrArray) present = g_ptr_array_new ();
  g_autoptr (GHashTable) seen = g_hash_table_new (g_str_hash, g_str_equal);
  gboolean any_folder = ags_protocol_of (server)->any_folder;
  GPtrArray *folders = g_ptr_array_new_with_free_func (g_free);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    if (ags_session_get_presence (ags_keyed_list_get (sessions, i)) != AGS_SESSION_GONE)
      g_ptr_array_add (present, ags_keyed_list_get (sessions, i));
  g_ptr_array_sort (present, compare_newest_first);

  for (guint i = 0; i < present->len; i++)
    {
      const char *folder = any_folder ? ags_session_get_project (present->pdata[i])
                                      : ags_session_get_record (present->pdata[i])->folder;

      if (folder != NULL && g_hash_table_add (seen, (char *) folder))
        g_ptr_array_add (folders, g_strdup (folder));
    }

  return folders;
}
