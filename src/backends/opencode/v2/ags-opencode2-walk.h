/* SPDX-License-Identifier: GPL-3.0-or-later */

/* For fibers. Goes through a session's turns from the newest back, without those that are undone:
 *
 *   g_auto (AgsOpencode2Walk) walk = { backend, session };
 *
 *   while ((turn = ags_opencode2_walk_next (&walk, error)) != NULL)
 *     … */

#pragma once

#include "backends/ags-backend.h"
#include "backends/ags-pager.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct
{
  AgsBackend *backend;
  JsonObject *session;
  const char *start; /* a position; NULL for the newest turn */

  /* The ids of the undone turns that it has passed. */
  GPtrArray *undone;
  /* Whether the turn that it gave last was all that the server did between two rests. */
  gboolean is_whole_run;

  /*< private >*/
  GPtrArray *turn;
  GArray *ahead;
  AgsPager pager;
  guint page_size;
  gboolean is_exhausted;
} AgsOpencode2Walk;

/* A turn's messages, oldest first, until the next call. NULL with no error is the end. */
GPtrArray *ags_opencode2_walk_next (AgsOpencode2Walk *self, GError **error);
/* Where another walk would go on; NULL at the end. */
char *ags_opencode2_walk_dup_position (AgsOpencode2Walk *self);

void ags_opencode2_walk_clear (AgsOpencode2Walk *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AgsOpencode2Walk, ags_opencode2_walk_clear)

G_END_DECLS
