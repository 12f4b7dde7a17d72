/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-courier.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

/* How often the server itself may fail a prompt, or lose it, before the user is asked. */
#define MAX_SERVER_FAILURES 3

struct _AgsCourier
{
  GObject parent_instance;

  AgsSession *session;
  AgsTranscript *transcript;
  AgsCheckpoints *checkpoints;
  AgsSupervisor *supervisor;
  AgsStore *store;
  GCancellable *cancellable;
  AgsSubscription *link;

  /* Of the one request or write under way. */
  AgsOutgoing *in_hand;
  gboolean is_abandoned;
  guint epoch;

  /* Of the prompt that goes next. */
  guint n_failures;
  guint n_server_failures;
  gboolean confirmation_due;
  gboolean awaits_turn; /* it has been sent to steer a turn that still runs */
  AgsTimer pause;
};

G_DEFINE_FINAL_TYPE (AgsCourier, ags_courier, G_TYPE_OBJECT)

static const AgsOutgoingRecord *
record_of (AgsOutgoing *prompt)
{
  return ags_outgoing_get_record (prompt);
}

static const char *
get_last_execution_id (AgsCourier *self)
{
  AgsExecution *last = ags_keyed_list_get_last (ags_transcript_get_executions (self->transcript));

  return last != NULL ? ags_execution_get_id (last) : NULL;
}

static gint64
get_settling_time (AgsCourier *self)
{
  return MAX (AGS_DOUBT_SETTLING,
              ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor))->patience);
}

static void
tell_ready (AgsCourier *self)
{
  g_signal_emit_by_name (self, "ready");
}

static void
give_up (AgsCourier *self, AgsOutgoing *prompt, AgsOutgoingState state, const char *problem)
{
  g_signal_emit_by_name (self, "gave-up", prompt, state, problem);
}

static AgsPromptRecord
describe (AgsOutgoing *prompt)
{
  const AgsOutgoingRecord *record = record_of (prompt);

  return (AgsPromptRecord){ record->id,      record->text,        record->after, record->receipt,
                            record->options, record->attachments, record->steers };
}

static void
take_in_hand (AgsCourier *self, AgsOutgoing *prompt, void (*step) (gpointer self))
{
  self->in_hand = g_object_ref (prompt);
  self->is_abandoned = FALSE;
  self->epoch = ags_supervisor_get_epoch (self->supervisor);
  ags_fiber_start (self->cancellable, step, self);
}

/* Ends the step under way. Returns whether its prompt is still ours to deal with. */
static gboolean
let_go (AgsCourier *self)
{
  g_clear_object (&self->in_hand);
  return !self->is_abandoned;
}

static void
handle_failure (AgsCourier *self, AgsOutgoing *prompt, const GError *error)
{
  AgsPolicy *policy = ags_supervisor_get_policy (self->supervisor);
  AgsClock *clock = ags_supervisor_get_clock (self->supervisor);
  gboolean is_held = g_error_matches (error, AGS_ERROR, AGS_ERROR_AUTH);
  /* A server may forget a session that has had no prompt, which is then created again. */
  gboolean is_forgotten =
      g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE) && get_last_execution_id (self) == NULL;
  gboolean can_wait = is_held || ags_error_is_transport (error)
                      || g_error_matches (error, AGS_ERROR, AGS_ERROR_RESYNC)
                      || ((is_forgotten || ags_error_is_transient (error))
                          && ++self->n_server_failures < MAX_SERVER_FAILURES);
  gint64 wait;

  if (!is_held && (!can_wait || self->n_failures >= AGS_MAX_RETRIES))
    {
      /* A doubt that the last try raised can still be cleared up. */
      gboolean may_ask = record_of (prompt)->in_doubt && ags_error_is_transient (error)
                         && self->n_server_failures == MAX_SERVER_FAILURES;

      if (!may_ask)
        {
          give_up (self, prompt,
                   ags_outgoing_is_under_way (prompt) ? AGS_OUTGOING_UNCONFIRMED
                                                      : AGS_OUTGOING_FAILED,
                   error->message);
          return;
        }
    }

  wait = ags_policy_get_wait (policy, self->n_failures++, 0, ags_clock_get_random (clock));
  wait = MAX (wait, ags_error_get_retry_after (error));
  ags_timer_start (&self->pause,
                   record_of (prompt)->in_doubt ? MAX (wait, get_settling_time (self)) : wait);

  if (record_of (prompt)->state != AGS_OUTGOING_SENT)
    ags_outgoing_set_state (
        prompt, record_of (prompt)->in_doubt ? AGS_OUTGOING_SENDING : AGS_OUTGOING_WAITING,
        error->message);
  ags_write_commit_outgoing (self->session, prompt, self->store);

  ags_supervisor_report (self->supervisor, self->epoch, error);
  if (is_forgotten || ags_error_is_transport (error))
    ags_subscription_wake (self->link);
}

