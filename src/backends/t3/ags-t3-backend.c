/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-backend.h"

#include <glib/gi18n.h>

#include "backends/t3/ags-t3-changes.h"
#include "backends/t3/ags-t3-controls.h"
#include "backends/t3/ags-t3-fetch.h"
#include "backends/t3/ags-t3-pairing.h"
#include "backends/t3/ags-t3-send.h"
#include "backends/t3/ags-t3-sessions.h"
#include "backends/t3/ags-t3-setup.h"
#include "backends/t3/ags-t3-shell-stream.h"
#include "backends/t3/ags-t3-thread-stream.h"

#define MAX_ATTACHMENT_SIZE ((gsize) 10 * 1024 * 1024)

struct _AgsT3Backend
{
  AgsT3Client parent_instance;
};

G_DEFINE_FINAL_TYPE (AgsT3Backend, ags_t3_backend, AGS_TYPE_T3_CLIENT)

static AgsStream *
open_stream (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  return topic != NULL ? ags_t3_thread_stream_new (backend, topic, cursor)
                       : ags_t3_shell_stream_new (backend, cursor);
}

const AgsProtocol ags_t3_protocol = {
  .kind = "t3",
  .name = "T3 Code",
  .sign_in_advice = N_ ("Run “t3 pair” on the server, and enter the new code"),
  .any_folder = TRUE,
  .hooks = AGS_HOOKS_OF_OPENCODE | AGS_HOOKS_OF_CLAUDE | AGS_HOOKS_OF_CODEX,
  .usual_port = 3773,
  .parse_link = ags_t3_parse_link,
  .follow_link = ags_t3_follow_link,
  .read_pairing_code = ags_t3_read_pairing_code,
};

static const AgsTraits traits = {
  .capabilities = AGS_CAN_STREAM_SESSION_LIST | AGS_CAN_PEEK | AGS_CAN_ARCHIVE | AGS_CAN_DELETE
                  | AGS_CAN_SETTLE | AGS_CAN_STEER | AGS_CAN_ATTACH | AGS_CAN_FIND_FILES
                  | AGS_CAN_LIST_CHANGES | AGS_CAN_TRACK_COMMANDS,
  .strict_asking = AGS_T3_FIRST_ASKING,
  .plan_only = AGS_T3_PLAN_MODE,
  .max_attachment_size = MAX_ATTACHMENT_SIZE,
};

static void
ags_t3_backend_class_init (AgsT3BackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  backend_class->pair = ags_t3_pair;
  backend_class->ping = ags_t3_ping;
  backend_class->open_stream = open_stream;
  backend_class->fetch = ags_t3_fetch;
  backend_class->list_folders = ags_t3_list_folders;
  backend_class->check_folder = ags_t3_check_folder;
  backend_class->peek = ags_t3_peek;
  backend_class->describe = ags_t3_describe;
  backend_class->create_session = ags_t3_create_session;
  backend_class->send = ags_t3_send;
  backend_class->find_prompt = ags_t3_find_prompt;
  backend_class->stop = ags_t3_stop;
  backend_class->answer = ags_t3_answer;
  backend_class->command = ags_t3_run_stored;
  backend_class->rename = ags_t3_rename;
  backend_class->archive = ags_t3_archive;
  backend_class->settle = ags_t3_settle;
  backend_class->remove = ags_t3_remove;
  backend_class->find_files = ags_t3_find_files;
  backend_class->list_changes = ags_t3_list_changes;
}

static void
ags_t3_backend_init (AgsT3Backend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
}
