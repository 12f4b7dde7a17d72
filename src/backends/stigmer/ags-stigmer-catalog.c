/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-catalog.h"

#include <glib/gi18n.h>

#include "backends/stigmer/ags-stigmer-backend.h"
#include "base/ags-util.h"

#define NAME_PREFIX "agent-shell-"
#define PAGE_SIZE "100"
#define MAX_PAGES 50
/* The subject until the server has made one up. */
#define PLACEHOLDER "Auto-created session"

/* Sessions do not say what they are doing, so the executions that are under way are listed too. */
static const struct
{
  const char *method;
  const char *phase;
} lists[] = {
  { AGS_STIGMER_SESSIONS ("Query", "list"), NULL },
  { AGS_STIGMER_WORKFLOWS ("Query", "list"), NULL },
  { AGS_STIGMER_TURNS ("Query", "list"), "EXECUTION_IN_PROGRESS" },
  { AGS_STIGMER_TURNS ("Query", "list"), "EXECUTION_WAITING_FOR_APPROVAL" },
};

typedef struct
{
  AgsBatch *batch;
  GHashTable *names; /* by the server's id */
  guint list;
  guint n_pages;
} Listing;

typedef struct
{
  char *name;
  AgsStigmerReply reply;
} Lookup;

static void list_page (GTask *task, const char *token);
static void look_up (GTask *task);

static GHashTable *
get_ids (GTask *task)
{
  return ags_stigmer_backend_get_ids (g_task_get_source_object (task));
}

static void
free_listing (gpointer data)
{
  Listing *listing = data;

  ags_batch_unref (listing->batch);
  g_hash_table_unref (listing->names);
  g_free (listing);
}

static void
put_session (GTask *task, Listing *listing, JsonObject *session)
{
  AgsSessionRecord record = ags_stigmer_read_session (session);
  const char *id = ags_stigmer_get_id (session);

  if (id == NULL)
    return;

  record.status = AGS_STATUS_IDLE;
  ags_batch_put_session (listing->batch, &record);
  g_hash_table_insert (listing->names, g_strdup (id), g_strdup (record.id));
  g_hash_table_insert (get_ids (task), g_strdup (record.id), g_strdup (id));
}

/* The last word on a session is the one that counts, and it must not flicker through "idle". */
static void
mark_busy (Listing *listing, JsonObject *execution)
{
  const char *name =
      g_hash_table_lookup (listing->names, ags_json_string (execution, "spec.sessionId") ?: "");

  for (guint i = 0; name != NULL && i < listing->batch->changes->len; i++)
    {
      AgsSessionRecord *record = &g_array_index (listing->batch->changes, AgsChange, i).session;

      if (g_str_equal (record->id, name))
        {
          record->status = ags_stigmer_get_status (execution);
          record->updated_at = MAX (record->updated_at, ags_stigmer_get_creation_time (execution));
        }
    }
}

static void
put_entry (GTask *task, Listing *listing, JsonObject *entry)
{
  if (listing->list == 0)
    put_session (task, listing, entry);
  else if (lists[listing->list].phase != NULL)
    mark_busy (listing, entry);
  else
    {
      AgsSessionRecord record = ags_stigmer_read_workflow (entry);

      ags_batch_put_session (listing->batch, &record);
    }
}

static void
page_listed (GTask *task, JsonObject *page, const GError *error)
{
  Listing *listing = g_task_get_task_data (task);
  JsonArray *entries = ags_json_array (page, "entries");
  const char *token = ags_json_string (page, "nextPageToken");
  /* The sessions are still worth having from a server that will not list the rest. */
  gboolean can_do_without = listing->list > 0 && !ags_error_is_transient (error)
                            && !g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH);

  if (!can_do_without && ags_stigmer_fail (task, error))
    return;

  for (guint i = 0; i < ags_json_length (entries); i++)
    put_entry (task, listing, ags_json_object_at (entries, i));

  /* A snapshot would say that those on the later pages are gone. */
  if (!ags_is_empty (token) && ++listing->n_pages == MAX_PAGES)
    listing->batch->kind = AGS_BATCH_LIVE;

  if (!ags_is_empty (token) && listing->n_pages < MAX_PAGES)
    list_page (task, token);
  else if (++listing->list < G_N_ELEMENTS (lists))
    {
      listing->n_pages = 0;
      list_page (task, NULL);
    }
  else
    g_task_return_pointer (task, ags_batch_ref (listing->batch), (GDestroyNotify) ags_batch_unref);
}

