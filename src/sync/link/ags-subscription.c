/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/link/ags-subscription-private.h"

#include <glib/gi18n.h>

#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

/* More "passing" failures in a row than this are not passing. */
#define MAX_RESYNCS 3

G_DEFINE_FINAL_TYPE (AgsSubscription, ags_subscription, G_TYPE_OBJECT)

enum
{
  CAUGHT_UP,
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void begin_attempt (AgsSubscription *self);

static AgsNeed
get_need (AgsSubscription *self)
{
  gboolean is_away = self->awaiting_server || self->state == AGS_SUBSCRIPTION_RECONNECTING;

  if (may_heal (self))
    return AGS_NEED_REVIVAL;

  return is_away && is_busy (self) ? AGS_NEED_URGENT : AGS_NEED_NONE;
}

/* Every change of state ends here. */
void
ags_subscription_settle (AgsSubscription *self)
{
  ags_timer_start_at (&self->poll_timer, ags_subscription_get_poll_time (self));
  ags_supervisor_set_need (self->supervisor, self, get_need (self));
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
end_attempt (AgsSubscription *self)
{
  if (self->stream != NULL)
    {
      gint64 hint = ags_stream_get_retry_hint (self->stream);

      self->retry_hint = hint > 0 ? hint : self->retry_hint;
      g_signal_handlers_disconnect_by_data (self->stream, self);
      ags_stream_close (self->stream);
      g_clear_object (&self->stream);
    }

  if (is_synced (self) && now (self) - self->synced_at >= AGS_PROVEN_AFTER)
    self->n_failures = self->n_resyncs = 0;

  self->awaiting_server = self->overtaken = FALSE;
  self->synced_at = AGS_NEVER;
  ags_watchdog_watch (self->watchdog, NULL);
  ags_timer_stop (&self->deadline_timer);
  ags_timer_stop (&self->retry_timer);
}

void
ags_subscription_succeed (AgsSubscription *self, AgsSubscriptionState state)
{
  if (self->state == AGS_SUBSCRIPTION_FAILED)
    self->n_failures = 0;

  self->state = state;
  self->troubled = self->stream_is_mangled = FALSE;
  g_clear_error (&self->error);
  ags_timer_stop (&self->trouble_timer);
  ags_timer_stop (&self->deadline_timer);
}

void
ags_subscription_report_caught_up (AgsSubscription *self)
{
  self->current = TRUE;
  g_signal_emit (self, signals[CAUGHT_UP], 0);
  ags_subscription_settle (self);
}

gboolean
ags_subscription_apply (AgsSubscription *self, AgsBatch *batch)
{
  gboolean changed;

  if (batch->cursor != NULL)
    ags_set_string (&self->cursor, batch->cursor);

  changed = self->apply (batch, self->user_data);
  if (changed)
    ags_watchdog_note_update (self->watchdog);
  return changed;
}

static void
stream_alive (AgsSubscription *self)
{
  self->life_at = now (self);
  ags_watchdog_note_life (self->watchdog);
  if (!is_synced (self))
    ags_timer_start (&self->deadline_timer, AGS_ATTEMPT_DEADLINE);
}

static void
stream_batch (AgsSubscription *self, AgsBatch *batch)
{
  gboolean was_fetching = self->fetching != NULL;

  if (self->overtaken && batch->kind == AGS_BATCH_LIVE && batch->changes->len > 0)
    {
      begin_attempt (self);
      return;
    }

  /* What it fetches may be older than this. */
  ags_subscription_cancel_fetch (self);
  stream_alive (self);

  if (batch->kind == AGS_BATCH_LIVE)
    {
      self->n_failures = self->n_resyncs = 0;
      self->replay_at = now (self);
    }
  else
    self->overtaken = FALSE;

  ags_subscription_apply (self, batch);
  /* After a rest this is a first attempt, which may be slow without being in trouble. */
  if (self->state == AGS_SUBSCRIPTION_COMPLETE && self->holding == AGS_HOLDS_LIVE_EXECUTION)
    self->state = AGS_SUBSCRIPTION_CONNECTING;
  if (was_fetching)
    ags_subscription_settle (self);
}

static void
stream_synced (AgsSubscription *self)
{
  ags_subscription_cancel_fetch (self);
  self->synced_at = self->life_at = now (self);
  self->fetch_works = FALSE;
  self->n_fetches_beside_mute_stream = 0;
  ags_watchdog_watch (self->watchdog, self->stream);
  ags_subscription_succeed (self, AGS_SUBSCRIPTION_STREAMING);
  ags_subscription_report_caught_up (self);
}

static void
stream_ended (AgsSubscription *self, const GError *error)
{
  gboolean is_in_turn = self->holding == AGS_HOLDS_LIVE_EXECUTION
                        || ags_watchdog_get_activity (self->watchdog) == AGS_ACTIVITY_RUNNING;

  if (error == NULL && is_in_turn && !is_workflow (self))
    {
      g_autoptr (GError) early = g_error_new_literal (
          AGS_ERROR, AGS_ERROR_DROPPED, _ ("The server ended its events in mid-turn."));

      ags_subscription_fail (self, early);
    }
  else if (error == NULL)
    {
      end_attempt (self);
      self->n_failures = self->n_fetches_beside_mute_stream = 0;
      self->fetch_works = FALSE;
      /* A prompt may have been accepted since the stream looked. */
      if (ags_watchdog_get_activity (self->watchdog) != AGS_ACTIVITY_STARTING)
        self->fetch_at = now (self);
      ags_subscription_succeed (self, AGS_SUBSCRIPTION_COMPLETE);
      ags_subscription_report_caught_up (self);
    }
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED))
    {
      self->has_no_stream = TRUE;
      begin_attempt (self);
    }
  else
    ags_subscription_fail (self, error);
}

