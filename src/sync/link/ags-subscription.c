/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/link/ags-subscription.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/link/ags-ladder.h"
#include "sync/link/ags-poller.h"
#include "sync/link/ags-timing.h"

/* How far the present attempt has come. */
typedef enum
{
  STAGE_NONE,            /* between attempts, or fetching for want of a stream */
  STAGE_AWAITING_SERVER, /* the supervisor is connecting */
  STAGE_CATCHING_UP,
  STAGE_LIVE,
} Stage;

/* What is known of the topic's streams. */
typedef enum
{
  STREAMS_PRESUMED,
  STREAMS_MANGLED, /* the server answered a moment ago, and yet the last one was foreign */
  STREAMS_MISSING,
} Streams;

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
  Streams streams;
  AgsHolding holding;
  char *cursor;
  GError *error;
  gint64 life_at;

  Stage stage;
  AgsTimer stage_timer; /* until the next attempt or, while it catches up, this one's deadline */
  AgsLadder ladder;
  gint64 retry_shown_at;
  gint64 attempt_at;
  guint epoch;
  AgsStream *stream;
  gint64 replay_at; /* when it last delivered, if it has yet to catch up */
  gint64 live_since;
  gboolean overtaken; /* a fetch has brought changes that it may repeat */

  AgsPoller *poller;
  gboolean fetch_works;
  guint n_fetches_beside_mute_stream;

  /* What the user is told lags behind, so that a brief drop goes unseen. */
  gboolean current;
  gboolean troubled;
  AgsTimer trouble_timer;
};

G_DEFINE_FINAL_TYPE (AgsSubscription, ags_subscription, G_TYPE_OBJECT)

