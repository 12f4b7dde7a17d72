/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What one server's backend remembers between requests. None of it has to outlast the app. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

typedef struct
{
  /* Session id → the monotonic time until which its newest prompt is about to start. */
  GHashTable *starting;
  /* The folders in which a session was last seen at work. */
  GHashTable *busy_folders;
  /* Session id → AgsOpencode1Ending. */
  GHashTable *endings;
  /* The ids of prompts that this run began to send, and of which no command has left. */
  GHashTable *unlaunched;
  /* Which session the latest revert was of, and what that left uncommitted. */
  char *reverted_work_tree;
} AgsOpencode1Memory;

/* How a session's last turn had ended when the session was last updated. */
typedef struct
{
  gint64 updated_at;
  gboolean failed;
} AgsOpencode1Ending;

AgsOpencode1Memory *ags_opencode1_get_memory (AgsBackend *backend);

/* Whether we are between storing a prompt in this session and the server's taking it up. */
gboolean ags_opencode1_is_starting (AgsBackend *backend, const char *session_id);
void ags_opencode1_set_starting (AgsBackend *backend, const char *session_id, gint64 until);

G_END_DECLS
