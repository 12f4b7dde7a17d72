/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-check.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-ssh-host.h"
#include "net/ags-error.h"
#include "net/ags-route.h"
#include "sync/ags-wording.h"
#include "sync/link/ags-timing.h"

#define SERVER_TRIES 16
#define SERVER_TRY_INTERVAL_MS 250

struct _AgsCheck
{
  GObject parent_instance;

  AgsBackend *backend;
  AgsSshHost *machine; /* or NULL */
  AgsClock *clock;
  char *session_id;
  char *session_folder;
  gboolean is_local;
  gint64 date;

  AgsCheckStep step;
  AgsFinding findings[AGS_CHECK_N_STEPS];
  char *outcome;
  char *remedy;

  GCancellable *cancellable; /* cancelled when the walk ends, however it does */
  AgsTimer deadline;
  AgsRoute *route;
  AgsStream *stream;
};

G_DEFINE_FINAL_TYPE (AgsCheck, ags_check, G_TYPE_OBJECT)

static void
note (AgsCheck *self, AgsCheckStep step, AgsVerdict verdict, const char *detail)
{
  self->findings[step].verdict = verdict;
  ags_set_string (&self->findings[step].detail, detail);
  ags_set_string (&self->findings[step].plain_detail, detail);
}

static void
let_go (AgsCheck *self)
{
  g_cancellable_cancel (self->cancellable);
  ags_timer_stop (&self->deadline);
  g_clear_object (&self->route);

  if (self->stream != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->stream, self);
      ags_stream_close (self->stream);
      g_clear_object (&self->stream);
    }
}

static char *
describe_outcome (AgsCheck *self)
{
  const AgsFinding *last = &self->findings[self->step];

  switch (last->verdict)
    {
    case AGS_VERDICT_NOT_REACHED:
      return g_strdup (_ ("The check was cancelled"));
    case AGS_VERDICT_UNTESTED:
      return g_strdup (_ ("No problem found, but not all could be tested"));
    case AGS_VERDICT_FAILED:
      /* Translators: %s is a step of the check, such as “Name Lookup”. */
      return g_strdup_printf (_ ("Failed at “%s”"), last->title);
    default:
      return g_strdup (_ ("Everything works"));
    }
}

static guint
get_progress (AgsCheck *self)
{
  return ags_check_is_running (self) ? self->step : AGS_CHECK_N_STEPS;
}

static void
conclude (AgsCheck *self)
{
  let_go (self);
  self->outcome = describe_outcome (self);

  g_object_notify (G_OBJECT (self), "outcome");
  if (self->remedy != NULL)
    g_object_notify (G_OBJECT (self), "remedy");
  g_object_notify (G_OBJECT (self), "progress");
}

static void
end (AgsCheck *self, AgsVerdict verdict, const char *detail)
{
  note (self, self->step, verdict, detail);
  conclude (self);
}

static const char *
suggest_for_route (AgsCheck *self)
{
  if (self->is_local)
    return _ ("Start the agent from the sidebar, then check again.");
  if (self->step != AGS_CHECK_ENCRYPTION && ags_route_has_proxy (self->route))
    return _ ("Check the network proxy in the system’s settings.");

  switch (self->step)
    {
    case AGS_CHECK_NAME:
      return _ ("Check how the address is spelled. A private name may need a VPN.");
    case AGS_CHECK_CONNECTION:
      return _ ("Make sure that the server listens on this port, and that any tunnel or firewall "
                "lets it through.");
    default:
      return _ ("Give the server a valid certificate for this address, from an authority that this "
                "computer trusts.");
    }
}

static const char *
suggest_for_machine (AgsCheck *self, const GError *error)
{
  gboolean is_auth = g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH);

  if (self->step > AGS_CHECK_RELAY)
    return is_auth ? _ ("Sign in to the agent on that machine, then check again.")
                   : _ ("Make sure that the agent is installed on that machine, and start it from "
                        "the sidebar.");
  if (is_auth)
    return _ ("Sign in to the machine from the sidebar, then check again.");

  if (ags_error_is_transport (error))
    return self->step == AGS_CHECK_NAME
               ? _ ("Check how the address is spelled. A private name may need a VPN.")
               : _ ("Make sure that the machine is on, that its SSH server runs, and that any VPN "
                    "or firewall lets it through.");
  /* These say what to do, often with a command to copy. */
  if (self->step == AGS_CHECK_ENCRYPTION || self->step == AGS_CHECK_RELAY)
    return error->message;
  return _ ("Make sure that “ssh” reaches the machine from a terminal.");
}

