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
  AgsHttpBackend parent_instance;

  AgsT3Rpc *rpc;
  AgsT3Directory *directory;
};

G_DEFINE_FINAL_TYPE (AgsT3Backend, ags_t3_backend, AGS_TYPE_HTTP_BACKEND)

static AgsStream *
open_stream (AgsBackend *backend, const AgsTopic *topic, const char *cursor)
{
  return topic != NULL ? ags_t3_thread_stream_new (AGS_T3_BACKEND (backend), topic, cursor)
                       : ags_t3_shell_stream_new (AGS_T3_BACKEND (backend), cursor);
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
ags_t3_backend_finalize (GObject *object)
{
  AgsT3Backend *self = AGS_T3_BACKEND (object);

  g_clear_object (&self->rpc);
  g_object_unref (self->directory);

  G_OBJECT_CLASS (ags_t3_backend_parent_class)->finalize (object);
}

static void
ags_t3_backend_class_init (AgsT3BackendClass *klass)
{
  AgsBackendClass *backend_class = AGS_BACKEND_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ags_t3_backend_finalize;

  backend_class->tasks.pair = ags_t3_pair;
  backend_class->tasks.ping = ags_t3_ping;
  backend_class->open_stream = open_stream;
  backend_class->tasks.fetch = ags_t3_fetch;
  backend_class->tasks.list_folders = ags_t3_list_folders;
  backend_class->tasks.check_folder = ags_t3_check_folder;
  backend_class->tasks.peek = ags_t3_peek;
  backend_class->tasks.describe = ags_t3_describe;
  backend_class->tasks.create_session = ags_t3_create_session;
  backend_class->tasks.send = ags_t3_send;
  backend_class->tasks.find_prompt = ags_t3_find_prompt;
  backend_class->tasks.stop = ags_t3_stop;
  backend_class->tasks.answer = ags_t3_answer;
  backend_class->tasks.command = ags_t3_run_stored;
  backend_class->tasks.rename = ags_t3_rename;
  backend_class->tasks.archive = ags_t3_archive;
  backend_class->tasks.settle = ags_t3_settle;
  backend_class->tasks.remove = ags_t3_remove;
  backend_class->tasks.find_files = ags_t3_find_files;
  backend_class->tasks.list_changes = ags_t3_list_changes;
}

static void
ags_t3_backend_init (AgsT3Backend *self)
{
  ags_backend_set_traits (AGS_BACKEND (self), &traits);
  self->directory = ags_t3_directory_new ();
}

AgsT3Rpc *
ags_t3_backend_get_rpc (AgsT3Backend *self)
{
  if (self->rpc == NULL)
    self->rpc = ags_t3_rpc_new (ags_backend_get_http (AGS_BACKEND (self)));

  return self->rpc;
}

AgsT3Directory *
ags_t3_backend_get_directory (AgsT3Backend *self)
{
  return self->directory;
}
