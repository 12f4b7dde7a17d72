/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-backend.h"

#include "backends/opencode/ags-opencode-choices.h"
#include "backends/opencode/ags-opencode-follower.h"
#include "backends/opencode/ags-opencode-http.h"
#include "backends/opencode/ags-opencode-media.h"
#include "backends/opencode/ags-opencode-rulebook.h"
#include "backends/opencode/v2/ags-opencode2-changes.h"
#include "backends/opencode/v2/ags-opencode2-folders.h"
#include "backends/opencode/v2/ags-opencode2-history.h"
#include "backends/opencode/v2/ags-opencode2-list-stream.h"
#include "backends/opencode/v2/ags-opencode2-list.h"
#include "backends/opencode/v2/ags-opencode2-memory.h"
#include "backends/opencode/v2/ags-opencode2-prompts.h"
#include "backends/opencode/v2/ags-opencode2-readings.h"
#include "backends/opencode/v2/ags-opencode2-requests.h"
#include "backends/opencode/v2/ags-opencode2-revert.h"
#include "backends/opencode/v2/ags-opencode2-session-stream.h"
#include "backends/opencode/v2/ags-opencode2-sessions.h"
#include "backends/opencode/v2/ags-opencode2-setup.h"
#include "backends/opencode/v2/ags-opencode2-shell.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define HEARTBEAT_MS 15000
#define MIGRATION_INTERVAL_MS 250
#define MIGRATION_PATIENCE_MS 10000

#define HTTP_NOT_FOUND 404

struct _AgsOpencode2Backend
{
  AgsOpencodeBackend parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsOpencode2Backend, ags_opencode2_backend, AGS_TYPE_OPENCODE_BACKEND)

/* It has only one user, whatever name the server had before. */
static char *
authorize (const char *secret)
{
  const char *separator = strstr (secret, AGS_USER_SEPARATOR);

  return ags_opencode_authorize (separator != NULL ? separator + strlen (AGS_USER_SEPARATOR)
                                                   : secret);
}

/* The server answers while it still copies the sessions of version 1. Those that it has yet to come
 * to would look deleted, and their waiting prompts would fail. */
static gboolean
await_migration (AgsBackend *self, GError **error)
{
  for (guint waited = 0; !ags_opencode2_get_memory (self)->is_migrated;
       waited += MIGRATION_INTERVAL_MS)
    {
      g_autoptr (JsonObject) migration = ags_opencode_finish_object (
          AGS_OPENCODE_GET (self, "/api/experimental/migration/v1"), error);

      /* A later release may have dropped the route. */
      if (migration == NULL && ags_error_get_status (*error) != HTTP_NOT_FOUND)
        return FALSE;

      g_clear_error (error);
      if (!ags_json_is (migration, "status", "running")
          && !(ags_json_is (migration, "status", "required") && waited < MIGRATION_PATIENCE_MS))
        ags_opencode2_get_memory (self)->is_migrated = TRUE;
      else if (waited >= MIGRATION_PATIENCE_MS)
        g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BUSY,
                             _ ("OpenCode is still copying its sessions from version 1."));
      else
        ags_fiber_sleep (MIGRATION_INTERVAL_MS, error);

      if (*error != NULL)
        return FALSE;
    }

  return TRUE;
}

static gboolean
ping (AgsBackend *self, GError **error)
{
  g_autoptr (AgsFuture) asked = AGS_OPENCODE_GET (self, AGS_OPENCODE_INFO_PATH);
  AgsHttpResponse *response = ags_http_await (asked, error);
  JsonObject *info = response != NULL ? ags_http_response_get_object (response) : NULL;

  ags_opencode2_note_server (self, info);
  if (ags_json_string (info, "version") != NULL && ags_json_has (info, "pid"))
    return await_migration (self, error);

  if (g_error_matches (*error, AGS_ERROR, AGS_ERROR_AUTH)
      && !ags_json_is (ags_error_get_body (*error), "_tag", "UnauthorizedError"))
    return ags_opencode_deny (ags_error_get_status (*error), error);
  if (response != NULL || g_error_matches (*error, AGS_ERROR, AGS_ERROR_GONE))
    return ags_opencode_deny (0, error);

  return FALSE;
}

