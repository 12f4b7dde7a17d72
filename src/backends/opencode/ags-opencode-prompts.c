/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-prompts.h"

#include "backends/opencode/ags-opencode-launch.h"
#include "backends/opencode/ags-opencode-memory.h"
#include "backends/opencode/ags-opencode-message.h"
#include "backends/opencode/ags-opencode-order.h"
#include "backends/opencode/ags-opencode-requests.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* The server agrees to start a turn before it does so. */
#define START_ALLOWANCE (3 * G_TIME_SPAN_SECOND)
/* It scales large images down first. */
#define FILES_DEADLINE_MS 120000

typedef struct
{
  char *session_id;
  char *folder;
  AgsOpencodeOrder order;
  void (*next) (GTask *task);

  JsonObject *stored; /* the prompt's message, if the server has it whole */
  gboolean is_busy;
  gboolean has_begun;
  GError *refusal; /* while the stored prompt is taken back */
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->session_id);
  g_free (job->folder);
  ags_opencode_order_clear (&job->order);
  g_clear_pointer (&job->stored, json_object_unref);
  g_clear_error (&job->refusal);
  g_free (job);
}

static void
add_job (GTask *task, const AgsTopic *topic, const AgsPromptRecord *prompt)
{
  Job *job = g_new0 (Job, 1);

  job->session_id = g_strdup (topic->id);
  job->folder = g_strdup (topic->folder);
  ags_opencode_order_init (&job->order, prompt);
  g_task_set_task_data (task, job, free_job);
}

static void
got_session (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);

  job->folder =
      g_strdup (ags_json_string (ags_opencode_round_get_object (answers, "session"), "directory"));
  job->next (task);
}

/* Asked about in any other folder, a session looks idle. Takes @task. */
static void
run_in_folder (GTask *task, void (*next) (GTask *task))
{
  Job *job = g_task_get_task_data (task);

  job->next = next;
  if (job->folder != NULL)
    next (task);
  else
    ags_opencode_call (task, AGS_OPENCODE_GET_SESSION (job->session_id), got_session);

  g_object_unref (task);
}

/* Looking for a prompt */

static void
got_newest (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);

  job->has_begun = !ags_opencode_is_unanswered (ags_opencode_round_get_array (answers, "messages"),
                                                job->order.id);
  job->next (task);
}

static void
got_message (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *message = ags_opencode_round_get_object (answers, "message");
  gboolean is_ready;

  g_clear_pointer (&job->stored, json_object_unref);
  if (ags_opencode_message_is_whole (message, job->order.attachments))
    job->stored = json_object_ref (message);
  is_ready = job->stored != NULL && !ags_opencode_message_awaits_expansion (message);

  /* A running turn takes up whatever is stored. */
  job->is_busy =
      json_object_has_member (ags_opencode_round_get_object (answers, "statuses"), job->session_id);
  job->has_begun = is_ready && job->is_busy;
  if (!is_ready || job->has_begun)
    job->next (task);
  else
    ags_opencode_call (task, AGS_OPENCODE_GET_NEWEST (job->session_id, AGS_OPENCODE_N_NEWEST),
                       got_newest);
}

static void
look_for_prompt (GTask *task, void (*next) (GTask *task))
{
  Job *job = g_task_get_task_data (task);
  AgsOpencodeRound *round = ags_opencode_round_new (task);

  job->next = next;
  ags_opencode_round_add (round, AGS_OPENCODE_GET_STATUSES (job->folder));
  ags_opencode_round_add (
      round, AGS_OPENCODE_GET_MESSAGE (job->session_id, job->order.id, AGS_OPENCODE_IF_GONE));
  ags_opencode_round_then (round, got_message);
}

static GHashTable *
get_unlaunched (GTask *task)
{
  return ags_opencode_get_memory (g_task_get_source_object (task))->unlaunched;
}

static void
return_arrival (GTask *task)
{
  Job *job = g_task_get_task_data (task);

  if (job->has_begun)
    g_task_return_int (task, AGS_ARRIVAL_YES);
  /* A command runs each time that it arrives, and nothing voids one that is still on its way. */
  else if (job->stored != NULL && ags_opencode_message_awaits_expansion (job->stored)
           && !g_hash_table_contains (get_unlaunched (task), job->order.id))
    g_task_return_int (task, AGS_ARRIVAL_UNKNOWN);
  else
    g_task_return_int (task, AGS_ARRIVAL_NO);
}

