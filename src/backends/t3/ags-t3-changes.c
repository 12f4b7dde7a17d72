/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-changes.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-call.h"
#include "backends/t3/ags-t3-directory.h"
#include "backends/t3/ags-t3-fetch.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* The server takes a checkpoint of the folder a moment after each turn. */
#define CHECKPOINT_POLL_MS 400
#define MAX_POLLS 12
#define CHECKPOINT_DUE_WITHIN_MS 10000

typedef struct
{
  char *thread_id;
  char *execution_id;
  guint n_polls;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->thread_id);
  g_free (job->execution_id);
  g_free (job);
}

static void
got_diff (GTask *task, JsonObject *answer)
{
  g_task_return_pointer (task, g_strdup (ags_json_string (answer, "diff") ?: ""), g_free);
}

/* From before the turn with the number @first to after @last. */
static void
get_diff (GTask *task, gint64 first, gint64 last)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) payload = json_object_new ();

  if (last == 0)
    {
      got_diff (task, NULL);
      return;
    }

  ags_json_set_string (payload, "threadId", job->thread_id);
  ags_json_set_int (payload, "fromTurnCount", first - 1);
  ags_json_set_int (payload, "toTurnCount", last);
  ags_json_set_boolean (payload, "ignoreWhitespace", FALSE);
  ags_t3_call (task, "orchestration.getTurnDiff", payload, AGS_T3_THEN (got_diff));
}

static gboolean
changed_files_in (AgsBatch *batch, const char *execution_id, const char *turn)
{
  for (guint i = 0; i < batch->changes->len; i++)
    {
      const AgsChange *change = ags_batch_get_change (batch, i);

      if (change->kind == AGS_CHANGE_PUT_PART && change->part.kind == AGS_PART_CHANGES
          && g_strcmp0 (change->part.id, turn) == 0)
        return g_str_equal (change->part.execution_id, execution_id);
    }

  return FALSE;
}

static void
get_diff_of_checkpoints (GTask *task, JsonArray *checkpoints, AgsBatch *batch)
{
  Job *job = g_task_get_task_data (task);
  gint64 first = job->execution_id != NULL ? G_MAXINT64 : 1, last = 0;

  for (guint i = 0; i < ags_json_length (checkpoints); i++)
    {
      JsonObject *checkpoint = ags_json_object_at (checkpoints, i);
      gint64 number = ags_json_int (checkpoint, "checkpointTurnCount", 0);

      if (number > 0 && !ags_json_is (checkpoint, "status", "missing")
          && (job->execution_id == NULL
              || changed_files_in (batch, job->execution_id,
                                   ags_json_string (checkpoint, "turnId"))))
        {
          first = MIN (first, number);
          last = MAX (last, number);
        }
    }

  get_diff (task, first, last);
}

static gboolean
awaits_checkpoint (GTask *task, JsonObject *thread, AgsT3Turns *turns)
{
  Job *job = g_task_get_task_data (task);
  gint64 now = g_get_real_time () / 1000
               + ags_http_get_clock_offset (ags_backend_get_http (g_task_get_source_object (task)));

  return job->n_polls < MAX_POLLS && *turns->turn != '\0' && ags_phase_is_terminal (turns->phase)
         && now - ags_json_date (thread, "session.updatedAt") < CHECKPOINT_DUE_WITHIN_MS
         && !ags_json_find (ags_json_array (thread, "checkpoints"), "turnId", turns->turn);
}

static void got_page (GTask *task, JsonObject *snapshot);

static void
get_page (GTask *task, const char *cursor)
{
  Job *job = g_task_get_task_data (task);

  ags_t3_get_thread (task, job->thread_id, AGS_T3_TURNS_PER_PAGE, cursor, AGS_T3_THEN (got_page));
}

static void
poll_cb (gpointer task)
{
  get_page (task, NULL);
  g_object_unref (task);
}

static void
got_page (GTask *task, JsonObject *snapshot)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *thread = ags_json_object (snapshot, "thread");
  JsonArray *checkpoints = ags_json_array (thread, "checkpoints");
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  g_autoptr (AgsT3Turns) turns = ags_t3_read_snapshot (snapshot, batch);

  if (job->execution_id != NULL && batch->older != NULL
      && !ags_json_find (ags_json_array (thread, "messages"), "id", job->execution_id))
    {
      job->n_polls = MAX_POLLS;
      get_page (task, batch->older);
    }
  else if (awaits_checkpoint (task, thread, turns))
    {
      job->n_polls++;
      g_timeout_add_once (CHECKPOINT_POLL_MS, poll_cb, g_object_ref (task));
    }
  else if (ags_json_length (checkpoints) == 0 && *turns->execution != '\0')
    g_task_return_new_error (
        task, AGS_ERROR, AGS_ERROR_UNSUPPORTED, "%s",
        _ ("T3 Code lists changes only in a Git repository, once a turn has ended."));
  else
    get_diff_of_checkpoints (task, checkpoints, batch);
}

void
ags_t3_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                     GTask *task)
{
  Job *job = g_new0 (Job, 1);

  job->thread_id = g_strdup (topic->id);
  job->execution_id = g_strdup (execution_id);
  g_task_set_task_data (task, job, free_job);
  get_page (task, NULL);
  g_object_unref (task);
}
