/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-send.h"

#include "backends/qwen/ags-qwen-backend.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-upload.h"
#include "base/ags-util.h"

#include <glib/gi18n.h>

/* The daemon counts UTF-16 units, of which no text has more than it has bytes. */
#define MAX_INJECTED_BYTES 16384
#define KEEP_DEFAULT_MODEL "qwen.session.modelPersistDefault"

typedef struct
{
  AgsQwenBackend *backend;
  AgsQwenAttachments *attachments;
  AgsTopic topic;
  char *id; /* NULL for a compaction */
  char *text;
  gboolean injects;
  gboolean was_archived;
  char *model; /* to switch to */
  char *mode;
  GVariant *files;
  JsonArray *blocks; /* of the files uploaded so far */
  JsonObject *annotation;
  char *client_id; /* taken from the attachments */
} Send;

static void carry_on (GTask *task);
static void load (GTask *task);

static void
send_free (gpointer data)
{
  Send *send = data;

  ags_topic_clear (&send->topic);
  g_free (send->id);
  g_free (send->text);
  g_free (send->model);
  g_free (send->mode);
  g_clear_pointer (&send->files, g_variant_unref);
  json_array_unref (send->blocks);
  json_object_unref (send->annotation);
  g_free (send->client_id);
  g_free (send);
}

static Send *
begin_send (GTask *task, const AgsTopic *topic, const char *text)
{
  Send *send = g_new0 (Send, 1);

  send->backend = g_task_get_source_object (task);
  send->attachments = ags_qwen_backend_get_attachments (send->backend);
  send->topic = ags_topic_copy (topic);
  send->text = g_strdup (text);
  send->blocks = json_array_new ();
  send->annotation = json_object_new ();
  ags_json_set_string (send->annotation, "type", AGS_QWEN_ANNOTATION);
  ags_json_set_string (send->annotation, "sessionId", topic->id);
  g_task_set_task_data (task, send, send_free);
  return send;
}

static void
request (GTask *task, const char *route, JsonObject *body, AgsQwenReply reply)
{
  Send *send = g_task_get_task_data (task);
  g_autofree char *path = ags_http_format_path ("/session/%s/%s", send->topic.id, route);
  const char *headers[] = { AGS_QWEN_CLIENT_HEADER, send->client_id, NULL };

  ags_qwen_request_for_task (task,
                             &(AgsHttpRequest){ .method = body != NULL ? "POST" : "GET",
                                                .path = path,
                                                .body = body,
                                                .headers = headers,
                                                .flags = AGS_HTTP_FRESH_CONNECTION },
                             reply);
}

static void
add_blocks (Send *send, JsonObject *body, const char *path)
{
  for (guint i = 0; i < ags_json_length (send->blocks); i++)
    json_array_add_object_element (ags_json_ensure_array (body, path),
                                   json_object_ref (ags_json_object_at (send->blocks, i)));
}

static void
finish (GTask *task, const char *receipt, const GError *error)
{
  Send *send = g_task_get_task_data (task);
  g_autoptr (GError) unreadable = NULL;

  ags_qwen_attachments_hold (send->attachments, send->topic.id, send->client_id);

  if (error == NULL && ags_is_empty (receipt))
    error = unreadable = ags_error_new_unreadable ();
  if (ags_qwen_fail_loaded_task (task, error))
    return;

  if (send->id != NULL)
    {
      g_hash_table_remove (ags_qwen_backend_get_senders (send->backend), send->id);
      g_task_return_pointer (task, g_strdup (receipt), g_free);
    }
  else
    g_task_return_boolean (task, TRUE);
  g_object_unref (task);
}

static void
prompted_cb (JsonObject *answer, const GError *error, gpointer task)
{
  finish (task, ags_json_string (answer, "promptId"), error);
}

static void
post_prompt (GTask *task)
{
  Send *send = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();
  JsonObject *block = ags_json_append_object (body, "prompt");

  ags_json_set_string (block, "type", "text");
  ags_json_set_string (block, "text", send->text);
  ags_json_set_string (block, "_meta." AGS_QWEN_PROMPT_TAG, send->id);
  add_blocks (send, body, "prompt");
  json_array_add_object_element (ags_json_ensure_array (body, "_meta.inputAnnotations"),
                                 json_object_ref (send->annotation));
  request (task, "prompt", body, prompted_cb);
}