static void
begin_finding (GTask *task)
{
  look_for_prompt (task, return_arrival);
}

/* Sending. The server's one-step send answers before it has stored anything, and can run a repeated
 * prompt again. So we store the prompt, which is safe to repeat, and then start it. */

static void
set_starting (GTask *task, gint64 until)
{
  Job *job = g_task_get_task_data (task);

  g_hash_table_insert (ags_opencode_get_memory (g_task_get_source_object (task))->starting,
                       g_strdup (job->session_id), g_memdup2 (&until, sizeof until));
}

static void
start (GTask *task)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();
  JsonObject *info = ags_json_object (job->stored, "info");

  /* This overwrites all of the message but its parts. */
  ags_json_set_string (body, "messageID", job->order.id);
  ags_json_set_string (body, "agent", ags_json_string (info, "agent"));
  ags_json_set_string (body, "model.providerID", ags_json_string (info, "model.providerID"));
  ags_json_set_string (body, "model.modelID", ags_json_string (info, "model.modelID"));
  ags_json_set_string (body, "variant", ags_json_string (info, "model.variant"));
  ags_json_ensure_array (body, "parts");

  ags_opencode_call (task,
                     &(AgsOpencodeCall){
                         .method = "POST",
                         .path = ags_http_format_path ("/session/%s/prompt_async", job->session_id),
                         .body = body },
                     ags_opencode_return_true);
}

static void
withdraw (GTask *task, AgsOpencodeStep next)
{
  Job *job = g_task_get_task_data (task);

  ags_opencode_call (
      task,
      &(AgsOpencodeCall){
          .method = "DELETE",
          .path = ags_http_format_path ("/session/%s/message/%s", job->session_id, job->order.id),
          .do_without = AGS_OPENCODE_IF_GONE },
      next);
}

static void
refuse_command (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);

  g_clear_pointer (&job->stored, json_object_unref);
  g_task_return_new_error (
      task, AGS_ERROR, AGS_ERROR_REFUSED, "%s",
      _ ("The server could not run this command. Check the agent and the model that it names."));
}

static void
withdraw_if_unexpanded (GTask *task)
{
  Job *job = g_task_get_task_data (task);

  if (job->stored != NULL && !ags_opencode_message_awaits_expansion (job->stored))
    g_task_return_boolean (task, TRUE);
  else
    withdraw (task, refuse_command);
}

static void
command_launched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;

  if (ags_opencode_launch_finish (result, &error))
    g_task_return_boolean (task, TRUE);
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_SERVER)
           || g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED))
    look_for_prompt (task, withdraw_if_unexpanded);
  else
    g_task_return_error (task, g_steal_pointer (&error));
}

static void
run_command (GTask *task)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = ags_opencode_order_make_command (&job->order);

  g_hash_table_remove (get_unlaunched (task), job->order.id);
  ags_opencode_launch_async (
      g_task_get_source_object (task), &(AgsTopic){ job->session_id, job->folder },
      &(AgsOpencodeCall){ .method = "POST",
                          .path = ags_http_format_path ("/session/%s/command", job->session_id),
                          .body = body },
      job->order.id, g_task_get_cancellable (task), command_launched_cb, g_object_ref (task));
}

static void
ruled (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);

  if (!ags_opencode_message_awaits_expansion (job->stored))
    start (task);
  else if (job->order.command != NULL)
    run_command (task);
  else
    withdraw_if_unexpanded (task);
}

static void
set_rules (GTask *task)
{
  Job *job = g_task_get_task_data (task);

  if (job->order.ruling.rules != NULL)
    ags_opencode_call (task, AGS_OPENCODE_PATCH_SESSION (job->session_id, job->order.ruling.rules),
                       ruled);
  else
    ruled (task, NULL);
}

static void
stored (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *message = ags_opencode_round_get_object (answers, "message");

  if (message == NULL)
    {
      g_task_return_new_error (
          task, AGS_ERROR, AGS_ERROR_REFUSED, "%s",
          _ ("The server refused the attachments. An image may be damaged, or too large."));
      return;
    }

  g_clear_pointer (&job->stored, json_object_unref);
  job->stored = json_object_ref (message);
  set_rules (task);
}