static void
deadline_passed (gpointer user_data)
{
  g_autoptr (GError) error = g_error_new_literal (
      AGS_ERROR, AGS_ERROR_TIMED_OUT, _ ("The server’s events did not arrive in time."));

  ags_subscription_fail (user_data, error);
}

static void
show_trouble (gpointer user_data)
{
  AgsSubscription *self = user_data;

  self->current = self->fetch_works && !self->has_no_stream;
  /* A first attempt is only slow, as long as the server answers or is being started. */
  self->troubled = self->state != AGS_SUBSCRIPTION_CONNECTING
                   || (self->awaiting_server && !ags_supervisor_is_held (self->supervisor));
  ags_subscription_settle (self);
}

static void
show_trouble_within (AgsSubscription *self, gint64 delay)
{
  gint64 time = now (self) + delay;

  if (!self->troubled
      && (!ags_timer_is_running (&self->trouble_timer) || time < self->trouble_timer.time))
    ags_timer_start_at (&self->trouble_timer, time);
}

static void
open_stream (AgsSubscription *self)
{
  self->awaiting_server = FALSE;
  if (self->has_no_stream)
    {
      ags_subscription_fetch (self);
      return;
    }

  self->generation = ags_supervisor_get_generation (self->supervisor);
  self->stream = ags_backend_open_stream (ags_supervisor_get_backend (self->supervisor),
                                          self->topic, self->cursor);
  g_signal_connect_swapped (self->stream, "alive", G_CALLBACK (stream_alive), self);
  g_signal_connect_swapped (self->stream, "batch", G_CALLBACK (stream_batch), self);
  g_signal_connect_swapped (self->stream, "synced", G_CALLBACK (stream_synced), self);
  g_signal_connect_swapped (self->stream, "ended", G_CALLBACK (stream_ended), self);
  ags_timer_start (&self->deadline_timer, AGS_ATTEMPT_DEADLINE);
}

/* Leaves the state alone, so it also serves to resubscribe unseen. */
static void
begin_attempt (AgsSubscription *self)
{
  end_attempt (self);
  self->attempt_at = now (self);
  show_trouble_within (self, AGS_FETCH_INSTEAD_AFTER);

  if (ags_supervisor_is_connected (self->supervisor))
    open_stream (self);
  else
    {
      self->awaiting_server = TRUE;
      ags_supervisor_connect (self->supervisor);
    }

  ags_subscription_settle (self);
}

