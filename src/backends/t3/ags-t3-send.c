/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-send.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-backend.h"
#include "backends/t3/ags-t3-call.h"
#include "backends/t3/ags-t3-failure.h"
#include "backends/t3/ags-t3-fetch.h"
#include "backends/t3/ags-t3-setup.h"
#include "backends/t3/ags-t3-turns.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

/* Beyond these the server stores the prompt, and then fails its turn. */
#define MAX_PROMPT_LENGTH 120000
#define MAX_ATTACHMENTS 8

#define EXTENSION_PATTERN ".\\.[0-9A-Za-z]{1,10}$"

typedef struct
{
  char *thread_id;
  char *id;
  char *text;
  GVariant *options;
  GVariant *attachments;
  gboolean was_unarchived;

  GQueue commands; /* the last one starts the turn */
  gsize n_uploaded;
  /* Of a message that is run again: its attachments, and those that have been fetched. */
  JsonArray *stored;
  GPtrArray *downloads;
} Job;

static void
free_job (gpointer data)
{
  Job *job = data;

  g_free (job->thread_id);
  g_free (job->id);
  g_free (job->text);
  g_clear_pointer (&job->options, g_variant_unref);
  g_clear_pointer (&job->attachments, g_variant_unref);
  g_clear_pointer (&job->stored, json_array_unref);
  g_clear_pointer (&job->downloads, g_ptr_array_unref);
  g_queue_clear_full (&job->commands, (GDestroyNotify) json_object_unref);
  g_free (job);
}

static gsize
count_attachments (Job *job)
{
  return job->attachments != NULL ? g_variant_n_children (job->attachments) : 0;
}

static void
dispatch_next (GTask *task, JsonObject *receipt)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) command = g_queue_pop_head (&job->commands);

  if (command != NULL)
    ags_t3_dispatch (task, command, AGS_T3_THEN (dispatch_next));
  else if (job->downloads != NULL)
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_pointer (task, g_strdup (job->id), g_free);
}

static GBytes *
describe_attachment (Job *job, JsonObject *description)
{
  g_autoptr (GVariant) bytes = NULL;
  g_autofree char *named_as_text = NULL;
  const char *name, *type;

  g_variant_get_child (job->attachments, job->n_uploaded, "(&s&s@ay)", &name, &type, &bytes);
  /* The server would store it as “.bin”, which OpenCode refuses to read. */
  if (g_str_has_prefix (type, "text/") && !g_regex_match_simple (EXTENSION_PATTERN, name, 0, 0))
    name = named_as_text = g_strconcat (name, ".txt", NULL);

  ags_json_set_string (description, "type",
                       g_regex_match_simple ("^image/(gif|jpeg|png|webp)$", type, 0, 0) ? "image"
                                                                                        : "file");
  ags_json_set_string (description, "name", name);
  ags_json_set_string (description, "mimeType", type);
  ags_json_set_int (description, "sizeBytes", (gint64) g_variant_get_size (bytes));
  return g_variant_get_data_as_bytes (bytes);
}

static void upload_next (GTask *task, JsonObject *answer);

/* Over HTTP, so that a large file holds up nothing on the socket. */
static void
got_upload_address (GTask *task, JsonObject *answer)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *attachment =
      ags_json_append_object (g_queue_peek_tail (&job->commands), "message.attachments");
  g_autoptr (GBytes) bytes = describe_attachment (job, attachment);

  ags_json_set_string (attachment, "id", ags_json_string (answer, "attachmentId"));
  job->n_uploaded++;
  ags_t3_http (task,
               &(AgsHttpRequest){
                   .method = "POST",
                   .path = ags_json_string (answer, "relativeUrl") ?: "",
                   .bytes = bytes,
                   .headers = (const char *[]){ "Content-Type",
                                                ags_json_string (attachment, "mimeType"), NULL },
               },
               AGS_T3_THEN (upload_next));
}

static void
upload_next (GTask *task, JsonObject *answer)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) description = json_object_new ();
  g_autoptr (GBytes) bytes = NULL;

  if (job->n_uploaded == count_attachments (job))
    {
      dispatch_next (task, NULL);
      return;
    }

  bytes = describe_attachment (job, description);
  if (g_bytes_get_size (bytes) == 0)
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_REFUSED,
                             _ ("T3 Code does not take “%s”, because it is empty."),
                             ags_json_string (description, "name"));
  else
    ags_t3_call (task, "attachments.createUploadUrl", description,
                 AGS_T3_THEN (got_upload_address));
}

