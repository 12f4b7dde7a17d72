/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-list.h"

#include "backends/ags-pager.h"
#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v1/ags-opencode1-activity.h"
#include "backends/opencode/v1/ags-opencode1-memory.h"
#include "backends/opencode/v1/ags-opencode1-records.h"
#include "backends/opencode/v1/ags-opencode1-routes.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define PAGE_SIZE 500

/* The server tells a status only by folder, and loads each folder that it is asked about, with its
 * plugins and language servers. So we ask about those used lately, and those seen at work. */
#define RECENT_MS (G_TIME_SPAN_DAY / G_TIME_SPAN_MILLISECOND)
#define MAX_RECENT_FOLDERS 8
/* Whether a turn failed takes a request for each session. */
#define MAX_ENDINGS 16

typedef struct
{
  AgsBackend *backend;
  GQueue sessions; /* the latest first */
  AgsOpencodeActivity *activity;
  GHashTable *folders; /* those asked about */
} Fetch;

typedef struct
{
  Fetch *fetch;
  const char *folder;
  GError **failure; /* the first, of all folders */
} Folder;

static void
clear_fetch (Fetch *fetch)
{
  g_hash_table_unref (fetch->folders);
  ags_opencode_activity_unref (fetch->activity);
  g_queue_clear_full (&fetch->sessions, (GDestroyNotify) json_object_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Fetch, clear_fetch)

static gboolean
read_sessions (Fetch *fetch, GError **error)
{
  g_autoptr (GHashTable) ids = g_hash_table_new (g_str_hash, g_str_equal);
  g_auto (AgsPager) pager = { 0 };
  guint page_size = PAGE_SIZE;

  for (;;)
    {
      char *path = g_strdup_printf ("/experimental/session?roots=true&archived=true&limit=%u%s",
                                    page_size, pager.cursor ?: "");
      g_autoptr (AgsFuture) asked = ags_opencode_start (fetch->backend, "GET", path, NULL, 0);
      JsonArray *page = ags_http_await_array (asked, error);
      const char *time = ags_opencode1_get_cursor (asked);
      guint n_before = fetch->sessions.length;
      g_autofree char *next = NULL;

      for (guint i = 0; i < ags_json_length (page); i++)
        {
          JsonObject *session = ags_json_object_at (page, i);
          const char *id = ags_json_string (session, "id");

          if (id != NULL && !g_hash_table_contains (ids, id))
            {
              g_hash_table_add (ids, (char *) id);
              g_queue_push_tail (&fetch->sessions, json_object_ref (session));
            }
        }

      if (time == NULL || ags_json_length (page) != page_size)
        return page != NULL;

      /* The cursor is a time, and as it is would skip the other sessions of the same millisecond.
       */
      next = g_strdup_printf ("&cursor=%" G_GINT64_FORMAT,
                              MIN (g_ascii_strtoll (time, NULL, 10), G_MAXINT64 - 1) + 1);
      if (!ags_pager_advance (&pager, next) || fetch->sessions.length == n_before)
        page_size *= 2;
    }
}

/* It never fails its group, which would hang up on the folders that are still loading. */
static gboolean
load_folder (gpointer data, GError **unused)
{
  Folder self = *(Folder *) data;
  g_autoptr (GError) error = NULL;

  /* To ask would start its programs. Its events still tell if another client has it work. */
  if (!ags_backend_stay_in_folder (self.fetch->backend, self.folder, NULL))
    {
      g_hash_table_remove (self.fetch->folders, self.folder);
      return TRUE;
    }

  /* Nothing runs in a folder that the server cannot load, and the others must still be listed. */
  if (!ags_opencode1_activity_load (self.fetch->activity, self.fetch->backend, self.folder, &error)
      && !ags_error_excuse (&error, AGS_ERROR_SERVER)
      && !ags_error_excuse (&error, AGS_ERROR_REFUSED) && *self.failure == NULL)
    *self.failure = g_steal_pointer (&error);

  return TRUE;
}

static gboolean
load_activity (Fetch *fetch, GError **error)
{
  GHashTable *busy_folders = ags_opencode1_get_memory (fetch->backend)->busy_folders;
  gint64 since = g_get_real_time () / G_TIME_SPAN_MILLISECOND - RECENT_MS;
  AgsFiberGroup *group = ags_fiber_group_new ();

  for (GList *link = fetch->sessions.head; link != NULL; link = link->next)
    {
      const char *folder = ags_json_string (link->data, "directory");
      gboolean is_recent =
          (link->prev == NULL || ags_json_int (link->data, "time.updated", 0) > since)
          && g_hash_table_size (fetch->folders) < MAX_RECENT_FOLDERS;

      if (folder != NULL && (is_recent || g_hash_table_contains (busy_folders, folder))
          && g_hash_table_add (fetch->folders, (char *) folder))
        ags_fiber_group_spawn (group, load_folder, &(Folder){ fetch, folder, error });
    }

  /* If it is cancelled, so is the next wait. */
  ags_fiber_group_join (group, NULL);
  return *error == NULL;
}

static const AgsOpencode1Ending *
recall_ending (AgsBackend *backend, JsonObject *session)
{
  const AgsOpencode1Ending *ending = g_hash_table_lookup (
      ags_opencode1_get_memory (backend)->endings, ags_json_string (session, "id"));

  return ending != NULL && ending->updated_at == ags_json_int (session, "time.updated", 0) ? ending
                                                                                           : NULL;
}

static void
remember_ending (AgsBackend *backend, JsonObject *session, JsonArray *newest)
{
  JsonObject *error = ags_json_object (ags_json_object_at (newest, 0), "info.error");
  AgsOpencode1Ending ending = {
    .updated_at = ags_json_int (session, "time.updated", 0),
    .failed = ags_opencode1_error_get_phase (error) == AGS_PHASE_FAILED,
  };

  /* The error is written a moment after the session has gone idle. */
  if (ags_json_length (newest) == 0
      || ags_json_has (ags_json_object_at (newest, 0), "info.time.completed"))
    g_hash_table_insert (ags_opencode1_get_memory (backend)->endings,
                         g_strdup (ags_json_string (session, "id")),
                         g_memdup2 (&ending, sizeof ending));
}

static gboolean
learn_endings (Fetch *fetch, GError **error)
{
  g_autoptr (GPtrArray) asked = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_future_unref);
  JsonObject *subjects[MAX_ENDINGS] = { NULL };
  guint rank = 0;

  for (GList *link = fetch->sessions.head; link != NULL; link = link->next, rank++)
    {
      const char *id = ags_json_string (link->data, "id");
      const char *folder = ags_json_string (link->data, "directory") ?: "";

      if (ags_opencode_activity_get_status (fetch->activity, id) != NULL)
        g_hash_table_add (ags_opencode1_get_memory (fetch->backend)->busy_folders,
                          g_strdup (folder));
      else if (rank < MAX_ENDINGS && g_hash_table_contains (fetch->folders, folder)
               && recall_ending (fetch->backend, link->data) == NULL)
        {
          subjects[asked->len] = link->data;
          g_ptr_array_add (asked, ags_opencode1_get_messages (fetch->backend, id, 1, NULL));
        }
    }

  for (guint i = 0; i < asked->len; i++)
    {
      JsonArray *newest = ags_http_await_array (asked->pdata[i], error);

      if (newest != NULL)
        remember_ending (fetch->backend, subjects[i], newest);
      else if (!ags_opencode_excuse_failing (error) && !ags_error_excuse (error, AGS_ERROR_LIMIT))
        return FALSE;
    }

  return TRUE;
}