static const char *
suggest (AgsCheck *self, const GError *error)
{
  gboolean server_answered = error->domain == AGS_ERROR && !ags_error_is_transport (error)
                             && error->code != AGS_ERROR_NOT_AN_AGENT;

  if (self->machine != NULL)
    return suggest_for_machine (self, error);
  if (ags_backend_get_protocol (self->backend)->uses_pipes)
    return _ ("Choose “Agent on This Computer” to install the agent, or to sign in to it.");
  if (ags_error_get_certificate (error) != NULL)
    return _ ("Review the certificate from the sidebar and trust it, or give the server a valid "
              "certificate from an authority.");
  if (self->step < AGS_CHECK_SIGN_IN)
    return suggest_for_route (self);
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    return _ ("Sign in again with the password or token that the server has now.");
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_TLS))
    return _ ("Check the server’s TLS settings.");
  if (server_answered)
    return _ ("Look in the agent’s log for the reason, or try again in a moment.");
  if (self->step == AGS_CHECK_EVENTS)
    return _ ("A proxy is probably buffering the server’s updates. Turn off its buffering and "
              "compression for this server; in nginx, set “proxy_buffering off”.");

  return _ ("Make sure that the agent is running at this address and port, and that any proxy in "
            "front of it can reach it.");
}

static void
fail (AgsCheck *self, const GError *error)
{
  AgsFinding *finding;

  /* One request tries both, and only a refusal is about signing in. */
  if (self->machine == NULL && self->step == AGS_CHECK_SIGN_IN
      && !g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH))
    {
      note (self, self->step, AGS_VERDICT_UNTESTED,
            _ ("Cannot be tested until the agent answers."));
      self->step = AGS_CHECK_PROTOCOL;
    }

  finding = &self->findings[self->step];
  note (self, self->step, AGS_VERDICT_FAILED, error->message);
  /* What ssh says holds the names of users and files, and no cause sums its refusals up. */
  if (self->machine != NULL || self->step >= AGS_CHECK_SIGN_IN)
    g_clear_pointer (&finding->plain_detail, g_free);
  if (finding->plain_detail == NULL
      && (self->machine == NULL || self->step > AGS_CHECK_RELAY || ags_error_is_transport (error)))
    finding->plain_detail = ags_describe_cause (error);

  self->remedy = g_strdup (suggest (self, error));
  if (g_str_equal (self->remedy, finding->detail))
    g_clear_pointer (&finding->detail, g_free);
  conclude (self);
}

static void
fail_with (AgsCheck *self, AgsError code, const char *message)
{
  g_autoptr (GError) error = g_error_new_literal (AGS_ERROR, code, message);

  fail (self, error);
}

static void
deadline_passed (gpointer user_data)
{
  AgsCheck *self = user_data;

  fail_with (self, AGS_ERROR_TIMED_OUT,
             self->step == AGS_CHECK_EVENTS
                 ? _ ("The agent answers requests, but its updates do not get through.")
                 : _ ("There was no answer in time."));
}

static void
renew_deadline (AgsCheck *self)
{
  ags_timer_start (&self->deadline, AGS_ATTEMPT_DEADLINE);
}

/* What tells a stream that it has caught up is the last thing sent, so a buffer would hold it. */
static void
stream_synced (AgsCheck *self)
{
  /* Translators: “they” are live updates. */
  end (self, AGS_VERDICT_PASSED, _ ("They arrive as they are sent."));
}

static void
stream_ended (AgsCheck *self, const GError *error)
{
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_UNSUPPORTED))
    /* Translators: that is, no live updates. */
    end (self, AGS_VERDICT_SKIPPED, _ ("This agent sends none, so it is asked for news instead."));
  else if (error == NULL || g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    end (self, AGS_VERDICT_UNTESTED, _ ("Cannot be tested on this session. Open another one."));
  else
    fail (self, error);
}

