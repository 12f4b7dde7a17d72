/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-backend.h"

#include "backends/opencode/ags-opencode-changes.h"
#include "backends/opencode/ags-opencode-feed.h"
#include "backends/opencode/ags-opencode-folders.h"
#include "backends/opencode/ags-opencode-history.h"
#include "backends/opencode/ags-opencode-link.h"
#include "backends/opencode/ags-opencode-list-stream.h"
#include "backends/opencode/ags-opencode-list.h"
#include "backends/opencode/ags-opencode-message.h"
#include "backends/opencode/ags-opencode-options.h"
#include "backends/opencode/ags-opencode-prompts.h"
#include "backends/opencode/ags-opencode-requests.h"
#include "backends/opencode/ags-opencode-revert.h"
#include "backends/opencode/ags-opencode-routes.h"
#include "backends/opencode/ags-opencode-session-stream.h"
#include "backends/opencode/ags-opencode-sessions.h"
#include "backends/opencode/ags-opencode-setup.h"
#include "backends/opencode/ags-opencode-usage.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define HEARTBEAT_MS 10000

struct _AgsOpencodeBackend
{
  AgsHttpBackend parent_instance;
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

static gboolean
deny_being_opencode (guint status, GError **error)
{
  g_clear_error (error);
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT,
                       _ ("The server at this address is not OpenCode."));
  ags_error_set_status (*error, status);
  return FALSE;
}

/* The refusal in @error is empty, and could be anyone's. That of the newer routes is signed. */
static gboolean
identify_refusal (AgsBackend *self, GError **error)
{
  AgsHttpRequest request = {
    .path = "/api/health",
    .flags = AGS_HTTP_FRESH_CONNECTION | AGS_HTTP_NO_CREDENTIAL,
  };
  g_autoptr (GError) second = NULL;

  ags_opencode_finish (ags_http_start (ags_backend_get_http (self), &request), &second);
  if (ags_json_is (ags_error_get_body (second), "_tag", "UnauthorizedError"))
    return FALSE;
  if (!ags_error_is_transient (second) || second->code == AGS_ERROR_FOREIGN)
    return deny_being_opencode (ags_error_get_status (*error), error);

  g_clear_error (error);
  g_propagate_error (error, g_steal_pointer (&second));
  return FALSE;
}

static gboolean
ping (AgsBackend *self, GError **error)
{
  g_autoptr (AgsFuture) asked = AGS_OPENCODE_GET (self, "/global/health");
  AgsHttpResponse *response = ags_http_await (asked, error);
  JsonObject *health = response != NULL ? ags_http_response_get_object (response) : NULL;

  if (ags_json_boolean (health, "healthy") && ags_json_string (health, "version") != NULL)
    return TRUE;
  if (g_error_matches (*error, AGS_ERROR, AGS_ERROR_AUTH))
    return identify_refusal (self, error);
  if (response != NULL || g_error_matches (*error, AGS_ERROR, AGS_ERROR_GONE))
    return deny_being_opencode (0, error);

  return FALSE;
}

static void
set_endpoint (AgsBackend *self, const AgsEndpoint *endpoint)
{
  AGS_BACKEND_CLASS (ags_opencode_backend_parent_class)->set_endpoint (self, endpoint);
  ags_opencode_feed_distrust_all (self);
}

static void
wake (AgsBackend *self)
{
  AGS_BACKEND_CLASS (ags_opencode_backend_parent_class)->wake (self);
  ags_opencode_feed_distrust_all (self);
}

static AgsStream *
open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor)
{
  return topic != NULL ? ags_opencode_session_stream_new (self, topic)
                       : ags_opencode_list_stream_new (self);
}

static AgsBatch *
fetch (AgsBackend *self, const AgsTopic *topic, const char *older, GError **error)
{
  return topic != NULL ? ags_opencode_history_fetch (self, topic->id, older, NULL, error)
                       : ags_opencode_list_fetch (self, NULL, error);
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
ags_opencode_backend_class_init (AgsOpencodeBackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  AGS_HTTP_BACKEND_CLASS (klass)->authorize = authorize;
  backend_class->set_endpoint = set_endpoint;
  backend_class->wake = wake;
  backend_class->new_session_id = new_session_id;
  backend_class->new_prompt_id = new_prompt_id;
  backend_class->rename = ags_opencode_rename;
  backend_class->ping = ping;
  backend_class->open_stream = open_stream;
  backend_class->fetch = fetch;
  backend_class->list_folders = ags_opencode_list_folders;
  backend_class->check_folder = ags_opencode_check_folder;
  backend_class->peek = ags_opencode_peek;
  backend_class->describe = ags_opencode_describe;
  backend_class->create_session = ags_opencode_create_session;
  backend_class->send = ags_opencode_send;
  backend_class->find_prompt = ags_opencode_find_prompt;
  backend_class->stop = ags_opencode_stop;
  backend_class->answer = ags_opencode_answer;
  backend_class->archive = ags_opencode_archive;
  backend_class->remove = ags_opencode_remove;
  backend_class->fork = ags_opencode_fork;
  backend_class->plan_revert = ags_opencode_plan_revert;
  backend_class->revert = ags_opencode_revert;
  backend_class->undo_revert = ags_opencode_undo_revert;
  backend_class->compact = ags_opencode_compact;
  backend_class->find_files = ags_opencode_find_files;
  backend_class->list_changes = ags_opencode_list_changes;
  backend_class->measure = ags_opencode_measure;
}

static void
ags_opencode_backend_init (AgsOpencodeBackend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
}