static AgsStream *
open_stream (AgsBackend *self, const AgsTopic *topic, const char *cursor)
{
  return ags_opencode_follower_new (topic != NULL ? AGS_TYPE_OPENCODE2_SESSION_STREAM
                                                  : AGS_TYPE_OPENCODE2_LIST_STREAM,
                                    self, topic);
}

static AgsBatch *
fetch (AgsBackend *self, const AgsTopic *topic, const char *older, GError **error)
{
  return topic != NULL ? ags_opencode2_history_fetch (self, topic->id, older, NULL, error)
                       : ags_opencode2_list_fetch (self, NULL, error);
}

static const AgsTraits traits = {
  .capabilities = AGS_CAN_STREAM_SESSION_LIST | AGS_CAN_PEEK | AGS_CAN_ARCHIVE | AGS_CAN_DELETE
                  | AGS_CAN_FORK | AGS_CAN_REVERT | AGS_CAN_UNDO_REVERT | AGS_CAN_COMPACT
                  | AGS_CAN_STEER | AGS_CAN_ATTACH | AGS_CAN_FIND_FILES | AGS_CAN_LIST_CHANGES
                  | AGS_CAN_MEASURE | AGS_CAN_TRACK_COMMANDS | AGS_CAN_CHANGE_ASKING
                  | AGS_CAN_ALWAYS_CHANGE_ASKING | AGS_CAN_LIST_CHECKOUT | AGS_CAN_TAKE_REASONS
                  | AGS_CAN_MAKE_WORKTREES | AGS_CAN_RUN_SHELLS,
  .heartbeat = HEARTBEAT_MS,
  .strict_asking = AGS_OPENCODE_STRICT_ASKING,
  .plan_only = AGS_OPENCODE_PLAN_AGENT,
  .accepts_media_type = ags_opencode_accepts_media_type,
};

static void
ags_opencode2_backend_class_init (AgsOpencode2BackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  AGS_HTTP_BACKEND_CLASS (klass)->authorize = authorize;
  backend_class->ping = ping;
  backend_class->open_stream = open_stream;
  backend_class->fetch = fetch;
  backend_class->list_folders = ags_opencode2_list_folders;
  backend_class->check_folder = ags_opencode2_check_folder;
  backend_class->peek = ags_opencode2_peek;
  backend_class->describe = ags_opencode2_describe;
  backend_class->create_session = ags_opencode2_create_session;
  backend_class->look_ahead = ags_opencode2_look_ahead;
  backend_class->send = ags_opencode2_send;
  backend_class->find_prompt = ags_opencode2_find_prompt;
  backend_class->command = ags_opencode2_command;
  backend_class->stop = ags_opencode2_stop;
  backend_class->answer = ags_opencode2_answer;
  backend_class->set_asking = ags_opencode2_set_asking;
  backend_class->rename = ags_opencode2_rename;
  backend_class->archive = ags_opencode2_archive;
  backend_class->remove = ags_opencode2_remove;
  backend_class->fork = ags_opencode2_fork;
  backend_class->plan_revert = ags_opencode2_plan_revert;
  backend_class->revert = ags_opencode2_revert;
  backend_class->undo_revert = ags_opencode2_undo_revert;
  backend_class->compact = ags_opencode2_compact;
  backend_class->find_files = ags_opencode2_find_files;
  backend_class->list_checkout = ags_opencode2_list_checkout;
  backend_class->make_worktree = ags_opencode2_make_worktree;
  backend_class->run_shell = ags_opencode2_run_shell;
  backend_class->list_changes = ags_opencode2_list_changes;
  backend_class->measure = ags_opencode2_measure;
}

static void
ags_opencode2_backend_init (AgsOpencode2Backend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
}