static void
try_events (AgsCheck *self)
{
  gboolean on_list = ags_backend_can (self->backend, AGS_CAN_STREAM_SESSION_LIST);
  AgsTopic session = { self->session_id, self->session_folder };

  if (!on_list && session.id == NULL)
    {
      end (self, AGS_VERDICT_UNTESTED, _ ("Cannot be tested until this agent has a session."));
      return;
    }

  self->stream = ags_backend_open_stream (self->backend, on_list ? NULL : &session, NULL);
  /* The time that a long history took to load says nothing of buffering. */
  g_signal_connect_swapped (self->stream, "batch", G_CALLBACK (renew_deadline), self);
  g_signal_connect_swapped (self->stream, "synced", G_CALLBACK (stream_synced), self);
  g_signal_connect_swapped (self->stream, "ended", G_CALLBACK (stream_ended), self);
}

/* Returns whether the walk goes on. If not, @self may be gone. */
static gboolean
begin (AgsCheck *self, AgsCheckStep step)
{
  self->step = step;
  note (self, step, AGS_VERDICT_RUNNING, NULL);
  renew_deadline (self);
  g_object_notify (G_OBJECT (self), "progress");
  return !ags_fiber_is_cancelled ();
}

/* Likewise. */
static gboolean
survives (AgsCheck *self, const GError *error)
{
  ags_fiber_leave_starter ();
  if (ags_fiber_is_cancelled ())
    return FALSE;

  if (error != NULL)
    fail (self, error);
  return error == NULL;
}

static gboolean
try_route (AgsCheck *self, AgsCheckStep step, char *(*take_step) (AgsRoute *, GError **),
           const char *if_needless)
{
  g_autoptr (AgsRoute) route = g_object_ref (self->route);
  g_autoptr (GError) error = NULL;
  g_autofree char *found = NULL;

  if (begin (self, step))
    found = take_step (route, &error);
  if (!survives (self, error))
    return FALSE;

  note (self, step, found != NULL ? AGS_VERDICT_PASSED : AGS_VERDICT_SKIPPED, found ?: if_needless);
  return TRUE;
}

static void
start_program (AgsBackend *backend, GError **error)
{
  g_autoptr (AgsSignIn) sign_in = ags_backend_describe_sign_in (backend, error);

  if (sign_in != NULL && sign_in->is_needed)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_AUTH, _ ("The agent needs signing in"));
}

/* There is no route to an agent that uses pipes: only a program to start. */
static void
try_program (gpointer data)
{
  AgsCheck *self = data;
  g_autoptr (GError) error = NULL;

  for (AgsCheckStep step = 0; step < AGS_CHECK_SIGN_IN; step++)
    note (self, step, AGS_VERDICT_SKIPPED, _ ("The agent runs on this computer."));

  if (begin (self, AGS_CHECK_SIGN_IN))
    start_program (self->backend, &error);
  if (!survives (self, error))
    return;

  note (self, AGS_CHECK_SIGN_IN, AGS_VERDICT_PASSED, _ ("The agent does not ask you to sign in."));
  note (self, AGS_CHECK_PROTOCOL, AGS_VERDICT_PASSED, _ ("The agent starts and answers."));
  if (begin (self, AGS_CHECK_EVENTS))
    try_events (self);
}

static void
walk (gpointer data)
{
  AgsCheck *self = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *found = NULL;

  if (!try_route (self, AGS_CHECK_NAME, ags_route_resolve, _ ("There is no name to look up."))
      || !try_route (self, AGS_CHECK_CONNECTION, ags_route_connect, NULL)
      || !try_route (self, AGS_CHECK_ENCRYPTION, ags_route_secure,
                     _ ("This address does not use encryption.")))
    return;

  if (begin (self, AGS_CHECK_SIGN_IN))
    ags_backend_ping (self->backend, &error);
  if (!survives (self, error))
    return;

  /* Translators: %s is a kind of agent, such as OpenCode. */
  found = g_strdup_printf (_ ("%s answers."), ags_backend_get_protocol (self->backend)->name);
  note (self, AGS_CHECK_SIGN_IN, AGS_VERDICT_PASSED, _ ("The agent lets you in."));
  note (self, AGS_CHECK_PROTOCOL, AGS_VERDICT_PASSED, found);
  if (begin (self, AGS_CHECK_EVENTS))
    try_events (self);
}

