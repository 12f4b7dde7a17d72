/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-list.h"

#include "backends/opencode/ags-opencode-memory.h"
#include "backends/opencode/ags-opencode-records.h"
#include "backends/opencode/ags-opencode-round.h"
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
  GPtrArray *sessions; /* the latest first; each is let go of as it is translated */
  GHashTable *ids;
  gint64 cursor;
  guint page_size;

  AgsOpencodeActivity *activity;
  GHashTable *folders; /* those asked about */
  guint n_loading;
  GError *error;

  AgsOpencodeRoster *roster;
  AgsBatch *batch;
  guint n_translated;
} Fetch;

static void ask_for_page (GTask *task);

static void
free_fetch (gpointer data)
{
  Fetch *fetch = data;

  g_clear_pointer (&fetch->roster, ags_opencode_roster_free);
  g_clear_pointer (&fetch->batch, ags_batch_unref);
  g_clear_error (&fetch->error);
  g_hash_table_unref (fetch->folders);
  ags_opencode_activity_unref (fetch->activity);
  g_hash_table_unref (fetch->ids);
  for (guint i = fetch->n_translated; i < fetch->sessions->len; i++)
    json_object_unref (fetch->sessions->pdata[i]);
  g_ptr_array_unref (fetch->sessions);
  g_free (fetch);
}

static AgsOpencodeMemory *
get_memory (GTask *task)
{
  return ags_opencode_get_memory (g_task_get_source_object (task));
}

static const AgsOpencodeEnding *
recall_ending (GTask *task, JsonObject *session)
{
  const AgsOpencodeEnding *ending =
      g_hash_table_lookup (get_memory (task)->endings, ags_json_string (session, "id"));

  return ending != NULL && ending->updated_at == ags_json_int (session, "time.updated", 0) ? ending
                                                                                           : NULL;
}

static void
remember_ending (GTask *task, JsonObject *session, JsonArray *newest)
{
  JsonObject *error = ags_json_object (ags_json_object_at (newest, 0), "info.error");
  AgsOpencodeEnding ending = {
    .updated_at = ags_json_int (session, "time.updated", 0),
    .failed = ags_opencode_error_get_phase (error) == AGS_PHASE_FAILED,
  };

  /* The error is written a moment after the session has gone idle. */
  if (ags_json_length (newest) == 0
      || ags_json_has (ags_json_object_at (newest, 0), "info.time.completed"))
    g_hash_table_insert (get_memory (task)->endings, g_strdup (ags_json_string (session, "id")),
                         g_memdup2 (&ending, sizeof ending));
}

/* A page at a time, so that thousands of sessions hold up no frame. */
static gboolean
translate_some (gpointer task)
{
  Fetch *fetch = g_task_get_task_data (task);
  guint end = MIN (fetch->n_translated + PAGE_SIZE, fetch->sessions->len);

  while (fetch->n_translated < end)
    {
      g_autoptr (JsonObject) session = fetch->sessions->pdata[fetch->n_translated++];
      const AgsOpencodeEnding *ending = recall_ending (task, session);

      if (ending != NULL && ending->failed)
        ags_opencode_roster_set_failed (fetch->roster, ags_json_string (session, "id"));
      ags_opencode_roster_put (fetch->roster, session, fetch->batch);
    }

  if (end < fetch->sessions->len)
    return G_SOURCE_CONTINUE;

  g_task_return_pointer (task, g_steal_pointer (&fetch->batch), (GDestroyNotify) ags_batch_unref);
  return G_SOURCE_REMOVE;
}

static void
got_endings (GTask *task, AgsOpencodeRound *answers)
{
  Fetch *fetch = g_task_get_task_data (task);

  for (guint i = 0; i < MIN (fetch->sessions->len, MAX_ENDINGS); i++)
    {
      JsonObject *session = fetch->sessions->pdata[i];
      JsonArray *newest = ags_opencode_round_get_array (answers, ags_json_string (session, "id"));

      if (newest != NULL)
        remember_ending (task, session, newest);
    }

  fetch->roster = ags_opencode_roster_new (fetch->activity);
  fetch->batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  if (translate_some (task) == G_SOURCE_CONTINUE)
    g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, translate_some, g_object_ref (task), g_object_unref);
}

static void
ask_for_endings (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  for (guint i = 0; i < fetch->sessions->len; i++)
    {
      JsonObject *session = fetch->sessions->pdata[i];
      const char *id = ags_json_string (session, "id");
      const char *folder = ags_json_string (session, "directory") ?: "";

      if (ags_opencode_activity_get_status (fetch->activity, id) != NULL)
        g_hash_table_add (get_memory (task)->busy_folders, g_strdup (folder));
      else if (i < MAX_ENDINGS && g_hash_table_contains (fetch->folders, folder)
               && recall_ending (task, session) == NULL)
        ags_opencode_round_add (
            round,
            &(AgsOpencodeCall){ .name = id,
                                .path = ags_http_format_path ("/session/%s/message?limit=1", id),
                                .is_list = TRUE,
                                .do_without = AGS_OPENCODE_IF_FAILING | 1u << AGS_ERROR_LIMIT });
    }

  ags_opencode_round_then (round, got_endings);
}

