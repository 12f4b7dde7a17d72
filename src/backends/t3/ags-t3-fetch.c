/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-fetch.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-backend.h"
#include "backends/t3/ags-t3-call.h"
#include "backends/t3/ags-t3-failure.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "net/ags-json.h"

#define MISSING_ID_KEY "ags-t3-missing-id"

typedef struct
{
  char *id;
  char *older;
  JsonObject *list;
} Fetch;

static void
free_fetch (gpointer data)
{
  Fetch *fetch = data;

  g_free (fetch->id);
  g_free (fetch->older);
  g_clear_pointer (&fetch->list, json_object_unref);
  g_free (fetch);
}

static AgsT3Directory *
get_directory (GTask *task)
{
  return ags_t3_backend_get_directory (g_task_get_source_object (task));
}

static void
got_archive (GTask *task, JsonObject *archive)
{
  Fetch *fetch = g_task_get_task_data (task);
  AgsBatch *batch = ags_batch_new (archive != NULL ? AGS_BATCH_SNAPSHOT : AGS_BATCH_LIVE);

  ags_t3_directory_put_all (get_directory (task), fetch->list, archive, batch);
  if (archive != NULL)
    batch->cursor =
        g_strdup_printf ("%" G_GINT64_FORMAT, ags_json_int (fetch->list, "snapshotSequence", 0));
  g_task_return_pointer (task, batch, (GDestroyNotify) ags_batch_unref);
}

/* Only the socket has the archive, and a proxy may not pass that. */
static gboolean
do_without_archive (GTask *task, const GError *error)
{
  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_FOREIGN))
    return FALSE;

  got_archive (task, NULL);
  return TRUE;
}

static void
got_thread (GTask *task, JsonObject *snapshot)
{
  Fetch *fetch = g_task_get_task_data (task);
  AgsBatch *batch = ags_batch_new (fetch->older != NULL ? AGS_BATCH_PAGE : AGS_BATCH_SNAPSHOT);
  g_autoptr (AgsT3Turns) turns = NULL;

  if (batch->kind == AGS_BATCH_SNAPSHOT)
    ags_t3_directory_put_thread (get_directory (task), ags_json_object (snapshot, "thread"), batch);

  turns = ags_t3_read_snapshot (snapshot, batch);
  if (batch->kind == AGS_BATCH_SNAPSHOT)
    {
      ags_t3_turns_take_start (turns, ags_t3_directory_get_start_time (get_directory (task)),
                               batch);
      batch->cursor = ags_t3_turns_to_cursor (turns);
    }
  g_task_return_pointer (task, batch, (GDestroyNotify) ags_batch_unref);
}

static gboolean
is_missing (GTask *task, const GError *error)
{
  Fetch *fetch = g_task_get_task_data (task);

  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    return FALSE;

  ags_t3_explain_missing_thread (task, fetch->id);
  return TRUE;
}

static void
get_thread (GTask *task)
{
  Fetch *fetch = g_task_get_task_data (task);

  ags_t3_get_thread (task, fetch->id, AGS_T3_TURNS_PER_PAGE, fetch->older,
                     AGS_T3_THEN (got_thread, is_missing));
}

static void
got_list (GTask *task, JsonObject *list)
{
  Fetch *fetch = g_task_get_task_data (task);

  if (fetch->id != NULL)
    {
      ags_t3_directory_add_projects (get_directory (task), list);
      get_thread (task);
      return;
    }

  fetch->list = list != NULL ? json_object_ref (list) : NULL;
  ags_t3_call (task, AGS_T3_GET_ARCHIVE, NULL, AGS_T3_THEN (got_archive, do_without_archive));
}

void
ags_t3_fetch (AgsBackend *backend, const AgsTopic *topic, const char *older, GTask *task)
{
  Fetch *fetch = g_new0 (Fetch, 1);

  fetch->id = topic != NULL ? g_strdup (topic->id) : NULL;
  fetch->older = g_strdup (older);
  g_task_set_task_data (task, fetch, free_fetch);

  if (topic != NULL && topic->folder != NULL)
    get_thread (task);
  else
    ags_t3_http (task, &(AgsHttpRequest){ .path = AGS_T3_SHELL_PATH }, AGS_T3_THEN (got_list));
  g_object_unref (task);
}

static void
looked_in_archive (GTask *task, JsonObject *archive)
{
  if (ags_json_find (ags_json_array (archive, "threads"), "id",
                     g_object_get_data (G_OBJECT (task), MISSING_ID_KEY)))
    ags_t3_refuse (task, _ ("T3 Code does not show an archived session. Unarchive it first."));
  else
    g_task_return_error (task, ags_t3_failure_of_missing_thread ());
}

void
ags_t3_explain_missing_thread (GTask *task, const char *id)
{
  g_object_set_data_full (G_OBJECT (task), MISSING_ID_KEY, g_strdup (id), g_free);
  ags_t3_call (task, AGS_T3_GET_ARCHIVE, NULL, AGS_T3_THEN (looked_in_archive));
}