static const AgsCheckStep ssh_steps[AGS_SSH_N_STEPS] = {
  [AGS_SSH_STEP_NAME] = AGS_CHECK_NAME,           [AGS_SSH_STEP_PORT] = AGS_CHECK_CONNECTION,
  [AGS_SSH_STEP_HOST_KEY] = AGS_CHECK_ENCRYPTION, [AGS_SSH_STEP_SIGN_IN] = AGS_CHECK_SIGN_IN,
  [AGS_SSH_STEP_RELAY] = AGS_CHECK_RELAY,
};

/* The dialer keeps its own deadlines. */
static void
begin_ssh_step (AgsCheck *self, AgsSshStep step)
{
  self->step = ssh_steps[step];
  note (self, self->step, AGS_VERDICT_RUNNING, NULL);
  g_object_notify (G_OBJECT (self), "progress");
}

static void
ssh_step_passed (AgsSshStep step, const char *detail, gpointer user_data)
{
  AgsCheck *self = user_data;

  note (self, ssh_steps[step], AGS_VERDICT_PASSED, detail);
  if (step + 1 < AGS_SSH_N_STEPS)
    begin_ssh_step (self, step + 1);
}

/* A jump host fails before any step to the machine itself has passed. */
static void
blame_ssh_step (AgsCheck *self, AgsSshStep broken)
{
  note (self, self->step, AGS_VERDICT_NOT_REACHED, NULL);
  for (; self->step < ssh_steps[broken]; self->step++)
    note (self, self->step, AGS_VERDICT_UNTESTED,
          _ ("Cannot be tested until the jump host lets you through."));
  self->step = ssh_steps[broken];
}

/* Tries a new connection, as the link that is up says nothing of the next. Returns as begin (). */
static gboolean
try_ssh (AgsCheck *self)
{
  AgsHost *host = AGS_HOST (self->machine);
  g_autoptr (GError) error = NULL;
  AgsSshStep broken = AGS_SSH_STEP_RELAY;
  gboolean has_link;

  begin_ssh_step (self, AGS_SSH_STEP_NAME);
  ags_ssh_dialer_probe (ags_ssh_host_get_dialer (self->machine), ssh_step_passed, self, &broken,
                        &error);
  if (!survives (self, NULL))
    return FALSE;

  has_link = (error == NULL || (broken == AGS_SSH_STEP_SIGN_IN && error->code == AGS_ERROR_AUTH))
             && ags_host_is_reached (host) && ags_host_check (host, NULL);
  if (!survives (self, NULL))
    return FALSE;

  if (error != NULL)
    blame_ssh_step (self, broken);
  if (error != NULL && has_link)
    {
      note (self, AGS_CHECK_SIGN_IN, AGS_VERDICT_PASSED,
            _ ("You are signed in. A new connection would ask you again."));
      note (self, AGS_CHECK_RELAY, AGS_VERDICT_PASSED, _ ("The relay answers."));
      return TRUE;
    }

  if (error == NULL && !has_link)
    {
      ags_host_forget_refusal (host);
      ags_host_reach (host, &error);
    }
  return survives (self, error);
}

/* On a new link, the way to a server opens only once its relay has said that it is alive. */
static void
reach_server (AgsBackend *backend, GError **error)
{
  for (guint n_tries = 1;; n_tries++)
    {
      if (ags_backend_get_endpoint (backend)->address == NULL)
        g_set_error_literal (error, AGS_ERROR, AGS_ERROR_UNREACHABLE,
                             _ ("The agent is not running."));
      else if (ags_backend_ping (backend, error))
        return;

      if (n_tries == SERVER_TRIES || !ags_error_is_transport (*error))
        return;
      g_clear_error (error);
      if (!ags_fiber_sleep (SERVER_TRY_INTERVAL_MS, error))
        return;
    }
}

static void
try_machine (gpointer data)
{
  AgsCheck *self = data;
  g_autoptr (AgsBackend) backend = g_object_ref (self->backend);
  g_autoptr (GError) error = NULL;

  if (!try_ssh (self) || !begin (self, AGS_CHECK_PROTOCOL))
    return;

  if (ags_backend_get_protocol (backend)->uses_pipes)
    start_program (backend, &error);
  else
    reach_server (backend, &error);
  if (!survives (self, error))
    return;

  note (self, AGS_CHECK_PROTOCOL, AGS_VERDICT_PASSED, _ ("The agent starts and answers."));
  if (begin (self, AGS_CHECK_EVENTS))
    try_events (self);
}

