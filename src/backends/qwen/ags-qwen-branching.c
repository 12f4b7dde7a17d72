/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-branching.h"

#include "backends/qwen/ags-qwen-backend.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "backends/qwen/ags-qwen-ledger.h"
#include "base/ags-util.h"

#include <glib/gi18n.h>

/* How many turns without an answer a fork may pass over. */
#define MAX_PASSED_TURNS 20

typedef struct
{
  AgsQwenAttachments *attachments;
  AgsTopic topic;
  char *turn;
  AgsQwenHistory *history;
  guint index; /* of that turn */
  char *fork_id;

  gboolean only_plans;
  AgsRevertReach reach;
  gboolean restores_files;
  gboolean was_reloaded;
  JsonArray *snapshots;
  guint target; /* among the snapshots */
  guint n_left; /* of them */
  GString *failed_files;
} Branching;

static void
branching_free (gpointer data)
{
  Branching *self = data;

  ags_topic_clear (&self->topic);
  g_free (self->turn);
  g_clear_pointer (&self->history, ags_qwen_history_free);
  g_free (self->fork_id);
  g_clear_pointer (&self->snapshots, json_array_unref);
  g_string_free (self->failed_files, TRUE);
  g_free (self);
}

static Branching *
begin (GTask *task, const AgsTopic *topic, const char *turn, guint n_before,
       GAsyncReadyCallback callback)
{
  Branching *self = g_new0 (Branching, 1);
  AgsBackend *backend = g_task_get_source_object (task);

  self->attachments = ags_qwen_backend_get_attachments (AGS_QWEN_BACKEND (backend));
  self->topic = ags_topic_copy (topic);
  self->turn = g_strdup (turn);
  self->failed_files = g_string_new (NULL);
  g_task_set_task_data (task, self, branching_free);
  ags_qwen_read_turns_async (backend, topic, AGS_QWEN_READ_DISK, turn, n_before,
                             g_task_get_cancellable (task), callback, task);
  return self;
}

/* If the turn is not to be had, fails @task and drops it. */
static gboolean
find_turn (GTask *task, GAsyncResult *result)
{
  Branching *self = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;

  self->history = ags_qwen_read_turns_finish (result, &error);
  if (ags_qwen_fail_task (task, error))
    return FALSE;
  if (ags_qwen_history_find_turn (self->history, self->turn, &self->index))
    return TRUE;

  ags_qwen_refuse_task (task, _ ("The server no longer has this message."));
  return FALSE;
}

static void
request (GTask *task, const char *method, const char *route, JsonObject *body, AgsQwenReply reply)
{
  Branching *self = g_task_get_task_data (task);
  g_autofree char *session = ags_http_format_path ("/session/%s", self->topic.id);
  g_autofree char *path = g_strconcat (session, route, NULL);

  ags_qwen_request_for_task (
      task,
      &(AgsHttpRequest){
          .method = method, .path = path, .body = body, .flags = AGS_HTTP_FRESH_CONNECTION },
      reply);
}

static JsonObject *
get_first_update (Branching *self, guint index)
{
  return ags_qwen_event_get_update (ags_qwen_history_get_events (self->history, index)->pdata[0]);
}

/* Forking. The daemon can branch only at the end of a turn that it saw end in an answer. */

static void
return_fork (GTask *task)
{
  Branching *self = g_task_get_task_data (task);

  g_task_return_pointer (task, g_strdup (self->fork_id), g_free);
  g_object_unref (task);
}

static void
branched_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Branching *self = g_task_get_task_data (task);
  g_autoptr (GError) unreadable = NULL;

  self->fork_id = g_strdup (ags_json_string (answer, "sessionId"));
  if (error == NULL && ags_is_empty (self->fork_id))
    error = unreadable = ags_error_new_unreadable ();
  if (ags_qwen_fail_loaded_task (task, error))
    return;

  ags_qwen_attachments_keep_mode (self->attachments, self->fork_id, AGS_QWEN_ASKING_MODE);
  return_fork (task);
}

