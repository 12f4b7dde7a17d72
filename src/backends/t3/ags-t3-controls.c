/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-controls.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-backend.h"
#include "backends/t3/ags-t3-call.h"
#include "backends/t3/ags-t3-send.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

/* A prompt that joined the newest turn may count as another. */
#define N_TURNS 2

typedef struct
{
  char *thread_id;
  char *execution_id;
  char *request_id;
  char *choice;
  GVariant *answers;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->thread_id);
  g_free (job->execution_id);
  g_free (job->request_id);
  g_free (job->choice);
  g_clear_pointer (&job->answers, g_variant_unref);
  g_free (job);
}

/* Takes @task. */
static Job *
look_first (GTask *task, const AgsTopic *topic, const char *execution_id, AgsT3Step step)
{
  Job *job = g_new0 (Job, 1);

  job->thread_id = g_strdup (topic->id);
  job->execution_id = g_strdup (execution_id);
  g_task_set_task_data (task, job, free_job);
  ags_t3_get_thread (task, topic->id, N_TURNS, NULL, AGS_T3_THEN (step));
  g_object_unref (task);
  return job;
}

/* Completed for any but the newest. */
static AgsPhase
get_phase (Job *job, JsonObject *snapshot)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_SNAPSHOT);
  g_autoptr (AgsT3Turns) turns = ags_t3_read_snapshot (snapshot, batch);

  return g_strcmp0 (turns->execution, job->execution_id) == 0 ? turns->phase : AGS_PHASE_COMPLETED;
}

static void
dispatch (GTask *task, JsonObject *command)
{
  ags_t3_dispatch (task, command, AGS_T3_THEN (ags_t3_succeed));
  json_object_unref (command);
}

static void
stop_if_newest (GTask *task, JsonObject *snapshot)
{
  Job *job = g_task_get_task_data (task);

  if (ags_phase_is_terminal (get_phase (job, snapshot)))
    g_task_return_boolean (task, TRUE);
  else if (!ags_json_is (snapshot, "thread.session.status", "running"))
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_RESYNC, "%s",
                             _ ("The agent has not taken up the message yet."));
  else
    dispatch (task, ags_t3_command_new ("thread.turn.interrupt", NULL, job->thread_id));
}

/* NULL unless it is open. A turn that died leaves its requests unresolved. */
static JsonObject *
find_request (JsonObject *thread, const char *id)
{
  JsonArray *activities = ags_json_array (thread, "activities");
  JsonObject *request = NULL;

  for (guint i = 0; i < ags_json_length (activities); i++)
    {
      JsonObject *activity = ags_json_object_at (activities, i);
      const char *kind = ags_json_string (activity, "kind") ?: "";

      if (!ags_json_is (activity, "payload.requestId", id))
        continue;
      if (g_str_has_suffix (kind, ".resolved"))
        return NULL;
      if (g_str_has_suffix (kind, ".requested"))
        request = activity;
    }

  if (ags_t3_get_session_phase (ags_json_object (thread, "session")) != AGS_PHASE_RUNNING
      || (ags_json_has (request, "turnId")
          && !ags_json_is (thread, "session.activeTurnId", ags_json_string (request, "turnId"))))
    return NULL;

  return request;
}

static JsonObject *
describe_answers (JsonArray *questions, GVariant *answers)
{
  JsonObject *by_question = json_object_new ();

  for (guint i = 0; i < MIN (ags_json_length (questions), g_variant_n_children (answers)); i++)
    {
      JsonObject *question = ags_json_object_at (questions, i);
      const char *id = ags_json_string (question, "id") ?: "";
      g_autofree const char **labels = NULL;
      JsonArray *chosen;

      g_variant_get_child (answers, i, "^a&s", &labels);
      if (!ags_json_boolean (question, "multiSelect"))
        {
          json_object_set_string_member (by_question, id, labels[0] ?: "");
          continue;
        }

      chosen = json_array_new ();
      for (const char **label = labels; *label != NULL; label++)
        json_array_add_string_element (chosen, *label);
      json_object_set_array_member (by_question, id, chosen);
    }

  return by_question;
}

static const char *
get_answer_type (Job *job, JsonObject *request)
{
  if (ags_json_is (request, "kind", "approval.requested"))
    return "thread.approval.respond";
  if (job->answers != NULL)
    return "thread.user-input.respond";

  /* A question that holds up its turn can be declined only by stopping that. */
  return ags_json_is (request, "payload.responseMode", "message") ? "thread.user-input.dismiss"
                                                                  : "thread.turn.interrupt";
}

static void
answer_if_open (GTask *task, JsonObject *snapshot)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *request = find_request (ags_json_object (snapshot, "thread"), job->request_id);
  JsonObject *command;

  if (request == NULL)
    {
      g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_GONE, "%s",
                               _ ("The agent was no longer waiting for this answer."));
      return;
    }

  command = ags_t3_command_new (get_answer_type (job, request), NULL, job->thread_id);
  ags_json_set_string (command, "requestId", job->request_id);
  ags_json_set_string (command, "decision", job->choice);
  if (job->answers != NULL)
    json_object_set_object_member (
        command, "answers",
        describe_answers (ags_json_array (request, "payload.questions"), job->answers));
  dispatch (task, command);
}

/* Under the first id the server would only repeat its receipt. This one holds until its next start,
 * so that a second click, or another client’s, runs nothing. */
static void
run_if_stored (GTask *task, JsonObject *snapshot)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *thread = ags_json_object (snapshot, "thread");
  JsonObject *message =
      ags_json_find (ags_json_array (thread, "messages"), "id", job->execution_id);
  AgsT3Directory *directory = ags_t3_backend_get_directory (g_task_get_source_object (task));
  g_autofree char *id = g_strdup_printf ("%s@%" G_GINT64_FORMAT, job->execution_id,
                                         ags_t3_directory_get_start_time (directory));

  if (get_phase (job, snapshot) != AGS_PHASE_PENDING)
    ags_t3_refuse (task, _ ("The session has gone on since this message."));
  else
    ags_t3_send_again (task, id, thread, message);
}

void
ags_t3_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GTask *task)
{
  look_first (task, topic, execution_id, stop_if_newest);
}

void
ags_t3_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer, GTask *task)
{
  Job *job = look_first (task, topic, answer->execution_id, answer_if_open);

  job->request_id = g_strdup (answer->request_id);
  job->choice = g_strdup (answer->choice);
  job->answers = answer->answers != NULL ? g_variant_ref (answer->answers) : NULL;
}

void
ags_t3_run_stored (AgsBackend *backend, const AgsTopic *topic, const char *execution_id,
                   AgsCommand command, GTask *task)
{
  look_first (task, topic, execution_id, run_if_stored);
}
