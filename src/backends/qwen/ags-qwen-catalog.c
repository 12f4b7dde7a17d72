/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-catalog.h"

#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-request.h"
#include "base/ags-util.h"

#include <glib/gi18n.h>

#define PAGE_SIZE 100
#define NEWEST_SIZE 20
/* How long after a turn's end the daemon may still write it down, in milliseconds. */
#define WRITE_DELAY 250

struct _AgsQwenCatalog
{
  GHashTable *listings; /* folder → Listing */
  AgsQwenChangedFunc changed;
};

typedef struct
{
  char *version;        /* NULL if the daemon would not tell */
  GHashTable *sessions; /* id → AgsSessionRecord */
} Listing;

typedef struct
{
  AgsQwenCatalog *catalog;
  AgsBatch *batch;
  GStrv folders;
  guint index;

  /* Of the workspace at that index. */
  JsonObject *live_state;
  char *version;
  gboolean is_whole;
  gboolean is_in_archive; /* which only a whole listing reads, last */
  GHashTable *sessions;
  char *cursor;
} Fetch;

static void fetch_workspace (GTask *task);
static void fetch_page (GTask *task);

static void
session_free (gpointer data)
{
  ags_session_record_clear (data);
  g_free (data);
}

static GHashTable *
new_session_table (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, NULL, session_free);
}

static void
listing_free (gpointer data)
{
  Listing *listing = data;

  g_free (listing->version);
  g_hash_table_unref (listing->sessions);
  g_free (listing);
}

static void
fetch_free (gpointer data)
{
  Fetch *fetch = data;

  ags_batch_unref (fetch->batch);
  g_strfreev (fetch->folders);
  g_clear_pointer (&fetch->live_state, json_object_unref);
  g_free (fetch->version);
  g_hash_table_unref (fetch->sessions);
  g_free (fetch->cursor);
  g_free (fetch);
}

static Listing *
get_listing (Fetch *fetch)
{
  const char *folder = fetch->folders[fetch->index];
  Listing *listing = g_hash_table_lookup (fetch->catalog->listings, folder);

  if (listing == NULL)
    {
      listing = g_new0 (Listing, 1);
      listing->sessions = new_session_table ();
      g_hash_table_insert (fetch->catalog->listings, g_strdup (folder), listing);
    }

  return listing;
}

static AgsStatus
read_status (JsonObject *entry)
{
  if (ags_json_boolean (entry, "isWaitingForPermission")
      || ags_json_boolean (entry, "isWaitingForUserQuestion"))
    return AGS_STATUS_NEEDS_YOU;
  if (ags_json_boolean (entry, "hasActivePrompt"))
    return AGS_STATUS_WORKING;

  return ags_json_boolean (entry, "hasTurnError") ? AGS_STATUS_FAILED : AGS_STATUS_IDLE;
}

/* Whether the daemon has the session loaded, and no turn of its own accounts for this change. */
static gboolean
is_changed_on_disk (Fetch *fetch, const AgsSessionRecord *session)
{
  Listing *listing = get_listing (fetch);
  const AgsSessionRecord *before = g_hash_table_lookup (listing->sessions, session->id);
  JsonArray *loaded = ags_json_array (fetch->live_state, "sessions");

  /* The first listing cannot tell what happened while we were away. */
  if (before != NULL ? session->updated_at <= before->updated_at : listing->version != NULL)
    return FALSE;

  for (guint i = 0; i < ags_json_length (loaded); i++)
    {
      JsonObject *state = ags_json_object_at (loaded, i);

      if (ags_json_is (state, "sessionId", session->id))
        return !ags_json_boolean (state, "hasActivePrompt") && session->status != AGS_STATUS_WORKING
               && session->updated_at > ags_json_date (state, "updatedAt") + WRITE_DELAY;
    }

  return FALSE;
}

static void
add_session (GTask *task, JsonObject *entry)
{
  Fetch *fetch = g_task_get_task_data (task);
  const char *id = ags_json_string (entry, "sessionId");
  const char *name = ags_json_string (entry, "displayName");
  AgsSessionRecord *session;

  if (ags_is_empty (id) || ags_json_has (entry, "parentSessionId"))
    return;

  session = g_new0 (AgsSessionRecord, 1);
  session->id = g_strdup (id);
  session->title = ags_qwen_make_title (name != NULL ? name : "");
  session->folder = g_strdup (fetch->folders[fetch->index]);
  session->updated_at =
      ags_json_date (entry, ags_json_has (entry, "updatedAt") ? "updatedAt" : "createdAt");
  session->status = read_status (entry);
  session->shelf = fetch->is_in_archive ? AGS_SHELF_ARCHIVED : AGS_SHELF_IN_USE;
  g_hash_table_replace (fetch->sessions, (char *) session->id, session);

  if (is_changed_on_disk (fetch, session))
    fetch->catalog->changed (g_task_get_source_object (task), id);
}