/* NULL unless the prompt has chosen a value other than @present. */
static const char *
get_change (Job *job, const char *key, const char *present)
{
  const char *value = ags_get_chosen (job->options, key);
  return g_strcmp0 (value, present) != 0 ? value : NULL;
}

static JsonObject *
add_command (Job *job, const char *type)
{
  JsonObject *command = ags_t3_command_new (type, NULL, job->thread_id);

  g_queue_push_tail (&job->commands, command);
  return command;
}

/* The server reads the modes from the thread, whatever the command that starts a turn says. */
static void
plan_changes (Job *job, JsonObject *thread, JsonObject *start)
{
  g_autofree char *present_model =
      ags_t3_model_to_value (ags_json_object (thread, "modelSelection"));
  const char *model = get_change (job, AGS_OPTION_MODEL, present_model);
  const char *mode = get_change (job, AGS_OPTION_MODE, ags_json_string (thread, "interactionMode"));
  const char *asking = get_change (job, AGS_OPTION_ASKING, ags_json_string (thread, "runtimeMode"));

  /* Its levels replace the rules that keep a planning agent from acting. */
  if (g_strcmp0 (mode ?: ags_json_string (thread, "interactionMode"), AGS_T3_PLAN_MODE) == 0)
    asking = ags_json_is (thread, "runtimeMode", AGS_T3_FIRST_ASKING) ? NULL : AGS_T3_FIRST_ASKING;

  if (model != NULL)
    {
      ags_t3_set_model (add_command (job, "thread.meta.update"), model);
      ags_t3_set_model (start, model);
    }
  if (mode != NULL)
    ags_json_set_string (add_command (job, "thread.interaction-mode.set"), "interactionMode", mode);
  if (asking != NULL)
    ags_json_set_string (add_command (job, "thread.runtime-mode.set"), "runtimeMode", asking);
}

static JsonObject *
new_start_command (const char *id, JsonObject *thread, const char *message_id, const char *text)
{
  JsonObject *command =
      ags_t3_command_new ("thread.turn.start", id, ags_json_string (thread, "id"));

  ags_json_set_string (command, "message.messageId", message_id);
  ags_json_set_string (command, "message.role", "user");
  ags_json_set_string (command, "message.text", text);
  ags_json_ensure_array (command, "message.attachments");
  ags_json_set_string (command, "runtimeMode", ags_json_string (thread, "runtimeMode"));
  ags_json_set_string (command, "interactionMode", ags_json_string (thread, "interactionMode"));
  return command;
}

static void
got_thread (GTask *task, JsonObject *snapshot)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *thread = ags_json_object (snapshot, "thread");
  JsonObject *start = new_start_command (job->id, thread, job->id, job->text);

  /* A change would restart the agent under its turn. */
  if (ags_t3_get_session_phase (ags_json_object (thread, "session")) != AGS_PHASE_RUNNING)
    plan_changes (job, thread, start);
  g_queue_push_tail (&job->commands, start);
  upload_next (task, NULL);
}

static void get_thread (GTask *task, JsonObject *receipt);

static gboolean
is_gone (GTask *task, const GError *error)
{
  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED))
    return FALSE;

  g_task_return_error (task, ags_t3_failure_of_missing_thread ());
  return TRUE;
}

/* The server would store a prompt for an archived thread, and never run it. */
static gboolean
try_unarchiving (GTask *task, const GError *error)
{
  Job *job = g_task_get_task_data (task);
  g_autoptr (JsonObject) command = NULL;

  if (job->was_unarchived || !g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    return FALSE;

  job->was_unarchived = TRUE;
  command = ags_t3_command_new ("thread.unarchive", NULL, job->thread_id);
  ags_t3_dispatch (task, command, AGS_T3_THEN (get_thread, is_gone));
  return TRUE;
}

/* Beside the modes, this finds out whether the token is still good: an open socket does not. */
static void
get_thread (GTask *task, JsonObject *receipt)
{
  Job *job = g_task_get_task_data (task);

  ags_t3_get_thread (task, job->thread_id, 1, NULL, AGS_T3_THEN (got_thread, try_unarchiving));
}

static glong
count_utf16_units (const char *text)
{
  glong length = 0;

  g_free (g_utf8_to_utf16 (text, -1, NULL, &length, NULL));
  return length;
}

void
ags_t3_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt, GTask *task)
{
  Job *job = g_new0 (Job, 1);

  job->thread_id = g_strdup (topic->id);
  job->id = g_strdup (prompt->id);
  job->text = g_strdup (prompt->text);
  job->options = prompt->options != NULL ? g_variant_ref (prompt->options) : NULL;
  job->attachments = prompt->attachments != NULL ? g_variant_ref (prompt->attachments) : NULL;
  g_task_set_task_data (task, job, free_job);

  if (count_utf16_units (job->text) > MAX_PROMPT_LENGTH)
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_LIMIT,
                             _ ("T3 Code takes at most %'d characters in a message."),
                             MAX_PROMPT_LENGTH);
  else if (count_attachments (job) > MAX_ATTACHMENTS)
    g_task_return_new_error (task, AGS_ERROR, AGS_ERROR_LIMIT,
                             _ ("T3 Code takes at most %d attachments with a message."),
                             MAX_ATTACHMENTS);
  else
    get_thread (task, NULL);
  g_object_unref (task);
}

