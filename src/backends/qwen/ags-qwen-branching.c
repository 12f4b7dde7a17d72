/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-branching.h"

#include "backends/acp/ags-acp-tools.h"
#include "backends/qwen/ags-qwen-actions.h"
#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "backends/qwen/ags-qwen-ledger.h"
#include "base/ags-util.h"

#include <glib/gi18n.h>

/* How many turns without an answer a fork may pass over. */
#define MAX_PASSED_TURNS 20

/* The history on disk, with that turn at @index. */
static AgsQwenHistory *
read_back_to (AgsBackend *backend, const AgsTopic *topic, const char *turn, guint n_before,
              guint *index, GError **error)
{
  g_autoptr (AgsQwenHistory) history =
      ags_qwen_read_turns (backend, topic, AGS_QWEN_READ_DISK, turn, n_before, error);

  if (history == NULL || ags_qwen_history_find_turn (history, turn, index))
    return g_steal_pointer (&history);

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                       _ ("The agent no longer has this message."));
  return NULL;
}

/* Forking. The daemon can branch only at the end of a turn that it saw end in an answer. */

static const char *
find_branch_point (GPtrArray *events)
{
  for (guint i = events->len; i-- > 0;)
    {
      const char *record = ags_json_string (ags_qwen_event_get_update (events->pdata[i]),
                                            "_meta.qwenTranscript.branchRecordId");

      if (record != NULL)
        return record;
    }

  return NULL;
}

static gboolean
ends_in_models_answer (GPtrArray *events)
{
  JsonObject *answer = ags_qwen_find_final_answer (events);

  return answer != NULL && !ags_json_is (answer, "_meta.source", "slash_command");
}

static char *
branch (AgsBackend *backend, const char *session_id, const char *record, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;
  const char *fork_id;

  ags_json_set_string (body, "atRecordId", record);
  answer = ags_qwen_request_in_loaded (
      backend, session_id, &(AgsHttpRequest){ .method = "POST", .path = "/branch", .body = body },
      error);
  if (answer == NULL)
    return NULL;

  fork_id = ags_json_string (answer, "sessionId");
  if (ags_is_empty (fork_id))
    {
      g_propagate_error (error, ags_error_new_unreadable ());
      return NULL;
    }

  ags_qwen_attachments_keep_mode (ags_qwen_get_attachments (backend), fork_id,
                                  AGS_QWEN_ASKING_MODE);
  return g_strdup (fork_id);
}

char *
ags_qwen_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GError **error)
{
  guint index = 0;
  g_autoptr (AgsQwenHistory) history =
      read_back_to (backend, topic, execution_id, MAX_PASSED_TURNS, &index, error);
  g_autofree char *fork_id = NULL;

  if (history == NULL)
    return NULL;

  for (guint i = index; i-- > 0;)
    {
      GPtrArray *events = ags_qwen_history_get_events (history, i);

      if (find_branch_point (events) != NULL)
        return branch (backend, topic->id, find_branch_point (events), error);

      if (ends_in_models_answer (events) || index - i >= MAX_PASSED_TURNS)
        {
          g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                               _ ("Qwen Code cannot fork from this message, because it did "
                                  "not mark the end of the turn before."));
          return NULL;
        }
    }

  fork_id = ags_qwen_new_session_id ();
  return ags_qwen_create_session (
      backend, &(AgsTopic){ fork_id, ags_qwen_history_get_folder (history) }, error);
}

/* Reverting. The daemon takes a snapshot of files as each prompt goes to the model. Given the n-th,
 * it cuts the history before the n-th prompt, whether or not that is the same one. */

/* The way back to a turn. */
typedef struct
{
  AgsQwenHistory *history;
  guint index; /* of that turn */
  JsonArray *snapshots;
  guint target; /* among the snapshots */
} Rewind;

