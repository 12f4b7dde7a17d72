/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-own-agent.h"

#include "backends/ags-protocols.h"
#include "base/ags-property.h"
#include "host/ags-kept-process.h"
#include "host/ags-ssh-host.h"
#include "store/ags-write.h"
#include "sync/ags-local-server.h"

struct _AgsOwnAgent
{
  GObject parent_instance;

  AgsServer *server;
  AgsSupervisor *supervisor;
  AgsSubscription *list;
  AgsStore *store;
  AgsHost *host;
  AgsFolderGate *gate;
  AgsDaemon *daemon;
  GCancellable *cancellable;

  gboolean was_started;
  gboolean is_busy;
  gboolean may_finish;
};

G_DEFINE_FINAL_TYPE (AgsOwnAgent, ags_own_agent, G_TYPE_OBJECT)

static const AgsServerRecord *
get_record (AgsOwnAgent *self)
{
  return ags_server_get_record (self->server);
}

static AgsBackend *
get_backend (AgsOwnAgent *self)
{
  return ags_supervisor_get_backend (self->supervisor);
}

static gboolean
uses_pipes (AgsOwnAgent *self)
{
  return ags_backend_get_protocol (get_backend (self))->uses_pipes;
}

/* The demo's agent needs the demo's model, which runs beside the app. */
static gboolean
is_kept (AgsOwnAgent *self)
{
  return get_record (self)->origin == AGS_ORIGIN_LOCAL;
}

static gboolean
outlives_app (AgsOwnAgent *self)
{
  return get_record (self)->machine != NULL || self->may_finish;
}

static gboolean
is_in_turn (AgsStatus status)
{
  return status == AGS_STATUS_WORKING || status == AGS_STATUS_NEEDS_YOU;
}

static gboolean
has_turn (AgsOwnAgent *self)
{
  AgsKeyedList *sessions = ags_server_get_sessions (self->server);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    if (is_in_turn (ags_session_get_status (ags_keyed_list_get (sessions, i))))
      return TRUE;

  return FALSE;
}

static void
folder_cleared (AgsOwnAgent *self)
{
  g_signal_emit_by_name (self, "admitted");
}

static void
folder_trusted (AgsOwnAgent *self)
{
  AgsServerRecord record = *get_record (self);

  record.trusted_folders = ags_folder_gate_get_trusted (self->gate);
  ags_server_set_record (self->server, &record);
  ags_write_commit_server (self->server, self->store);
  folder_cleared (self);
}

static void
daemon_ready (AgsOwnAgent *self)
{
  g_signal_emit_by_name (self, "ready", ags_daemon_get_secret (self->daemon));
}

static void
daemon_failed (AgsOwnAgent *self, const GError *error)
{
  g_signal_emit_by_name (self, "failed", error);
}

static void
hold_unless_ready (AgsOwnAgent *self)
{
  gboolean must_wait = !ags_own_agent_is_ready (self);

  if (ags_supervisor_is_held (self->supervisor) != must_wait)
    ags_supervisor_set_held (self->supervisor, must_wait);
}

/* A Retry, wherever it was pressed, also starts a server that had given up. */
static void
list_changed (AgsOwnAgent *self)
{
  if (self->daemon != NULL
      && ags_subscription_get_state (self->list) == AGS_SUBSCRIPTION_CONNECTING)
    ags_daemon_start (self->daemon);
}

static GPtrArray *
list_unfinished (AgsOwnAgent *self)
{
  AgsKeyedList *sessions = ags_server_get_sessions (self->server);
  GPtrArray *unfinished = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);

      if (ags_session_get_presence (session) == AGS_SESSION_ON_SERVER
          && is_in_turn (ags_session_get_marks (session).noted_status))
        g_ptr_array_add (unfinished, g_object_ref (session));
    }

  return unfinished;
}

