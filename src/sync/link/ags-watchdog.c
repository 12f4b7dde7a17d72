/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/link/ags-watchdog.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

struct _AgsWatchdog
{
  GObject parent_instance;

  AgsClock *clock;
  gint64 heartbeat;
  AgsStream *stream;
  AgsActivity activity;

  /* Bytes and updates only move these times. The timers look at them when they fire. */
  gint64 life_at;
  gint64 update_at;
  AgsTimer silence_timer;
  AgsTimer progress_timer;

  GCancellable *checking;
  guint n_unanswered;
  gint64 next_check_at;
  gint64 check_interval;
  gboolean impatient;
  GError *verdict; /* against the stream, unless it delivers before the time below */
  gint64 verdict_at;

  gboolean doubted;
  gboolean not_started;
  gboolean slow;
};

G_DEFINE_FINAL_TYPE (AgsWatchdog, ags_watchdog, G_TYPE_OBJECT)

enum
{
  DEAD,
  DOUBTED,
  CHECKING,
  CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static GError *
new_silence_error (void)
{
  return g_error_new_literal (AGS_ERROR, AGS_ERROR_TIMED_OUT, _ ("The connection went silent."));
}

static void
set_flag (AgsWatchdog *self, gboolean *flag, gboolean value)
{
  if (*flag == value)
    return;

  *flag = value;
  g_signal_emit (self, signals[CHANGED], 0);
}

static gint64
get_death_time (AgsWatchdog *self)
{
  if (self->verdict != NULL)
    return self->verdict_at;
  if (self->heartbeat == 0 || self->activity == AGS_ACTIVITY_STARTING)
    return AGS_NEVER;

  return self->life_at + self->heartbeat * 3 / 2 + AGS_HEARTBEAT_MARGIN;
}

static gint64
get_check_time (AgsWatchdog *self)
{
  if (self->verdict != NULL || self->activity == AGS_ACTIVITY_STARTING)
    return AGS_NEVER;
  if (self->activity == AGS_ACTIVITY_RUNNING || self->checking != NULL)
    return self->next_check_at;

  return self->heartbeat == 0 ? MAX (self->next_check_at, self->life_at + AGS_ATTEMPT_DEADLINE)
                              : AGS_NEVER;
}

static void
plan_silence (AgsWatchdog *self)
{
  ags_timer_start_at (&self->silence_timer, self->stream != NULL
                                                ? MIN (get_death_time (self), get_check_time (self))
                                                : AGS_NEVER);
}

static void
end_check (AgsWatchdog *self)
{
  g_cancellable_cancel (self->checking);
  g_clear_object (&self->checking);
  self->n_unanswered = 0;
  self->impatient = FALSE;
}

static void
checked (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsWatchdog *self = user_data;
  g_autoptr (GError) error = NULL;
  gboolean behind;
  gint64 now;

  ags_stream_check_finish (AGS_STREAM (source), result, &behind, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  now = ags_clock_get_time (self->clock);
  /* A server that is too busy to be checked has said nothing about the stream. */
  if (behind
      || (error != NULL && (ags_error_is_transport (error) || !ags_error_is_transient (error))))
    {
      self->verdict = error != NULL ? g_steal_pointer (&error) : new_silence_error ();
      self->verdict_at =
          MAX (now + AGS_CHECK_GRACE, self->impatient ? 0 : self->life_at + AGS_STALL_TOLERATED);
    }
  else
    {
      self->check_interval = AGS_QUIET_CHECK_INTERVAL;
      self->next_check_at = now + self->check_interval;
      if (self->heartbeat == 0)
        self->life_at = now;
    }

  end_check (self);
  plan_silence (self);
}

/* An earlier check may be stuck in an outage that has since ended, or merely slow, so it goes on
 * beside the new one. */
static void
start_check (AgsWatchdog *self)
{
  if (self->checking == NULL)
    self->checking = g_cancellable_new ();

  /* Ever less often, for the server may be overloaded. */
  self->next_check_at = ags_clock_get_time (self->clock)
                        + (gint64) AGS_UNANSWERED_CHECK_INTERVAL * ++self->n_unanswered;
  ags_stream_check_async (self->stream, self->checking, checked, self);
  g_signal_emit (self, signals[CHECKING], 0);
}

static void
silence_timer_fired (gpointer user_data)
{
  AgsWatchdog *self = user_data;
  gint64 now = ags_clock_get_time (self->clock);

  if (now >= get_death_time (self))
    {
      g_autoptr (GError) error =
          self->verdict ? g_error_copy (self->verdict) : new_silence_error ();

      ags_watchdog_watch (self, NULL, 0);
      g_signal_emit (self, signals[DEAD], 0, error);
      return;
    }

  if (now >= get_check_time (self))
    start_check (self);
  plan_silence (self);
}

static void
plan_progress (AgsWatchdog *self)
{
  gint64 time = AGS_NEVER;

  if (self->stream != NULL && self->activity == AGS_ACTIVITY_STARTING && !self->not_started)
    time = self->update_at + (self->doubted ? 2 : 1) * AGS_START_PATIENCE;
  else if (self->stream != NULL && self->activity == AGS_ACTIVITY_RUNNING && !self->slow)
    time = self->update_at + AGS_SLOW_AFTER;

  ags_timer_start_at (&self->progress_timer, time);
}

static void
progress_timer_fired (gpointer user_data)
{
  AgsWatchdog *self = user_data;
  gint64 waited = ags_clock_get_time (self->clock) - self->update_at;

  if (self->activity == AGS_ACTIVITY_RUNNING)
    set_flag (self, &self->slow, waited >= AGS_SLOW_AFTER);
  else if (self->doubted)
    set_flag (self, &self->not_started, TRUE);
  else
    {
      self->doubted = TRUE;
      self->update_at += waited - AGS_START_PATIENCE;
      g_signal_emit (self, signals[DOUBTED], 0);
    }

  plan_progress (self);
}

static void
ags_watchdog_finalize (GObject *object)
{
  AgsWatchdog *self = AGS_WATCHDOG (object);

  ags_watchdog_watch (self, NULL, 0);
  g_object_unref (self->clock);

  G_OBJECT_CLASS (ags_watchdog_parent_class)->finalize (object);
}

static void
ags_watchdog_class_init (AgsWatchdogClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_watchdog_finalize;

  signals[DEAD] = AGS_SIGNAL (klass, "dead", 1, G_TYPE_ERROR);
  signals[DOUBTED] = AGS_SIGNAL (klass, "doubted", 0);
  signals[CHECKING] = AGS_SIGNAL (klass, "checking", 0);
  signals[CHANGED] = AGS_SIGNAL (klass, "changed", 0);
}

static void
ags_watchdog_init (AgsWatchdog *self)
{
  self->check_interval = AGS_CHECK_AFTER;
}

AgsWatchdog *
ags_watchdog_new (AgsClock *clock)
{
  AgsWatchdog *self = g_object_new (AGS_TYPE_WATCHDOG, NULL);

  self->clock = g_object_ref (clock);
  ags_timer_init (&self->silence_timer, clock, silence_timer_fired, self);
  ags_timer_init (&self->progress_timer, clock, progress_timer_fired, self);
  return self;
}

void
ags_watchdog_watch (AgsWatchdog *self, AgsStream *stream, gint64 heartbeat)
{
  self->heartbeat = heartbeat;
  g_set_object (&self->stream, stream);
  ags_watchdog_note_life (self);
  plan_silence (self);
  plan_progress (self);
}

AgsActivity
ags_watchdog_get_activity (AgsWatchdog *self)
{
  return self->activity;
}

void
ags_watchdog_set_activity (AgsWatchdog *self, AgsActivity activity)
{
  gint64 now = ags_clock_get_time (self->clock);

  if (self->activity == activity)
    return;

  /* The stream had no deadline until now, so it gets a whole one. */
  if (self->activity == AGS_ACTIVITY_STARTING)
    self->life_at = now;

  self->activity = activity;
  self->check_interval = AGS_CHECK_AFTER;
  self->next_check_at = now + self->check_interval;
  plan_silence (self);
  ags_watchdog_renew_patience (self);
}

void
ags_watchdog_note_life (AgsWatchdog *self)
{
  self->life_at = ags_clock_get_time (self->clock);
  self->next_check_at = self->life_at + self->check_interval;
  g_clear_error (&self->verdict);
  end_check (self);
}

void
ags_watchdog_note_update (AgsWatchdog *self)
{
  /* The echo of a prompt is no sign that it runs. */
  if (self->activity == AGS_ACTIVITY_STARTING)
    return;

  self->update_at = ags_clock_get_time (self->clock);
  if (self->check_interval != AGS_CHECK_AFTER)
    {
      self->check_interval = AGS_CHECK_AFTER;
      self->next_check_at = self->update_at + self->check_interval;
      plan_silence (self);
    }
  if (self->slow)
    ags_watchdog_renew_patience (self);
}

void
ags_watchdog_check (AgsWatchdog *self)
{
  if (self->stream == NULL || self->verdict != NULL)
    return;

  self->impatient = TRUE;
  start_check (self);
  plan_silence (self);
}

void
ags_watchdog_renew_patience (AgsWatchdog *self)
{
  gboolean was_flagged = self->slow || self->not_started;

  self->update_at = ags_clock_get_time (self->clock);
  self->doubted = self->slow = self->not_started = FALSE;
  plan_progress (self);

  if (was_flagged)
    g_signal_emit (self, signals[CHANGED], 0);
}

gboolean
ags_watchdog_is_slow (AgsWatchdog *self)
{
  return self->slow;
}

gboolean
ags_watchdog_is_not_started (AgsWatchdog *self)
{
  return self->not_started;
}