static void
rewind_clear (Rewind *self)
{
  g_clear_pointer (&self->history, ags_qwen_history_free);
  g_clear_pointer (&self->snapshots, json_array_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Rewind, rewind_clear)

static JsonObject *
get_first_event (Rewind *self, guint index)
{
  return ags_qwen_history_get_events (self->history, index)->pdata[0];
}

static gboolean
is_prompt (Rewind *self, guint index)
{
  JsonObject *update = ags_qwen_event_get_update (get_first_event (self, index));

  return !ags_json_is (update, "_meta.source", "background_notification")
         && !ags_json_is (update, "_meta.source", "cron")
         && !ags_json_is (update, "_meta.source", "goal_control");
}

static gint64
get_start (Rewind *self, guint index)
{
  if (index >= ags_qwen_history_get_n_turns (self->history))
    return G_MAXINT64;

  return ags_qwen_event_get_time (get_first_event (self, index));
}

static gint64
get_snapshot_time (Rewind *self, guint index)
{
  return ags_json_date (ags_json_object_at (self->snapshots, index), "timestamp");
}

static gboolean
has_edit (GPtrArray *events)
{
  for (guint i = 0; i < events->len; i++)
    if (ags_json_is (ags_qwen_event_get_update (events->pdata[i]), "kind", "edit"))
      return TRUE;

  return FALSE;
}

/* Whether the snapshots lead back to the turn, and cover every edit since. */
static gboolean
can_rewind (Rewind *self)
{
  guint length = ags_json_length (self->snapshots);
  gint64 time = get_snapshot_time (self, self->target), prompted_at = 0;

  if (!is_prompt (self, self->index) || self->target >= length
      || time < get_start (self, self->index) || time >= get_start (self, self->index + 1))
    return FALSE;

  for (guint i = self->index; i < ags_qwen_history_get_n_turns (self->history); i++)
    {
      if (is_prompt (self, i))
        prompted_at = get_start (self, i);
      if (has_edit (ags_qwen_history_get_events (self->history, i))
          && get_snapshot_time (self, length - 1) < prompted_at)
        return FALSE;
    }

  /* It names the snapshot of a turn that was taken back, and of the next, alike. */
  for (guint i = 1; i < length; i++)
    if (ags_json_is (ags_json_object_at (self->snapshots, i), "promptId",
                     ags_json_string (ags_json_object_at (self->snapshots, i - 1), "promptId")
                         ?: ""))
      return FALSE;

  return TRUE;
}

static JsonObject *
get (AgsBackend *backend, const AgsTopic *topic, const char *path, GError **error)
{
  return ags_qwen_request_in_loaded (
      backend, topic->id, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION },
      error);
}

static gboolean
check_idle (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) status = get (backend, topic, "/status", error);

  if (ags_qwen_is_busy (status))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("The agent is still working. Stop it, or wait until it has finished."));
  return *error == NULL;
}

static gboolean
read_snapshots (Rewind *self, AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autoptr (JsonObject) answer = get (backend, topic, "/rewind/snapshots", error);
  JsonArray *snapshots = ags_json_array (answer, "snapshots");

  g_clear_pointer (&self->snapshots, json_array_unref);
  self->snapshots = snapshots != NULL ? json_array_ref (snapshots) : NULL;
  return answer != NULL;
}

static gboolean
find_snapshots (Rewind *self, AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  if (!read_snapshots (self, backend, topic, error))
    return FALSE;
  if (can_rewind (self))
    return TRUE;

  /* Loading it anew drops the snapshot that an earlier revert has left over. */
  if (!ags_qwen_unload (backend, topic->id, error)
      || !ags_qwen_succeeded (ags_qwen_attachments_load (ags_qwen_get_attachments (backend), topic,
                                                         AGS_QWEN_LOAD_TAIL, error))
      || !read_snapshots (self, backend, topic, error))
    return FALSE;
  if (can_rewind (self))
    return TRUE;

  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                       _ ("Qwen Code cannot go back to this message. It loses track of its "
                          "turns after a compaction, a slash command or 100 messages."));
  return FALSE;
}