/* Here, a turn has mostly ended with the app, and is no reason to start an agent. */
static gboolean
may_have_gone_on (AgsOwnAgent *self)
{
  g_autoptr (GPtrArray) kept = NULL;

  if (get_record (self)->machine != NULL || self->was_started)
    return TRUE;

  kept = ags_kept_list (self->host, get_record (self)->id, NULL);
  return self->was_started || (kept != NULL && kept->len > 0);
}

static void
resume (gpointer data)
{
  g_autoptr (AgsOwnAgent) self = g_object_ref (data);
  g_autoptr (GPtrArray) unfinished = list_unfinished (self);

  if (unfinished->len == 0 || !may_have_gone_on (self) || ags_fiber_is_cancelled ())
    return;

  for (guint i = 0; i < unfinished->len; i++)
    if (ags_session_get_presence (unfinished->pdata[i]) == AGS_SESSION_ON_SERVER)
      g_signal_emit_by_name (self, "unfinished", unfinished->pdata[i]);
}

static void
end_kept (gpointer data)
{
  AgsOwnAgent *self = data;
  g_autoptr (AgsHost) host = g_object_ref (self->host);
  g_autofree char *owner = g_strdup (get_record (self)->id);
  g_autoptr (GError) error = NULL;

  /* Failing that, the relay ends them once they have been idle for long. */
  if (ags_host_reach (host, &error))
    ags_kept_end_all (host, owner, &error);
}

static void
ags_own_agent_finalize (GObject *object)
{
  AgsOwnAgent *self = AGS_OWN_AGENT (object);

  ags_own_agent_end (self);
  g_object_unref (self->cancellable);
  g_clear_object (&self->gate);
  g_object_unref (self->host);
  g_object_unref (self->store);
  g_object_unref (self->list);
  g_object_unref (self->supervisor);
  g_object_unref (self->server);

  G_OBJECT_CLASS (ags_own_agent_parent_class)->finalize (object);
}

static void
ags_own_agent_class_init (AgsOwnAgentClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_own_agent_finalize;

  AGS_SIGNAL (klass, "ready", 1, G_TYPE_STRING);
  AGS_SIGNAL (klass, "failed", 1, G_TYPE_ERROR);
  AGS_SIGNAL (klass, "admitted", 0);
  AGS_SIGNAL (klass, "unfinished", 1, AGS_TYPE_SESSION);
}

