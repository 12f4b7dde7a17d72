/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-actions.h"

#include "backends/qwen/ags-qwen-backend.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-fetch.h"
#include "backends/qwen/ags-qwen-send.h"
#include "backends/qwen/ags-qwen-tools.h"
#include "base/ags-util.h"

#define MAX_CREATIONS 3

/* The data of every task here. It owns its strings. */
typedef struct
{
  AgsQwenAttachments *attachments;
  GHashTable *senders;
  GHashTable *strays;
  AgsTopic topic;
  AgsPromptRecord prompt;
  char *turn; /* to stop; or the newest one before a search */
  char *title;
  guint n_creations;
  gboolean is_fenced; /* no earlier try of the prompt can still be accepted */
  gboolean is_busy;
} Action;

static void
action_free (gpointer data)
{
  Action *action = data;

  ags_topic_clear (&action->topic);
  g_free ((char *) action->prompt.id);
  g_free ((char *) action->prompt.text);
  g_free ((char *) action->prompt.after);
  g_free ((char *) action->prompt.receipt);
  g_free (action->turn);
  g_free (action->title);
  g_free (action);
}

static Action *
begin_action (GTask *task, const AgsTopic *topic, const AgsPromptRecord *prompt)
{
  Action *action = g_new0 (Action, 1);

  action->attachments = ags_qwen_backend_get_attachments (g_task_get_source_object (task));
  action->senders = ags_qwen_backend_get_senders (g_task_get_source_object (task));
  action->strays = ags_qwen_backend_get_strays (g_task_get_source_object (task));
  action->topic = ags_topic_copy (topic);
  if (prompt != NULL)
    action->prompt = (AgsPromptRecord){ .id = g_strdup (prompt->id),
                                        .text = g_strdup (prompt->text),
                                        .after = g_strdup (prompt->after),
                                        .receipt = g_strdup (prompt->receipt),
                                        .steers = prompt->steers };

  g_task_set_task_data (task, action, action_free);
  return action;
}

static void
load (GTask *task, AgsQwenLoad how, AgsQwenReply reply)
{
  Action *action = g_task_get_task_data (task);

  ags_qwen_attachments_load (action->attachments, &action->topic, how,
                             g_task_get_cancellable (task), reply, task);
}

static gboolean
is_gone (const GError *error)
{
  return g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE);
}

/* Creating */

static void create (GTask *task);

/* A session that is being unloaded is in the way at first, and then not found. */
static void
exists_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);

  if (is_gone (error) && action->n_creations < MAX_CREATIONS)
    create (task);
  else if (!ags_qwen_fail_loaded_task (task, error))
    ags_qwen_finish_task (answer, NULL, task);
}

static void
created_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);

  if (error == NULL)
    ags_qwen_attachments_hold (action->attachments, action->topic.id,
                               ags_json_string (answer, "clientId"));

  if (ags_error_has_code (error, "session_id_conflict"))
    load (task, AGS_QWEN_LOAD_TO_SEND, exists_cb);
  else
    exists_cb (answer, error, task);
}

static void
create (GTask *task)
{
  Action *action = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  action->n_creations++;
  /* In any other scope, this would join a session that all clients share. */
  ags_json_set_string (body, "sessionScope", "thread");
  ags_json_set_string (body, "sessionId", action->topic.id);
  ags_json_set_string (body, "cwd", action->topic.folder);
  ags_json_set_string (body, "approvalMode", AGS_QWEN_ASKING_MODE);
  ags_qwen_request_for_task (
      task, &(AgsHttpRequest){ .method = "POST", .path = "/session", .body = body }, created_cb);
}

void
ags_qwen_create_session (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  begin_action (task, topic, NULL);
  create (task);
}

/* Renaming */

static void
ready_to_rename_cb (JsonObject *loaded, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);
  gboolean is_archived = ags_qwen_error_is_archived (error);
  g_autofree char *route = ags_http_format_path ("/session/%s/metadata", action->topic.id);
  g_autofree char *path =
      ags_qwen_format_workspace_path (is_archived ? action->topic.folder : NULL, route);
  g_autoptr (JsonObject) body = json_object_new ();

  if (!is_archived && ags_qwen_fail_task (task, error))
    return;

  ags_json_set_string (body, "displayName", action->title);
  ags_qwen_request_for_task (task,
                             &(AgsHttpRequest){ .method = "PATCH", .path = path, .body = body },
                             ags_qwen_finish_task);
}

void
ags_qwen_rename (AgsBackend *backend, const AgsTopic *topic, const char *title, GTask *task)
{
  begin_action (task, topic, NULL)->title = g_strdup (title);
  load (task, AGS_QWEN_LOAD_TAIL, ready_to_rename_cb);
}

