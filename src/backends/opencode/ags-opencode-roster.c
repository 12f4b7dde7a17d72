/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-roster.h"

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

AgsOpencodeActivity *
ags_opencode_roster_get_activity (AgsOpencodeRoster *self)
{
  return self->activity;
}

gboolean
ags_opencode_roster_has (AgsOpencodeRoster *self, const char *session_id)
{
  return g_hash_table_contains (self->updated_at, session_id);
}

void
ags_opencode_roster_put (AgsOpencodeRoster *self, AgsSessionRecord record, AgsBatch *batch)
{
  if (record.id == NULL)
    return;

  /* Archiving may leave the time alone. */
  if (record.shelf == AGS_SHELF_ARCHIVED)
    g_hash_table_add (self->archived, g_strdup (record.id));
  else if (record.shelf == AGS_SHELF_IN_USE)
    g_hash_table_remove (self->archived, record.id);

  g_hash_table_insert (self->updated_at, g_strdup (record.id),
                       g_memdup2 (&record.updated_at, sizeof record.updated_at));
  record.status = get_status (self, record.id);
  ags_batch_put_session (batch, &record);
}

void
ags_opencode_roster_remove (AgsOpencodeRoster *self, const char *id, AgsBatch *batch)
{
  g_hash_table_remove (self->failed, id);
  g_hash_table_remove (self->archived, id);
  if (g_hash_table_remove (self->updated_at, id))
    ags_batch_remove_session (batch, id);
}

void
ags_opencode_roster_set_failed (AgsOpencodeRoster *self, const char *session_id,
                                gboolean has_failed)
{
  if (has_failed)
    g_hash_table_add (self->failed, g_strdup (session_id));
  else
    g_hash_table_remove (self->failed, session_id);
}

AgsStatus
ags_opencode_roster_get_status (AgsOpencodeRoster *self, const char *session_id)
{
  return get_status (self, ags_opencode_activity_get_root (self->activity, session_id));
}

void
ags_opencode_roster_tell_status (AgsOpencodeRoster *self, const char *session_id, AgsStatus before,
                                 AgsBatch *batch)
{
  const char *root = ags_opencode_activity_get_root (self->activity, session_id);

  if (ags_opencode_roster_has (self, root) && get_status (self, root) != before)
    ags_batch_put_session (batch,
                           &(AgsSessionRecord){ .id = root, .status = get_status (self, root) });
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