static void
created_cb (GObject *backend, GAsyncResult *result, gpointer task)
{
  g_autoptr (GError) error = NULL;

  g_free (ags_backend_create_session_finish (AGS_BACKEND (backend), result, &error));
  if (!ags_qwen_fail_task (task, error))
    return_fork (task);
}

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

static void
ready_to_fork_cb (GObject *backend, GAsyncResult *result, gpointer task)
{
  Branching *self = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  if (!find_turn (task, result))
    return;

  for (guint i = self->index; i-- > 0;)
    {
      GPtrArray *events = ags_qwen_history_get_events (self->history, i);

      if (find_branch_point (events) != NULL)
        {
          ags_json_set_string (body, "atRecordId", find_branch_point (events));
          request (task, "POST", "/branch", body, branched_cb);
          return;
        }

      if (ends_in_models_answer (events) || self->index - i >= MAX_PASSED_TURNS)
        {
          ags_qwen_refuse_task (task, _ ("Qwen Code cannot fork from this message, because it did "
                                         "not mark the end of the turn before."));
          return;
        }
    }

  self->fork_id = ags_qwen_new_session_id ();
  ags_backend_create_session_async (
      AGS_BACKEND (backend),
      &(AgsTopic){ self->fork_id, ags_qwen_history_get_folder (self->history) },
      g_task_get_cancellable (task), created_cb, task);
}

void
ags_qwen_fork (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GTask *task)
{
  begin (task, topic, execution_id, MAX_PASSED_TURNS, ready_to_fork_cb);
}

/* Reverting. The daemon takes a snapshot of files as each prompt goes to the model. Given the n-th,
 * it cuts the history before the n-th prompt, whether or not that is the same one. */

static gboolean
is_prompt (Branching *self, guint index)
{
  JsonObject *update = get_first_update (self, index);

  return !ags_json_is (update, "_meta.source", "background_notification")
         && !ags_json_is (update, "_meta.source", "cron")
         && !ags_json_is (update, "_meta.source", "goal_control");
}

static gint64
get_start (Branching *self, guint index)
{
  return index < ags_qwen_history_get_n_turns (self->history) ? ags_qwen_event_get_time (
             ags_qwen_history_get_events (self->history, index)->pdata[0])
                                                              : G_MAXINT64;
}

static gint64
get_snapshot_time (Branching *self, guint index)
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
can_rewind (Branching *self)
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

static void
reverted_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Branching *self = g_task_get_task_data (task);
  g_autofree char *message = NULL;

  if (self->failed_files->len == 0)
    {
      ags_qwen_finish_task (NULL, NULL, task);
      return;
    }

  /* Translators: %s is a list of files. */
  message =
      g_strdup_printf (_ ("The messages were removed, but these files could not be restored: %s"),
                       self->failed_files->str);
  ags_qwen_refuse_task (task, message);
}

static void
announce (GTask *task)
{
  Branching *self = g_task_get_task_data (task);
  g_autoptr (GStrvBuilder) builder = g_strv_builder_new ();
  g_auto (GStrv) turns = NULL;

  for (guint i = self->index; i < ags_qwen_history_get_n_turns (self->history); i++)
    g_strv_builder_add (builder, ags_qwen_event_get_turn (
                                     ags_qwen_history_get_events (self->history, i)->pdata[0]));

  turns = g_strv_builder_end (builder);
  g_signal_emit_by_name (g_task_get_source_object (task), "reverted", self->topic.id, turns);
}

static void rewind_one (GTask *task);

static void
rewound_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Branching *self = g_task_get_task_data (task);
  JsonArray *failed = ags_json_array (answer, "filesFailed");

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  for (guint i = 0; i < ags_json_length (failed); i++)
    g_string_append_printf (self->failed_files, "%s%s", self->failed_files->len > 0 ? ", " : "",
                            ags_qwen_make_relative (ags_json_string_at (failed, i) ?: "",
                                                    ags_qwen_history_get_folder (self->history)));

  if (self->n_left > self->target)
    {
      rewind_one (task);
      return;
    }

  /* Until it is loaded again, the daemon counts and replays the turns that are gone. */
  announce (task);
  request (task, "DELETE", "", NULL, reverted_cb);
}

