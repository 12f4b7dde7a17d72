/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What one server's backend remembers between requests. None of it has to outlast the app. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct
{
  /* The server has finished copying the sessions of version 1. */
  gboolean is_migrated;
  /* Session id → that of its parent, or "". */
  GHashTable *parents;
  /* The server's own grants that a description has told of, each with its folder. */
  GHashTable *told_grants;
  /* The ids of slash commands that this run began to send, and that have not left. */
  GHashTable *unlaunched;
  /* The ids of requests that the user rejected. The server knows only that their turn stopped. */
  GHashTable *rejected;

  /* A prompt's id → its AgsOpencode2Readings, which whoever removes them frees. */
  GHashTable *readings;
  /* The process that last answered a ping, and its folders → when each last had a prompt. */
  gint64 pid;
  GHashTable *open_folders;

  /* Of the latest revert: its turn; its session and what it left uncommitted; and, if the server
   * does not know which files it restored, the snapshots that bring them back. */
  char *reverted_id;
  char *reverted_work_tree;
  JsonArray *reverted_files;
} AgsOpencode2Memory;

AgsOpencode2Memory *ags_opencode2_get_memory (AgsBackend *backend);

G_END_DECLS