/* A wrong no does no harm: under the same id, the prompt cannot run twice. */
static void
looked_for_prompt (GTask *task, JsonObject *snapshot)
{
  JsonArray *messages = ags_json_array (snapshot, "thread.messages");

  g_task_return_int (task, ags_json_find (messages, "id", g_task_get_task_data (task)) != NULL
                               ? AGS_ARRIVAL_YES
                               : AGS_ARRIVAL_NO);
}

static gboolean
cannot_look (GTask *task, const GError *error)
{
  if (!g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    return FALSE;

  g_task_return_int (task, AGS_ARRIVAL_NO);
  return TRUE;
}

void
ags_t3_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                    GTask *task)
{
  g_task_set_task_data (task, g_strdup (prompt->id), g_free);
  ags_t3_get_thread (task, topic->id, AGS_T3_TURNS_PER_PAGE, NULL,
                     AGS_T3_THEN (looked_for_prompt, cannot_look));
  g_object_unref (task);
}

/* The server takes only new uploads, so those of a stored message make a round trip. */
static void download_next (GTask *task);

static void
downloaded_cb (GObject *http, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  Job *job = g_task_get_task_data (task);
  GError *error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (http), result, &error);
  JsonObject *attachment = ags_json_object_at (job->stored, job->downloads->len);

  if (response != NULL && ags_http_response_get_bytes (response) == NULL)
    error = ags_error_new_unreadable ();
  if (error != NULL)
    {
      g_task_return_error (task, error);
      return;
    }

  g_ptr_array_add (job->downloads,
                   g_variant_ref_sink (g_variant_new (
                       "(ss@ay)", ags_json_string (attachment, "name") ?: "",
                       ags_json_string (attachment, "mimeType") ?: "",
                       g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING,
                                                 ags_http_response_get_bytes (response), TRUE))));
  download_next (task);
}

static void
got_download_address (GTask *task, JsonObject *answer)
{
  ags_http_send_async (ags_backend_get_http (g_task_get_source_object (task)),
                       &(AgsHttpRequest){ .path = ags_json_string (answer, "relativeUrl") ?: "",
                                          .flags = AGS_HTTP_RAW_ANSWER },
                       g_task_get_cancellable (task), downloaded_cb, g_object_ref (task));
}

static void
download_next (GTask *task)
{
  Job *job = g_task_get_task_data (task);
  JsonObject *attachment = ags_json_object_at (job->stored, job->downloads->len);
  g_autoptr (JsonObject) request = json_object_new ();

  if (attachment == NULL)
    {
      job->attachments = g_variant_ref_sink (g_variant_new_array (
          G_VARIANT_TYPE ("(ssay)"), (GVariant **) job->downloads->pdata, job->downloads->len));
      upload_next (task, NULL);
      return;
    }

  ags_json_set_string (request, "resource._tag", "attachment");
  ags_json_set_string (request, "resource.attachmentId", ags_json_string (attachment, "id"));
  ags_t3_call (task, "assets.createUrl", request, AGS_T3_THEN (got_download_address));
}

void
ags_t3_send_again (GTask *task, const char *command_id, JsonObject *thread, JsonObject *message)
{
  JsonArray *stored = ags_json_array (message, "attachments");
  Job *job = g_new0 (Job, 1);

  /* The level that its prompt was written under is not known any more. */
  job->thread_id = g_strdup (ags_json_string (thread, "id"));
  if (!ags_json_is (thread, "runtimeMode", AGS_T3_FIRST_ASKING))
    ags_json_set_string (add_command (job, "thread.runtime-mode.set"), "runtimeMode",
                         AGS_T3_FIRST_ASKING);

  job->stored = stored != NULL ? json_array_ref (stored) : NULL;
  job->downloads = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
  g_queue_push_tail (&job->commands,
                     new_start_command (command_id, thread, ags_json_string (message, "id"),
                                        ags_json_string (message, "text")));
  g_task_set_task_data (task, job, free_job);
  download_next (task);
}