enum
{
  CAUGHT_UP,
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static void begin_attempt (AgsSubscription *self);
static void fail (AgsSubscription *self, const GError *error);

static gint64
now (AgsSubscription *self)
{
  return ags_clock_get_time (self->clock);
}

static gboolean
is_waiting_to_retry (AgsSubscription *self)
{
  return self->stage == STAGE_NONE && ags_timer_is_running (&self->stage_timer);
}

static gboolean
lacks_stream (AgsSubscription *self)
{
  AgsBackend *backend = ags_supervisor_get_backend (self->supervisor);

  return self->streams == STREAMS_MISSING
         || (self->topic == NULL && !ags_backend_can (backend, AGS_CAN_STREAM_SESSION_LIST));
}

/* The server has said that there is nothing to follow, and we are not asking again. */
static gboolean
is_resting (AgsSubscription *self)
{
  return self->state == AGS_SUBSCRIPTION_COMPLETE && self->stage == STAGE_NONE;
}

static gboolean
is_log (AgsSubscription *self)
{
  return self->topic != NULL && self->topic->is_log;
}

static gboolean
is_busy (AgsSubscription *self)
{
  return ags_watchdog_get_activity (self->watchdog) != AGS_ACTIVITY_IDLE;
}

static gboolean
is_buffered (AgsSubscription *self)
{
  return self->n_fetches_beside_mute_stream >= 2;
}

static gboolean
may_heal (AgsSubscription *self)
{
  return self->state == AGS_SUBSCRIPTION_FAILED && ags_error_is_transient (self->error)
         && ags_policy_get_reconnect (ags_supervisor_get_policy (self->supervisor));
}

/* With no stream to be had, only asking can show an execution that is yet to be listed. */
static gboolean
expects_news (AgsSubscription *self)
{
  return self->holding != AGS_HOLDS_HISTORY
         || ags_watchdog_get_activity (self->watchdog) == AGS_ACTIVITY_STARTING;
}

/* A topic is fetched for as long as its stream cannot be relied on, and no longer. */
static gint64
get_poll_time (gint64 soonest, gpointer user_data)
{
  AgsSubscription *self = user_data;
  gint64 next = MAX (soonest, self->ladder.not_before);

  if (self->state == AGS_SUBSCRIPTION_UNSUPPORTED)
    return !is_log (self) || expects_news (self) ? next : AGS_NEVER;
  if (is_resting (self))
    return expects_news (self) ? next : AGS_NEVER;
  if (self->stage == STAGE_LIVE)
    return ags_watchdog_is_not_started (self->watchdog) ? next : AGS_NEVER;
  if (self->streams == STREAMS_MANGLED || (is_buffered (self) && self->fetch_works))
    return next;
  if (self->stream != NULL)
    return MAX (next, MAX (self->attempt_at, self->replay_at) + AGS_FETCH_INSTEAD_AFTER);
  if (may_heal (self) && is_busy (self) && ags_supervisor_is_connected (self->supervisor))
    return next;

  return AGS_NEVER;
}

static AgsNeed
get_need (AgsSubscription *self)
{
  gboolean is_away =
      self->stage == STAGE_AWAITING_SERVER || self->state == AGS_SUBSCRIPTION_RECONNECTING;

  if (may_heal (self))
    return AGS_NEED_REVIVAL;

  return is_away && is_busy (self) ? AGS_NEED_URGENT : AGS_NEED_NONE;
}

/* Every change of state ends here. */
static void
settle (AgsSubscription *self)
{
  ags_poller_plan (self->poller);
  ags_supervisor_set_need (self->supervisor, self, get_need (self));
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
end_attempt (AgsSubscription *self)
{
  if (self->stream != NULL)
    {
      gint64 hint = ags_stream_get_retry_hint (self->stream);

      self->ladder.first_wait = hint > 0 ? hint : self->ladder.first_wait;
      g_signal_handlers_disconnect_by_data (self->stream, self);
      ags_stream_close (self->stream);
      g_clear_object (&self->stream);
    }

  if (self->stage == STAGE_LIVE && now (self) - self->live_since >= AGS_PROVEN_AFTER)
    ags_ladder_reset (&self->ladder);

  self->stage = STAGE_NONE;
  self->overtaken = FALSE;
  ags_watchdog_watch (self->watchdog, NULL, 0);
  ags_timer_stop (&self->stage_timer);
}

static void
succeed (AgsSubscription *self, AgsSubscriptionState state)
{
  if (self->state == AGS_SUBSCRIPTION_FAILED)
    self->ladder.n_failures = 0;

  self->state = state;
  self->troubled = FALSE;
  if (self->streams == STREAMS_MANGLED)
    self->streams = STREAMS_PRESUMED;
  g_clear_error (&self->error);
  ags_timer_stop (&self->trouble_timer);
}

static void
report_caught_up (AgsSubscription *self)
{
  self->current = TRUE;
  g_signal_emit (self, signals[CAUGHT_UP], 0);
  settle (self);
}

static gboolean
apply_batch (AgsSubscription *self, AgsBatch *batch)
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
fetch_failed (AgsSubscription *self, const GError *error)
{
  if (lacks_stream (self) || is_resting (self) || !ags_error_is_transient (error))
    fail (self, error);
  else
    {
      self->current = self->stage == STAGE_LIVE;
      settle (self);
    }
}

static void
fetched (AgsBatch *batch, const GError *error, gpointer user_data)
{
  AgsSubscription *self = user_data;

  self->fetch_works = batch != NULL;
  if (batch == NULL)
    {
      fetch_failed (self, error);
      return;
    }

  self->life_at = now (self);
  self->overtaken |= apply_batch (self, batch) && self->stream != NULL;

  if (lacks_stream (self))
    {
      self->ladder.n_failures = 0;
      succeed (self, AGS_SUBSCRIPTION_UNSUPPORTED);
    }
  else if (self->streams == STREAMS_MANGLED
           || (self->stage == STAGE_CATCHING_UP
               && now (self) - self->attempt_at >= AGS_FETCH_INSTEAD_AFTER))
    self->n_fetches_beside_mute_stream++;

  report_caught_up (self);
}

static AgsTopic
get_topic (AgsSubscription *self)
{
  AgsTopic topic = self->topic != NULL ? *self->topic : (AgsTopic){ 0 };

  topic.is_at_work = self->holding == AGS_HOLDS_LIVE_EXECUTION
                     || ags_watchdog_get_activity (self->watchdog) >= AGS_ACTIVITY_STARTING;
  return topic;
}

static void
fetch (gpointer user_data)
{
  AgsSubscription *self = user_data;
  AgsTopic topic = get_topic (self);

  if (lacks_stream (self) || is_resting (self))
    {
      self->attempt_at = now (self);
      self->epoch = ags_supervisor_get_epoch (self->supervisor);
    }

  topic.cursor = self->cursor;
  ags_poller_fetch (self->poller, self->topic != NULL ? &topic : NULL);
}

static void
stream_alive (AgsSubscription *self)
{
  self->life_at = now (self);
  ags_watchdog_note_life (self->watchdog);
  if (self->stage == STAGE_CATCHING_UP)
    ags_timer_start (&self->stage_timer, AGS_ATTEMPT_DEADLINE);
}

static void
stream_batch (AgsSubscription *self, AgsBatch *batch)
{
  gboolean was_fetching;

  if (self->overtaken && batch->kind == AGS_BATCH_LIVE && batch->changes->len > 0)
    {
      begin_attempt (self);
      return;
    }

  /* What it fetches may be older than this. */
  was_fetching = ags_poller_cancel (self->poller);
  stream_alive (self);

  if (batch->kind == AGS_BATCH_LIVE)
    {
      ags_ladder_reset (&self->ladder);
      self->replay_at = now (self);
    }
  else
    self->overtaken = FALSE;

  apply_batch (self, batch);
  /* After a rest this is a first attempt, which may be slow without being in trouble. */
  if (self->state == AGS_SUBSCRIPTION_COMPLETE && self->holding == AGS_HOLDS_LIVE_EXECUTION)
    self->state = AGS_SUBSCRIPTION_CONNECTING;
  if (was_fetching)
    settle (self);
}

static void
stream_synced (AgsSubscription *self)
{
  ags_poller_cancel (self->poller);
  self->stage = STAGE_LIVE;
  self->live_since = self->life_at = now (self);
  ags_timer_stop (&self->stage_timer);
  self->fetch_works = FALSE;
  self->n_fetches_beside_mute_stream = 0;
  ags_watchdog_watch (
      self->watchdog, self->stream,
      ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor))->heartbeat);
  succeed (self, AGS_SUBSCRIPTION_STREAMING);
  report_caught_up (self);
}

