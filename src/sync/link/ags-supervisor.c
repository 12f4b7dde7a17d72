/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/link/ags-supervisor.h"

#include <glib/gi18n.h>

#include "backends/ags-protocols.h"
#include "base/ags-property.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

#define HTTP_UNAUTHORIZED 401

struct _AgsSupervisor
{
  GObject parent_instance;

  AgsBackend *backend;
  AgsHost *host;
  AgsClock *clock;
  AgsPolicy *policy;

  gboolean connected;
  guint epoch;
  gboolean held;
  gboolean attempting;
  gboolean unanswered;       /* the server itself has not answered our last request */
  gint64 asked_at;           /* by an attempt or a knock */
  GCancellable *cancellable; /* of both */

  GHashTable *needs;
  gint64 urgent_since;
  gint64 given_up_since;
  AgsTimer knock_timer;
};

G_DEFINE_FINAL_TYPE (AgsSupervisor, ags_supervisor, G_TYPE_OBJECT)

enum
{
  ANSWERED,
  FAILED,
  LOST,
  REACHED,
  REPLACED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static gboolean
is_needed (AgsSupervisor *self, AgsNeed need)
{
  GHashTableIter iter;
  gpointer value;

  g_hash_table_iter_init (&iter, self->needs);
  while (g_hash_table_iter_next (&iter, NULL, &value))
    if (GPOINTER_TO_UINT (value) == need)
      return TRUE;

  return FALSE;
}

static gint64
get_next_knock (AgsSupervisor *self)
{
  gint64 urgent = self->asked_at + AGS_URGENT_KNOCK_INTERVAL;
  gint64 since = MAX (self->asked_at, self->given_up_since);

  if (ags_supervisor_awaits_release (self) || !ags_policy_get_reconnect (self->policy))
    return AGS_NEVER;

  if (self->unanswered && is_needed (self, AGS_NEED_URGENT)
      && urgent <= self->urgent_since + AGS_URGENT_KNOCKING_LASTS)
    return urgent;

  if (!is_needed (self, AGS_NEED_REVIVAL))
    return AGS_NEVER;

  return since
         + (since - self->given_up_since < AGS_KNOCKING_SLOWS_AFTER ? AGS_KNOCK_INTERVAL
                                                                    : AGS_SLOW_KNOCK_INTERVAL);
}

static void
plan_knock (AgsSupervisor *self)
{
  ags_timer_start_at (&self->knock_timer, get_next_knock (self));
}

static void
abandon_requests (AgsSupervisor *self)
{
  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  self->cancellable = g_cancellable_new ();
  self->attempting = FALSE;
}

static void
lose_connection (AgsSupervisor *self)
{
  if (self->connected)
    ags_backend_wake (self->backend);
  self->connected = FALSE;
}

static void
take_answer (AgsSupervisor *self, const GError *error, gboolean was_attempt)
{
  if (error == NULL)
    {
      abandon_requests (self);
      self->epoch += !self->connected;
      self->connected = TRUE;
      self->unanswered = FALSE;
      plan_knock (self);
      g_signal_emit (self, signals[ANSWERED], 0);
      return;
    }

  if (!ags_error_is_transient (error))
    {
      ags_supervisor_fail (self, error);
      return;
    }

  self->unanswered = ags_error_is_transport (error);
  self->attempting &= !was_attempt;
  lose_connection (self);
  plan_knock (self);
  if (was_attempt)
    g_signal_emit (self, signals[FAILED], 0, error);
}

static gboolean
is_other_server (const GError *error)
{
  return g_error_matches (error, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT)
         || g_error_matches (error, AGS_ERROR, AGS_ERROR_FOREIGN)
         || g_error_matches (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED);
}

/* The backend of another generation that recognizes the server, or NULL. If so, @error becomes
 * what that one was told. */
static AgsBackend *
find_successor (AgsBackend *old, GError **error)
{
  for (guint generation = 1;; generation++)
    {
      g_autoptr (AgsBackend) backend =
          ags_protocols_new_backend (ags_backend_get_protocol (old), generation);
      g_autoptr (GError) refusal = NULL;

      if (backend == NULL)
        return NULL;
      if (G_OBJECT_TYPE (backend) == G_OBJECT_TYPE (old))
        continue;

      ags_backend_set_endpoint (backend, ags_backend_get_endpoint (old));
      if (ags_backend_ping (backend, &refusal)
          || g_error_matches (refusal, AGS_ERROR, AGS_ERROR_AUTH)
          || ags_error_is_not_ready (refusal))
        {
          g_clear_error (error);
          *error = g_steal_pointer (&refusal);
          return g_steal_pointer (&backend);
        }
    }
}

/* @self lasts for as long as the fiber is not cancelled. */
static void
ask (AgsSupervisor *self, gboolean is_attempt)
{
  g_autoptr (AgsBackend) backend = g_object_ref (self->backend);
  g_autoptr (AgsBackend) successor = NULL;
  g_autoptr (GError) error = NULL;

  if (!ags_backend_ping (backend, &error) && is_other_server (error))
    successor = find_successor (backend, &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (successor != NULL)
    {
      lose_connection (self);
      g_set_object (&self->backend, successor);
      g_signal_emit (self, signals[REPLACED], 0);
    }

  /* We know what this server is, so a refusal in another's words is that of its gateway. */
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_NOT_AN_AGENT)
      && ags_error_get_status (error) == HTTP_UNAUTHORIZED)
    {
      g_clear_error (&error);
      g_set_error_literal (&error, AGS_ERROR, AGS_ERROR_AUTH,
                           _ ("The server did not accept the password or token."));
    }