static void
wait_for_next_attempt (AgsSubscription *self, gint64 time)
{
  self->state = AGS_SUBSCRIPTION_RECONNECTING;
  self->retry_shown_at = g_get_monotonic_time () + MAX (0, time - now (self)) * 1000;
  ags_timer_start_at (&self->retry_timer, time);
  show_trouble_within (self, AGS_DROP_SHOWN_AFTER);
}

static void
climb_ladder (AgsSubscription *self, const GError *error)
{
  AgsPolicy *policy = ags_supervisor_get_policy (self->supervisor);

  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_RESYNC) && self->n_resyncs++ < MAX_RESYNCS)
    wait_for_next_attempt (self, now (self) + AGS_SHORTEST_WAIT);
  else if (ags_error_is_transient (error) && ags_policy_get_reconnect (policy)
           && self->n_failures < ags_policy_get_retries (policy))
    {
      gint64 wait = ags_policy_get_wait (policy, self->n_failures++, self->retry_hint,
                                         ags_clock_get_random (self->clock));

      wait_for_next_attempt (self, MAX (self->attempt_at + wait, self->not_before));
    }
  else
    {
      self->state = AGS_SUBSCRIPTION_FAILED;
      ags_timer_stop (&self->trouble_timer);
    }
}

static void
take_failure (AgsSubscription *self, const GError *error)
{
  gboolean only_stream_failed = self->stream != NULL && !self->has_no_stream;
  GError *copy = g_error_copy (error);

  g_clear_error (&self->error);
  self->error = copy;
  self->not_before = now (self) + ags_error_get_retry_after (copy);
  self->stream_is_mangled =
      only_stream_failed && g_error_matches (copy, AGS_ERROR, AGS_ERROR_FOREIGN);

  end_attempt (self);
  climb_ladder (self, copy);

  if (!only_stream_failed || !ags_error_is_transient (copy))
    {
      ags_subscription_cancel_fetch (self);
      self->fetch_works = FALSE;
      self->n_fetches_beside_mute_stream = 0;
    }
  if (self->troubled || self->state == AGS_SUBSCRIPTION_FAILED)
    self->current = self->fetch_works;
}

void
ags_subscription_fail (AgsSubscription *self, const GError *error)
{
  g_autoptr (GError) cause = g_error_copy (error);

  take_failure (self, cause);
  ags_supervisor_report (self->supervisor, self->generation, cause);
  ags_subscription_settle (self);
}

static void
server_answered (AgsSubscription *self)
{
  gboolean lost_the_server =
      ags_timer_is_running (&self->retry_timer) && ags_error_is_transport (self->error);
  gboolean is_between_attempts = self->stream == NULL && !(self->has_no_stream && self->fetching);

  if (self->awaiting_server)
    {
      open_stream (self);
      ags_subscription_settle (self);
    }
  else if ((lost_the_server || may_heal (self)) && is_between_attempts
           && now (self) >= self->not_before)
    begin_attempt (self);
}

static void
server_failed (AgsSubscription *self, const GError *error)
{
  /* A refusal ends even a stream that still delivers: nothing could be sent or answered. And a
   * poller need not wait for its next poll to know. */
  if (self->awaiting_server || self->state == AGS_SUBSCRIPTION_UNSUPPORTED || is_resting (self)
      || (!ags_error_is_transient (error) && self->state != AGS_SUBSCRIPTION_IDLE))
    {
      take_failure (self, error);
      ags_subscription_settle (self);
    }
}

/* The wait under way is worked out again, as if the policy had always been so. */
static void
policy_changed (AgsSubscription *self)
{
  if (ags_timer_is_running (&self->retry_timer) && self->n_failures > 0)
    {
      ags_timer_stop (&self->retry_timer);
      self->n_failures--;
      climb_ladder (self, self->error);
      if (self->state == AGS_SUBSCRIPTION_FAILED)
        self->current = self->fetch_works;
    }

  ags_subscription_settle (self);
}

static void
ags_subscription_dispose (GObject *object)
{
  AgsSubscription *self = AGS_SUBSCRIPTION (object);

  ags_subscription_stop (self);

  G_OBJECT_CLASS (ags_subscription_parent_class)->dispose (object);
}