static void
stream_ended (AgsSubscription *self, const GError *error)
{
  gboolean is_in_turn = self->holding == AGS_HOLDS_LIVE_EXECUTION
                        || ags_watchdog_get_activity (self->watchdog) == AGS_ACTIVITY_RUNNING;

  if (error == NULL && is_in_turn && !is_log (self))
    {
      g_autoptr (GError) early = g_error_new_literal (
          AGS_ERROR, AGS_ERROR_DROPPED, _ ("The agent ended its events in mid-turn."));

      fail (self, early);
    }
  else if (error == NULL)
    {
      end_attempt (self);
      self->ladder.n_failures = self->n_fetches_beside_mute_stream = 0;
      self->fetch_works = FALSE;
      /* A prompt may have been accepted since the stream looked. */
      if (ags_watchdog_get_activity (self->watchdog) != AGS_ACTIVITY_STARTING)
        ags_poller_postpone (self->poller);
      succeed (self, AGS_SUBSCRIPTION_COMPLETE);
      report_caught_up (self);
    }
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED))
    {
      self->streams = STREAMS_MISSING;
      begin_attempt (self);
    }
  else
    fail (self, error);
}

static void
stage_timer_fired (gpointer user_data)
{
  AgsSubscription *self = user_data;
  g_autoptr (GError) error = NULL;

  if (self->stage == STAGE_NONE)
    {
      begin_attempt (self);
      return;
    }

  error = g_error_new_literal (AGS_ERROR, AGS_ERROR_TIMED_OUT,
                               _ ("The agent’s events did not arrive in time."));
  fail (self, error);
}

