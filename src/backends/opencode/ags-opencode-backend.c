/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-backend.h"

#include "backends/opencode/ags-opencode-changes.h"
#include "backends/opencode/ags-opencode-folders.h"
#include "backends/opencode/ags-opencode-history.h"
#include "backends/opencode/ags-opencode-link.h"
#include "backends/opencode/ags-opencode-list-stream.h"
#include "backends/opencode/ags-opencode-list.h"
#include "backends/opencode/ags-opencode-memory.h"
#include "backends/opencode/ags-opencode-message.h"
#include "backends/opencode/ags-opencode-options.h"
#include "backends/opencode/ags-opencode-prompts.h"
#include "backends/opencode/ags-opencode-requests.h"
#include "backends/opencode/ags-opencode-revert.h"
#include "backends/opencode/ags-opencode-session-stream.h"
#include "backends/opencode/ags-opencode-sessions.h"
#include "backends/opencode/ags-opencode-setup.h"
#include "backends/opencode/ags-opencode-usage.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define HEARTBEAT_MS 10000

struct _AgsOpencodeBackend
{
  AgsHttpBackend parent_instance;

  AgsOpencodeMemory memory;
};

G_DEFINE_FINAL_TYPE (AgsOpencodeBackend, ags_opencode_backend, AGS_TYPE_HTTP_BACKEND)

#define USUAL_USER "opencode"

static char *
authorize (const char *secret)
{
  g_autofree char *pair = strstr (secret, AGS_USER_SEPARATOR) != NULL
                              ? g_strdelimit (g_strdup (secret), AGS_USER_SEPARATOR, ':')
                              : g_strconcat (USUAL_USER ":", secret, NULL);
  g_autofree char *encoded = g_base64_encode ((const guchar *) pair, strlen (pair));

  return g_strconcat ("Basic ", encoded, NULL);
}

/* Shaped like the server's own ids, by which its other clients sort: 48 bits of time, then chance.
 */
static char *
new_id (const char *prefix, gboolean newest_first)
{
  guint64 time = (guint64) (g_get_real_time () / 1000) << 12;

  return g_strdup_printf ("%s_%012" G_GINT64_MODIFIER "x%08x%06x", prefix,
                          (newest_first ? ~time : time) & G_GUINT64_CONSTANT (0xffffffffffff),
                          g_random_int (), g_random_int () >> 8);
}

static char *
new_session_id (void)
{
  return new_id ("ses", TRUE);
}

static char *
new_prompt_id (void)
{
  return new_id ("msg", FALSE);
}

static void
return_not_opencode (GTask *task)
{
  GError *error = g_error_new_literal (AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                                       _ ("The server at this address is not OpenCode."));

  ags_error_set_status (error, ags_error_get_status (g_task_get_task_data (task)));
  g_task_return_error (task, error);
}

static void
refusal_compared_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (source), result, &error);

  if (ags_json_is (ags_error_get_body (error), "_tag", "UnauthorizedError"))
    g_task_return_error (task, g_error_copy (g_task_get_task_data (task)));
  else if (response == NULL && ags_error_is_transient (error) && error->code != AGS_ERROR_FOREIGN)
    g_task_return_error (task, g_steal_pointer (&error));
  else
    return_not_opencode (task);
}

static void
pinged_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsHttpResponse) response = ags_http_send_finish (AGS_HTTP (source), result, &error);
  JsonObject *health = response != NULL ? ags_http_response_get_object (response) : NULL;

  if (ags_json_boolean (health, "healthy") && ags_json_string (health, "version") != NULL)
    g_task_return_boolean (task, TRUE);
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    {
      /* This refusal is empty, and could be anyone's. That of the newer routes is signed. */
      AgsHttpRequest request = {
        .path = "/api/health",
        .flags = AGS_HTTP_FRESH_CONNECTION | AGS_HTTP_NO_CREDENTIAL,
      };

      g_task_set_task_data (task, g_steal_pointer (&error), (GDestroyNotify) g_error_free);
      ags_http_send_async (AGS_HTTP (source), &request, g_task_get_cancellable (task),
                           refusal_compared_cb, g_object_ref (task));
    }
  else if (error == NULL || g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    return_not_opencode (task);
  else
    g_task_return_error (task, g_steal_pointer (&error));
}

static void
ping (AgsBackend *self, GTask *task)
{
  AgsHttpRequest request = { .path = "/global/health", .flags = AGS_HTTP_FRESH_CONNECTION };

  ags_http_send_async (ags_backend_get_http (self), &request, g_task_get_cancellable (task),
                       pinged_cb, task);
}

static AgsStream *
open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor)
{
  return topic != NULL ? ags_opencode_session_stream_new (self, topic)
                       : ags_opencode_list_stream_new (self);
}

static void
return_batch (GTask *task, AgsBatch *batch, GError *error)
{
  if (batch != NULL)
    g_task_return_pointer (task, batch, (GDestroyNotify) ags_batch_unref);
  else
    g_task_return_error (task, error);

  g_object_unref (task);
}

