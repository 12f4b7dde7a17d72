/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "host/ags-ssh-link.h"

#include <glib/gi18n.h>

#include "base/ags-fiber.h"
#include "base/ags-util.h"
#include "net/ags-error.h"

/* A dial that set out into a dead network may hang on after that is back. So another joins it when
 * it has taken twice as long as the last one that succeeded, or soon after a wake-up. */
#define FIRST_STAGGER 4000
#define MIN_STAGGER 1500
#define MAX_STAGGER 6000
#define WOKEN_STAGGER 1000
#define MAX_DIALS 3

/* Three failures in ten minutes, where fail2ban allows five. */
#define FIRST_HOLD 30000
#define HOLD_GROWTH 5
#define LONGEST_HOLD 1800000

typedef struct
{
  AgsSshLink *link;
  GCancellable *cancellable;
  AgsSshAskFunc ask;
  gpointer user_data;
  AgsFuture *over;
} Dial;

struct _AgsSshLink
{
  AgsHost *host;
  const char *destination;
  AgsGreeting greeting; /* the latest */
  AgsSshDialer *dialer;
  AgsSshDialFunc dial;
  gpointer dial_data;

  AgsTrunk *trunk;
  gboolean is_reached; /* as its signals have said */

  GQueue dials; /* those that are still wanted, oldest first */
  Dial *latest; /* unless that is over */
  gint64 dialed_at;
  gint64 stagger;
  gboolean was_woken;
  AgsTimer timer;
  AgsFuture *attempt;
  guint n_reaching;
  AgsFuture *signing_in;

  GError *refusal;
  gint64 hold;
  gint64 held_until;
};

static void keep_dialing (AgsSshLink *self);

static gint64
get_now (AgsSshLink *self)
{
  return ags_clock_get_time (self->timer.clock);
}

static gboolean
is_in_state (AgsSshLink *self, AgsTrunkState state)
{
  return self->trunk != NULL && ags_trunk_get_state (self->trunk) == state;
}

static gboolean
is_held (AgsSshLink *self)
{
  return get_now (self) < self->held_until;
}

static GError *
new_unconnected_error (AgsSshLink *self)
{
  return g_error_new (AGS_ERROR, AGS_ERROR_UNREACHABLE, _ ("There is no connection to “%s”."),
                      ags_host_get_name (self->host));
}

/* Takes @error, which may be NULL. */
static void
settle_attempt (AgsSshLink *self, GError *error)
{
  g_autoptr (AgsFuture) attempt = g_steal_pointer (&self->attempt);

  if (attempt != NULL)
    ags_future_settle (attempt, NULL, error);
  else
    g_clear_error (&error);
}

static gboolean
forget_dial (AgsSshLink *self, Dial *dial)
{
  if (self->latest == dial)
    self->latest = NULL;
  return g_queue_remove (&self->dials, dial);
}

static void
cancel_dial (AgsSshLink *self, Dial *dial)
{
  forget_dial (self, dial);
  g_cancellable_cancel (dial->cancellable);
}

static void
cancel_dials (AgsSshLink *self)
{
  ags_timer_stop (&self->timer);
  while (!g_queue_is_empty (&self->dials))
    cancel_dial (self, g_queue_peek_head (&self->dials));
}

static void
announce_loss (AgsSshLink *self)
{
  g_autoptr (GError) error = NULL;

  if (!self->is_reached)
    return;

  self->is_reached = FALSE;
  error = g_error_copy (ags_trunk_get_error (self->trunk));
  g_signal_emit_by_name (self->host, "lost", error);
}

static void
announce_link (AgsSshLink *self)
{
  cancel_dials (self);
  if (self->is_reached)
    return;

  self->is_reached = TRUE;
  g_signal_emit_by_name (self->host, "reached");
  /* A handler may have disconnected. */
  if (self->is_reached)
    settle_attempt (self, NULL);
}

/* Takes @trunk, which may be NULL. */
static void
replace_trunk (AgsSshLink *self, AgsTrunk *trunk)
{
  g_autoptr (AgsTrunk) old = self->trunk;
  gboolean was_reached = self->is_reached;

  self->trunk = trunk;
  if (old == NULL)
    return;

  /* Closing resumes those who wait on it, and they must not find a link before all hear of it. */
  self->is_reached = FALSE;
  g_signal_handlers_disconnect_by_data (old, self);
  ags_trunk_close (old);
  if (was_reached)
    g_signal_emit_by_name (self->host, "lost", ags_trunk_get_error (old));
}

static void
trunk_changed_cb (AgsSshLink *self)
{
  switch (ags_trunk_get_state (self->trunk))
    {
    case AGS_TRUNK_LIVE:
      announce_link (self);
      break;
    case AGS_TRUNK_SILENT:
      keep_dialing (self);
      break;
    case AGS_TRUNK_DORMANT:
      announce_loss (self);
      break;
    default:
      replace_trunk (self, NULL);
    }
}

