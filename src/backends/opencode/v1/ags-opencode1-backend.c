/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-backend.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-follower.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-media.h"
#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v1/ags-opencode1-changes.h"
#include "backends/opencode/v1/ags-opencode1-folders.h"
#include "backends/opencode/v1/ags-opencode1-history.h"
#include "backends/opencode/v1/ags-opencode1-list-stream.h"
#include "backends/opencode/v1/ags-opencode1-list.h"
#include "backends/opencode/v1/ags-opencode1-prompts.h"
#include "backends/opencode/v1/ags-opencode1-requests.h"
#include "backends/opencode/v1/ags-opencode1-revert.h"
#include "backends/opencode/v1/ags-opencode1-session-stream.h"
#include "backends/opencode/v1/ags-opencode1-sessions.h"
#include "backends/opencode/v1/ags-opencode1-setup.h"
#include "backends/opencode/v1/ags-opencode1-usage.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define HEARTBEAT_MS 10000

struct _AgsOpencode1Backend
{
  AgsOpencodeBackend parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsOpencode1Backend, ags_opencode1_backend, AGS_TYPE_OPENCODE_BACKEND)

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
    return ags_opencode_deny (ags_error_get_status (*error), error);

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
    return ags_opencode_deny (0, error);

  return FALSE;
}

static AgsStream *
open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor)
{
  return topic != NULL ? ags_opencode_follower_new (AGS_TYPE_OPENCODE1_SESSION_STREAM, self, topic)
                       : ags_opencode1_list_stream_new (self);
}

static AgsBatch *
fetch (AgsBackend *self, const AgsTopic *topic, const char *older, GError **error)
{
  return topic != NULL ? ags_opencode1_history_fetch (self, topic->id, older, NULL, error)
                       : ags_opencode1_list_fetch (self, NULL, error);
}

static const AgsTraits traits = {
  .capabilities = AGS_CAN_STREAM_SESSION_LIST | AGS_CAN_PEEK | AGS_CAN_ARCHIVE | AGS_CAN_DELETE
                  | AGS_CAN_FORK | AGS_CAN_REVERT | AGS_CAN_UNDO_REVERT | AGS_CAN_COMPACT
                  | AGS_CAN_STEER | AGS_CAN_ATTACH | AGS_CAN_FIND_FILES | AGS_CAN_LIST_CHANGES
                  | AGS_CAN_MEASURE | AGS_CAN_TRACK_COMMANDS | AGS_CAN_LIST_CHECKOUT
                  | AGS_CAN_TAKE_REASONS,
  .heartbeat = HEARTBEAT_MS,
  .strict_asking = AGS_OPENCODE_STRICT_ASKING,
  .plan_only = AGS_OPENCODE_PLAN_AGENT,
  .accepts_media_type = ags_opencode_accepts_media_type,
};

static void
ags_opencode1_backend_class_init (AgsOpencode1BackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  backend_class->rename = ags_opencode1_rename;
  backend_class->ping = ping;
  backend_class->open_stream = open_stream;
  backend_class->fetch = fetch;
  backend_class->list_folders = ags_opencode1_list_folders;
  backend_class->check_folder = ags_opencode1_check_folder;
  backend_class->peek = ags_opencode1_peek;
  backend_class->describe = ags_opencode1_describe;
  backend_class->create_session = ags_opencode1_create_session;
  backend_class->send = ags_opencode1_send;
  backend_class->find_prompt = ags_opencode1_find_prompt;
  backend_class->stop = ags_opencode1_stop;
  backend_class->answer = ags_opencode1_answer;
  backend_class->archive = ags_opencode1_archive;
  backend_class->remove = ags_opencode1_remove;
  backend_class->fork = ags_opencode1_fork;
  backend_class->plan_revert = ags_opencode1_plan_revert;
  backend_class->revert = ags_opencode1_revert;
  backend_class->undo_revert = ags_opencode1_undo_revert;
  backend_class->compact = ags_opencode1_compact;
  backend_class->find_files = ags_opencode1_find_files;
  backend_class->list_checkout = ags_opencode1_list_checkout;
  backend_class->list_changes = ags_opencode1_list_changes;
  backend_class->measure = ags_opencode1_measure;
}

static void
ags_opencode1_backend_init (AgsOpencode1Backend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
}
