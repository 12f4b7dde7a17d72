/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The events at one path, on one socket that all their followers share. Each event is
 * parsed once. The socket closes with the last reference. Signals:
 *
 *   alive ()              Bytes arrived.
 *   event (JsonObject *)
 *   lost (const char *session_id, const GError *)
 *                         An event was over a limit. The id is NULL if it cannot be told.
 *   ended (const GError *)  Once, and last. */

#pragma once

#include "backends/ags-backend.h"

G_BEGIN_DECLS

#define AGS_TYPE_OPENCODE_FEED (ags_opencode_feed_get_type ())
G_DECLARE_FINAL_TYPE (AgsOpencodeFeed, ags_opencode_feed, AGS, OPENCODE_FEED, GObject)

/* A reference to the path's newest feed; or to a new one, if that cannot be trusted to serve this
 * session. Those who are on an older one stay there, for it may still be delivering. */
AgsOpencodeFeed *ags_opencode_feed_join (AgsBackend *backend, const char *path,
                                         const char *session_id);
/* For fibers. Waits until the server has subscribed it: from then on it misses nothing. */
gboolean ags_opencode_feed_await_greeting (AgsOpencodeFeed *self, GError **error);

/* That session's follower may have found it dead or behind, and never gets it again. */
void ags_opencode_feed_give_up (AgsOpencodeFeed *self, const char *session_id);
/* Nobody joins the feeds that are open now. */
void ags_opencode_feed_distrust_all (AgsBackend *backend);

G_END_DECLS