static void
finish_workspace (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  Listing *listing = get_listing (fetch);
  GHashTableIter iter;
  gpointer session;

  if (fetch->is_whole)
    {
      g_hash_table_remove_all (listing->sessions);
      ags_set_string (&listing->version, fetch->version);
    }

  g_hash_table_iter_init (&iter, fetch->sessions);
  while (g_hash_table_iter_next (&iter, NULL, &session))
    {
      g_hash_table_iter_steal (&iter);
      g_hash_table_replace (listing->sessions, (char *) ((AgsSessionRecord *) session)->id,
                            session);
    }

  g_hash_table_iter_init (&iter, listing->sessions);
  while (g_hash_table_iter_next (&iter, NULL, &session))
    ags_batch_put_session (fetch->batch, session);

  fetch->index++;
  fetch_workspace (task);
}

static void
page_cb (JsonObject *page, const GError *error, gpointer task)
{
  Fetch *fetch = g_task_get_task_data (task);
  JsonArray *entries = ags_json_array (page, "sessions");
  const char *cursor = ags_json_string (page, "nextCursor");
  g_autoptr (GError) unreadable = NULL;

  if (error == NULL && entries == NULL)
    error = unreadable = ags_error_new_unreadable ();
  if (ags_qwen_fail_task (task, error))
    return;

  for (guint i = 0; i < ags_json_length (entries); i++)
    add_session (task, ags_json_object_at (entries, i));

  if (fetch->is_whole && !ags_is_empty (cursor) && ags_set_string (&fetch->cursor, cursor))
    fetch_page (task);
  else if (fetch->is_whole && !fetch->is_in_archive)
    {
      fetch->is_in_archive = TRUE;
      g_clear_pointer (&fetch->cursor, g_free);
      fetch_page (task);
    }
  else
    finish_workspace (task);
}

static void
fetch_page (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  const char *folder = fetch->folders[fetch->index];
  guint size = fetch->is_whole ? PAGE_SIZE : NEWEST_SIZE;
  g_autofree char *first =
      ags_http_format_path ("/workspace/%s/sessions?size=%u&archiveState=%s", folder, size,
                            fetch->is_in_archive ? "archived" : "active");
  g_autofree char *cursor =
      fetch->cursor != NULL ? ags_http_format_path ("&cursor=%s", fetch->cursor) : NULL;
  g_autofree char *path = g_strconcat (first, cursor, NULL);

  ags_qwen_request_for_task (
      task, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION }, page_cb);
}

static void
live_state_cb (JsonObject *state, const GError *error, gpointer task)
{
  Fetch *fetch = g_task_get_task_data (task);

  /* A folder that is not trusted has no live state, but can be listed. */
  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED) && ags_qwen_fail_task (task, error))
    return;

  g_clear_pointer (&fetch->cursor, g_free);
  fetch->is_in_archive = FALSE;
  g_free (fetch->version);
  fetch->version = ags_json_to_string (ags_json_node (state, "catalogVersion"), FALSE);
  g_clear_pointer (&fetch->live_state, json_object_unref);
  fetch->live_state = state != NULL ? json_object_ref (state) : NULL;

  /* The version ignores what turns do, and the terminal program altogether. Both show on the
   * first page, which has the newest sessions and all the loaded ones. */
  fetch->is_whole =
      fetch->version == NULL || g_strcmp0 (fetch->version, get_listing (fetch)->version) != 0;
  fetch_page (task);
}

static void
fetch_workspace (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);
  g_autofree char *path = NULL;

  if (fetch->folders[fetch->index] == NULL)
    {
      g_task_return_pointer (task, ags_batch_ref (fetch->batch), (GDestroyNotify) ags_batch_unref);
      g_object_unref (task);
      return;
    }

  path = ags_http_format_path ("/workspaces/%s/sessions/live-state", fetch->folders[fetch->index]);
  ags_qwen_request_for_task (
      task, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION }, live_state_cb);
}

static void
capabilities_cb (JsonObject *capabilities, const GError *error, gpointer task)
{
  Fetch *fetch = g_task_get_task_data (task);
  g_autoptr (GError) starting = NULL;

  /* A list without some workspaces would say that their sessions are gone. */
  if (error == NULL && ags_json_array (capabilities, "workspaces") == NULL)
    error = starting =
        g_error_new_literal (AGS_ERROR, AGS_ERROR_RESYNC, _ ("The server is still starting."));
  if (ags_qwen_fail_task (task, error))
    return;

  fetch->folders = ags_qwen_read_folders (capabilities);
  fetch_workspace (task);
}

AgsQwenCatalog *
ags_qwen_catalog_new (AgsQwenChangedFunc changed)
{
  AgsQwenCatalog *self = g_new0 (AgsQwenCatalog, 1);

  self->listings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, listing_free);
  self->changed = changed;
  return self;
}

void
ags_qwen_catalog_free (AgsQwenCatalog *self)
{
  g_hash_table_unref (self->listings);
  g_free (self);
}

void
ags_qwen_catalog_fetch (AgsQwenCatalog *self, GTask *task)
{
  Fetch *fetch = g_new0 (Fetch, 1);

  fetch->catalog = self;
  fetch->batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  fetch->sessions = new_session_table ();
  g_task_set_task_data (task, fetch, fetch_free);
  ags_qwen_request_for_task (
      task, &(AgsHttpRequest){ .path = "/capabilities", .flags = AGS_HTTP_FRESH_CONNECTION },
      capabilities_cb);
}
