/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The server replays nothing. So a stream of this type joins a feed, holds its events back while a
 * snapshot is fetched, and then lets them through. */

#pragma once

#include "backends/ags-backend.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE_FOLLOWER (ags_opencode_follower_get_type ())
G_DECLARE_DERIVABLE_TYPE (AgsOpencodeFollower, ags_opencode_follower, AGS, OPENCODE_FOLLOWER,
                          AgsStream)

struct _AgsOpencodeFollowerClass
{
  AgsStreamClass parent_class;

  /* These two run in a fiber, once: the path of its feed, and then the snapshot. */
  char *(*locate) (AgsOpencodeFollower *self, GError **error);
  AgsBatch *(*fetch) (AgsOpencodeFollower *self, GError **error);

  /* The rest come after that. NULL for an event that is not its concern. An error ends the stream,
   * after the batch. */
  AgsBatch *(*apply) (AgsOpencodeFollower *self, JsonObject *event, GError **error);
  /* Optional. Whether it needs that session's events. */
  gboolean (*follows) (AgsOpencodeFollower *self, const char *session_id);
  /* In a fiber: whether the server has news that no event has told. */
  gboolean (*probe) (AgsOpencodeFollower *self, GError **error);
};

/* @topic is NULL for the list of sessions. */
AgsStream *ags_opencode_follower_new (GType type, AgsBackend *backend, const AgsTopic *topic);

AgsBackend *ags_opencode_follower_get_backend (AgsOpencodeFollower *self);
const AgsTopic *ags_opencode_follower_get_topic (AgsOpencodeFollower *self);

G_END_DECLS
