/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-list.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/v2/ags-opencode2-activity.h"
#include "backends/opencode/v2/ags-opencode2-routes.h"
#include "net/ags-json.h"

/* So that thousands of sessions hold up no frame. */
#define SESSIONS_PER_SLICE 500

/* The events that change a session's time. */
static const char *const updates[] = {
  "session.renamed",          "session.archived",
  "session.unarchived",       "session.moved",
  "session.permissions",      "session.metadata.updated",
  "session.agent.selected",   "session.model.selected",
  "session.inbox.enqueued",   "session.step.started",
  "session.step.ended",       "session.step.failed",
  "session.revert.staged",    "session.revert.cleared",
  "session.revert.committed", NULL,
};

/* Only folders in which something runs are asked, and those are loaded already. */
static gboolean
load_requests (AgsOpencodeActivity *activity, AgsBackend *backend, GPtrArray *sessions,
               GError **error)
{
  g_autoptr (GHashTable) folders = g_hash_table_new (g_str_hash, g_str_equal);

  for (guint i = 0; i < sessions->len; i++)
    {
      AgsSessionRecord session = ags_opencode_read_session (sessions->pdata[i]);

      if (session.folder != NULL
          && ags_opencode_activity_summarize (activity, session.id) != AGS_STATUS_IDLE
          && g_hash_table_add (folders, (char *) session.folder)
          && !ags_opencode2_activity_load_requests (activity, backend, session.folder, NULL, error))
        return FALSE;
    }

  return TRUE;
}

/* A session that changes as we turn the pages moves to the first, and would be missed. */
static GPtrArray *
list_roots (AgsBackend *backend, GError **error)
{
  g_autoptr (GPtrArray) sessions = ags_opencode2_list_sessions (backend, NULL, error);
  g_autoptr (JsonArray) latest = NULL;

  if (sessions == NULL || sessions->len < SESSIONS_PER_SLICE)
    return g_steal_pointer (&sessions);

  latest =
      ags_opencode2_finish_array (AGS_OPENCODE_GET (backend, "/api/session?parentID=null"), error);
  for (guint i = 0; i < ags_json_length (latest); i++)
    if (ags_json_string (ags_json_object_at (latest, i), "id") != NULL)
      g_ptr_array_add (sessions, json_object_ref (ags_json_object_at (latest, i)));

  return latest != NULL ? g_steal_pointer (&sessions) : NULL;
}

static AgsSessionRecord
read_change (const char *type, JsonObject *event)
{
  JsonObject *data = ags_json_object (event, "data");
  AgsSessionRecord record = ags_opencode_read_session (data);
  gboolean is_new = g_str_equal (type, "session.created");

  record.id = ags_json_string (data, "sessionID");
  record.updated_at = ags_json_int (event, "created", 0);
  if (!is_new && !g_str_equal (type, "session.renamed"))
    record.title = NULL;
  if (g_str_equal (type, "session.archived"))
    record.shelf = AGS_SHELF_ARCHIVED;
  else if (!is_new && !g_str_equal (type, "session.unarchived"))
    record.shelf = AGS_SHELF_UNKNOWN;

  return record;
}

AgsBatch *
ags_opencode2_list_fetch (AgsBackend *backend, AgsOpencodeRoster **roster, GError **error)
{
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();
  g_autoptr (AgsOpencodeRoster) fetched = ags_opencode_roster_new (activity);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  g_autoptr (AgsFuture) active = ags_opencode2_get_active (backend);
  g_autoptr (GPtrArray) sessions = list_roots (backend, error);

  if (sessions == NULL
      || !ags_opencode2_activity_load_busy (activity, backend, g_steal_pointer (&active), error)
      || !load_requests (activity, backend, sessions, error))
    return NULL;

  for (guint i = 0; i < sessions->len; i++)
    {
      AgsSessionRecord record = ags_opencode_read_session (sessions->pdata[i]);

      ags_opencode_roster_set_failed (fetched, record.id,
                                      ags_json_is (sessions->pdata[i], "outcome", "failed"));
      ags_opencode_roster_put (fetched, record, batch);
      if ((i + 1) % SESSIONS_PER_SLICE == 0 && !ags_fiber_sleep (1, error))
        return NULL;
    }

  if (roster != NULL)
    *roster = g_steal_pointer (&fetched);
  return g_steal_pointer (&batch);
}

AgsBatch *
ags_opencode2_list_apply (AgsOpencodeRoster *roster, JsonObject *event, GError **error)
{
  const char *type = ags_json_string (event, "type") ?: "";
  const char *id = ags_opencode2_event_get_session (event);
  AgsStatus before;
  AgsBatch *batch;

  if (id == NULL || g_str_has_suffix (type, ".delta"))
    return NULL;

  batch = ags_batch_new (AGS_BATCH_LIVE);
  before = ags_opencode_roster_get_status (roster, id);
  ags_opencode2_activity_apply (ags_opencode_roster_get_activity (roster), event);
  if (g_str_has_prefix (type, "session.execution."))
    ags_opencode_roster_set_failed (roster, id, g_str_equal (type, "session.execution.failed"));

  if (g_str_equal (type, "session.deleted"))
    ags_opencode_roster_remove (roster, id, batch);
  else if (ags_opencode_roster_has (roster, id)
               ? g_strv_contains (updates, type)
               : g_str_equal (type, "session.created") && !ags_json_has (event, "data.parentID"))
    ags_opencode_roster_put (roster, read_change (type, event), batch);
  /* The event says nothing of the copy but its id. */
  else if (g_str_equal (type, "session.forked") && !ags_opencode_roster_has (roster, id))
    ags_opencode_ask_for_snapshot (error);

  ags_opencode_roster_tell_status (roster, id, before, batch);
  return batch;
}
