/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Goes through a session's messages from the newest back, without those that are undone:
 *
 *   g_auto (AgsOpencode1Walk) walk = { backend, session_id };
 *
 *   while ((message = ags_opencode1_walk_next (&walk, error)) != NULL)
 *     …
 */

#pragma once

#include "backends/ags-backend.h"
#include "backends/ags-pager.h"

#include <json-glib/json-glib.h>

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
} AgsOpencode1Walk;

/* It may wait. The message lasts until the next step. NULL with no error is the end. */
JsonObject *ags_opencode1_walk_next (AgsOpencode1Walk *self, GError **error);
void ags_opencode1_walk_clear (AgsOpencode1Walk *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencode1Walk, ags_opencode1_walk_clear)

/* Whether this step may have changed files of which the server took no snapshot. */
gboolean ags_opencode1_message_is_untracked (JsonObject *message);

G_END_DECLS
