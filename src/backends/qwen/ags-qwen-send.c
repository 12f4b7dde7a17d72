/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-send.h"

#include "backends/qwen/ags-qwen-client.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-shelf.h"
#include "backends/qwen/ags-qwen-upload.h"
#include "base/ags-util.h"

#include <glib/gi18n.h>

/* The daemon counts UTF-16 units, of which no text has more than it has bytes. */
#define MAX_INJECTED_BYTES 16384
#define KEEP_DEFAULT_MODEL "qwen.session.modelPersistDefault"

/* A prompt on its way. */
typedef struct
{
  AgsBackend *backend;
  const char *session_id;
  const AgsPromptRecord *prompt; /* with no id, for a compaction */
  JsonObject *annotation;
  JsonArray *blocks; /* of its files */
} Send;

static JsonObject *
post (const Send *send, const char *path, JsonObject *body, const char *client_id, GError **error)
{
  const char *headers[] = { AGS_QWEN_CLIENT_HEADER, client_id, NULL };

  return ags_qwen_request_in_loaded (
      send->backend, send->session_id,
      &(AgsHttpRequest){ .method = "POST", .path = path, .body = body, .headers = headers }, error);
}

static const char *
get_option (const AgsPromptRecord *prompt, const char *key)
{
  const char *value = ags_get_chosen (prompt->options, key);

  return ags_is_empty (value) ? NULL : value;
}

static gboolean
choose_model (const Send *send, JsonObject *context, const char *model, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  JsonObject *meta;

  if (ags_json_is (context, "state.models.currentModelId", model))
    return TRUE;

  if (!ags_json_find (ags_json_array (context, "state.models.availableModels"), "modelId", model))
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                           _ ("The agent no longer has the chosen model. Choose another."));
      return FALSE;
    }

  /* Otherwise this would also become the default in the user’s settings. */
  meta = json_object_new ();
  json_object_set_boolean_member (meta, KEEP_DEFAULT_MODEL, FALSE);
  json_object_set_object_member (body, "_meta", meta);
  ags_json_set_string (body, "modelId", model);
  return ags_qwen_succeeded (post (send, "/model", body, NULL, error));
}

/* Gives the session the prompt's model and mode, and notes the mode in which it will run. */
static gboolean
apply_options (const Send *send, JsonObject *loaded, GError **error)
{
  AgsQwenAttachments *attachments = ags_qwen_get_attachments (send->backend);
  const char *model = get_option (send->prompt, AGS_OPTION_MODEL);
  const char *mode = get_option (send->prompt, AGS_OPTION_ASKING);
  g_autofree char *kept =
      g_strdup (ags_qwen_attachments_get_mode (attachments, send->session_id, loaded));
  g_autoptr (JsonObject) context = NULL;
  const char *current;

  /* A mode that asks less is not to come back once somebody has ended it. */
  ags_json_set_string (send->annotation, "approvalMode", kept);
  if (model == NULL && mode == NULL && (kept == NULL || g_str_equal (kept, AGS_QWEN_ASKING_MODE)))
    return TRUE;

  context = ags_qwen_request_in_loaded (
      send->backend, send->session_id,
      &(AgsHttpRequest){ .path = "/context", .flags = AGS_HTTP_FRESH_CONNECTION }, error);
  if (context == NULL)
    return FALSE;

  current = ags_json_string (context, "state.modes.currentModeId");
  if (mode != NULL || kept != NULL)
    {
      ags_json_set_string (send->annotation, "approvalMode", mode ?: current);
      ags_qwen_attachments_keep_mode (attachments, send->session_id, current);
    }

  if (model != NULL && !choose_model (send, context, model, error))
    return FALSE;
  if (mode == NULL || g_strcmp0 (mode, current) == 0
      || ags_qwen_attachments_set_mode (attachments, send->session_id, mode, error))
    return TRUE;

  ags_qwen_error_blame_unloading (error);
  return FALSE;
}

static gboolean
upload_files (const Send *send, GError **error)
{
  GVariant *files = send->prompt->attachments;

  for (gsize i = 0; files != NULL && i < g_variant_n_children (files); i++)
    {
      g_autoptr (GVariant) file = g_variant_get_child_value (files, i);
      JsonObject *block = ags_qwen_upload (send->backend, send->session_id, file, error);
      JsonObject *note;
      const char *name;

      if (block == NULL)
        return FALSE;

      /* The daemon may have had to give it another name. */
      g_variant_get_child (file, 0, "&s", &name);
      note = ags_json_append_object (send->annotation, "files");
      ags_json_set_string (note, "attachmentId", ags_json_string (block, "attachmentId"));
      ags_json_set_string (note, "name", name);
      json_array_add_object_element (send->blocks, block);
    }

  return TRUE;
}

static void
add_blocks (const Send *send, JsonObject *body, const char *path)
{
  for (guint i = 0; i < ags_json_length (send->blocks); i++)
    json_array_add_object_element (ags_json_ensure_array (body, path),
                                   json_object_ref (ags_json_object_at (send->blocks, i)));
}

