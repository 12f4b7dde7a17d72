/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-send.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-client.h"
#include "backends/t3/ags-t3-failure.h"
#include "backends/t3/ags-t3-setup.h"
#include "backends/t3/ags-t3-turns.h"
#include "net/ags-json.h"

/* Beyond these the server stores the prompt, and then fails its turn. */
#define MAX_PROMPT_LENGTH 120000
#define MAX_ATTACHMENTS 8

#define EXTENSION_PATTERN ".\\.[0-9A-Za-z]{1,10}$"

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

/* Adds a file to the command @start. Over HTTP, so that a large one holds up nothing on the socket.
 */
static gboolean
upload (AgsBackend *backend, JsonObject *start, const char *name, const char *type, GBytes *bytes,
        GError **error)
{
  g_autoptr (JsonObject) attachment = json_object_new ();
  g_autoptr (JsonObject) address = NULL;
  g_autoptr (JsonObject) receipt = NULL;
  g_autoptr (GBytes) blank_line = NULL;
  g_autofree char *named_as_text = NULL;

  /* The server would store it as “.bin”, which OpenCode refuses to read. */
  if (g_str_has_prefix (type, "text/") && !g_regex_match_simple (EXTENSION_PATTERN, name, 0, 0))
    name = named_as_text = g_strconcat (name, ".txt", NULL);

  /* It refuses a file of no bytes. */
  if (g_bytes_get_size (bytes) == 0)
    bytes = blank_line = g_bytes_new_static ("\n", 1);

  ags_json_set_string (attachment, "type",
                       g_regex_match_simple ("^image/(gif|jpeg|png|webp)$", type, 0, 0) ? "image"
                                                                                        : "file");
  ags_json_set_string (attachment, "name", name);
  ags_json_set_string (attachment, "mimeType", type);
  ags_json_set_int (attachment, "sizeBytes", (gint64) g_bytes_get_size (bytes));
  address = ags_t3_call (backend, "attachments.createUploadUrl", attachment, error);
  if (address == NULL)
    return FALSE;

  ags_json_set_string (attachment, "id", ags_json_string (address, "attachmentId"));
  json_array_add_object_element (ags_json_array (start, "message.attachments"),
                                 json_object_ref (attachment));
  receipt = ags_t3_http (backend,
                         &(AgsHttpRequest){
                             .method = "POST",
                             .path = ags_json_string (address, "relativeUrl") ?: "",
                             .bytes = bytes,
                             .headers = (const char *[]){ "Content-Type", type, NULL },
                         },
                         error);
  return receipt != NULL;
}

static gsize
count_attachments (const AgsPromptRecord *prompt)
{
  return prompt->attachments != NULL ? g_variant_n_children (prompt->attachments) : 0;
}

static gboolean
upload_attachments (AgsBackend *backend, JsonObject *start, const AgsPromptRecord *prompt,
                    GError **error)
{
  for (gsize i = 0; i < count_attachments (prompt); i++)
    {
      g_autoptr (GVariant) contents = NULL;
      g_autoptr (GBytes) bytes = NULL;
      const char *name, *type;

      g_variant_get_child (prompt->attachments, i, "(&s&s@ay)", &name, &type, &contents);
      bytes = g_variant_get_data_as_bytes (contents);
      if (!upload (backend, start, name, type, bytes, error))
        return FALSE;
    }

  return TRUE;
}

/* The server takes only new uploads, so those of a stored message make a round trip. */
static gboolean
upload_again (AgsBackend *backend, JsonObject *start, JsonObject *attachment, GError **error)
{
  g_autoptr (JsonObject) request = json_object_new ();
  g_autoptr (JsonObject) address = NULL;
  g_autoptr (AgsFuture) download = NULL;
  AgsHttpResponse *response;

  ags_json_set_string (request, "resource._tag", "attachment");
  ags_json_set_string (request, "resource.attachmentId", ags_json_string (attachment, "id"));
  address = ags_t3_call (backend, "assets.createUrl", request, error);
  if (address == NULL)
    return FALSE;

  download =
      ags_http_start (ags_backend_get_http (backend),
                      &(AgsHttpRequest){ .path = ags_json_string (address, "relativeUrl") ?: "",
                                         .flags = AGS_HTTP_RAW_ANSWER });
  response = ags_http_await (download, error);
  if (response == NULL)
    return FALSE;

  if (ags_http_response_get_bytes (response) == NULL)
    {
      g_propagate_error (error, ags_error_new_unreadable ());
      return FALSE;
    }

  return upload (backend, start, ags_json_string (attachment, "name") ?: "",
                 ags_json_string (attachment, "mimeType") ?: "",
                 ags_http_response_get_bytes (response), error);
}

/* Does nothing if @value is NULL, or the thread has it already. */
static gboolean
set_mode (AgsBackend *backend, JsonObject *thread, const char *type, const char *member,
          const char *value, GError **error)
{
  g_autoptr (JsonObject) command = NULL;

  if (value == NULL || ags_json_is (thread, member, value))
    return TRUE;

  command = ags_t3_command_new (type, NULL, ags_json_string (thread, "id"));
  ags_json_set_string (command, member, value);
  return ags_t3_dispatch (backend, command, error);
}

static gboolean
set_asking (AgsBackend *backend, JsonObject *thread, const char *asking, GError **error)
{
  return set_mode (backend, thread, "thread.runtime-mode.set", "runtimeMode", asking, error);
}