static void
store (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = ags_opencode_order_make_message (&job->order);
  gboolean has_files = ags_json_length (ags_json_array (body, "parts")) > 1;

  /* The server does not say why it refuses one. */
  ags_opencode_call (
      task,
      &(AgsOpencodeCall){ .name = "message",
                          .method = "POST",
                          .path = ags_http_format_path ("/session/%s/message", job->session_id),
                          .body = body,
                          .do_without = has_files ? 1u << AGS_ERROR_REFUSED : 0,
                          .deadline_ms = has_files ? FILES_DEADLINE_MS : 0 },
      stored);
}

static void
settings_loaded_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  Job *job = g_task_get_task_data (task);
  AgsOpencodeSettings *settings = ags_opencode_settings_load_finish (result, &error);

  if (settings != NULL)
    ags_opencode_order_settle (&job->order, settings, job->is_busy, &error);
  if (error != NULL)
    g_task_return_error (task, g_steal_pointer (&error));
  else if (job->order.ruling.backup != NULL)
    ags_opencode_call (task, AGS_OPENCODE_PATCH_SESSION (job->session_id, job->order.ruling.backup),
                       store);
  else if (job->stored == NULL || job->order.ruling.clears)
    store (task, NULL);
  else
    set_rules (task);
}

static void
take_next_step (GTask *task)
{
  Job *job = g_task_get_task_data (task);

  if (job->has_begun)
    {
      g_task_return_boolean (task, TRUE);
      return;
    }

  if (job->stored == NULL && job->order.text[0] == '/')
    g_hash_table_add (get_unlaunched (task), g_strdup (job->order.id));
  set_starting (task, G_MAXINT64);
  ags_opencode_settings_load_async (g_task_get_source_object (task),
                                    &(AgsTopic){ job->session_id, job->folder },
                                    job->order.text[0] == '/', g_task_get_cancellable (task),
                                    settings_loaded_cb, g_object_ref (task));
}

static void
begin_sending (GTask *task)
{
  look_for_prompt (task, take_next_step);
}

static void
return_refusal (GTask *task, AgsOpencodeRound *answers)
{
  Job *job = g_task_get_task_data (task);

  g_clear_pointer (&job->stored, json_object_unref);
  g_task_return_error (task, g_error_copy (job->refusal));
}

static void sent_cb (GObject *source, GAsyncResult *result, gpointer user_data);

/* Left there, it would look like a turn that died, and the next one would take it up. */
static void
take_back (GTask *task, Job *refused, const GError *refusal)
{
  g_autoptr (GTask) taking = g_task_new (
      g_task_get_source_object (task), g_task_get_cancellable (task), sent_cb, g_object_ref (task));
  Job *job;

  add_job (taking, &(AgsTopic){ refused->session_id, refused->folder },
           &(AgsPromptRecord){ refused->order.id });
  job = g_task_get_task_data (taking);
  job->stored = json_object_ref (refused->stored);
  job->refusal = g_error_copy (refusal);
  withdraw (taking, return_refusal);
}

static void
sent_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  Job *job = g_task_get_task_data (G_TASK (result));
  gboolean sent = g_task_propagate_boolean (G_TASK (result), &error);

  if (job->stored != NULL && job->refusal == NULL
      && (g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED)
          || g_error_matches (error, AGS_ERROR, AGS_ERROR_UNASKED)))
    {
      take_back (task, job, error);
      return;
    }

  set_starting (G_TASK (result), sent ? g_get_monotonic_time () + START_ALLOWANCE : 0);

  if (sent)
    g_task_return_pointer (task, g_strdup (job->order.id), g_free);
  /* The next turn would take up a stored prompt, so nobody may say that it will not run. */
  else if (job->stored != NULL && !ags_error_is_doubtful (error)
           && !g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    g_task_return_error (task, g_error_new_literal (AGS_ERROR, AGS_ERROR_DROPPED, error->message));
  else
    g_task_return_error (task, g_steal_pointer (&error));
}

void
ags_opencode_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                   GTask *task)
{
  GTask *sending = g_task_new (backend, g_task_get_cancellable (task), sent_cb, task);

  add_job (sending, topic, prompt);
  run_in_folder (sending, begin_sending);
}

void
ags_opencode_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                          GTask *task)
{
  add_job (task, topic, prompt);
  run_in_folder (task, begin_finding);
}

gboolean
ags_opencode_is_starting (AgsBackend *backend, const char *session_id)
{
  const gint64 *until =
      g_hash_table_lookup (ags_opencode_get_memory (backend)->starting, session_id);

  return until != NULL && g_get_monotonic_time () < *until;
}