static void
stop_loading (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);

  if (--fetch->n_loading > 0)
    return;

  if (fetch->error != NULL)
    g_task_return_error (task, g_steal_pointer (&fetch->error));
  else
    ask_for_endings (task);
}

static void
activity_loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  Fetch *fetch = g_task_get_task_data (task);

  /* Nothing runs in a folder that the server cannot load, and the others must still be listed. */
  if (!ags_opencode_activity_load_finish (result, &error) && fetch->error == NULL
      && !g_error_matches (error, AGS_ERROR, AGS_ERROR_SERVER)
      && !g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED))
    fetch->error = g_steal_pointer (&error);

  stop_loading (task);
}

static void
load_activity (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  gint64 since = g_get_real_time () / G_TIME_SPAN_MILLISECOND - RECENT_MS;

  fetch->n_loading = 1;
  for (guint i = 0; i < fetch->sessions->len; i++)
    {
      JsonObject *session = fetch->sessions->pdata[i];
      const char *folder = ags_json_string (session, "directory");
      gboolean is_recent = (i == 0 || ags_json_int (session, "time.updated", 0) > since)
                           && g_hash_table_size (fetch->folders) < MAX_RECENT_FOLDERS;

      if (folder != NULL
          && (is_recent || g_hash_table_contains (get_memory (task)->busy_folders, folder))
          && g_hash_table_add (fetch->folders, (char *) folder))
        {
          fetch->n_loading++;
          ags_opencode_activity_load_async (fetch->activity, g_task_get_source_object (task),
                                            folder, g_task_get_cancellable (task),
                                            activity_loaded_cb, g_object_ref (task));
        }
    }

  stop_loading (task);
}

static void
got_page (GTask *task, AgsOpencodeRound *answers)
{
  Fetch *fetch = g_task_get_task_data (task);
  JsonArray *page = ags_opencode_round_get_array (answers, "sessions");
  const char *cursor = ags_opencode_round_get_cursor (answers, "sessions");
  guint n_before = fetch->sessions->len;

  for (guint i = 0; i < ags_json_length (page); i++)
    {
      JsonObject *session = ags_json_object_at (page, i);
      const char *id = ags_json_string (session, "id");

      if (id != NULL && !g_hash_table_contains (fetch->ids, id))
        {
          g_hash_table_add (fetch->ids, (char *) id);
          g_ptr_array_add (fetch->sessions, json_object_ref (session));
        }
    }

  if (cursor == NULL || ags_json_length (page) != fetch->page_size)
    {
      load_activity (task);
      return;
    }

  /* The cursor is a time, and as it is would skip the other sessions of the same millisecond. */
  fetch->cursor = MIN (g_ascii_strtoll (cursor, NULL, 10), G_MAXINT64 - 1) + 1;
  if (fetch->sessions->len == n_before)
    fetch->page_size *= 2;
  ask_for_page (task);
}

static void
ask_for_page (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  GString *path = g_string_new (NULL);

  g_string_printf (path, "/experimental/session?roots=true&archived=true&limit=%u",
                   fetch->page_size);
  if (fetch->cursor != 0)
    g_string_append_printf (path, "&cursor=%" G_GINT64_FORMAT, fetch->cursor);

  ags_opencode_call (task,
                     &(AgsOpencodeCall){
                         .name = "sessions", .path = g_string_free (path, FALSE), .is_list = TRUE },
                     got_page);
}

void
ags_opencode_list_fetch_async (AgsBackend *backend, GCancellable *cancellable,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (backend, cancellable, callback, user_data);
  Fetch *fetch = g_new0 (Fetch, 1);

  fetch->sessions = g_ptr_array_new ();
  fetch->ids = g_hash_table_new (g_str_hash, g_str_equal);
  fetch->page_size = PAGE_SIZE;
  fetch->activity = ags_opencode_activity_new ();
  fetch->folders = g_hash_table_new (g_str_hash, g_str_equal);

  g_task_set_source_tag (task, ags_opencode_list_fetch_async);
  g_task_set_task_data (task, fetch, free_fetch);
  ask_for_page (task);
}

AgsBatch *
ags_opencode_list_fetch_finish (GAsyncResult *result, AgsOpencodeRoster **roster, GError **error)
{
  Fetch *fetch = g_task_get_task_data (G_TASK (result));
  AgsBatch *batch = g_task_propagate_pointer (G_TASK (result), error);

  if (batch != NULL && roster != NULL)
    *roster = g_steal_pointer (&fetch->roster);

  return batch;
}
