/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Goes through a session's messages from the newest back, without those that are undone:
 *
 *   g_auto (AgsOpencodeWalk) walk = { backend, session_id };
 *
 *   while ((message = ags_opencode_walk_next (&walk, error)) != NULL)
 *     …
 */

#pragma once

#include "backends/ags-http-backend.h"
#include "backends/ags-pager.h"

G_BEGIN_DECLS

typedef struct
{
  AgsBackend *backend;
  const char *session_id;
  JsonObject *session; /* from the first step on */

  const char *undone; /* until it has been passed */
  AgsPager pager;
  AgsFuture *page;
  guint page_size;
  JsonArray *messages;
  guint n_left;
} AgsOpencodeWalk;

/* It may wait. The message lasts until the next step. NULL with no error is the end. */
JsonObject *ags_opencode_walk_next (AgsOpencodeWalk *self, GError **error);
void ags_opencode_walk_clear (AgsOpencodeWalk *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencodeWalk, ags_opencode_walk_clear)

/* Whether this step may have changed files of which the server took no snapshot. */
gboolean ags_opencode_message_is_untracked (JsonObject *message);
GError *ags_opencode_new_untracked_error (void);

G_END_DECLS
