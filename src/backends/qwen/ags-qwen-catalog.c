/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-catalog.h"

#include "backends/acp/ags-acp-tools.h"
#include "backends/ags-pager.h"
#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-event.h"
#include "base/ags-util.h"

#include <glib/gi18n.h>

#define PAGE_SIZE 100
#define NEWEST_SIZE 20
/* How long after a turn's end the daemon may still write it down, in milliseconds. */
#define WRITE_DELAY 250

struct _AgsQwenCatalog
{
  AgsBackend *backend;
  GHashTable *listings; /* folder → Listing */
};

typedef struct
{
  char *version;        /* NULL if the daemon would not tell */
  GHashTable *sessions; /* id → AgsSessionRecord */
} Listing;

/* One look at a workspace. */
typedef struct
{
  AgsBackend *backend;
  const char *folder;
  const Listing *before;
  JsonObject *live_state;
  gboolean is_whole; /* otherwise it reads only the newest sessions */
  GHashTable *sessions;
} Survey;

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

static Listing *
get_listing (AgsQwenCatalog *self, const char *folder)
{
  Listing *listing = g_hash_table_lookup (self->listings, folder);

  if (listing == NULL)
    {
      listing = g_new0 (Listing, 1);
      listing->sessions = new_session_table ();
      g_hash_table_insert (self->listings, g_strdup (folder), listing);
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
is_changed_on_disk (const Survey *survey, const AgsSessionRecord *session)
{
  const Listing *listing = survey->before;
  const AgsSessionRecord *before = g_hash_table_lookup (listing->sessions, session->id);
  JsonArray *loaded = ags_json_array (survey->live_state, "sessions");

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
add_session (const Survey *survey, JsonObject *entry, AgsShelf shelf)
{
  const char *id = ags_json_string (entry, "sessionId");
  const char *name = ags_json_string (entry, "displayName");
  AgsSessionRecord *session;

  if (ags_is_empty (id) || ags_json_has (entry, "parentSessionId"))
    return;

  session = g_new0 (AgsSessionRecord, 1);
  session->id = g_strdup (id);
  session->title = ags_acp_make_title (name != NULL ? name : "");
  session->folder = g_strdup (survey->folder);
  session->updated_at =
      ags_json_date (entry, ags_json_has (entry, "updatedAt") ? "updatedAt" : "createdAt");
  session->status = read_status (entry);
  session->shelf = shelf;
  g_hash_table_replace (survey->sessions, (char *) session->id, session);

  if (is_changed_on_disk (survey, session))
    ags_qwen_note_change (survey->backend, id);
}

static JsonObject *
get (AgsBackend *backend, const char *path, GError **error)
{
  return ags_qwen_request (
      backend, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION }, error);
}

static gboolean
read_shelf (const Survey *survey, AgsShelf shelf, GError **error)
{
  g_autofree char *first =
      ags_http_format_path ("/workspace/%s/sessions?size=%u&archiveState=%s", survey->folder,
                            survey->is_whole ? PAGE_SIZE : NEWEST_SIZE,
                            shelf == AGS_SHELF_ARCHIVED ? "archived" : "active");
  g_auto (AgsPager) pager = { 0 };

  for (;;)
    {
      g_autofree char *cursor =
          pager.cursor != NULL ? ags_http_format_path ("&cursor=%s", pager.cursor) : NULL;
      g_autofree char *path = g_strconcat (first, cursor, NULL);
      g_autoptr (JsonObject) page = get (survey->backend, path, error);
      JsonArray *entries = ags_qwen_require_array (page, "sessions", error);

      if (entries == NULL)
        return FALSE;

      for (guint i = 0; i < ags_json_length (entries); i++)
        add_session (survey, ags_json_object_at (entries, i), shelf);

      if (!survey->is_whole || !ags_pager_advance (&pager, ags_json_string (page, "nextCursor")))
        return TRUE;
    }
}

/* The listing changes only once all has been read. */
static gboolean
update_listing (AgsBackend *backend, const char *folder, Listing *listing, GError **error)
{
  g_autofree char *path = ags_http_format_path ("/workspaces/%s/sessions/live-state", folder);
  g_autoptr (JsonObject) live_state = get (backend, path, error);
  g_autofree char *version =
      ags_json_to_string (ags_json_node (live_state, "catalogVersion"), FALSE);
  /* The version ignores what turns do, and the terminal program altogether. Both show on the
   * first page, which has the newest sessions and all the loaded ones. */
  gboolean is_whole = version == NULL || g_strcmp0 (version, listing->version) != 0;
  g_autoptr (GHashTable) sessions = new_session_table ();
  Survey survey = { backend, folder, listing, live_state, is_whole, sessions };
  GHashTableIter iter;
  gpointer id, session;

  /* A folder that is not trusted has no live state, but can be listed. */
  if (live_state == NULL && !ags_error_excuse (error, AGS_ERROR_REFUSED))
    return FALSE;

  if (!read_shelf (&survey, AGS_SHELF_IN_USE, error)
      || (is_whole && !read_shelf (&survey, AGS_SHELF_ARCHIVED, error)))
    return FALSE;

  if (is_whole)
    {
      g_hash_table_remove_all (listing->sessions);
      ags_set_string (&listing->version, version);
    }

  g_hash_table_iter_init (&iter, sessions);
  while (g_hash_table_iter_next (&iter, &id, &session))
    {
      g_hash_table_iter_steal (&iter);
      g_hash_table_replace (listing->sessions, id, session);
    }

  return TRUE;
}

AgsQwenCatalog *
ags_qwen_catalog_new (AgsBackend *backend)
{
  AgsQwenCatalog *self = g_new0 (AgsQwenCatalog, 1);

  self->listings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, listing_free);
  self->backend = backend;
  return self;
}

void
ags_qwen_catalog_free (AgsQwenCatalog *self)
{
  g_hash_table_unref (self->listings);
  g_free (self);
}

AgsBatch *
ags_qwen_catalog_fetch (AgsQwenCatalog *self, GError **error)
{
  g_autoptr (JsonObject) capabilities = get (self->backend, "/capabilities", error);
  g_auto (GStrv) folders = ags_qwen_read_folders (capabilities);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);

  if (capabilities == NULL)
    return NULL;

  /* A list without some workspaces would say that their sessions are gone. */
  if (ags_json_array (capabilities, "workspaces") == NULL)
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC, _ ("The agent is still starting."));
      return NULL;
    }

  for (char **folder = folders; *folder != NULL; folder++)
    {
      Listing *listing = get_listing (self, *folder);
      GHashTableIter iter;
      gpointer session;

      if (!update_listing (self->backend, *folder, listing, error))
        return NULL;

      g_hash_table_iter_init (&iter, listing->sessions);
      while (g_hash_table_iter_next (&iter, NULL, &session))
        ags_batch_put_session (batch, session);
    }

  return g_steal_pointer (&batch);
}