static void
history_fetched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GError *error = NULL;
  AgsBatch *batch = ags_opencode_history_fetch_finish (result, NULL, &error);

  return_batch (user_data, batch, error);
}

static void
list_fetched_cb (GObject *source, GAsyncResult *result, gpointer user_data)
{
  GError *error = NULL;
  AgsBatch *batch = ags_opencode_list_fetch_finish (result, NULL, &error);

  return_batch (user_data, batch, error);
}

static void
fetch (AgsBackend *self, const AgsTopic *topic, const char *older, GTask *task)
{
  GCancellable *cancellable = g_task_get_cancellable (task);

  if (topic != NULL)
    ags_opencode_history_fetch_async (self, topic->id, older, cancellable, history_fetched_cb,
                                      task);
  else
    ags_opencode_list_fetch_async (self, cancellable, list_fetched_cb, task);
}

static const char *const command[] = {
  "opencode", "serve", "--hostname", "127.0.0.1", "--port", "0", NULL,
};

const AgsProtocol ags_opencode_protocol = {
  .kind = "opencode",
  .name = "OpenCode",
  .any_folder = TRUE,
  .hooks = AGS_HOOKS_OF_OPENCODE,
  .local_command = command,
  .usual_port = 4096,
  .secret_variable = "OPENCODE_SERVER_PASSWORD",
  .user_variable = "OPENCODE_SERVER_USERNAME",
  .usual_user = USUAL_USER,
  .install_command = "npm install -g opencode-ai",
  .sign_in_command = "opencode auth login",
  .parse_link = ags_opencode_parse_link,
};

static const AgsTraits traits = {
  .capabilities = AGS_CAN_STREAM_SESSION_LIST | AGS_CAN_PEEK | AGS_CAN_ARCHIVE | AGS_CAN_DELETE
                  | AGS_CAN_FORK | AGS_CAN_REVERT | AGS_CAN_UNDO_REVERT | AGS_CAN_COMPACT
                  | AGS_CAN_STEER | AGS_CAN_ATTACH | AGS_CAN_FIND_FILES | AGS_CAN_LIST_CHANGES
                  | AGS_CAN_MEASURE | AGS_CAN_TRACK_COMMANDS,
  .heartbeat = HEARTBEAT_MS,
  .strict_asking = AGS_OPENCODE_STRICT_ASKING,
  .plan_only = AGS_OPENCODE_PLAN_AGENT,
  .accepts_media_type = ags_opencode_accepts_media_type,
};

static void
ags_opencode_backend_finalize (GObject *object)
{
  AgsOpencodeBackend *self = AGS_OPENCODE_BACKEND (object);

  g_hash_table_unref (self->memory.starting);
  g_hash_table_unref (self->memory.busy_folders);
  g_hash_table_unref (self->memory.endings);
  g_hash_table_unref (self->memory.unlaunched);

  G_OBJECT_CLASS (ags_opencode_backend_parent_class)->finalize (object);
}

static void
ags_opencode_backend_class_init (AgsOpencodeBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_opencode_backend_finalize;

  AGS_HTTP_BACKEND_CLASS (klass)->authorize = authorize;
  backend_class->new_session_id = new_session_id;
  backend_class->new_prompt_id = new_prompt_id;
  backend_class->tasks.rename = ags_opencode_rename;
  backend_class->tasks.ping = ping;
  backend_class->open_stream = open_stream;
  backend_class->tasks.fetch = fetch;
  backend_class->tasks.list_folders = ags_opencode_list_folders;
  backend_class->tasks.check_folder = ags_opencode_check_folder;
  backend_class->tasks.peek = ags_opencode_peek;
  backend_class->tasks.describe = ags_opencode_describe;
  backend_class->tasks.create_session = ags_opencode_create_session;
  backend_class->tasks.send = ags_opencode_send;
  backend_class->tasks.find_prompt = ags_opencode_find_prompt;
  backend_class->tasks.stop = ags_opencode_stop;
  backend_class->tasks.answer = ags_opencode_answer;
  backend_class->tasks.archive = ags_opencode_archive;
  backend_class->tasks.remove = ags_opencode_remove;
  backend_class->tasks.fork = ags_opencode_fork;
  backend_class->tasks.plan_revert = ags_opencode_plan_revert;
  backend_class->tasks.revert = ags_opencode_revert;
  backend_class->tasks.undo_revert = ags_opencode_undo_revert;
  backend_class->tasks.compact = ags_opencode_compact;
  backend_class->tasks.find_files = ags_opencode_find_files;
  backend_class->tasks.list_changes = ags_opencode_list_changes;
  backend_class->tasks.measure = ags_opencode_measure;
}

static void
ags_opencode_backend_init (AgsOpencodeBackend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
  self->memory.starting = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->memory.busy_folders = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->memory.unlaunched = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->memory.endings = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
}

AgsOpencodeMemory *
ags_opencode_get_memory (AgsBackend *backend)
{
  return &AGS_OPENCODE_BACKEND (backend)->memory;
}