static void
ags_own_agent_init (AgsOwnAgent *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsOwnAgent *
ags_own_agent_new (AgsServer *server, AgsSupervisor *supervisor, AgsSubscription *list,
                   AgsStore *store)
{
  AgsOwnAgent *self = g_object_new (AGS_TYPE_OWN_AGENT, NULL);
  const AgsServerRecord *record = ags_server_get_record (server);

  self->server = g_object_ref (server);
  self->supervisor = g_object_ref (supervisor);
  self->list = g_object_ref (list);
  self->store = g_object_ref (store);
  self->host = g_object_ref (ags_get_host (record->machine));
  AGS_WATCH (self, list, "changed", list_changed);

  if (record->origin == AGS_ORIGIN_LOCAL)
    {
      self->gate = ags_folder_gate_new_for_host (
          self->host, ags_backend_get_protocol (get_backend (self)), record->trusted_folders);
      AGS_WATCH (self, self->gate, "trusted", folder_trusted);
      AGS_WATCH (self, self->gate, "cleared", folder_cleared);
    }

  return self;
}

AgsFolderGate *
ags_own_agent_get_gate (AgsOwnAgent *self)
{
  return self->gate;
}

void
ags_own_agent_start (AgsOwnAgent *self)
{
  if (self->was_started)
    return;

  self->was_started = TRUE;
  if (get_record (self)->machine != NULL)
    ags_supervisor_set_host (self->supervisor, self->host);
  if (uses_pipes (self))
    return;

  self->daemon = ags_local_server_new_agent (get_record (self), self->gate);
  AGS_WATCH (self, self->daemon, "ready", daemon_ready);
  AGS_WATCH (self, self->daemon, "failed", daemon_failed);
  AGS_WATCH (self, self->daemon, "notify::reachable", hold_unless_ready);
  hold_unless_ready (self);
}

void
ags_own_agent_resume (AgsOwnAgent *self)
{
  if (is_kept (self))
    ags_fiber_start (self->cancellable, resume, self);
}

gboolean
ags_own_agent_is_ready (AgsOwnAgent *self)
{
  return uses_pipes (self) || (self->daemon != NULL && ags_daemon_is_reachable (self->daemon));
}

void
ags_own_agent_describe (AgsOwnAgent *self, AgsEndpoint *endpoint)
{
  endpoint->host = self->host;
  endpoint->gate = self->gate;
  endpoint->owner = is_kept (self) ? get_record (self)->id : NULL;
  if (self->daemon == NULL)
    return;

  /* An address on a machine must never be tried on this computer. */
  endpoint->socket = (char *) ags_daemon_get_socket (self->daemon);
  endpoint->address = get_record (self)->machine == NULL || endpoint->socket != NULL
                          ? (char *) ags_daemon_get_address (self->daemon)
                          : NULL;
}

void
ags_own_agent_set_busy (AgsOwnAgent *self, gboolean is_busy)
{
  self->is_busy = is_busy;
  /* A service that starts now takes our agent's turns for dead, and runs them too. */
  if (self->daemon != NULL)
    ags_daemon_set_watchful (self->daemon, is_busy);
}

void
ags_own_agent_look_again (AgsOwnAgent *self)
{
  if (self->daemon != NULL)
    ags_daemon_look_again (self->daemon);
}

void
ags_own_agent_wake (AgsOwnAgent *self)
{
  ags_own_agent_look_again (self);
  if (self->gate != NULL && ags_host_is_reached (self->host))
    ags_folder_gate_look_again (self->gate);
}

gboolean
ags_own_agent_cuts_short (AgsOwnAgent *self, AgsSession *session)
{
  if (outlives_app (self)
      || !(uses_pipes (self) || (self->daemon != NULL && !ags_daemon_is_borrowed (self->daemon))))
    return FALSE;

  return session != NULL ? is_in_turn (ags_session_get_status (session)) : has_turn (self);
}

gboolean
ags_own_agent_can_finish (AgsOwnAgent *self)
{
  return is_kept (self) && ags_own_agent_cuts_short (self, NULL);
}

void
ags_own_agent_let_finish (AgsOwnAgent *self)
{
  self->may_finish |= ags_own_agent_can_finish (self);
}

void
ags_own_agent_leave_turns (AgsOwnAgent *self)
{
  gboolean is_known = ags_subscription_is_caught_up (self->list);

  if (self->daemon == NULL)
    {
      if (self->was_started && outlives_app (self))
        ags_backend_leave (get_backend (self));
    }
  /* What the user once let finish is not ended before they could be asked again. */
  else if (outlives_app (self) ? !is_known || self->is_busy || has_turn (self)
                               : !is_known && ags_daemon_is_adopted (self->daemon))
    ags_daemon_leave (self->daemon);
}

void
ags_own_agent_end (AgsOwnAgent *self)
{
  if (g_cancellable_is_cancelled (self->cancellable))
    return;

  g_cancellable_cancel (self->cancellable);
  ags_supervisor_set_host (self->supervisor, NULL);
  if (self->daemon != NULL)
    g_signal_handlers_disconnect_by_data (self->daemon, self);
  g_clear_object (&self->daemon);
  if (uses_pipes (self))
    ags_backend_set_endpoint (get_backend (self), &(AgsEndpoint){ 0 });
}

void
ags_own_agent_await_end (AgsOwnAgent *self)
{
  g_autoptr (AgsHost) host = g_object_ref (self->host);
  g_autoptr (GError) error = NULL;
  gboolean was_started = self->was_started;

  self->was_started = FALSE;
  if (was_started && ags_host_is_reached (host))
    ags_host_check (host, &error);
}

void
ags_own_agent_end_kept (AgsOwnAgent *self)
{
  if (is_kept (self))
    ags_fiber_start (NULL, end_kept, self);
}