static void
ags_subscription_finalize (GObject *object)
{
  AgsSubscription *self = AGS_SUBSCRIPTION (object);

  if (self->topic != NULL)
    ags_topic_clear (self->topic);
  g_free (self->topic);
  g_free (self->cursor);
  g_object_unref (self->watchdog);
  g_object_unref (self->supervisor);

  G_OBJECT_CLASS (ags_subscription_parent_class)->finalize (object);
}

static void
ags_subscription_class_init (AgsSubscriptionClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->dispose = ags_subscription_dispose;
  object_class->finalize = ags_subscription_finalize;

  signals[CAUGHT_UP] = g_signal_new ("caught-up", AGS_TYPE_SUBSCRIPTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                     NULL, NULL, G_TYPE_NONE, 0);
  signals[CHANGED] = g_signal_new ("changed", AGS_TYPE_SUBSCRIPTION, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
ags_subscription_init (AgsSubscription *self)
{
  self->synced_at = AGS_NEVER;
  self->fetch_at = -AGS_POLL_INTERVAL;
}

AgsSubscription *
ags_subscription_new (AgsSupervisor *supervisor, const AgsTopic *topic, AgsApplyFunc apply,
                      gpointer user_data)
{
  AgsSubscription *self = g_object_new (AGS_TYPE_SUBSCRIPTION, NULL);
  const AgsTraits *backend = ags_backend_get_traits (ags_supervisor_get_backend (supervisor));

  self->supervisor = g_object_ref (supervisor);
  self->clock = ags_supervisor_get_clock (supervisor);
  self->watchdog = ags_watchdog_new (self->clock, backend->heartbeat);
  self->apply = apply;
  self->user_data = user_data;
  self->has_no_stream = topic == NULL && !(backend->capabilities & AGS_CAN_STREAM_SESSION_LIST);
  if (topic != NULL)
    {
      self->topic = g_new (AgsTopic, 1);
      *self->topic = ags_topic_copy (topic);
    }

  ags_timer_init (&self->retry_timer, self->clock, (AgsTimerFunc) begin_attempt, self);
  ags_timer_init (&self->deadline_timer, self->clock, deadline_passed, self);
  ags_timer_init (&self->poll_timer, self->clock, (AgsTimerFunc) ags_subscription_poll, self);
  ags_timer_init (&self->trouble_timer, self->clock, show_trouble, self);

  g_signal_connect_swapped (self->watchdog, "dead", G_CALLBACK (ags_subscription_fail), self);
  g_signal_connect_swapped (self->watchdog, "doubted", G_CALLBACK (begin_attempt), self);
  g_signal_connect_swapped (self->watchdog, "changed", G_CALLBACK (ags_subscription_settle), self);
  g_signal_connect_object (supervisor, "answered", G_CALLBACK (server_answered), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (supervisor, "failed", G_CALLBACK (server_failed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (ags_supervisor_get_policy (supervisor), "notify",
                           G_CALLBACK (policy_changed), self, G_CONNECT_SWAPPED);
  return self;
}

void
ags_subscription_start (AgsSubscription *self)
{
  if (self->state != AGS_SUBSCRIPTION_IDLE)
    return;

  self->state = AGS_SUBSCRIPTION_CONNECTING;
  begin_attempt (self);
}

void
ags_subscription_stop (AgsSubscription *self)
{
  end_attempt (self);
  ags_subscription_cancel_fetch (self);
  ags_subscription_succeed (self, AGS_SUBSCRIPTION_IDLE);
  self->current = self->fetch_works = FALSE;
  self->n_failures = self->n_fetches_beside_mute_stream = 0;
  ags_subscription_settle (self);
}

void
ags_subscription_set_cursor (AgsSubscription *self, const char *cursor)
{
  ags_set_string (&self->cursor, cursor);
}

/* Not at once, as this may be called while a batch is applied. */
static void
end_rest (AgsSubscription *self)
{
  if (is_resting (self) && !is_workflow (self))
    ags_timer_start (&self->retry_timer, 0);
}

void
ags_subscription_set_activity (AgsSubscription *self, AgsActivity activity)
{
  if (ags_watchdog_get_activity (self->watchdog) == activity)
    return;

  ags_watchdog_set_activity (self->watchdog, activity);
  if (activity == AGS_ACTIVITY_STARTING)
    end_rest (self);
  ags_subscription_settle (self);
}

void
ags_subscription_set_holding (AgsSubscription *self, AgsHolding holding)
{
  if (self->holding == holding)
    return;

  self->holding = holding;
  if (holding == AGS_HOLDS_LIVE_EXECUTION)
    end_rest (self);
  ags_subscription_settle (self);
}

void
ags_subscription_wake (AgsSubscription *self)
{
  gboolean is_fresh = !is_resting (self) && now (self) - self->attempt_at < AGS_WAKE_COALESCING;
  /* A log that has ended is not opened again. */
  gboolean has_ended_early =
      is_resting (self) && is_workflow (self) && self->holding == AGS_HOLDS_LIVE_EXECUTION;

  if (self->state == AGS_SUBSCRIPTION_IDLE
      || (self->state == AGS_SUBSCRIPTION_FAILED && !may_heal (self)) || is_fresh
      || now (self) < self->not_before)
    return;

  if (self->awaiting_server)
    ags_supervisor_knock (self->supervisor);
  else if (has_ended_early || (self->stream != NULL && !is_synced (self)))
    ags_subscription_fetch (self);
  else if (self->stream != NULL
           && ags_watchdog_get_activity (self->watchdog) == AGS_ACTIVITY_RUNNING)
    ags_watchdog_check (self->watchdog); /* not every server can replay what a new stream missed */
  else
    begin_attempt (self);
}

void
ags_subscription_retry (AgsSubscription *self)
{
  gboolean was_awaiting = self->awaiting_server;

  if (self->state == AGS_SUBSCRIPTION_IDLE)
    return;

  if (self->state == AGS_SUBSCRIPTION_FAILED)
    {
      self->state = AGS_SUBSCRIPTION_CONNECTING;
      self->troubled = FALSE;
      self->n_failures = self->n_resyncs = 0;
      g_clear_error (&self->error);
    }

  ags_watchdog_renew_patience (self->watchdog);
  begin_attempt (self);
  if (was_awaiting)
    ags_supervisor_knock (self->supervisor);
}

AgsSubscriptionState
ags_subscription_get_state (AgsSubscription *self)
{
  return self->state;
}

const GError *
ags_subscription_get_error (AgsSubscription *self)
{
  return self->error;
}

gboolean
ags_subscription_is_caught_up (AgsSubscription *self)
{
  return is_synced (self) || self->fetch_works || is_resting (self);
}

gboolean
ags_subscription_is_current (AgsSubscription *self)
{
  return self->current;
}

void
ags_subscription_get_notice (AgsSubscription *self, AgsNotice *notice)
{
  const char *advice =
      ags_backend_get_protocol (ags_supervisor_get_backend (self->supervisor))->sign_in_advice;

  *notice = (AgsNotice){ .cause = self->error != NULL ? self->error->message : NULL };

  if (g_error_matches (self->error, AGS_ERROR, AGS_ERROR_AUTH))
    {
      notice->kind = AGS_NOTICE_SIGN_IN;
      notice->advice = advice != NULL ? _ (advice) : NULL;
    }
  else if (self->topic != NULL && g_error_matches (self->error, AGS_ERROR, AGS_ERROR_GONE))
    notice->kind = AGS_NOTICE_GONE;
  else if (is_buffered (self) && self->fetch_works)
    {
      notice->kind = AGS_NOTICE_BUFFERED;
      notice->advice = self->stream_is_mangled ? notice->cause : NULL;
    }
  else if (self->state == AGS_SUBSCRIPTION_FAILED)
    notice->kind = AGS_NOTICE_GAVE_UP;
  else if (self->troubled)
    {
      notice->kind = AGS_NOTICE_RECONNECTING;
      notice->attempt = MAX (1, self->n_failures);
      notice->retry_at = ags_timer_is_running (&self->retry_timer) ? self->retry_shown_at : 0;
    }
  else if (self->current && ags_watchdog_is_not_started (self->watchdog))
    notice->kind = AGS_NOTICE_NOT_STARTED;
  else if (self->current && ags_watchdog_is_slow (self->watchdog))
    notice->kind = AGS_NOTICE_SLOW;
}

gint64
ags_subscription_get_life_time (AgsSubscription *self)
{
  return self->life_at;
}