static void
adopt (AgsSshLink *self, AgsTrunk *trunk)
{
  const AgsGreeting *greeting = ags_trunk_get_greeting (trunk);

  /* Or it would keep its terminals and its hold on agents until its patience ran out. */
  if (self->greeting.identity != 0)
    ags_trunk_dismiss (trunk, self->greeting.identity);

  self->greeting.identity = greeting->identity;
  ags_set_string (&self->greeting.home, greeting->home);
  ags_set_string (&self->greeting.data_folder, greeting->data_folder);
  ags_set_string (&self->greeting.relay_folder, greeting->relay_folder);
  self->hold = self->held_until = 0;

  g_signal_connect_swapped (trunk, "notify::state", G_CALLBACK (trunk_changed_cb), self);
  replace_trunk (self, g_object_ref (trunk));
  if (self->trunk == trunk)
    announce_link (self);
}

static void
note_failure (AgsSshLink *self, const GError *error)
{
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH)
      || g_error_matches (error, AGS_ERROR, AGS_ERROR_REFUSED))
    {
      cancel_dials (self);
      g_clear_error (&self->refusal);
      self->refusal = g_error_copy (error);
      self->hold = CLAMP (self->hold * HOLD_GROWTH, FIRST_HOLD, LONGEST_HOLD);
      self->held_until = get_now (self) + self->hold;
    }

  /* The user's “no” cancels nobody else. */
  settle_attempt (self, g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED)
                            ? g_error_new (AGS_ERROR, AGS_ERROR_AUTH,
                                           _ ("Signing in to “%s” was cancelled."),
                                           ags_host_get_name (self->host))
                            : g_error_copy (error));
}

static GIOStream *
dial_with_ssh (gpointer self, AgsSshAskFunc ask, gpointer user_data, GError **error)
{
  return ags_ssh_dialer_dial (ags_ssh_link_get_dialer (self), ask, user_data, NULL, error);
}

static void
run_dial (gpointer data)
{
  Dial dial = *(Dial *) data;
  AgsSshLink *self = dial.link;
  gint64 started_at = get_now (self);
  g_autoptr (GIOStream) stream = NULL;
  g_autoptr (AgsTrunk) trunk = NULL;
  g_autoptr (AgsFuture) over = dial.over != NULL ? ags_future_ref (dial.over) : NULL;
  g_autoptr (GError) error = NULL;
  gboolean is_wanted;

  g_queue_push_tail (&self->dials, &dial);
  self->latest = &dial;
  self->dialed_at = started_at;
  self->was_woken = FALSE;

  stream = self->dial (self->dial_data, dial.ask, dial.user_data, &error);
  if (stream != NULL)
    {
      trunk = ags_trunk_new (stream, ags_host_get_name (self->host), self->timer.clock);
      ags_trunk_await_greeting (trunk, &error);
    }

  is_wanted = forget_dial (self, &dial);
  if (is_wanted && error == NULL && dial.ask == NULL)
    self->stagger = CLAMP (2 * (get_now (self) - started_at), MIN_STAGGER, MAX_STAGGER);
  if (is_wanted && error == NULL)
    adopt (self, trunk);
  else if (is_wanted)
    note_failure (self, error);

  if (over != NULL)
    ags_future_settle (over, NULL, g_steal_pointer (&error));
}

static void
start_dial (AgsSshLink *self)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();

  /* The oldest stays, in case the link is only slow. */
  if (self->dials.length == MAX_DIALS)
    cancel_dial (self, g_queue_peek_nth (&self->dials, 1));
  ags_fiber_start (cancellable, run_dial, &(Dial){ self, cancellable });
}

static gboolean
wants_link (AgsSshLink *self)
{
  if (self->signing_in != NULL || is_held (self) || is_in_state (self, AGS_TRUNK_LIVE))
    return FALSE;
  return (self->attempt != NULL && self->n_reaching > 0) || is_in_state (self, AGS_TRUNK_SILENT);
}

/* That takes long on a slow link, and longer beside another. */
static gboolean
is_copying (AgsSshLink *self)
{
  return self->dials.length > 0 && self->dialer != NULL && ags_ssh_dialer_is_copying (self->dialer);
}

/* Dials now, unless that has just been done; and later again, for as long as it helps. */
static void
keep_dialing (AgsSshLink *self)
{
  gint64 due = self->dialed_at + (self->was_woken ? WOKEN_STAGGER : self->stagger);
  gboolean is_due = self->latest == NULL || get_now (self) >= due;

  if (!wants_link (self))
    return;

  ags_timer_start_at (&self->timer, is_due ? get_now (self) + self->stagger : due);
  if (is_due && !is_copying (self))
    start_dial (self);
}