static void
put_root (AgsOpencodeRoster *roster, JsonObject *session, AgsBatch *batch)
{
  if (!ags_json_has (session, "parentID"))
    ags_opencode_roster_put (roster, ags_opencode_read_session (session), batch);
}

/* A page at a time, so that thousands of sessions hold up no frame. Each is let go of on the way.
 */
static gboolean
translate (Fetch *fetch, AgsOpencodeRoster *roster, AgsBatch *batch, GError **error)
{
  for (guint n_done = 1; fetch->sessions.length > 0; n_done++)
    {
      g_autoptr (JsonObject) session = g_queue_pop_head (&fetch->sessions);
      const AgsOpencode1Ending *ending = recall_ending (fetch->backend, session);

      if (ending != NULL && ending->failed)
        ags_opencode_roster_set_failed (roster, ags_json_string (session, "id"), TRUE);
      put_root (roster, session, batch);
      if (n_done % PAGE_SIZE == 0 && !ags_fiber_sleep (1, error))
        return FALSE;
    }

  return TRUE;
}

AgsBatch *
ags_opencode1_list_fetch (AgsBackend *backend, AgsOpencodeRoster **roster, GError **error)
{
  g_auto (Fetch) fetch = {
    .backend = backend,
    .activity = ags_opencode_activity_new (),
    .folders = g_hash_table_new (g_str_hash, g_str_equal),
  };
  g_autoptr (AgsOpencodeRoster) fetched = ags_opencode_roster_new (fetch.activity);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);

  if (!read_sessions (&fetch, error) || !load_activity (&fetch, error)
      || !learn_endings (&fetch, error) || !translate (&fetch, fetched, batch, error))
    return NULL;

  if (roster != NULL)
    *roster = g_steal_pointer (&fetched);
  return g_steal_pointer (&batch);
}

AgsBatch *
ags_opencode1_list_apply (AgsOpencodeRoster *roster, JsonObject *event)
{
  JsonObject *properties = ags_json_object (event, "properties");
  const char *id = ags_json_string (properties, "sessionID");
  AgsBatch *batch = ags_batch_new (AGS_BATCH_LIVE);
  AgsStatus before;

  if (id == NULL)
    return batch;

  before = ags_opencode_roster_get_status (roster, id);
  ags_opencode1_activity_apply (ags_opencode_roster_get_activity (roster), event);

  if (ags_json_is (event, "type", "session.created")
      || ags_json_is (event, "type", "session.updated"))
    put_root (roster, ags_json_object (properties, "info"), batch);
  else if (ags_json_is (event, "type", "session.deleted"))
    ags_opencode_roster_remove (roster, id, batch);
  else if (ags_json_is (properties, "status.type", "busy"))
    ags_opencode_roster_set_failed (roster, id, FALSE);
  else if (ags_opencode1_error_get_phase (ags_json_object (properties, "error"))
           == AGS_PHASE_FAILED)
    ags_opencode_roster_set_failed (roster, id, TRUE);

  ags_opencode_roster_tell_status (roster, id, before, batch);
  return batch;
}