static void
mark_sent (AgsCourier *self, AgsOutgoing *prompt)
{
  self->n_failures = 0;
  ags_outgoing_set_in_doubt (prompt, FALSE);
  ags_outgoing_set_state (prompt, AGS_OUTGOING_SENT, NULL);
  ags_write_commit_outgoing (self->session, prompt, self->store);
}

static void
wait_for_disk (AgsCourier *self, AgsOutgoing *prompt)
{
  ags_outgoing_set_state (prompt, AGS_OUTGOING_QUEUED, NULL);
  ags_timer_start (&self->pause, AGS_FIRST_WAIT);
}

/* The doubt reaches the disk before the request leaves, in case we are killed in between. */
static gboolean
save_doubt (AgsCourier *self, AgsOutgoing *prompt, GError **error)
{
  AgsStore *store = self->store;
  AgsWrite *write = ags_write_new ();

  if (!ags_outgoing_get_echoed (prompt))
    ags_outgoing_set_after (prompt, get_last_execution_id (self));
  /* Looked for by an earlier try's receipt, this one would never be found. */
  ags_outgoing_set_receipt (prompt, NULL);
  ags_outgoing_set_in_doubt (prompt, TRUE);
  ags_outgoing_set_state (prompt, AGS_OUTGOING_SENDING, NULL);
  self->confirmation_due = FALSE;
  ags_write_session (write, self->session);
  ags_write_outgoing (write, self->session, prompt);
  return ags_write_commit_finish (store, AGS_AWAIT (ags_write_commit_once, write, store), error);
}

static void
handle_unsaved (AgsCourier *self, AgsOutgoing *prompt, const GError *error)
{
  ags_outgoing_set_in_doubt (prompt, FALSE);
  if (g_error_matches (error, AGS_STORE_ERROR, AGS_STORE_ERROR_INVALID))
    give_up (self, prompt, AGS_OUTGOING_FAILED, error->message);
  else
    {
      wait_for_disk (self, prompt);
      /* The store names the cause for as long as it owes this. */
      ags_write_commit_outgoing (self->session, prompt, self->store);
    }
}

static void
handle_receipt (AgsCourier *self, AgsOutgoing *prompt, const char *receipt, const GError *error)
{
  if (error == NULL)
    {
      ags_outgoing_set_receipt (prompt, receipt);
      mark_sent (self, prompt);
    }
  else if (g_error_matches (error, AGS_ERROR, AGS_ERROR_UNASKED))
    {
      ags_outgoing_set_in_doubt (prompt, FALSE);
      give_up (self, prompt, AGS_OUTGOING_UNASKED, error->message);
    }
  else
    {
      ags_outgoing_set_in_doubt (prompt, ags_error_is_doubtful (error));
      handle_failure (self, prompt, error);
      /* Its execution may exist all the same, and no stream is open to say so. */
      if (ags_subscription_get_state (self->link) == AGS_SUBSCRIPTION_COMPLETE)
        ags_subscription_wake (self->link);
    }
}

static gboolean
take_checkpoint (gpointer self, GError **error)
{
  return ags_checkpoints_precede_prompt (AGS_COURIER (self)->checkpoints, error);
}