static void
injected_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Send *send = g_task_get_task_data (task);
  gboolean is_idle = ags_json_is (answer, "reason", "session_idle");
  g_autoptr (GError) refusal = NULL;

  /* If the turn ends first, the message gets one of its own under this id. */
  if (error != NULL || ags_json_boolean (answer, "accepted"))
    finish (task, send->id, error);
  else if (is_idle
           && !g_hash_table_contains (ags_qwen_backend_get_strays (send->backend), send->id))
    post_prompt (task);
  else
    {
      /* A stray try could join the turn that a prompt would start. The doubt has it voided. */
      refusal = g_error_new_literal (AGS_ERROR, is_idle ? AGS_ERROR_SERVER : AGS_ERROR_BUSY,
                                     _ ("The running turn did not take this message."));
      finish (task, NULL, refusal);
    }
}

static void
deliver (GTask *task)
{
  Send *send = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();

  send->client_id = ags_qwen_attachments_take (send->attachments, send->topic.id);
  if (send->id != NULL)
    g_hash_table_insert (ags_qwen_backend_get_senders (send->backend), g_strdup (send->id),
                         g_strdup (send->client_id));

  if (!send->injects)
    {
      post_prompt (task);
      return;
    }

  ags_json_set_string (body, "message", send->text);
  ags_json_set_string (body, "messageId", send->id);
  add_blocks (send, body, "content");
  request (task, "mid-turn-message", body, injected_cb);
}

static void
uploaded_cb (JsonObject *block, const GError *error, gpointer task)
{
  Send *send = g_task_get_task_data (task);
  JsonObject *file;
  const char *name;

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  /* The daemon may have had to give it another name. */
  g_variant_get_child (send->files, ags_json_length (send->blocks), "(&s&s@ay)", &name, NULL, NULL);
  file = ags_json_append_object (send->annotation, "files");
  ags_json_set_string (file, "attachmentId", ags_json_string (block, "attachmentId"));
  ags_json_set_string (file, "name", name);
  json_array_add_object_element (send->blocks, json_object_ref (block));
  carry_on (task);
}

static void
mode_set_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Send *send = g_task_get_task_data (task);

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  ags_qwen_attachments_keep_mode (send->attachments, send->topic.id, send->mode);
  g_clear_pointer (&send->mode, g_free);
  carry_on (task);
}

static void
model_set_cb (JsonObject *answer, const GError *error, gpointer task)
{
  Send *send = g_task_get_task_data (task);

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  g_clear_pointer (&send->model, g_free);
  carry_on (task);
}

static void
carry_on (GTask *task)
{
  Send *send = g_task_get_task_data (task);
  g_autoptr (JsonObject) body = json_object_new ();
  guint n_uploaded = ags_json_length (send->blocks);

  if (send->model != NULL)
    {
      JsonObject *meta = json_object_new ();

      /* Otherwise this would also become the default in the user’s settings. */
      json_object_set_boolean_member (meta, KEEP_DEFAULT_MODEL, FALSE);
      json_object_set_object_member (body, "_meta", meta);
      ags_json_set_string (body, "modelId", send->model);
      request (task, "model", body, model_set_cb);
    }
  else if (send->mode != NULL)
    {
      ags_json_set_string (body, "mode", send->mode);
      request (task, "approval-mode", body, mode_set_cb);
    }
  else if (send->files != NULL && n_uploaded < g_variant_n_children (send->files))
    {
      g_autoptr (GVariant) file = g_variant_get_child_value (send->files, n_uploaded);

      ags_qwen_upload (task, send->topic.id, file, uploaded_cb);
    }
  else
    deliver (task);
}