/* Going back several turns at once would miss the files that only the later ones touched. */
static void
rewind_one (GTask *task)
{
  Branching *self = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  ags_json_set_string (
      body, "promptId",
      ags_json_string (ags_json_object_at (self->snapshots, --self->n_left), "promptId"));
  ags_json_set_boolean (body, "rewindFiles", self->restores_files);
  request (task, "POST", "/rewind", body, rewound_cb);
}

static void
judged_cb (GObject *backend, GAsyncResult *result, gpointer task)
{
  Branching *self = g_task_get_task_data (task);
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsRevertPlan) plan = ags_qwen_judge_files_finish (result, &error);

  if (ags_qwen_fail_task (task, error))
    return;

  /* Those that a sub-agent edited in an earlier turn, and somebody else since. */
  plan->has_unnamed |=
      ags_json_int (ags_json_object_at (self->snapshots, self->target), "diffStats.filesChanged", 0)
      > plan->own->len + plan->others->len;
  if (self->only_plans)
    {
      g_task_return_pointer (task, g_steal_pointer (&plan), (GDestroyNotify) ags_revert_plan_free);
      g_object_unref (task);
      return;
    }

  self->restores_files = self->reach == AGS_REVERT_ALL_FILES || !ags_revert_plan_has_others (plan);
  if (!self->restores_files)
    self->n_left = self->target + 1;
  rewind_one (task);
}

static void snapshots_cb (JsonObject *answer, const GError *error, gpointer task);

static void
reloaded_cb (JsonObject *loaded, const GError *error, gpointer task)
{
  if (!ags_qwen_fail_task (task, error))
    request (task, "GET", "/rewind/snapshots", NULL, snapshots_cb);
}

static void
unloaded_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Branching *self = g_task_get_task_data (task);

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE) || !ags_qwen_fail_task (task, error))
    ags_qwen_attachments_load (self->attachments, &self->topic, AGS_QWEN_LOAD_TAIL,
                               g_task_get_cancellable (task), reloaded_cb, task);
}

static void
snapshots_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Branching *self = g_task_get_task_data (task);
  JsonArray *snapshots = ags_json_array (answer, "snapshots");

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  g_clear_pointer (&self->snapshots, json_array_unref);
  self->snapshots = snapshots != NULL ? json_array_ref (snapshots) : NULL;
  self->n_left = ags_json_length (snapshots);

  if (can_rewind (self))
    ags_qwen_judge_files_async (g_task_get_source_object (task), self->history, self->index,
                                g_task_get_cancellable (task), judged_cb, task);
  else if (!self->was_reloaded)
    {
      /* That drops the snapshot that an earlier revert has left over. */
      self->was_reloaded = TRUE;
      request (task, "DELETE", "", NULL, unloaded_cb);
    }
  else
    ags_qwen_refuse_task (task,
                          _ ("Qwen Code cannot go back to this message. It loses track of its "
                             "turns after a compaction, a slash command or 100 messages."));
}

static void
status_cb (JsonObject *status, const GError *error, gpointer task)
{
  if (ags_qwen_fail_loaded_task (task, error))
    return;

  if (ags_json_boolean (status, "hasActivePrompt")
      || ags_json_boolean (status, "hasRunningBackgroundTasks"))
    ags_qwen_refuse_task (
        task, _ ("The agent is still working. Stop it, or wait until it has finished."));
  else
    request (task, "GET", "/rewind/snapshots", NULL, snapshots_cb);
}

static void
ready_to_revert_cb (GObject *backend, GAsyncResult *result, gpointer task)
{
  Branching *self = g_task_get_task_data (task);

  if (!find_turn (task, result))
    return;

  for (guint i = 0; i < self->index; i++)
    self->target += is_prompt (self, i);
  request (task, "GET", "/status", NULL, status_cb);
}

void
ags_qwen_plan_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                      GTask *task)
{
  begin (task, topic, execution_id, G_MAXUINT, ready_to_revert_cb)->only_plans = TRUE;
}

void
ags_qwen_revert (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                 AgsRevertReach reach, GTask *task)
{
  begin (task, topic, execution_id, G_MAXUINT, ready_to_revert_cb)->reach = reach;
}