static void
show_trouble (gpointer user_data)
{
  AgsSubscription *self = user_data;

  self->current = self->fetch_works && !lacks_stream (self);
  /* A first attempt is only slow, as long as the server answers or is being started. */
  self->troubled = self->state != AGS_SUBSCRIPTION_CONNECTING
                   || (self->stage == STAGE_AWAITING_SERVER
                       && !ags_supervisor_awaits_release (self->supervisor));
  settle (self);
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
  AgsTopic topic = get_topic (self);

  self->stage = lacks_stream (self) ? STAGE_NONE : STAGE_CATCHING_UP;
  if (self->stage == STAGE_NONE)
    {
      fetch (self);
      return;
    }

  self->epoch = ags_supervisor_get_epoch (self->supervisor);
  self->stream = ags_backend_open_stream (ags_supervisor_get_backend (self->supervisor),
                                          self->topic != NULL ? &topic : NULL, self->cursor);
  g_signal_connect_swapped (self->stream, "alive", G_CALLBACK (stream_alive), self);
  g_signal_connect_swapped (self->stream, "batch", G_CALLBACK (stream_batch), self);
  g_signal_connect_swapped (self->stream, "synced", G_CALLBACK (stream_synced), self);
  g_signal_connect_swapped (self->stream, "ended", G_CALLBACK (stream_ended), self);
  ags_timer_start (&self->stage_timer, AGS_ATTEMPT_DEADLINE);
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
      self->stage = STAGE_AWAITING_SERVER;
      ags_supervisor_connect (self->supervisor);
    }

  settle (self);
}

static void
climb_ladder (AgsSubscription *self)
{
  gint64 time = ags_ladder_climb (&self->ladder, ags_supervisor_get_policy (self->supervisor),
                                  self->clock, self->attempt_at, self->error);

  ags_timer_start_at (&self->stage_timer, time);
  if (time == AGS_NEVER)
    {
      self->state = AGS_SUBSCRIPTION_FAILED;
      ags_timer_stop (&self->trouble_timer);
      return;
    }

  self->state = AGS_SUBSCRIPTION_RECONNECTING;
  self->retry_shown_at = g_get_monotonic_time () + MAX (0, time - now (self)) * 1000;
  show_trouble_within (self, AGS_DROP_SHOWN_AFTER);
}

static void
take_failure (AgsSubscription *self, const GError *error)
{
  gboolean only_stream_failed = self->stream != NULL && !lacks_stream (self);
  GError *copy = g_error_copy (error);

  g_clear_error (&self->error);
  self->error = copy;
  self->ladder.not_before = now (self) + ags_error_get_retry_after (copy);
  if (self->streams != STREAMS_MISSING)
    self->streams = only_stream_failed && g_error_matches (copy, AGS_ERROR, AGS_ERROR_FOREIGN)
                        ? STREAMS_MANGLED
                        : STREAMS_PRESUMED;

  end_attempt (self);
  climb_ladder (self);

  if (!only_stream_failed || !ags_error_is_transient (copy))
    {
      ags_poller_cancel (self->poller);
      self->fetch_works = FALSE;
      self->n_fetches_beside_mute_stream = 0;
    }
  if (self->troubled || self->state == AGS_SUBSCRIPTION_FAILED)
    self->current = self->fetch_works;
}

static void
fail (AgsSubscription *self, const GError *error)
{
  g_autoptr (GError) cause = g_error_copy (error);

  take_failure (self, cause);
  ags_supervisor_report (self->supervisor, self->epoch, cause);
  settle (self);
}

static void
server_answered (AgsSubscription *self)
{
  gboolean lost_the_server = is_waiting_to_retry (self) && ags_error_is_transport (self->error);
  gboolean is_between_attempts =
      self->stream == NULL && !(lacks_stream (self) && ags_poller_is_fetching (self->poller));

  if (self->stage == STAGE_AWAITING_SERVER)
    {
      open_stream (self);
      settle (self);
    }
  else if ((lost_the_server || may_heal (self)) && is_between_attempts
           && now (self) >= self->ladder.not_before)
    begin_attempt (self);
}

static void
server_failed (AgsSubscription *self, const GError *error)
{
  /* A refusal ends even a stream that still delivers: nothing could be sent or answered. And a
   * poller need not wait for its next poll to know. */
  if (self->stage == STAGE_AWAITING_SERVER || self->state == AGS_SUBSCRIPTION_UNSUPPORTED
      || is_resting (self)
      || (!ags_error_is_transient (error) && self->state != AGS_SUBSCRIPTION_IDLE))
    {
      take_failure (self, error);
      settle (self);
    }
}