/* Finding a prompt: among the pending ones first, since one may start but never go back. Its
 * request may still be on its way, so "no" holds only once the client id that it bears is void. */

static void ready_to_find_cb (JsonObject *loaded, const GError *error, gpointer task);

static void
return_arrival (GTask *task, AgsArrival arrival)
{
  Action *action = g_task_get_task_data (task);

  if (arrival == AGS_ARRIVAL_YES)
    g_hash_table_remove (action->senders, action->prompt.id);
  g_task_return_int (task, arrival);
  g_object_unref (task);
}

static void
unloaded_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);

  if (!is_gone (error) && ags_qwen_fail_task (task, error))
    return;

  /* The tags that ruled out the turns so far are gone now. */
  if (action->turn != NULL)
    ags_set_string ((char **) &action->prompt.after, action->turn);
  action->is_fenced = TRUE;
  g_hash_table_remove (action->strays, action->prompt.id);
  load (task, AGS_QWEN_LOAD_TAIL, ready_to_find_cb);
}

static void
searched_cb (GObject *source, GAsyncResult *result, gpointer task)
{
  Action *action = g_task_get_task_data (task);
  g_autofree char *path = ags_http_format_path ("/session/%s", action->topic.id);
  g_autoptr (GError) error = NULL;
  AgsArrival arrival = g_task_propagate_int (G_TASK (result), &error);

  if (ags_qwen_fail_task (task, error))
    return;

  /* An earlier run sent it, under a client id that we do not know. Unloading the session voids
   * them all, but would also end whatever else runs in it. */
  if (arrival != AGS_ARRIVAL_NO || action->is_fenced)
    return_arrival (task, arrival);
  else if (action->is_busy && ags_qwen_can_inject (&action->prompt))
    {
      /* While it is busy, the daemon knows a repeated message by its id. */
      g_hash_table_add (action->strays, g_strdup (action->prompt.id));
      return_arrival (task, AGS_ARRIVAL_NO);
    }
  else if (action->is_busy)
    return_arrival (task, AGS_ARRIVAL_UNKNOWN);
  else
    ags_qwen_request_for_task (task, &(AgsHttpRequest){ .method = "DELETE", .path = path },
                               unloaded_cb);
}

static gboolean
is_queued (const AgsPromptRecord *prompt, JsonObject *entry)
{
  if (prompt->receipt != NULL)
    return ags_json_is (entry, "promptId", prompt->receipt);

  if (ags_json_is (entry, "promptId", prompt->id))
    return TRUE;

  /* The queue shows no tags. */
  return ags_json_is (entry, "text", prompt->text)
         && g_strcmp0 (ags_json_string (entry, "promptId"), prompt->after) != 0;
}

static void
pending_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);
  AgsBackend *backend = g_task_get_source_object (task);
  JsonArray *pending = ags_json_array (answer, "pendingPrompts");
  g_autoptr (GError) unreadable = NULL;

  if (error == NULL && pending == NULL)
    error = unreadable = ags_error_new_unreadable ();
  if (ags_qwen_fail_loaded_task (task, error))
    return;

  for (guint i = 0; i < ags_json_length (pending); i++)
    if (is_queued (&action->prompt, ags_json_object_at (pending, i)))
      {
        return_arrival (task, AGS_ARRIVAL_YES);
        return;
      }

  action->is_busy |= ags_json_length (pending) > 0;
  ags_qwen_search_session (backend, &action->topic, &action->prompt,
                           g_task_new (backend, g_task_get_cancellable (task), searched_cb, task));
}

static void
get_list (GTask *task, const char *name, AgsQwenReply reply)
{
  Action *action = g_task_get_task_data (task);
  g_autofree char *path = ags_http_format_path ("/session/%s/%s", action->topic.id, name);

  ags_qwen_request_for_task (
      task, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION }, reply);
}

static gboolean
has_message (JsonArray *list, const char *id)
{
  for (guint i = 0; i < ags_json_length (list); i++)
    if (g_strcmp0 (ags_json_string_at (list, i), id) == 0
        || ags_json_is (ags_json_object_at (list, i), "messageId", id))
      return TRUE;

  return FALSE;
}

static void
messages_cb (JsonObject *answer, const GError *error, gpointer task)
{
  const char *id = ((Action *) g_task_get_task_data (task))->prompt.id;

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  if (has_message (ags_json_array (answer, "messages"), id)
      || has_message (ags_json_array (answer, "settledMessageIds"), id)
      || has_message (ags_json_array (answer, "promotedMessageIds"), id))
    return_arrival (task, AGS_ARRIVAL_YES);
  else
    get_list (task, "pending-prompts", pending_cb);
}