static void
context_cb (JsonObject *context, const GError *error, gpointer task)
{
  Send *send = g_task_get_task_data (task);
  const char *mode = ags_json_string (context, "state.modes.currentModeId");

  if (ags_qwen_fail_loaded_task (task, error))
    return;

  if (send->mode != NULL || ags_json_has (send->annotation, "approvalMode"))
    {
      ags_json_set_string (send->annotation, "approvalMode",
                           send->mode != NULL ? send->mode : mode);
      ags_qwen_attachments_keep_mode (send->attachments, send->topic.id, mode);
    }

  if (g_strcmp0 (send->mode, mode) == 0)
    g_clear_pointer (&send->mode, g_free);
  if (g_strcmp0 (send->model, ags_json_string (context, "state.models.currentModelId")) == 0)
    g_clear_pointer (&send->model, g_free);

  if (send->model != NULL
      && !ags_json_find (ags_json_array (context, "state.models.availableModels"), "modelId",
                         send->model))
    ags_qwen_refuse_task (task, _ ("The server no longer has the chosen model. Choose another."));
  else
    carry_on (task);
}

static void
unarchived_cb (GObject *backend, GAsyncResult *result, gpointer task)
{
  g_autoptr (GError) error = NULL;

  ags_backend_finish (AGS_BACKEND (backend), result, &error);
  if (!ags_qwen_fail_task (task, error))
    load (task);
}

static void
loaded_cb (JsonObject *loaded, const GError *error, gpointer task)
{
  Send *send = g_task_get_task_data (task);
  const char *mode;

  if (ags_qwen_error_is_archived (error) && send->id != NULL && !send->was_archived)
    {
      send->was_archived = TRUE;
      ags_backend_archive_async (AGS_BACKEND (send->backend), &send->topic, FALSE,
                                 g_task_get_cancellable (task), unarchived_cb, task);
      return;
    }

  if (ags_qwen_fail_task (task, error))
    return;

  mode = ags_qwen_attachments_get_mode (send->attachments, send->topic.id, loaded);
  ags_json_set_string (send->annotation, "eventEpoch", ags_json_string (loaded, "eventEpoch"));
  ags_json_set_string (send->annotation, "approvalMode", mode);

  /* A mode that asks less is not to come back once somebody has ended it. */
  if (send->model != NULL || send->mode != NULL
      || (mode != NULL && !g_str_equal (mode, AGS_QWEN_ASKING_MODE)))
    request (task, "context", NULL, context_cb);
  else
    carry_on (task);
}

static void
load (GTask *task)
{
  Send *send = g_task_get_task_data (task);

  ags_qwen_attachments_load (send->attachments, &send->topic, AGS_QWEN_LOAD_TO_SEND,
                             g_task_get_cancellable (task), loaded_cb, task);
}

static char *
dup_option (const AgsPromptRecord *prompt, const char *key)
{
  const char *value = ags_get_chosen (prompt->options, key);
  return ags_is_empty (value) ? NULL : g_strdup (value);
}

gboolean
ags_qwen_can_inject (const AgsPromptRecord *prompt)
{
  /* A command works only as a turn of its own. */
  return prompt->steers && *prompt->text != '/' && strlen (prompt->text) <= MAX_INJECTED_BYTES;
}

gboolean
ags_qwen_is_clearing_command (const char *name)
{
  return g_regex_match_simple ("^\\s*(clear|reset|new)(\\s|$)", name, 0, 0);
}

void
ags_qwen_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
               GTask *task)
{
  const char *start = prompt->text + strspn (prompt->text, " \t\r\n");
  Send *send;

  if (*start == '/' && ags_qwen_is_clearing_command (start + 1))
    {
      ags_qwen_refuse_task (task, _ ("This session cannot be cleared. Start a new one instead."));
      return;
    }

  send = begin_send (task, topic, prompt->text);
  send->id = g_strdup (prompt->id);
  send->injects = ags_qwen_can_inject (prompt);
  send->model = dup_option (prompt, AGS_OPTION_MODEL);
  send->mode = dup_option (prompt, AGS_OPTION_ASKING);
  send->files = prompt->attachments != NULL ? g_variant_ref (prompt->attachments) : NULL;
  load (task);
}

void
ags_qwen_compact (AgsBackend *backend, const AgsTopic *topic, GTask *task)
{
  ags_json_set_boolean (begin_send (task, topic, "/compress")->annotation, "isCompaction", TRUE);
  load (task);
}