static void
host_lost (AgsSubscription *self, const GError *error)
{
  if (self->stream == NULL)
    {
      server_failed (self, error);
      return;
    }

  ags_poller_cancel (self->poller);
  self->fetch_works = FALSE;
  take_failure (self, error);
  settle (self);
}

/* Whoever brought the link up, what kept us from the host is over. */
static void
host_reached (AgsSubscription *self)
{
  if (self->state == AGS_SUBSCRIPTION_FAILED && ags_error_is_of_host (self->error)
      && !ags_error_is_transient (self->error))
    ags_subscription_retry (self);
  else if (self->stage != STAGE_AWAITING_SERVER)
    server_answered (self);
}

/* What was learned of the old generation says nothing of this one, which is about to answer. */
static void
backend_replaced (AgsSubscription *self)
{
  self->streams = STREAMS_PRESUMED;
  self->ladder = (AgsLadder){ 0 };
  ags_poller_cancel (self->poller);
  ags_subscription_retry (self);
}

/* The wait under way is worked out again, as if the policy had always been so. */
static void
policy_changed (AgsSubscription *self)
{
  if (is_waiting_to_retry (self) && self->ladder.n_failures > 0)
    {
      self->ladder.n_failures--;
      climb_ladder (self);
      if (self->state == AGS_SUBSCRIPTION_FAILED)
        self->current = self->fetch_works;
    }

  settle (self);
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
  ags_poller_free (self->poller);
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

  signals[CAUGHT_UP] = AGS_SIGNAL (klass, "caught-up", 0);
  signals[CHANGED] = AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_subscription_init (AgsSubscription *self)
{
}

AgsSubscription *
ags_subscription_new (AgsSupervisor *supervisor, const AgsTopic *topic, AgsApplyFunc apply,
                      gpointer user_data)
{
  static const AgsPollerCallbacks callbacks = { get_poll_time, fetch, fetched };
  AgsSubscription *self = g_object_new (AGS_TYPE_SUBSCRIPTION, NULL);

  self->supervisor = g_object_ref (supervisor);
  self->clock = ags_supervisor_get_clock (supervisor);
  self->watchdog = ags_watchdog_new (self->clock);
  self->poller = ags_poller_new (supervisor, &callbacks, self);
  self->apply = apply;
  self->user_data = user_data;
  if (topic != NULL)
    {
      self->topic = g_new (AgsTopic, 1);
      *self->topic = ags_topic_copy (topic);
    }

  ags_timer_init (&self->stage_timer, self->clock, stage_timer_fired, self);
  ags_timer_init (&self->trouble_timer, self->clock, show_trouble, self);

  g_signal_connect_swapped (self->watchdog, "dead", G_CALLBACK (fail), self);
  g_signal_connect_swapped (self->watchdog, "doubted", G_CALLBACK (begin_attempt), self);
  g_signal_connect_swapped (self->watchdog, "changed", G_CALLBACK (settle), self);
  AGS_WATCH (supervisor, self->watchdog, "checking", ags_supervisor_check_host);
  AGS_WATCH (self, supervisor, "answered", server_answered);
  AGS_WATCH (self, supervisor, "replaced", backend_replaced);
  AGS_WATCH (self, supervisor, "failed", server_failed);
  AGS_WATCH (self, supervisor, "lost", host_lost);
  AGS_WATCH (self, supervisor, "reached", host_reached);
  AGS_WATCH (self, ags_supervisor_get_policy (supervisor), "notify", policy_changed);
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
  ags_poller_cancel (self->poller);
  succeed (self, AGS_SUBSCRIPTION_IDLE);
  self->current = self->fetch_works = FALSE;
  self->ladder.n_failures = self->n_fetches_beside_mute_stream = 0;
  settle (self);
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
  if (is_resting (self) && !is_log (self))
    ags_timer_start (&self->stage_timer, 0);
}

void
ags_subscription_set_activity (AgsSubscription *self, AgsActivity activity)
{
  if (ags_watchdog_get_activity (self->watchdog) == activity)
    return;

  ags_watchdog_set_activity (self->watchdog, activity);
  if (activity == AGS_ACTIVITY_STARTING)
    end_rest (self);
  settle (self);
}

void
ags_subscription_set_holding (AgsSubscription *self, AgsHolding holding)
{
  if (self->holding == holding)
    return;

  self->holding = holding;
  if (holding == AGS_HOLDS_LIVE_EXECUTION)
    end_rest (self);
  settle (self);
}

void
ags_subscription_wake (AgsSubscription *self)
{
  gboolean is_fresh = !is_resting (self) && now (self) - self->attempt_at < AGS_WAKE_COALESCING;
  /* A log that has ended is not opened again. */
  gboolean has_ended_early =
      is_resting (self) && is_log (self) && self->holding == AGS_HOLDS_LIVE_EXECUTION;

  if (self->state == AGS_SUBSCRIPTION_IDLE
      || (self->state == AGS_SUBSCRIPTION_FAILED && !may_heal (self)) || is_fresh
      || now (self) < self->ladder.not_before)
    return;

  if (self->stage == STAGE_AWAITING_SERVER)
    ags_supervisor_knock (self->supervisor);
  else if (has_ended_early || (self->stage == STAGE_CATCHING_UP))
    fetch (self);
  else if (self->stream != NULL
           && ags_watchdog_get_activity (self->watchdog) == AGS_ACTIVITY_RUNNING)
    ags_watchdog_check (self->watchdog); /* not every server can replay what a new stream missed */
  else
    begin_attempt (self);
}

void
ags_subscription_retry (AgsSubscription *self)
{
  gboolean was_awaiting = self->stage == STAGE_AWAITING_SERVER;

  if (self->state == AGS_SUBSCRIPTION_IDLE)
    return;

  if (ags_error_is_of_host (self->error))
    ags_supervisor_forget_refusal (self->supervisor);
  if (self->state == AGS_SUBSCRIPTION_FAILED)
    {
      self->state = AGS_SUBSCRIPTION_CONNECTING;
      self->troubled = FALSE;
      ags_ladder_reset (&self->ladder);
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
  return self->stage == STAGE_LIVE || self->fetch_works || is_resting (self);
}

gboolean
ags_subscription_is_current (AgsSubscription *self)
{
  return self->current;
}

void
ags_subscription_get_notice (AgsSubscription *self, AgsNotice *notice)
{
  const AgsProtocol *protocol =
      ags_backend_get_protocol (ags_supervisor_get_backend (self->supervisor));

  *notice = (AgsNotice){ .cause = self->error != NULL ? self->error->message : NULL };

  if (g_error_matches (self->error, AGS_ERROR, AGS_ERROR_AUTH)
      && ags_error_is_of_host (self->error))
    notice->kind = AGS_NOTICE_MACHINE_SIGN_IN;
  else if (g_error_matches (self->error, AGS_ERROR, AGS_ERROR_AUTH))
    {
      notice->kind = AGS_NOTICE_SIGN_IN;
      notice->advice = ags_translate (protocol->sign_in_advice);
    }
  else if (self->topic != NULL && g_error_matches (self->error, AGS_ERROR, AGS_ERROR_GONE))
    notice->kind = protocol->uses_pipes ? AGS_NOTICE_CANNOT_RESUME : AGS_NOTICE_GONE;
  else if (g_error_matches (self->error, AGS_ERROR, AGS_ERROR_UNASKED))
    notice->kind = AGS_NOTICE_UNTRUSTED;
  else if (is_buffered (self) && self->fetch_works)
    {
      notice->kind = AGS_NOTICE_BUFFERED;
      notice->advice = self->streams == STREAMS_MANGLED ? notice->cause : NULL;
    }
  else if (self->state == AGS_SUBSCRIPTION_FAILED)
    notice->kind = AGS_NOTICE_GAVE_UP;
  else if (self->troubled)
    {
      notice->kind = AGS_NOTICE_RECONNECTING;
      notice->attempt = MAX (1, self->ladder.n_failures);
      notice->retry_at = is_waiting_to_retry (self) ? self->retry_shown_at : 0;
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