  take_answer (self, error, is_attempt);
}

/* Likewise. */
static void
reach_and_ask (AgsSupervisor *self, gboolean is_attempt)
{
  g_autoptr (AgsHost) host = self->host != NULL ? g_object_ref (self->host) : NULL;
  g_autoptr (GError) error = NULL;

  if (host != NULL && !ags_host_reach (host, &error))
    ags_fiber_leave_starter ();
  if (ags_fiber_is_cancelled ())
    return;

  if (error != NULL)
    take_answer (self, error, is_attempt);
  else if (!self->held)
    ask (self, is_attempt);
}

static void
run_attempt (gpointer self)
{
  reach_and_ask (self, TRUE);
}

static void
run_knock (gpointer self)
{
  reach_and_ask (self, FALSE);
}

static void
ping (AgsSupervisor *self, void (*run) (gpointer self))
{
  if (ags_supervisor_awaits_release (self))
    return;

  self->asked_at = ags_clock_get_time (self->clock);
  self->unanswered = TRUE;
  ags_fiber_start (self->cancellable, run, self);
  plan_knock (self);
}

static void
host_lost (AgsSupervisor *self, const GError *cause)
{
  g_autoptr (GError) error = g_error_copy (cause);

  ags_error_blame_host (error);
  abandon_requests (self);
  lose_connection (self);
  self->unanswered = TRUE;
  g_signal_emit (self, signals[LOST], 0, error);
  plan_knock (self);
}

static void
host_reached (AgsSupervisor *self)
{
  g_signal_emit (self, signals[REACHED], 0);
}

/* It is the host that tells of the outcome. */
static void
check_host (gpointer data)
{
  g_autoptr (AgsHost) host = g_object_ref (data);
  g_autoptr (GError) error = NULL;

  ags_host_check (host, &error);
}

static void
ags_supervisor_finalize (GObject *object)
{
  AgsSupervisor *self = AGS_SUPERVISOR (object);

  g_cancellable_cancel (self->cancellable);
  g_object_unref (self->cancellable);
  ags_timer_stop (&self->knock_timer);
  g_hash_table_unref (self->needs);
  g_object_unref (self->backend);
  g_clear_object (&self->host);
  g_object_unref (self->clock);
  g_object_unref (self->policy);

  G_OBJECT_CLASS (ags_supervisor_parent_class)->finalize (object);
}

static void
ags_supervisor_class_init (AgsSupervisorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_supervisor_finalize;

  signals[ANSWERED] = AGS_SIGNAL (klass, "answered", 0);
  signals[REPLACED] = AGS_SIGNAL (klass, "replaced", 0);
  signals[FAILED] = AGS_SIGNAL (klass, "failed", 1, G_TYPE_ERROR);
  signals[LOST] = AGS_SIGNAL (klass, "lost", 1, G_TYPE_ERROR);
  signals[REACHED] = AGS_SIGNAL (klass, "reached", 0);
}