/* The server reads the modes from the thread, whatever the command that starts a turn says. */
static gboolean
apply_options (AgsBackend *backend, JsonObject *thread, JsonObject *start, GVariant *options,
               GError **error)
{
  g_autofree char *present_model =
      ags_t3_model_to_value (ags_json_object (thread, "modelSelection"));
  const char *model = ags_get_chosen (options, AGS_OPTION_MODEL);
  const char *mode = ags_get_chosen (options, AGS_OPTION_MODE);
  const char *asking = ags_get_chosen (options, AGS_OPTION_ASKING);

  /* Its levels replace the rules that keep a planning agent from acting. */
  if (g_strcmp0 (mode ?: ags_json_string (thread, "interactionMode"), AGS_T3_PLAN_MODE) == 0)
    asking = AGS_T3_FIRST_ASKING;

  if (model != NULL && g_strcmp0 (model, present_model) != 0)
    {
      g_autoptr (JsonObject) update =
          ags_t3_command_new ("thread.meta.update", NULL, ags_json_string (thread, "id"));

      ags_t3_set_model (update, model);
      ags_t3_set_model (start, model);
      if (!ags_t3_dispatch (backend, update, error))
        return FALSE;
    }

  return set_mode (backend, thread, "thread.interaction-mode.set", "interactionMode", mode, error)
         && set_asking (backend, thread, asking, error);
}

/* The server would store a prompt for an archived thread, and never run it. */
static JsonObject *
get_unarchived_thread (AgsBackend *backend, const char *id, GError **error)
{
  JsonObject *snapshot = ags_t3_get_thread (backend, id, 1, NULL, error);
  g_autoptr (JsonObject) command = NULL;

  if (!ags_error_excuse (error, AGS_ERROR_GONE))
    return snapshot;

  command = ags_t3_command_new ("thread.unarchive", NULL, id);
  if (ags_t3_dispatch (backend, command, error))
    return ags_t3_get_thread (backend, id, 1, NULL, error);

  if (ags_error_excuse (error, AGS_ERROR_REFUSED))
    g_propagate_error (error, ags_t3_failure_of_missing_thread ());
  return NULL;
}

static gboolean
check_limits (const AgsPromptRecord *prompt, GError **error)
{
  glong length = 0;

  g_free (g_utf8_to_utf16 (prompt->text, -1, NULL, &length, NULL));
  if (length > MAX_PROMPT_LENGTH)
    g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
                 _ ("T3 Code takes at most %'d characters in a message."), MAX_PROMPT_LENGTH);
  else if (count_attachments (prompt) > MAX_ATTACHMENTS)
    g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
                 _ ("T3 Code takes at most %d attachments with a message."), MAX_ATTACHMENTS);

  return *error == NULL;
}

char *
ags_t3_send (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
             GError **error)
{
  g_autoptr (JsonObject) snapshot = NULL;
  g_autoptr (JsonObject) start = NULL;
  JsonObject *thread;

  if (!check_limits (prompt, error))
    return NULL;

  /* Beside the modes, this finds out whether the token is still good: an open socket does not. */
  snapshot = get_unarchived_thread (backend, topic->id, error);
  if (snapshot == NULL)
    return NULL;

  thread = ags_json_object (snapshot, "thread");
  start = new_start_command (prompt->id, thread, prompt->id, prompt->text);
  if (!upload_attachments (backend, start, prompt, error))
    return NULL;

  /* A change would restart the agent under its turn. */
  if (ags_t3_get_session_phase (ags_json_object (thread, "session")) != AGS_PHASE_RUNNING
      && !apply_options (backend, thread, start, prompt->options, error))
    return NULL;

  return ags_t3_dispatch (backend, start, error) ? g_strdup (prompt->id) : NULL;
}

/* A wrong no does no harm: under the same id, the prompt cannot run twice. */
gboolean
ags_t3_find_prompt (AgsBackend *backend, const AgsTopic *topic, const AgsPromptRecord *prompt,
                    AgsArrival *arrival, GError **error)
{
  g_autoptr (JsonObject) snapshot =
      ags_t3_get_thread (backend, topic->id, AGS_T3_TURNS_PER_PAGE, NULL, error);
  JsonArray *messages = ags_json_array (snapshot, "thread.messages");

  *arrival = ags_json_find (messages, "id", prompt->id) ? AGS_ARRIVAL_YES : AGS_ARRIVAL_NO;
  return snapshot != NULL || ags_error_excuse (error, AGS_ERROR_GONE);
}

gboolean
ags_t3_send_again (AgsBackend *backend, const char *command_id, JsonObject *thread,
                   JsonObject *message, GError **error)
{
  JsonArray *attachments = ags_json_array (message, "attachments");
  g_autoptr (JsonObject) start = new_start_command (
      command_id, thread, ags_json_string (message, "id"), ags_json_string (message, "text"));

  for (guint i = 0; ags_json_object_at (attachments, i) != NULL; i++)
    if (!upload_again (backend, start, ags_json_object_at (attachments, i), error))
      return FALSE;

  /* The level that its prompt was written under is not known any more. */
  return set_asking (backend, thread, AGS_T3_FIRST_ASKING, error)
         && ags_t3_dispatch (backend, start, error);
}
