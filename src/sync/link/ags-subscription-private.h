/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "net/ags-error.h"
#include "sync/link/ags-subscription.h"

G_BEGIN_DECLS

struct _AgsSubscription
{
  GObject parent_instance;

  AgsSupervisor *supervisor;
  AgsClock *clock;
  AgsWatchdog *watchdog;
  AgsTopic *topic;
  AgsApplyFunc apply;
  gpointer user_data;

  AgsSubscriptionState state;
  char *cursor;
  GError *error;
  gboolean has_no_stream;
  AgsHolding holding;
  gint64 life_at;

  /* The ladder. */
  guint n_failures;
  guint n_resyncs;
  gint64 retry_hint;
  gint64 not_before; /* the server asked us to wait */
  gint64 retry_shown_at;
  AgsTimer retry_timer;

  /* The attempt. It waits for the supervisor, then has a stream or, failing that, a fetch. */
  gboolean awaiting_server;
  gint64 attempt_at;
  guint generation;
  AgsStream *stream;
  gint64 synced_at;   /* AGS_NEVER until the stream has caught up */
  gboolean overtaken; /* a fetch has brought changes that the stream may repeat */
  AgsTimer deadline_timer;

  GCancellable *fetching;
  gint64 fetch_at;
  gint64 replay_at; /* when the stream last delivered, if it has yet to catch up */
  gboolean fetch_works;
  gboolean fetch_has_more;
  gboolean stream_is_mangled; /* the server answered a moment ago, and yet the stream was foreign */
  guint n_fetches_beside_mute_stream;
  AgsTimer poll_timer;

  /* What the user is told lags behind, so that a brief drop goes unseen. */
  gboolean current;
  gboolean troubled;
  AgsTimer trouble_timer;
};

static inline gint64
now (AgsSubscription *self)
{
  return ags_clock_get_time (self->clock);
}

static inline gboolean
is_synced (AgsSubscription *self)
{
  return self->synced_at != AGS_NEVER;
}

/* The server has said that there is nothing to follow, and we are not asking again. */
static inline gboolean
is_resting (AgsSubscription *self)
{
  return self->state == AGS_SUBSCRIPTION_COMPLETE && self->stream == NULL && !self->awaiting_server;
}

static inline gboolean
is_workflow (AgsSubscription *self)
{
  return self->topic != NULL && self->topic->is_log;
}

static inline gboolean
is_busy (AgsSubscription *self)
{
  return ags_watchdog_get_activity (self->watchdog) != AGS_ACTIVITY_IDLE;
}

static inline gboolean
is_buffered (AgsSubscription *self)
{
  return self->n_fetches_beside_mute_stream >= 2;
}

static inline gboolean
may_heal (AgsSubscription *self)
{
  return self->state == AGS_SUBSCRIPTION_FAILED && ags_error_is_transient (self->error)
         && ags_policy_get_reconnect (ags_supervisor_get_policy (self->supervisor));
}

/* In ags-subscription.c: the stream, and the ladder. */
void ags_subscription_settle (AgsSubscription *self);
void ags_subscription_succeed (AgsSubscription *self, AgsSubscriptionState state);
void ags_subscription_fail (AgsSubscription *self, const GError *error);
void ags_subscription_report_caught_up (AgsSubscription *self);
gboolean ags_subscription_apply (AgsSubscription *self, AgsBatch *batch);

/* In ags-subscription-polling.c. */
gint64 ags_subscription_get_poll_time (AgsSubscription *self);
void ags_subscription_poll (AgsSubscription *self);
void ags_subscription_fetch (AgsSubscription *self);
void ags_subscription_cancel_fetch (AgsSubscription *self);

G_END_DECLS
