/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-roster.h"

#include "backends/opencode/ags-opencode-records.h"
#include "net/ags-json.h"

struct _AgsOpencodeRoster
{
  AgsOpencodeActivity *activity;
  GHashTable *updated_at; /* of each session */
  GHashTable *failed;
  GHashTable *archived;
};

static AgsStatus
get_status (AgsOpencodeRoster *self, const char *id)
{
  AgsStatus status = ags_opencode_activity_summarize (self->activity, id);

  return status == AGS_STATUS_IDLE && g_hash_table_contains (self->failed, id) ? AGS_STATUS_FAILED
                                                                               : status;
}

static void
remove_session (AgsOpencodeRoster *self, const char *id, AgsBatch *batch)
{
  g_hash_table_remove (self->failed, id);
  g_hash_table_remove (self->archived, id);
  if (g_hash_table_remove (self->updated_at, id))
    ags_batch_remove_session (batch, id);
}

AgsOpencodeRoster *
ags_opencode_roster_new (AgsOpencodeActivity *activity)
{
  AgsOpencodeRoster *self = g_new0 (AgsOpencodeRoster, 1);

  self->activity = ags_opencode_activity_ref (activity);
  self->updated_at = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->failed = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->archived = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
ags_opencode_roster_free (AgsOpencodeRoster *self)
{
  ags_opencode_activity_unref (self->activity);
  g_hash_table_unref (self->updated_at);
  g_hash_table_unref (self->failed);
  g_hash_table_unref (self->archived);
  g_free (self);
}

void
ags_opencode_roster_put (AgsOpencodeRoster *self, JsonObject *session, AgsBatch *batch)
{
  const char *id = ags_json_string (session, "id");
  gint64 updated_at = ags_json_int (session, "time.updated", 0);

  if (id == NULL || ags_json_has (session, "parentID"))
    return;

  /* Archiving leaves the time alone. */
  if (ags_opencode_session_is_archived (session))
    g_hash_table_add (self->archived, g_strdup (id));
  else
    g_hash_table_remove (self->archived, id);

  g_hash_table_insert (self->updated_at, g_strdup (id), g_memdup2 (&updated_at, sizeof updated_at));
  ags_opencode_put_session (batch, session, get_status (self, id));
}

void
ags_opencode_roster_set_failed (AgsOpencodeRoster *self, const char *session_id)
{
  g_hash_table_add (self->failed, g_strdup (session_id));
}

AgsBatch *
ags_opencode_roster_apply (AgsOpencodeRoster *self, JsonObject *event)
{
  JsonObject *properties = ags_json_object (event, "properties");
  const char *id = ags_json_string (properties, "sessionID");
  AgsBatch *batch = ags_batch_new (AGS_BATCH_LIVE);
  AgsStatus before;
  const char *root;

  if (id == NULL)
    return batch;

  before = get_status (self, ags_opencode_activity_get_root (self->activity, id));
  ags_opencode_activity_apply (self->activity, event);

  if (ags_json_is (event, "type", "session.created")
      || ags_json_is (event, "type", "session.updated"))
    ags_opencode_roster_put (self, ags_json_object (properties, "info"), batch);
  else if (ags_json_is (event, "type", "session.deleted"))
    remove_session (self, id, batch);
  else if (ags_json_is (properties, "status.type", "busy"))
    g_hash_table_remove (self->failed, id);
  else if (ags_opencode_error_get_phase (ags_json_object (properties, "error")) == AGS_PHASE_FAILED)
    ags_opencode_roster_set_failed (self, id);

  root = ags_opencode_activity_get_root (self->activity, id);
  if (g_hash_table_contains (self->updated_at, root) && get_status (self, root) != before)
    ags_batch_put_session (batch,
                           &(AgsSessionRecord){ .id = root, .status = get_status (self, root) });

  return batch;
}

gboolean
ags_opencode_roster_is_behind (AgsOpencodeRoster *self, AgsOpencodeRoster *newer)
{
  GHashTableIter iter;
  gpointer id, theirs;

  g_hash_table_iter_init (&iter, newer->updated_at);
  while (g_hash_table_iter_next (&iter, &id, &theirs))
    {
      const gint64 *ours = g_hash_table_lookup (self->updated_at, id);

      if (ours == NULL || *ours < *(gint64 *) theirs
          || g_hash_table_contains (self->archived, id)
                 != g_hash_table_contains (newer->archived, id)
          || ags_opencode_activity_summarize (self->activity, id)
                 != ags_opencode_activity_summarize (newer->activity, id))
        return TRUE;
    }

  return g_hash_table_size (self->updated_at) != g_hash_table_size (newer->updated_at);
}
