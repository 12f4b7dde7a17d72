/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Follows one topic for as long as it is wanted: by a stream while that works, and by fetching
 * while it does not.
 *
 * Signals:
 *   caught-up ()  A new stream or a fetch has brought everything up to now.
 *   changed ()    What any getter says may have changed. */

#pragma once

#include "sync/link/ags-notice.h"
#include "sync/link/ags-supervisor.h"
#include "sync/link/ags-watchdog.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_SUBSCRIPTION_IDLE,
  AGS_SUBSCRIPTION_CONNECTING,
  AGS_SUBSCRIPTION_STREAMING,
  AGS_SUBSCRIPTION_RECONNECTING,
  AGS_SUBSCRIPTION_COMPLETE,    /* there is nothing to stream, for now */
  AGS_SUBSCRIPTION_UNSUPPORTED, /* there is no such stream, and polling works */
  AGS_SUBSCRIPTION_FAILED,
} AgsSubscriptionState;

typedef enum
{
  AGS_HOLDS_HISTORY, /* every execution is over */
  AGS_HOLDS_NOTHING,
  AGS_HOLDS_LIVE_EXECUTION,
} AgsHolding;

/* Returns whether @batch changed anything. The cursor is already the one after it. */
typedef gboolean (*AgsApplyFunc) (AgsBatch *batch, gpointer user_data);

#define AGS_TYPE_SUBSCRIPTION (ags_subscription_get_type ())
G_DECLARE_FINAL_TYPE (AgsSubscription, ags_subscription, AGS, SUBSCRIPTION, GObject)

AgsSubscription *ags_subscription_new (AgsSupervisor *supervisor, const AgsTopic *topic,
                                       AgsApplyFunc apply, gpointer user_data);

void ags_subscription_start (AgsSubscription *self);
void ags_subscription_stop (AgsSubscription *self);

void ags_subscription_set_cursor (AgsSubscription *self, const char *cursor);
void ags_subscription_set_activity (AgsSubscription *self, AgsActivity activity);
void ags_subscription_set_holding (AgsSubscription *self, AgsHolding holding);

/* Makes sure that nothing was missed, and cuts a wait short. */
void ags_subscription_wake (AgsSubscription *self);
/* Starts over, whatever stopped it. */
void ags_subscription_retry (AgsSubscription *self);

AgsSubscriptionState ags_subscription_get_state (AgsSubscription *self);
/* Why the last attempt failed, until one succeeds. */
const GError *ags_subscription_get_error (AgsSubscription *self);
/* Whether we have all that the server has, as far as we can tell. */
gboolean ags_subscription_is_caught_up (AgsSubscription *self);
/* The same, but it stays true through a drop that is too brief to show. */
gboolean ags_subscription_is_current (AgsSubscription *self);
void ags_subscription_get_notice (AgsSubscription *self, AgsNotice *notice);
/* When the server last sent anything, on the clock's time; 0 if it never has. */
gint64 ags_subscription_get_life_time (AgsSubscription *self);

G_END_DECLS