static char *
start_turn (const Send *send, const char *client_id, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;
  JsonObject *block = ags_json_append_object (body, "prompt");

  ags_json_set_string (block, "type", "text");
  ags_json_set_string (block, "text", send->prompt->text);
  ags_json_set_string (block, "_meta." AGS_QWEN_PROMPT_TAG, send->prompt->id);
  add_blocks (send, body, "prompt");
  json_array_add_object_element (ags_json_ensure_array (body, "_meta.inputAnnotations"),
                                 json_object_ref (send->annotation));
  answer = post (send, "/prompt", body, client_id, error);
  if (answer == NULL)
    return NULL;
  if (!ags_is_empty (ags_json_string (answer, "promptId")))
    return g_strdup (ags_json_string (answer, "promptId"));

  g_propagate_error (error, ags_error_new_unreadable ());
  return NULL;
}

static char *
join_turn (const Send *send, const char *client_id, GError **error)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autoptr (JsonObject) answer = NULL;
  gboolean is_idle;

  ags_json_set_string (body, "message", send->prompt->text);
  ags_json_set_string (body, "messageId", send->prompt->id);
  add_blocks (send, body, "content");
  answer = post (send, "/mid-turn-message", body, client_id, error);
  if (answer == NULL)
    return NULL;

  /* If the turn ends first, the message gets one of its own under this id. */
  if (ags_json_boolean (answer, "accepted"))
    return g_strdup (send->prompt->id);

  is_idle = ags_json_is (answer, "reason", "session_idle");
  if (is_idle && !g_hash_table_contains (ags_qwen_get_strays (send->backend), send->prompt->id))
    return start_turn (send, client_id, error);

  /* A stray try could join the turn that a prompt would start. The doubt has it voided. */
  g_set_error_literal (error, AGS_ERROR, is_idle ? AGS_ERROR_SERVER : AGS_ERROR_BUSY,
                       _ ("The running turn did not take this message."));
  return NULL;
}

/* Under a client id that no load replaces meanwhile, and that is noted until the outcome is known.
 */
static char *
deliver (const Send *send, GError **error)
{
  AgsQwenAttachments *attachments = ags_qwen_get_attachments (send->backend);
  GHashTable *senders = ags_qwen_get_senders (send->backend);
  g_autofree char *client_id = ags_qwen_attachments_take (attachments, send->session_id);
  const char *id = send->prompt->id;
  char *receipt;

  if (id != NULL)
    g_hash_table_insert (senders, g_strdup (id), g_strdup (client_id));

  receipt = ags_qwen_can_inject (send->prompt) ? join_turn (send, client_id, error)
                                               : start_turn (send, client_id, error);

  ags_qwen_attachments_hold (attachments, send->session_id, client_id);
  if (id != NULL && receipt != NULL)
    g_hash_table_remove (senders, id);
  return receipt;
}

static char *
submit (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt, GError **error)
{
  AgsQwenAttachments *attachments = ags_qwen_get_attachments (backend);
  g_autoptr (JsonObject) loaded =
      ags_qwen_attachments_load (attachments, topic, AGS_QWEN_LOAD_TO_SEND, error);
  g_autoptr (JsonObject) annotation = json_object_new ();
  g_autoptr (JsonArray) blocks = json_array_new ();
  Send send = { backend, topic->id, prompt, annotation, blocks };
  gboolean is_compaction = prompt->id == NULL;

  if (ags_qwen_error_is_archived (*error) && !is_compaction)
    {
      g_clear_error (error);
      if (ags_qwen_archive (backend, topic, FALSE, error))
        loaded = ags_qwen_attachments_load (attachments, topic, AGS_QWEN_LOAD_TO_SEND, error);
    }
  if (loaded == NULL)
    return NULL;

  ags_json_set_string (annotation, "type", AGS_QWEN_ANNOTATION);
  ags_json_set_string (annotation, "promptId", prompt->id);
  ags_json_set_string (annotation, "sessionId", topic->id);
  ags_json_set_string (annotation, "eventEpoch", ags_json_string (loaded, "eventEpoch"));
  if (is_compaction)
    ags_json_set_boolean (annotation, "isCompaction", TRUE);

  if (!apply_options (&send, loaded, error) || !upload_files (&send, error))
    return NULL;

  return deliver (&send, error);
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

char *
ags_qwen_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
               GError **error)
{
  const char *start = prompt->text + strspn (prompt->text, " \t\r\n");

  if (*start == '/' && ags_qwen_is_clearing_command (start + 1))
    {
      g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                           _ ("This session cannot be cleared. Start a new one instead."));
      return NULL;
    }

  return submit (backend, topic, prompt, error);
}

gboolean
ags_qwen_compact (AgsBackend *backend, const AgsTopic *topic, GError **error)
{
  g_autofree char *receipt =
      submit (backend, topic, &(AgsPromptRecord){ .text = "/compress" }, error);

  return receipt != NULL;
}
