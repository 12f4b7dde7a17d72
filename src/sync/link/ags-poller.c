/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/link/ags-poller.h"

#include "sync/link/ags-timing.h"

struct _AgsPoller
{
  AgsSupervisor *supervisor;
  const AgsPollerCallbacks *callbacks;
  gpointer user_data;

  GCancellable *fetching;
  gint64 fetch_at;
  gboolean has_more; /* the last fetch gave only the start of a log */
  AgsTimer timer;
};

typedef struct
{
  AgsPoller *poller;
  const AgsTopic *topic;
} Fetch;

static gint64
now (AgsPoller *self)
{
  return ags_clock_get_time (self->timer.clock);
}

static gint64
get_due_time (AgsPoller *self)
{
  if (self->fetching != NULL)
    return AGS_NEVER;
  if (self->has_more)
    return now (self);

  return self->callbacks->get_due_time (self->fetch_at + AGS_POLL_INTERVAL, self->user_data);
}

/* A long replay puts the poll off without moving its timer. */
static void
timer_fired (gpointer user_data)
{
  AgsPoller *self = user_data;

  if (get_due_time (self) <= now (self))
    self->callbacks->due (self->user_data);
  else
    ags_poller_plan (self);
}

static void
run_fetch (gpointer data)
{
  Fetch fetch = *(Fetch *) data;
  AgsPoller *self = fetch.poller;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsBatch) batch =
      ags_backend_fetch (ags_supervisor_get_backend (self->supervisor), fetch.topic, NULL, &error);

  if (ags_fiber_is_cancelled ())
    return;

  g_clear_object (&self->fetching);
  self->has_more = batch != NULL && batch->has_more;
  self->callbacks->fetched (batch, error, self->user_data);
}

AgsPoller *
ags_poller_new (AgsSupervisor *supervisor, const AgsPollerCallbacks *callbacks, gpointer user_data)
{
  AgsPoller *self = g_new (AgsPoller, 1);

  *self = (AgsPoller){ supervisor, callbacks, user_data, .fetch_at = -AGS_POLL_INTERVAL };
  ags_timer_init (&self->timer, ags_supervisor_get_clock (supervisor), timer_fired, self);
  return self;
}

void
ags_poller_free (AgsPoller *self)
{
  ags_poller_cancel (self);
  ags_timer_stop (&self->timer);
  g_free (self);
}

void
ags_poller_plan (AgsPoller *self)
{
  ags_timer_start_at (&self->timer, get_due_time (self));
}

void
ags_poller_fetch (AgsPoller *self, const AgsTopic *topic)
{
  ags_poller_cancel (self);
  ags_poller_postpone (self);
  ags_timer_stop (&self->timer);
  self->fetching = g_cancellable_new ();
  ags_fiber_start (self->fetching, run_fetch, &(Fetch){ self, topic });
}

gboolean
ags_poller_cancel (AgsPoller *self)
{
  g_autoptr (GCancellable) fetching = g_steal_pointer (&self->fetching);

  g_cancellable_cancel (fetching);
  self->has_more = FALSE;
  return fetching != NULL;
}

gboolean
ags_poller_is_fetching (AgsPoller *self)
{
  return self->fetching != NULL;
}

void
ags_poller_postpone (AgsPoller *self)
{
  self->fetch_at = now (self);
}