static void
sender_detached_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);

  if (!ags_error_has_code (error, "invalid_client_id") && ags_qwen_fail_loaded_task (task, error))
    return;

  if (action->prompt.steers)
    get_list (task, "mid-turn-messages", messages_cb);
  else
    get_list (task, "pending-prompts", pending_cb);
}

static void
ready_to_find_cb (JsonObject *loaded, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);
  const char *sender = g_hash_table_lookup (action->senders, action->prompt.id);

  ags_set_string (&action->turn, ags_qwen_event_get_turn (ags_qwen_find_last_turn_event (loaded)));
  action->is_fenced |=
      (sender != NULL && !g_hash_table_contains (action->strays, action->prompt.id))
      || action->prompt.receipt != NULL;
  action->is_busy = ags_json_boolean (loaded, "hasActivePrompt")
                    || ags_json_boolean (loaded, "hasRunningBackgroundTasks");

  /* A session is stored only with its first prompt, so it went without this one having run. */
  if (is_gone (error) && action->prompt.after == NULL)
    return_arrival (task, AGS_ARRIVAL_NO);
  else if (error == NULL && sender != NULL)
    ags_qwen_attachments_detach (action->attachments, action->topic.id, sender, sender_detached_cb,
                                 task);
  else if (!ags_qwen_fail_task (task, error))
    sender_detached_cb (NULL, NULL, task);
}

void
ags_qwen_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                      GTask *task)
{
  begin_action (task, topic, prompt);
  load (task, AGS_QWEN_LOAD_TAIL, ready_to_find_cb);
}

/* Stopping. A session that is not loaded runs nothing. */

static void
stopped_cb (JsonObject *answer, const GError *error, gpointer task)
{
  ags_qwen_finish_task (answer, is_gone (error) ? NULL : error, task);
}

static void
status_cb (JsonObject *status, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);
  g_autofree char *path = ags_http_format_path ("/session/%s/cancel", action->topic.id);

  if (ags_json_is (status, "backgroundTurn.turnId", action->turn))
    ags_qwen_request_for_task (task, &(AgsHttpRequest){ .method = "POST", .path = path },
                               stopped_cb);
  else
    stopped_cb (status, error, task);
}

static void
withdrawn_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Action *action = g_task_get_task_data (task);
  g_autofree char *path = ags_http_format_path ("/session/%s/status", action->topic.id);

  /* A turn that the agent started by itself has no prompt to withdraw. */
  if (error == NULL && !ags_json_boolean (answer, "removed"))
    ags_qwen_request_for_task (
        task, &(AgsHttpRequest){ .path = path, .flags = AGS_HTTP_FRESH_CONNECTION }, status_cb);
  else
    stopped_cb (answer, error, task);
}

void
ags_qwen_stop (AgsBackend *backend, const AgsTopic *topic, const char *execution_id, GTask *task)
{
  /* Unlike cancelling, withdrawing names its turn, and stops that if it runs. */
  g_autofree char *path =
      ags_http_format_path ("/session/%s/pending-prompts/%s", topic->id, execution_id);

  begin_action (task, topic, NULL)->turn = g_strdup (execution_id);
  ags_qwen_request_for_task (task, &(AgsHttpRequest){ .method = "DELETE", .path = path },
                             withdrawn_cb);
}

/* Answering */

static void
add_answers (JsonObject *body, GVariant *answers)
{
  for (gsize i = 0; i < g_variant_n_children (answers); i++)
    {
      g_autofree char *path = g_strdup_printf ("answers.%" G_GSIZE_FORMAT, i);
      g_auto (GStrv) labels = NULL;
      g_autofree char *text = NULL;

      g_variant_get_child (answers, i, "^as", &labels);
      text = g_strjoinv (", ", labels);
      ags_json_set_string (body, path, text);
    }
}

void
ags_qwen_answer (AgsBackend *backend, const AgsTopic *topic, const AgsAnswer *answer, GTask *task)
{
  g_autofree char *path =
      ags_http_format_path ("/session/%s/permission/%s", topic->id, answer->request_id);
  g_autoptr (JsonObject) body = json_object_new ();
  const char *option = answer->choice;

  if (answer->kind == AGS_PART_QUESTION)
    option = answer->answers != NULL ? AGS_QWEN_OPTION_ALLOW : AGS_QWEN_OPTION_REJECT;
  if (answer->answers != NULL)
    add_answers (body, answer->answers);

  ags_json_set_string (body, "outcome.outcome", "selected");
  ags_json_set_string (body, "outcome.optionId", option);
  ags_qwen_request_for_task (task,
                             &(AgsHttpRequest){ .method = "POST", .path = path, .body = body },
                             ags_qwen_finish_task);
}