/* Fills @self, and says what going that way would do to files. */
static AgsRevertPlan *
prepare (Rewind *self, AgsBackend *backend, const AgsTopic *topic, const char *turn, GError **error)
{
  AgsRevertPlan *plan;

  self->history = read_back_to (backend, topic, turn, G_MAXUINT, &self->index, error);
  if (self->history == NULL)
    return NULL;

  for (guint i = 0; i < self->index; i++)
    self->target += is_prompt (self, i);
  if (!check_idle (backend, topic, error) || !find_snapshots (self, backend, topic, error))
    return NULL;

  plan = ags_qwen_judge_files (backend, self->history, self->index, error);
  if (plan == NULL)
    return NULL;

  /* Those that a sub-agent edited in an earlier turn, and somebody else since. */
  plan->has_unnamed |=
      ags_json_int (ags_json_object_at (self->snapshots, self->target), "diffStats.filesChanged", 0)
      > plan->own->len + plan->others->len;
  return plan;
}

/* Goes back to one snapshot, and adds to @failed_files those that could not be restored. */
static gboolean
rewind_to (Rewind *self, AgsBackend *backend, const AgsTopic *topic, guint snapshot,
           gboolean restores_files, GString *failed_files, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;
  JsonArray *failed;

  ags_json_set_string (
      body, "promptId",
      ags_json_string (ags_json_object_at (self->snapshots, snapshot), "promptId"));
  ags_json_set_boolean (body, "rewindFiles", restores_files);
  answer = ags_qwen_request_in_loaded (
      backend, topic->id, &(AgsHttpRequest){ .method = "POST", .path = "/rewind", .body = body },
      error);

  failed = ags_json_array (answer, "filesFailed");
  for (guint i = 0; i < ags_json_length (failed); i++)
    g_string_append_printf (failed_files, "%s%s", failed_files->len > 0 ? ", " : "",
                            ags_acp_make_relative (ags_json_string_at (failed, i) ?: "",
                                                   ags_qwen_history_get_folder (self->history)));

  return answer != NULL;
}

static void
announce (Rewind *self, AgsBackend *backend, const AgsTopic *topic)
{
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) turns = NULL;

  for (guint i = self->index; i < ags_qwen_history_get_n_turns (self->history); i++)
    g_strv_builder_add (builder, ags_qwen_event_get_turn (get_first_event (self, i)));

  turns = g_strv_builder_end (builder);
  g_signal_emit_by_name (backend, "reverted", topic->id, turns);
}

AgsRevertPlan *
ags_qwen_plan_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                      GError **error)
{
  g_auto (Rewind) way = { 0 };

  return prepare (&way, backend, topic, execution_id, error);
}

gboolean
ags_qwen_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                 AgsRevertReach reach, GError **error)
{
  g_auto (Rewind) way = { 0 };
  g_autoptr (AgsRevertPlan) plan = prepare (&way, backend, topic, execution_id, error);
  g_autoptr (GString) failed_files = g_string_new (NULL);
  g_autoptr (GError) ignored = NULL;
  gboolean restores_files;

  if (plan == NULL)
    return FALSE;

  /* Going back several turns at once would miss the files that only the later ones touched. */
  restores_files = reach == AGS_REVERT_ALL_FILES
                   || (reach == AGS_REVERT_OWN_FILES && !ags_revert_plan_has_others (plan));
  for (guint i = restores_files ? ags_json_length (way.snapshots) : way.target + 1;
       i-- > way.target;)
    if (!rewind_to (&way, backend, topic, i, restores_files, failed_files, error))
      return FALSE;

  /* Until it is loaded again, the daemon counts and replays the turns that are gone. */
  announce (&way, backend, topic);
  ags_qwen_unload (backend, topic->id, &ignored);
  if (failed_files->len == 0)
    return TRUE;

  g_set_error (error, AGS_ERROR, AGS_ERROR_REFUSED,
               /* Translators: %s is a list of files. */
               _ ("The messages were removed, but these files could not be restored: %s"),
               failed_files->str);
  return FALSE;
}