static void
list_page (GTask *task, const char *token)
{
  Listing *listing = g_task_get_task_data (task);

  ags_stigmer_call (task, lists[listing->list].method,
                    ags_stigmer_request ("pageSize", PAGE_SIZE, "pageToken", token, "phase",
                                         lists[listing->list].phase, NULL),
                    page_listed);
}

static void
free_lookup (gpointer data)
{
  g_free (((Lookup *) data)->name);
  g_free (data);
}

static Lookup *
get_lookup (GTask *task)
{
  return g_object_get_data (G_OBJECT (task), "lookup");
}

static void
catalog_fetched_cb (GObject *backend, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsBatch) batch = ags_backend_fetch_finish (AGS_BACKEND (backend), result, &error);

  if (batch != NULL && !g_hash_table_contains (get_ids (task), get_lookup (task)->name))
    error = g_error_new_literal (AGS_ERROR, AGS_ERROR_GONE,
                                 _ ("The server no longer has this session."));

  if (error != NULL)
    get_lookup (task)->reply (task, NULL, error);
  else
    look_up (task);
}

static void
execution_found (GTask *task, JsonObject *execution, const GError *error)
{
  AgsStigmerReply reply = get_lookup (task)->reply;

  if (error != NULL)
    reply (task, NULL, error);
  else
    ags_stigmer_call (
        task, AGS_STIGMER_SESSIONS ("Query", "get"),
        ags_stigmer_request ("value", ags_json_string (execution, "spec.sessionId"), NULL), reply);
}

static void
look_up (GTask *task)
{
  Lookup *lookup = get_lookup (task);
  const char *id = g_str_has_prefix (lookup->name, NAME_PREFIX)
                       ? g_hash_table_lookup (get_ids (task), lookup->name)
                       : lookup->name;

  if (id == NULL)
    ags_backend_fetch_async (g_task_get_source_object (task), NULL, NULL,
                             g_task_get_cancellable (task), catalog_fetched_cb,
                             g_object_ref (task));
  else if (g_str_has_prefix (id, "aex_"))
    ags_stigmer_call (task, AGS_STIGMER_TURNS ("Query", "get"),
                      ags_stigmer_request ("value", id, NULL), execution_found);
  else
    ags_stigmer_call (task, AGS_STIGMER_SESSIONS ("Query", "get"),
                      ags_stigmer_request ("value", id, NULL), lookup->reply);
}

char *
ags_stigmer_new_name (void)
{
  g_autofree char *uuid = g_uuid_string_random ();

  return g_strconcat (NAME_PREFIX, uuid, NULL);
}

AgsSessionRecord
ags_stigmer_read_session (JsonObject *session)
{
  const char *slug = ags_json_string (session, "metadata.slug") ?: "";

  return (AgsSessionRecord){
    .id = g_str_has_prefix (slug, NAME_PREFIX) ? slug : ags_stigmer_get_id (session),
    .title = ags_json_is (session, "spec.subject", PLACEHOLDER) ? "" : ags_json_string (session, "spec.subject") ?: "",
    .folder = ags_json_string (session, "metadata.org") ?: "",
    .updated_at = MAX (ags_stigmer_get_creation_time (session), ags_json_date (session, "status.audit.specAudit.updatedAt")),
  };
}

AgsSessionRecord
ags_stigmer_read_workflow (JsonObject *workflow)
{
  return (AgsSessionRecord){
    .id = ags_stigmer_get_id (workflow),
    .title = ags_json_string (workflow, "metadata.name"),
    .folder = ags_json_string (workflow, "metadata.org") ?: "",
    .updated_at = ags_stigmer_get_creation_time (workflow),
    .status = ags_stigmer_get_status (workflow),
    .is_workflow = TRUE,
  };
}

void
ags_stigmer_fetch_catalog (GTask *task)
{
  Listing *listing = g_new0 (Listing, 1);

  listing->batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  listing->names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_task_set_task_data (task, listing, free_listing);
  list_page (task, NULL);
}

void
ags_stigmer_get_session (GTask *task, const char *name, AgsStigmerReply reply)
{
  Lookup *lookup = g_new (Lookup, 1);

  *lookup = (Lookup){ g_strdup (name), reply };
  g_object_set_data_full (G_OBJECT (task), "lookup", lookup, free_lookup);
  look_up (task);
}
