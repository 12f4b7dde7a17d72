/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/stigmer/ags-stigmer-catalog.h"

#include <glib/gi18n.h>

#include "backends/ags-pager.h"
#include "backends/stigmer/ags-stigmer-resource.h"
#include "base/ags-util.h"

#define NAME_PREFIX "agent-shell-"
#define PAGE_SIZE "100"
#define MAX_PAGES 50
/* The subject until the server has made one up. */
#define PLACEHOLDER "Auto-created session"

typedef struct
{
  AgsBackend *backend;
  AgsBatch *batch;
  GHashTable *names; /* by the server's id */
} Listing;

typedef struct
{
  const char *method;
  const char *phase;
  void (*put) (Listing *listing, JsonObject *entry);
  /* The sessions are still worth having from a server that will not list the rest. */
  gboolean is_needed;
} List;

static void
put_session (Listing *listing, JsonObject *session)
{
  AgsSessionRecord record = ags_stigmer_read_session (session);
  const char *id = ags_stigmer_get_id (session);

  if (id == NULL)
    return;

  record.status = AGS_STATUS_IDLE;
  ags_batch_put_session (listing->batch, &record);
  g_hash_table_insert (listing->names, g_strdup (id), g_strdup (record.id));
  g_hash_table_insert (ags_stigmer_get_ids (listing->backend), g_strdup (record.id), g_strdup (id));
}

static void
put_workflow (Listing *listing, JsonObject *workflow)
{
  AgsSessionRecord record = ags_stigmer_read_workflow (workflow);

  ags_batch_put_session (listing->batch, &record);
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

/* Sessions do not say what they are doing, so the executions that are under way are listed too. */
static const List lists[] = {
  { AGS_STIGMER_SESSIONS ("Query", "list"), NULL, put_session, .is_needed = TRUE },
  { AGS_STIGMER_WORKFLOWS ("Query", "list"), NULL, put_workflow },
  { AGS_STIGMER_TURNS ("Query", "list"), "EXECUTION_IN_PROGRESS", mark_busy },
  { AGS_STIGMER_TURNS ("Query", "list"), "EXECUTION_WAITING_FOR_APPROVAL", mark_busy },
};

static gboolean
read_list (Listing *listing, const List *list, GError **error)
{
  g_auto (AgsPager) pager = { 0 };

  for (guint n_pages = 0; n_pages < MAX_PAGES; n_pages++)
    {
      JsonObject *request = ags_stigmer_request ("pageSize", PAGE_SIZE, "pageToken", pager.cursor,
                                                 "phase", list->phase, NULL);
      g_autoptr (JsonObject) page =
          ags_stigmer_call (listing->backend, list->method, request, error);
      JsonArray *entries = ags_json_array (page, "entries");
      const char *token = ags_json_string (page, "nextPageToken");

      for (guint i = 0; i < ags_json_length (entries); i++)
        list->put (listing, ags_json_object_at (entries, i));

      if (ags_is_empty (token))
        return page != NULL;
      if (!ags_pager_advance (&pager, token))
        break;
    }

  /* A snapshot would say that those on the later pages are gone. */
  listing->batch->kind = AGS_BATCH_LIVE;
  return TRUE;
}

static gboolean
is_lasting_refusal (const GError *error)
{
  return error->domain == AGS_ERROR && error->code != AGS_ERROR_AUTH
         && !ags_error_is_transient (error);
}

/* It lasts until the next wait. */
static const char *
look_up_id (AgsBackend *backend, const char *name, GError **error)
{
  GHashTable *ids = ags_stigmer_get_ids (backend);
  g_autoptr (AgsBatch) catalog = NULL;

  if (!g_str_has_prefix (name, NAME_PREFIX))
    return name;
  if (g_hash_table_contains (ids, name))
    return g_hash_table_lookup (ids, name);

  catalog = ags_stigmer_fetch_catalog (backend, error);
  if (catalog == NULL)
    return NULL;

  if (!g_hash_table_contains (ids, name))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_GONE,
                         _ ("The agent no longer has this session."));
  return g_hash_table_lookup (ids, name);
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

AgsBatch *
ags_stigmer_fetch_catalog (AgsBackend *backend, GError **error)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  g_autoptr (GHashTable) names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (gsize i = 0; i < G_N_ELEMENTS (lists); i++)
    {
      if (!read_list (&(Listing){ backend, batch, names }, &lists[i], error)
          && (lists[i].is_needed || !is_lasting_refusal (*error)))
        return NULL;
      g_clear_error (error);
    }

  return g_steal_pointer (&batch);
}

JsonObject *
ags_stigmer_get_session (AgsBackend *backend, const char *name, GError **error)
{
  const char *id = look_up_id (backend, name, error);
  g_autoptr (JsonObject) execution = NULL;

  if (id == NULL)
    return NULL;

  if (g_str_has_prefix (id, "aex_"))
    {
      execution = ags_stigmer_get (backend, AGS_STIGMER_TURNS ("Query", "get"), id, error);
      if (execution == NULL)
        return NULL;
      id = ags_json_string (execution, "spec.sessionId");
    }

  return ags_stigmer_get (backend, AGS_STIGMER_SESSIONS ("Query", "get"), id, error);
}