static void
ags_supervisor_init (AgsSupervisor *self)
{
  self->cancellable = g_cancellable_new ();
  self->needs = g_hash_table_new (NULL, NULL);
}

AgsSupervisor *
ags_supervisor_new (AgsBackend *backend, AgsClock *clock, AgsPolicy *policy)
{
  AgsSupervisor *self = g_object_new (AGS_TYPE_SUPERVISOR, NULL);

  self->backend = g_object_ref (backend);
  self->clock = g_object_ref (clock);
  self->policy = g_object_ref (policy);
  ags_timer_init (&self->knock_timer, clock, (AgsTimerFunc) ags_supervisor_knock, self);
  AGS_WATCH (self, policy, "notify::reconnect", plan_knock);
  return self;
}

AgsBackend *
ags_supervisor_get_backend (AgsSupervisor *self)
{
  return self->backend;
}

AgsClock *
ags_supervisor_get_clock (AgsSupervisor *self)
{
  return self->clock;
}

AgsPolicy *
ags_supervisor_get_policy (AgsSupervisor *self)
{
  return self->policy;
}

void
ags_supervisor_set_host (AgsSupervisor *self, AgsHost *host)
{
  if (self->host != NULL)
    g_signal_handlers_disconnect_by_data (self->host, self);
  g_set_object (&self->host, host);
  if (host == NULL)
    return;

  AGS_WATCH (self, host, "lost", host_lost);
  AGS_WATCH (self, host, "reached", host_reached);
}

gboolean
ags_supervisor_is_connected (AgsSupervisor *self)
{
  return self->connected;
}

guint
ags_supervisor_get_epoch (AgsSupervisor *self)
{
  return self->epoch;
}

void
ags_supervisor_connect (AgsSupervisor *self)
{
  if (self->attempting)
    return;

  self->attempting = TRUE;
  ping (self, run_attempt);
}

void
ags_supervisor_knock (AgsSupervisor *self)
{
  ping (self, run_knock);
}

void
ags_supervisor_report (AgsSupervisor *self, guint epoch, const GError *error)
{
  if (epoch != self->epoch || !self->connected)
    return;

  if (ags_error_is_transport (error))
    {
      lose_connection (self);
      ags_supervisor_check_host (self);
    }
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    ags_supervisor_fail (self, error);
}

void
ags_supervisor_wake (AgsSupervisor *self)
{
  if (self->host != NULL)
    ags_host_wake (self->host);
  ags_backend_wake (self->backend);
}

void
ags_supervisor_check_host (AgsSupervisor *self)
{
  if (self->host != NULL && ags_host_is_reached (self->host))
    ags_fiber_start (NULL, check_host, self->host);
}

void
ags_supervisor_forget_refusal (AgsSupervisor *self)
{
  if (self->host != NULL)
    ags_host_forget_refusal (self->host);
}

void
ags_supervisor_fail (AgsSupervisor *self, const GError *error)
{
  abandon_requests (self);
  lose_connection (self);
  self->unanswered = FALSE;
  plan_knock (self);
  g_signal_emit (self, signals[FAILED], 0, error);
}

gboolean
ags_supervisor_is_held (AgsSupervisor *self)
{
  return self->held;
}

gboolean
ags_supervisor_awaits_release (AgsSupervisor *self)
{
  return self->held && (self->host == NULL || ags_host_is_reached (self->host));
}

void
ags_supervisor_set_held (AgsSupervisor *self, gboolean held)
{
  gboolean was_attempting = self->attempting;

  abandon_requests (self);
  lose_connection (self);
  self->held = held;
  plan_knock (self);

  if (was_attempting)
    ags_supervisor_connect (self);
}

void
ags_supervisor_set_need (AgsSupervisor *self, gpointer who, AgsNeed need)
{
  gint64 now = ags_clock_get_time (self->clock);

  if (GPOINTER_TO_UINT (g_hash_table_lookup (self->needs, who)) == need)
    return;

  if (need == AGS_NEED_URGENT)
    self->urgent_since = now;
  else if (need == AGS_NEED_REVIVAL && !is_needed (self, need))
    self->given_up_since = now;

  if (need == AGS_NEED_NONE)
    g_hash_table_remove (self->needs, who);
  else
    g_hash_table_insert (self->needs, who, GUINT_TO_POINTER (need));
  plan_knock (self);
}