static void
look_ahead (AgsCourier *self, AgsBackend *backend, gboolean is_admitted)
{
  AgsTopic topic = ags_topic_of (self->session);
  AgsPromptRecord record = describe (self->in_hand);

  if (ags_session_get_presence (self->session) != AGS_SESSION_NOT_CREATED)
    ags_backend_look_ahead (backend, &topic, &record, is_admitted);
}

static gboolean
prepare_agent (gpointer data, GError **error)
{
  AgsCourier *self = data;
  g_autoptr (AgsBackend) backend = g_object_ref (ags_supervisor_get_backend (self->supervisor));
  AgsTopic topic = ags_topic_of (self->session);

  if (ags_session_get_presence (self->session) == AGS_SESSION_NOT_CREATED)
    topic.id = NULL;
  g_signal_emit_by_name (self, "sending", self->in_hand);
  look_ahead (self, backend, FALSE);
  if (!ags_backend_prepare (backend, &topic, record_of (self->in_hand)->options, error))
    return FALSE;

  if (!ags_fiber_is_cancelled ())
    look_ahead (self, backend, TRUE);
  return TRUE;
}

/* What a prompt waits for travels together. Starting an agent takes a while, in which a crash must
 * leave no doubt. Returns whether the step goes on; if not, it has ended. */
static gboolean
prepare (AgsCourier *self, AgsOutgoing *prompt, gboolean with_checkpoint)
{
  gboolean is_ours =
      ags_backend_get_endpoint (ags_supervisor_get_backend (self->supervisor))->gate != NULL;
  g_autoptr (GError) error = NULL;
  AgsFiberGroup *group;

  if (!is_ours && !with_checkpoint)
    return TRUE;

  ags_outgoing_set_state (prompt, AGS_OUTGOING_SENDING, NULL);
  group = ags_fiber_group_new ();
  if (with_checkpoint)
    ags_fiber_group_spawn (group, take_checkpoint, self);
  if (is_ours)
    ags_fiber_group_spawn (group, prepare_agent, self);
  ags_fiber_group_join (group, &error);
  if (ags_fiber_is_cancelled ())
    return FALSE;
  if (error == NULL && !self->is_abandoned)
    return TRUE;

  if (let_go (self))
    handle_receipt (self, prompt, NULL, error);
  tell_ready (self);
  return FALSE;
}

static void
send_prompt (gpointer data)
{
  AgsCourier *self = data;
  g_autoptr (AgsOutgoing) prompt = g_object_ref (self->in_hand);
  g_autoptr (GError) error = NULL;
  g_autofree char *receipt = NULL;
  gboolean is_saved;

  if (!prepare (self, prompt, TRUE))
    return;

  is_saved = save_doubt (self, prompt, &error);
  if (is_saved && !ags_fiber_is_cancelled () && !self->is_abandoned)
    {
      AgsTopic topic = ags_topic_of (self->session);
      AgsPromptRecord record = describe (prompt);

      g_signal_emit_by_name (self, "sending", prompt);
      receipt =
          ags_backend_send (ags_supervisor_get_backend (self->supervisor), &topic, &record, &error);
    }
  if (ags_fiber_is_cancelled ())
    return;

  if (let_go (self))
    {
      if (is_saved)
        handle_receipt (self, prompt, receipt, error);
      else
        handle_unsaved (self, prompt, error);
    }
  tell_ready (self);
}

static void
handle_absence (AgsCourier *self, AgsOutgoing *prompt)
{
  g_autofree char *problem = g_strdup (record_of (prompt)->problem);

  if (record_of (prompt)->state == AGS_OUTGOING_SENT)
    {
      self->n_server_failures++;
      g_free (problem);
      problem = g_strdup (_ ("The agent accepted this message, but did not run it."));
    }

  ags_outgoing_set_in_doubt (prompt, FALSE);
  if (self->n_server_failures >= MAX_SERVER_FAILURES)
    give_up (self, prompt, AGS_OUTGOING_FAILED, problem);
  else
    {
      ags_outgoing_set_state (prompt, AGS_OUTGOING_WAITING, problem);
      ags_write_commit_outgoing (self->session, prompt, self->store);
    }
}

