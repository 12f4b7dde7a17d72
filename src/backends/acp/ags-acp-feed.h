/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-link.h"
#include "model/ags-batch.h"

G_BEGIN_DECLS

/* A session’s changes, in order. They wait until somebody watches, since nothing could tell them
 * again.
 *
 * Signals:
 *   batch (AgsBatch *)
 *   watched ()          The number of its watchers has changed. */

#define AGS_TYPE_ACP_FEED (ags_acp_feed_get_type ())
G_DECLARE_FINAL_TYPE (AgsAcpFeed, ags_acp_feed, AGS, ACP_FEED, GObject)

AgsAcpFeed *ags_acp_feed_new (void);
void ags_acp_feed_post (AgsAcpFeed *self, AgsBatch *batch);
/* Whether changes to turns are waiting. */
gboolean ags_acp_feed_has_backlog (AgsAcpFeed *self);

void ags_acp_feed_add_watcher (AgsAcpFeed *self);
void ags_acp_feed_remove_watcher (AgsAcpFeed *self);
gboolean ags_acp_feed_is_watched (AgsAcpFeed *self);

/* What is posted from now on also waits until the relay has all that has been said over @link, or
 * is about to be. So nothing shows as sent that would be lost with the app. */
void ags_acp_feed_hold (AgsAcpFeed *self, AgsAcpLink *link);
gboolean ags_acp_feed_is_held (AgsAcpFeed *self);
/* For fibers. Until it is not. */
gboolean ags_acp_feed_await_release (AgsAcpFeed *self, GError **error);

G_END_DECLS