static void
check_machine (AgsCheck *self, AgsSshHost *machine)
{
  self->machine = g_object_ref (machine);
  self->findings[AGS_CHECK_CONNECTION].title = _ ("SSH Port");
  self->findings[AGS_CHECK_ENCRYPTION].title = _ ("Host Key");
  /* Translators: our program that runs on another machine. */
  self->findings[AGS_CHECK_RELAY].title = _ ("Relay");
  self->findings[AGS_CHECK_PROTOCOL].title = _ ("Agent");
  ags_fiber_start (self->cancellable, try_machine, self);
}

static void
ags_check_finalize (GObject *object)
{
  AgsCheck *self = AGS_CHECK (object);

  let_go (self);
  for (guint i = 0; i < AGS_CHECK_N_STEPS; i++)
    {
      g_free (self->findings[i].detail);
      g_free (self->findings[i].plain_detail);
    }
  g_free (self->outcome);
  g_free (self->remedy);
  g_free (self->session_id);
  g_free (self->session_folder);
  g_object_unref (self->cancellable);
  g_object_unref (self->backend);
  g_clear_object (&self->machine);
  g_object_unref (self->clock);

  G_OBJECT_CLASS (ags_check_parent_class)->finalize (object);
}

static void
ags_check_class_init (AgsCheckClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_check_finalize;

  AGS_PROPERTY (klass, "progress", G_TYPE_UINT, get_progress);
  AGS_FIELD_PROPERTY (klass, "outcome", G_TYPE_STRING, AgsCheck, outcome);
  AGS_FIELD_PROPERTY (klass, "remedy", G_TYPE_STRING, AgsCheck, remedy);
}

static void
ags_check_init (AgsCheck *self)
{
  self->cancellable = g_cancellable_new ();
  self->findings[AGS_CHECK_NAME].title = _ ("Name Lookup");
  self->findings[AGS_CHECK_CONNECTION].title = _ ("Connection (TCP)");
  self->findings[AGS_CHECK_ENCRYPTION].title = _ ("Encryption (TLS)");
  self->findings[AGS_CHECK_SIGN_IN].title = _ ("Sign-In");
  self->findings[AGS_CHECK_PROTOCOL].title = _ ("Agent Protocol");
  self->findings[AGS_CHECK_EVENTS].title = _ ("Live Updates");
}

AgsCheck *
ags_check_new (AgsBackend *backend, AgsClock *clock, const AgsTopic *session, gboolean is_local)
{
  AgsCheck *self = g_object_new (AGS_TYPE_CHECK, NULL);
  AgsHost *host = ags_backend_get_endpoint (backend)->host;

  self->backend = g_object_ref (backend);
  self->clock = g_object_ref (clock);
  self->session_id = session != NULL ? g_strdup (session->id) : NULL;
  self->session_folder = session != NULL ? g_strdup (session->folder) : NULL;
  self->is_local = is_local;
  self->date = ags_clock_get_date (clock);
  self->route = ags_backend_new_route (backend);
  ags_timer_init (&self->deadline, clock, deadline_passed, self);

  if (AGS_IS_SSH_HOST (host))
    check_machine (self, AGS_SSH_HOST (host));
  else if (ags_backend_get_protocol (backend)->uses_pipes)
    ags_fiber_start (self->cancellable, try_program, self);
  else if (self->route != NULL)
    ags_fiber_start (self->cancellable, walk, self);
  else
    {
      /* Only an agent of ours has no address, until it has started. */
      self->is_local = TRUE;
      note (self, self->step++, AGS_VERDICT_SKIPPED, _ ("There is no name to look up."));
      fail_with (self, AGS_ERROR_UNREACHABLE, _ ("The agent is not running."));
    }

  return self;
}

void
ags_check_cancel (AgsCheck *self)
{
  if (ags_check_is_running (self))
    end (self, AGS_VERDICT_NOT_REACHED, NULL);
}

gboolean
ags_check_is_running (AgsCheck *self)
{
  return !g_cancellable_is_cancelled (self->cancellable);
}

gint64
ags_check_get_date (AgsCheck *self)
{
  return self->date;
}

const AgsFinding *
ags_check_get_finding (AgsCheck *self, AgsCheckStep step)
{
  return &self->findings[step];
}

const char *
ags_check_get_outcome (AgsCheck *self)
{
  return self->outcome;
}