static void
handle_arrival (AgsCourier *self, AgsOutgoing *prompt, AgsArrival arrival)
{
  const AgsOutgoingRecord *record = record_of (prompt);
  gboolean has_run =
      record->state == AGS_OUTGOING_SENT
      && (record->steers || g_strcmp0 (get_last_execution_id (self), record->after) != 0)
      && ags_transcript_get_live (self->transcript) == NULL;

  if (arrival == AGS_ARRIVAL_NO)
    handle_absence (self, prompt);
  else if (arrival == AGS_ARRIVAL_UNKNOWN)
    {
      ags_outgoing_set_in_doubt (prompt, TRUE);
      give_up (self, prompt, AGS_OUTGOING_UNCONFIRMED, NULL);
    }
  else if (ags_outgoing_get_echoed (prompt) || has_run)
    g_signal_emit_by_name (self, "arrived", prompt);
  else
    mark_sent (self, prompt);
}

static void
look_up (gpointer data)
{
  AgsCourier *self = data;
  g_autoptr (AgsOutgoing) prompt = g_object_ref (self->in_hand);
  AgsTopic topic = ags_topic_of (self->session);
  AgsPromptRecord record = describe (prompt);
  AgsArrival arrival = AGS_ARRIVAL_UNKNOWN;
  g_autoptr (GError) error = NULL;

  ags_backend_find_prompt (ags_supervisor_get_backend (self->supervisor), &topic, &record, &arrival,
                           &error);
  if (ags_fiber_is_cancelled ())
    return;

  self->confirmation_due = error != NULL;
  if (let_go (self))
    {
      if (error != NULL)
        handle_failure (self, prompt, error);
      else
        handle_arrival (self, prompt, arrival);
    }
  tell_ready (self);
}