AgsSshLink *
ags_ssh_link_new (AgsHost *host, const char *destination)
{
  AgsSshLink *self = g_new0 (AgsSshLink, 1);

  self->host = host;
  self->destination = destination;
  ags_ssh_link_set_means (self, NULL, dial_with_ssh, self);
  return self;
}

const AgsGreeting *
ags_ssh_link_get_greeting (AgsSshLink *self)
{
  return &self->greeting;
}

gboolean
ags_ssh_link_reach (AgsSshLink *self, GError **error)
{
  g_autoptr (AgsFuture) attempt = NULL;
  gboolean is_reached;

  if (is_held (self) && self->signing_in == NULL && !is_in_state (self, AGS_TRUNK_LIVE))
    {
      g_propagate_error (error, g_error_copy (self->refusal));
      return FALSE;
    }

  if (self->attempt == NULL)
    self->attempt = ags_future_new (NULL, NULL);
  attempt = ags_future_ref (self->attempt);

  self->n_reaching++;
  keep_dialing (self);
  is_reached = ags_future_await (attempt, NULL, error);
  self->n_reaching--;
  return is_reached;
}

AgsTrunk *
ags_ssh_link_get_trunk (AgsSshLink *self, GError **error)
{
  if (!self->is_reached && error != NULL)
    g_propagate_error (error, new_unconnected_error (self));
  return self->is_reached ? self->trunk : NULL;
}

void
ags_ssh_link_wake (AgsSshLink *self)
{
  if (self->trunk != NULL)
    ags_trunk_distrust (self->trunk);
  self->was_woken = TRUE;
  keep_dialing (self);
}

void
ags_ssh_link_forget_refusal (AgsSshLink *self)
{
  self->held_until = 0;
}

AgsSshDialer *
ags_ssh_link_get_dialer (AgsSshLink *self)
{
  if (self->dialer == NULL)
    self->dialer = ags_ssh_dialer_new (self->destination);
  return self->dialer;
}

static gboolean
await_dial (gpointer over, GError **error)
{
  return ags_future_await (over, NULL, error);
}

static gboolean
dial_asking (AgsSshLink *self, AgsSshAskFunc ask, gpointer user_data, GError **error)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (AgsFuture) over = ags_future_new (NULL, NULL);
  g_autoptr (GError) cause = NULL;

  cancel_dials (self);
  ags_fiber_start (cancellable, run_dial, &(Dial){ self, cancellable, ask, user_data, over });
  if (!await_dial (over, &cause))
    {
      /* Nobody may be asked once we have returned. */
      g_cancellable_cancel (cancellable);
      ags_fiber_run_to_end (await_dial, over, NULL);
    }

  if (g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return FALSE;

  /* The old link may have come back meanwhile. */
  if (!is_in_state (self, AGS_TRUNK_LIVE))
    g_propagate_error (error, g_steal_pointer (&cause) ?: new_unconnected_error (self));
  return is_in_state (self, AGS_TRUNK_LIVE);
}

gboolean
ags_ssh_link_sign_in (AgsSshLink *self, AgsSshAskFunc ask, gpointer user_data, GError **error)
{
  gboolean is_signed_in;

  if (!ags_fiber_lock (&self->signing_in, error))
    return FALSE;

  is_signed_in = is_in_state (self, AGS_TRUNK_LIVE) || dial_asking (self, ask, user_data, error);
  ags_fiber_unlock (&self->signing_in);

  /* Some may have begun to reach as the dial ended. */
  if (is_held (self) && !is_signed_in && self->signing_in == NULL)
    settle_attempt (self, g_error_copy (self->refusal));
  keep_dialing (self);
  return is_signed_in;
}

void
ags_ssh_link_disconnect (AgsSshLink *self)
{
  g_autoptr (AgsFuture) attempt = g_steal_pointer (&self->attempt);

  cancel_dials (self);
  self->hold = self->held_until = 0;
  replace_trunk (self, NULL);
  if (attempt != NULL)
    ags_future_settle (attempt, NULL, new_unconnected_error (self));
}

void
ags_ssh_link_set_means (AgsSshLink *self, AgsClock *clock, AgsSshDialFunc dial, gpointer data)
{
  ags_ssh_link_disconnect (self);
  g_clear_object (&self->timer.clock);

  /* Not ags_clock_new (): only one clock can learn that the process was continued. */
  ags_timer_init (&self->timer,
                  clock != NULL ? g_object_ref (clock) : g_object_new (AGS_TYPE_CLOCK, NULL),
                  (AgsTimerFunc) keep_dialing, self);
  self->greeting.identity = 0;
  self->stagger = FIRST_STAGGER;
  self->dial = dial;
  self->dial_data = data;
}
