/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-fetch.h"

#include "backends/t3/ags-t3-client.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

static AgsBatch *
fetch_list (AgsBackend *backend, GError **error)
{
  g_autoptr (JsonObject) list = ags_t3_get_list (backend, error);
  g_autoptr (JsonObject) archive = NULL;
  AgsBatch *batch;

  if (list == NULL)
    return NULL;

  /* Only the socket has the archive, and a proxy may not pass that. */
  archive = ags_t3_get_archive (backend, error);
  if (archive == NULL && !ags_error_excuse (error, AGS_ERROR_FOREIGN))
    return NULL;

  batch = ags_batch_new (ags_json_has (archive, "threads") ? AGS_BATCH_SNAPSHOT : AGS_BATCH_LIVE);
  ags_t3_directory_put_all (ags_t3_get_directory (backend), list, archive, batch);
  if (batch->kind == AGS_BATCH_SNAPSHOT)
    batch->cursor =
        g_strdup_printf ("%" G_GINT64_FORMAT, ags_json_int (list, "snapshotSequence", 0));
  return batch;
}

static AgsBatch *
fetch_thread (AgsBackend *backend, const AgsTopic *topic, const char *older, GError **error)
{
  AgsT3Directory *directory = ags_t3_get_directory (backend);
  g_autoptr (JsonObject) snapshot = NULL;
  g_autoptr (AgsT3Turns) turns = NULL;
  AgsBatch *batch;

  if (topic->folder == NULL && !ags_t3_learn_projects (backend, error))
    return NULL;

  snapshot = ags_t3_get_thread (backend, topic->id, AGS_T3_TURNS_PER_PAGE, older, error);
  if (snapshot == NULL)
    {
      ags_t3_explain_missing_thread (backend, topic->id, error);
      return NULL;
    }

  batch = ags_batch_new (older != NULL ? AGS_BATCH_PAGE : AGS_BATCH_SNAPSHOT);
  if (older == NULL)
    ags_t3_directory_put_thread (directory, ags_json_object (snapshot, "thread"), batch);

  turns = ags_t3_read_snapshot (snapshot, batch);
  if (older == NULL)
    {
      ags_t3_turns_take_start (turns, ags_t3_directory_get_start_time (directory), batch);
      batch->cursor = ags_t3_turns_to_cursor (turns);
    }
  return batch;
}

AgsBatch *
ags_t3_fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GError **error)
{
  return topic != NULL ? fetch_thread (backend, topic, older, error) : fetch_list (backend, error);
}