static void
create_session (gpointer data)
{
  AgsCourier *self = data;
  g_autoptr (AgsOutgoing) prompt = g_object_ref (self->in_hand);
  g_autoptr (GError) error = NULL;
  g_autofree char *id = NULL;
  AgsTopic topic;

  if (!prepare (self, prompt, FALSE))
    return;

  topic = ags_topic_of (self->session);
  if (!ags_outgoing_is_under_way (prompt))
    ags_outgoing_set_state (prompt, AGS_OUTGOING_SENDING, NULL);
  id = ags_backend_create_session (ags_supervisor_get_backend (self->supervisor), &topic, &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (let_go (self) && error != NULL)
    handle_failure (self, prompt, error);
  if (error == NULL)
    {
      self->n_failures = 0;
      g_signal_emit_by_name (self, "created", id);
    }
  tell_ready (self);
}

/* A turn may end without having taken up what was sent to steer it. */
static void
watch_steered_turn (AgsCourier *self, AgsOutgoing *prompt)
{
  gboolean is_pending =
      record_of (prompt)->steers && record_of (prompt)->state == AGS_OUTGOING_SENT;
  gboolean is_live = ags_transcript_get_live (self->transcript) != NULL;

  if (is_pending && self->awaits_turn && !is_live)
    {
      self->confirmation_due = TRUE;
      ags_timer_start (&self->pause, get_settling_time (self));
    }
  self->awaits_turn = is_pending && is_live;
}

/* What we were told before a gap in the stream may no longer hold. */
static void
link_caught_up (AgsCourier *self)
{
  self->confirmation_due = TRUE;
}

static void
ags_courier_finalize (GObject *object)
{
  AgsCourier *self = AGS_COURIER (object);

  ags_timer_stop (&self->pause);
  g_object_unref (self->session);
  g_object_unref (self->transcript);
  g_object_unref (self->checkpoints);
  g_object_unref (self->supervisor);
  g_object_unref (self->store);
  g_object_unref (self->cancellable);
  g_clear_object (&self->link);
  g_clear_object (&self->in_hand);

  G_OBJECT_CLASS (ags_courier_parent_class)->finalize (object);
}

static void
ags_courier_class_init (AgsCourierClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_courier_finalize;

  AGS_SIGNAL (klass, "created", 1, G_TYPE_STRING);
  AGS_SIGNAL (klass, "sending", 1, AGS_TYPE_OUTGOING);
  AGS_SIGNAL (klass, "arrived", 1, AGS_TYPE_OUTGOING);
  AGS_SIGNAL (klass, "gave-up", 3, AGS_TYPE_OUTGOING, G_TYPE_UINT, G_TYPE_STRING);
  AGS_SIGNAL (klass, "ready", 0);
}

static void
ags_courier_init (AgsCourier *self)
{
}

AgsCourier *
ags_courier_new (AgsSession *session, AgsTranscript *transcript, AgsCheckpoints *checkpoints,
                 AgsSupervisor *supervisor, AgsStore *store, GCancellable *cancellable)
{
  AgsCourier *self = g_object_new (AGS_TYPE_COURIER, NULL);

  self->session = g_object_ref (session);
  self->transcript = g_object_ref (transcript);
  self->checkpoints = g_object_ref (checkpoints);
  self->supervisor = g_object_ref (supervisor);
  self->store = g_object_ref (store);
  self->cancellable = g_object_ref (cancellable);
  ags_timer_init (&self->pause, ags_supervisor_get_clock (supervisor), (AgsTimerFunc) tell_ready,
                  self);
  return self;
}

AgsSubscription *
ags_courier_get_link (AgsCourier *self)
{
  return self->link;
}

void
ags_courier_set_link (AgsCourier *self, AgsSubscription *link)
{
  if (self->link != NULL)
    g_signal_handlers_disconnect_by_data (self->link, self);
  g_set_object (&self->link, link);
  if (link != NULL)
    AGS_WATCH (self, link, "caught-up", link_caught_up);
}

void
ags_courier_carry (AgsCourier *self, AgsOutgoing *prompt, gboolean is_behind_a_turn)
{
  gboolean is_due = !ags_outgoing_is_under_way (prompt) && !is_behind_a_turn;

  watch_steered_turn (self, prompt);
  if (self->in_hand != NULL || ags_timer_is_running (&self->pause)
      || !ags_subscription_is_caught_up (self->link))
    return;

  if (ags_session_get_presence (self->session) == AGS_SESSION_NOT_CREATED)
    take_in_hand (self, prompt, create_session);
  else if (record_of (prompt)->in_doubt
           || (ags_outgoing_is_under_way (prompt) && self->confirmation_due))
    take_in_hand (self, prompt, look_up);
  else if (is_due && ags_store_is_behind (self->store))
    wait_for_disk (self, prompt);
  else if (is_due)
    take_in_hand (self, prompt, send_prompt);
}

AgsOutgoing *
ags_courier_get_in_hand (AgsCourier *self)
{
  return self->in_hand;
}

void
ags_courier_abandon (AgsCourier *self, AgsOutgoing *prompt)
{
  self->is_abandoned |= prompt == self->in_hand;
}

void
ags_courier_start_afresh (AgsCourier *self)
{
  self->n_failures = self->n_server_failures = 0;
  self->confirmation_due = self->awaits_turn = FALSE;
  ags_timer_stop (&self->pause);
}

void
ags_courier_let_doubt_settle (AgsCourier *self)
{
  ags_timer_start (&self->pause, get_settling_time (self));
}

void
ags_courier_note_answer (AgsCourier *self, AgsOutgoing *next)
{
  /* The pause was for an outage that is over. A doubt still needs its time to settle. */
  if (ags_timer_is_running (&self->pause) && self->n_server_failures == 0 && self->link != NULL
      && !ags_subscription_is_current (self->link))
    ags_timer_start (&self->pause, next != NULL && record_of (next)->in_doubt
                                       ? get_settling_time (self)
                                       : AGS_DOUBT_SETTLING);
}
