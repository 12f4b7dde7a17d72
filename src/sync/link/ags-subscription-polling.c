/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Fetching a topic for as long as its stream cannot be relied on, and no longer. */

#include "config.h"

#include "sync/link/ags-subscription-private.h"

#include "sync/link/ags-timing.h"

/* With no stream to be had, only asking can show an execution that is yet to be listed. */
static gboolean
expects_news (AgsSubscription *self)
{
  return self->holding != AGS_HOLDS_HISTORY
         || ags_watchdog_get_activity (self->watchdog) == AGS_ACTIVITY_STARTING;
}

gint64
ags_subscription_get_poll_time (AgsSubscription *self)
{
  gint64 next = MAX (self->fetch_at + AGS_POLL_INTERVAL, self->not_before);

  if (self->fetching != NULL)
    return AGS_NEVER;
  if (self->fetch_has_more)
    return now (self);
  if (self->state == AGS_SUBSCRIPTION_UNSUPPORTED)
    return !is_workflow (self) || expects_news (self) ? next : AGS_NEVER;
  if (is_resting (self))
    return expects_news (self) ? next : AGS_NEVER;
  if (is_synced (self))
    return ags_watchdog_is_not_started (self->watchdog) ? next : AGS_NEVER;
  if (self->stream_is_mangled || (is_buffered (self) && self->fetch_works))
    return next;
  if (self->stream != NULL)
    return MAX (next, MAX (self->attempt_at, self->replay_at) + AGS_FETCH_INSTEAD_AFTER);
  if (may_heal (self) && is_busy (self) && ags_supervisor_is_connected (self->supervisor))
    return next;

  return AGS_NEVER;
}

void
ags_subscription_cancel_fetch (AgsSubscription *self)
{
  g_cancellable_cancel (self->fetching);
  g_clear_object (&self->fetching);
  self->fetch_has_more = FALSE;
}

static void
fetch_failed (AgsSubscription *self, const GError *error)
{
  if (self->has_no_stream || is_resting (self) || !ags_error_is_transient (error))
    ags_subscription_fail (self, error);
  else
    {
      self->current = is_synced (self);
      ags_subscription_settle (self);
    }
}

static void
fetched (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsSubscription *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsBatch) batch = ags_backend_fetch_finish (AGS_BACKEND (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  g_clear_object (&self->fetching);
  self->fetch_works = batch != NULL;
  if (batch == NULL)
    {
      fetch_failed (self, error);
      return;
    }

  self->life_at = now (self);
  self->fetch_has_more = batch->has_more;
  self->overtaken |= ags_subscription_apply (self, batch) && self->stream != NULL;

  if (self->has_no_stream)
    {
      self->n_failures = 0;
      ags_subscription_succeed (self, AGS_SUBSCRIPTION_UNSUPPORTED);
    }
  else if (self->stream_is_mangled
           || (self->stream != NULL && !is_synced (self)
               && now (self) - self->attempt_at >= AGS_FETCH_INSTEAD_AFTER))
    self->n_fetches_beside_mute_stream++;

  ags_subscription_report_caught_up (self);
}

void
ags_subscription_fetch (AgsSubscription *self)
{
  AgsTopic topic = self->topic != NULL ? *self->topic : (AgsTopic){ 0 };

  ags_subscription_cancel_fetch (self);
  self->fetching = g_cancellable_new ();
  self->fetch_at = now (self);
  ags_timer_stop (&self->poll_timer);

  if (self->has_no_stream || is_resting (self))
    {
      self->attempt_at = self->fetch_at;
      self->generation = ags_supervisor_get_generation (self->supervisor);
    }

  topic.cursor = self->cursor;
  ags_backend_fetch_async (ags_supervisor_get_backend (self->supervisor),
                           self->topic != NULL ? &topic : NULL, NULL, self->fetching, fetched,
                           self);
}

/* A long replay puts the poll off without moving its timer. */
void
ags_subscription_poll (AgsSubscription *self)
{
  gint64 time = ags_subscription_get_poll_time (self);

  if (time <= now (self))
    ags_subscription_fetch (self);
  else
    ags_timer_start_at (&self->poll_timer, time);
}
