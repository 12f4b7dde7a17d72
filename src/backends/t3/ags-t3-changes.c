/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-changes.h"

#include <glib/gi18n.h>

#include "backends/ags-pager.h"
#include "backends/t3/ags-t3-client.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* The server takes a checkpoint of the folder a moment after each turn. */
#define CHECKPOINT_POLL_MS 400
#define MAX_POLLS 12
#define CHECKPOINT_DUE_WITHIN_MS 10000

/* From before the turn with the number @first to after @last. */
static char *
get_diff (AgsBackend *backend, const char *thread_id, gint64 first, gint64 last, GError **error)
{
  g_autoptr (JsonObject) payload = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;

  ags_json_set_string (payload, "threadId", thread_id);
  ags_json_set_int (payload, "fromTurnCount", first - 1);
  ags_json_set_int (payload, "toTurnCount", last);
  ags_json_set_boolean (payload, "ignoreWhitespace", FALSE);
  answer = ags_t3_call (backend, "orchestration.getTurnDiff", payload, error);
  return answer != NULL ? g_strdup (ags_json_string (answer, "diff") ?: "") : NULL;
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

static gboolean
awaits_checkpoint (AgsBackend *backend, JsonObject *thread, AgsT3Turns *turns)
{
  gint64 now = g_get_real_time () / 1000 + ags_backend_get_clock_offset (backend);

  return *turns->turn != '\0' && ags_phase_is_terminal (turns->phase)
         && now - ags_json_date (thread, "session.updatedAt") < CHECKPOINT_DUE_WITHIN_MS
         && !ags_json_find (ags_json_array (thread, "checkpoints"), "turnId", turns->turn);
}

/* Those of the page that holds the execution, which is read into @batch. */
static JsonArray *
get_checkpoints (AgsBackend *backend, const char *thread_id, const char *execution_id,
                 AgsBatch **batch, GError **error)
{
  g_auto (AgsPager) pager = { 0 };
  guint n_polls = 0;

  for (;;)
    {
      g_autoptr (JsonObject) page =
          ags_t3_get_thread (backend, thread_id, AGS_T3_TURNS_PER_PAGE, pager.cursor, error);
      JsonObject *thread = ags_json_object (page, "thread");
      JsonArray *checkpoints = ags_json_array (thread, "checkpoints");
      g_autoptr (AgsT3Turns) turns = NULL;

      if (page == NULL)
        return NULL;

      g_clear_pointer (batch, ags_batch_unref);
      *batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
      turns = ags_t3_read_snapshot (page, *batch);
      if (execution_id != NULL
          && !ags_json_find (ags_json_array (thread, "messages"), "id", execution_id)
          && ags_pager_advance (&pager, (*batch)->older))
        continue;

      if (pager.cursor == NULL && n_polls++ < MAX_POLLS
          && awaits_checkpoint (backend, thread, turns))
        {
          if (!ags_fiber_sleep (CHECKPOINT_POLL_MS, error))
            return NULL;
          continue;
        }

      if (ags_json_length (checkpoints) > 0)
        return json_array_ref (checkpoints);
      if (*turns->execution == '\0')
        return json_array_new ();

      g_set_error_literal (
          error, AGS_ERROR, AGS_ERROR_UNSUPPORTED,
          _ ("T3 Code lists changes only in a Git repository, once a turn has ended."));
      return NULL;
    }
}

char *
ags_t3_list_changes (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                     GError **error)
{
  g_autoptr (AgsBatch) batch = NULL;
  g_autoptr (JsonArray) checkpoints =
      get_checkpoints (backend, topic->id, execution_id, &batch, error);
  gint64 first = execution_id != NULL ? G_MAXINT64 : 1, last = 0;

  if (checkpoints == NULL)
    return NULL;

  for (guint i = 0; i < ags_json_length (checkpoints); i++)
    {
      JsonObject *checkpoint = ags_json_object_at (checkpoints, i);
      gint64 number = ags_json_int (checkpoint, "checkpointTurnCount", 0);

      if (number > 0 && !ags_json_is (checkpoint, "status", "missing")
          && (execution_id == NULL
              || changed_files_in (batch, execution_id, ags_json_string (checkpoint, "turnId"))))
        {
          first = MIN (first, number);
          last = MAX (last, number);
        }
    }

  return last > 0 ? get_diff (backend, topic->id, first, last, error) : g_strdup ("");
}
