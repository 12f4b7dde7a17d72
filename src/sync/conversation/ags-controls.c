/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-controls.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

struct _AgsControls
{
  GObject parent_instance;

  AgsSession *session;
  AgsHistory *history;
  AgsCheckpoints *checkpoints;
  AgsSubscription *subscription;
  AgsSupervisor *supervisor;
  GCancellable *cancellable;

  char *stop_target; /* an execution's id */
  gboolean stop_in_flight;
  gboolean stop_owed; /* the server has not confirmed it */
  AgsTimer stop_timer;

  gboolean is_commanding;
};

typedef struct
{
  AgsControls *self;
  AgsExecution *execution;
  AgsCommand command;
} Commanding;

typedef struct
{
  AgsControls *self;
  AgsPart *request;
  AgsAnswer answer;
} Answering;

G_DEFINE_FINAL_TYPE (AgsControls, ags_controls, G_TYPE_OBJECT)

static AgsExecution *
get_live (AgsControls *self)
{
  return ags_transcript_get_live (ags_history_get_transcript (self->history));
}

static gboolean
offers (AgsControls *self, AgsCapabilities capability)
{
  return ags_backend_can (ags_supervisor_get_backend (self->supervisor), capability);
}

static gboolean
can_stop (AgsControls *self)
{
  return get_live (self) != NULL;
}

static void
report (AgsControls *self, guint epoch, const GError *error)
{
  ags_supervisor_report (self->supervisor, epoch, error);
  ags_subscription_wake (self->subscription);
}

static void
send_stop (gpointer data)
{
  AgsControls *self = data;
  AgsTopic topic = ags_topic_of (self->session);
  guint epoch = ags_supervisor_get_epoch (self->supervisor);
  g_autoptr (GError) error = NULL;

  self->stop_in_flight = TRUE;
  self->stop_owed = FALSE;
  ags_backend_stop (ags_supervisor_get_backend (self->supervisor), &topic, self->stop_target,
                    &error);
  if (ags_fiber_is_cancelled ())
    return;

  self->stop_in_flight = FALSE;
  if (error != NULL && !ags_error_is_transport (error)
      && !g_error_matches (error, AGS_ERROR, AGS_ERROR_RESYNC))
    {
      g_clear_pointer (&self->stop_target, g_free);
      g_signal_emit_by_name (self, "problem", error->message);
      g_signal_emit_by_name (self, "acted");
    }
  else
    {
      self->stop_owed |= error != NULL;
      ags_timer_start (&self->stop_timer, AGS_FIRST_WAIT);
    }

  if (error != NULL)
    report (self, epoch, error);
  else if (ags_session_is_log (self->session))
    ags_subscription_wake (self->subscription); /* its log need not mention a change of phase */
}

/* Only a transcript that is up to date can show that the turn is still the same one. */
static void
repeat_stop (AgsControls *self)
{
  if (self->stop_owed && !self->stop_in_flight && ags_controls_is_stopping (self)
      && ags_subscription_is_caught_up (self->subscription))
    ags_fiber_start (self->cancellable, send_stop, self);
}

static void
send_command (gpointer data)
{
  const Commanding *commanding = data;
  AgsControls *self = commanding->self;
  AgsTopic topic = ags_topic_of (self->session);
  g_autoptr (GError) error = NULL;

  self->is_commanding = TRUE;
  ags_backend_command (ags_supervisor_get_backend (self->supervisor), &topic,
                       ags_execution_get_id (commanding->execution), commanding->command, &error);
  if (ags_fiber_is_cancelled ())
    return;

  /* Whatever came of it, the phase is the server's to tell. It is never sent again unasked. */
  self->is_commanding = FALSE;
  ags_subscription_retry (self->subscription);
  if (error != NULL)
    g_signal_emit_by_name (self, "problem", error->message);
  g_signal_emit_by_name (self, "acted");
}

static void
close_request (AgsControls *self, AgsPart *request, AgsPartState state)
{
  const AgsPartRecord *record = ags_part_get_record (request);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  ags_batch_put_part (
      batch,
      &(AgsPartRecord){ .id = record->id, .execution_id = record->execution_id, .state = state });
  ags_history_apply (self->history, batch);
  g_signal_emit_by_name (self, "acted");
}

static void
note_request (AgsControls *self, AgsPart *request)
{
  AgsExecution *execution = ags_keyed_list_lookup (ags_history_get_turns (self->history),
                                                   ags_part_get_record (request)->execution_id);

  if (execution != NULL)
    ags_execution_note_request (execution, request);
}

static gboolean
is_refusal (AgsPart *request, const AgsAnswer *answer)
{
  GVariant *choices = ags_part_get_record (request)->details;
  GVariantIter iter;
  const char *id;
  guint32 kind;

  if (answer->kind == AGS_PART_QUESTION)
    return answer->answers == NULL;
  if (choices == NULL)
    return FALSE;

  g_variant_iter_init (&iter, choices);
  while (g_variant_iter_next (&iter, "(&s&s&su)", &id, NULL, NULL, &kind))
    if (g_strcmp0 (id, answer->choice) == 0)
      return kind == AGS_CHOICE_REJECT;

  return FALSE;
}

static void
send_answer (gpointer data)
{
  Answering *answering = data;
  AgsControls *self = answering->self;
  g_autoptr (AgsPart) request = g_object_ref (answering->request);
  AgsPartState outcome =
      is_refusal (request, &answering->answer) ? AGS_PART_STATE_FAILED : AGS_PART_STATE_DONE;
  AgsAnswer answer = answering->answer;
  g_autofree char *choice = g_strdup (answer.choice);
  g_autofree char *reason = g_strdup (answer.reason);
  g_autoptr (GVariant) answers = answer.answers != NULL ? g_variant_ref (answer.answers) : NULL;
  g_autoptr (GError) error = NULL;
  gboolean is_gone;
  AgsTopic topic;
  guint epoch;

  ags_checkpoints_precede_answer (self->checkpoints, request);
  if (ags_fiber_is_cancelled ())
    return;

  topic = ags_topic_of (self->session);
  epoch = ags_supervisor_get_epoch (self->supervisor);
  answer = (AgsAnswer){ ags_part_get_id (request),
                        answer.kind,
                        choice,
                        answers,
                        ags_part_get_record (request)->execution_id,
                        reason };
  ags_backend_answer (ags_supervisor_get_backend (self->supervisor), &topic, &answer, &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (error == NULL)
    g_signal_emit_by_name (self, "answered", request);

  is_gone = g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE);
  if (error == NULL || is_gone)
    close_request (self, request, is_gone ? AGS_PART_STATE_CUT : outcome);
  ags_part_set_answering (request, FALSE, error != NULL && !is_gone ? error->message : NULL);
  if (error != NULL && !is_gone)
    {
      note_request (self, request);
      g_signal_emit_by_name (self, "acted");
    }

  if (is_gone)
    g_signal_emit_by_name (self, "problem", _ ("The agent was no longer waiting for this answer."));
  if (error != NULL)
    report (self, epoch, error);
}

static void
ags_controls_finalize (GObject *object)
{
  AgsControls *self = AGS_CONTROLS (object);

  g_cancellable_cancel (self->cancellable);
  ags_timer_stop (&self->stop_timer);
  g_object_unref (self->cancellable);
  g_object_unref (self->session);
  g_object_unref (self->history);
  g_object_unref (self->checkpoints);
  g_object_unref (self->subscription);
  g_object_unref (self->supervisor);
  g_free (self->stop_target);

  G_OBJECT_CLASS (ags_controls_parent_class)->finalize (object);
}

static void
ags_controls_class_init (AgsControlsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_controls_finalize;

  AGS_DERIVED_PROPERTY (klass, "can-stop", G_TYPE_BOOLEAN, can_stop);
  AGS_DERIVED_PROPERTY (klass, "stopping", G_TYPE_BOOLEAN, ags_controls_is_stopping);
  AGS_DERIVED_PROPERTY (klass, "can-steer", G_TYPE_BOOLEAN, ags_controls_can_steer);
  AGS_DERIVED_PROPERTY (klass, "commanding", G_TYPE_BOOLEAN, ags_controls_is_commanding);
  AGS_SIGNAL (klass, "acted", 0);
  AGS_SIGNAL (klass, "answering", 2, AGS_TYPE_PART, G_TYPE_STRING);
  AGS_SIGNAL (klass, "answered", 1, AGS_TYPE_PART);
  AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
}

static void
ags_controls_init (AgsControls *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsControls *
ags_controls_new (AgsSession *session, AgsHistory *history, AgsCheckpoints *checkpoints,
                  AgsSupervisor *supervisor)
{
  AgsControls *self = g_object_new (AGS_TYPE_CONTROLS, NULL);

  self->session = g_object_ref (session);
  self->history = g_object_ref (history);
  self->checkpoints = g_object_ref (checkpoints);
  self->supervisor = g_object_ref (supervisor);
  ags_timer_init (&self->stop_timer, ags_supervisor_get_clock (supervisor),
                  (AgsTimerFunc) repeat_stop, self);
  return self;
}

void
ags_controls_set_subscription (AgsControls *self, AgsSubscription *subscription)
{
  g_set_object (&self->subscription, subscription);
  AGS_WATCH (self, subscription, "caught-up", repeat_stop);
}

void
ags_controls_stop (AgsControls *self)
{
  AgsExecution *live = get_live (self);

  if (live == NULL)
    return;

  ags_set_string (&self->stop_target, ags_execution_get_id (live));
  self->stop_owed = TRUE;
  repeat_stop (self);
  g_signal_emit_by_name (self, "acted");
}

gboolean
ags_controls_is_stopping (AgsControls *self)
{
  AgsExecution *live = get_live (self);

  return live != NULL && g_strcmp0 (ags_execution_get_id (live), self->stop_target) == 0;
}

gboolean
ags_controls_can_steer (AgsControls *self)
{
  return offers (self, AGS_CAN_STEER) && can_stop (self) && !ags_controls_is_stopping (self);
}

gboolean
ags_controls_can (AgsControls *self, AgsExecution *execution, AgsCommand command)
{
  AgsPhase phase = ags_session_is_log (self->session) ? ags_execution_get_record (execution)->phase
                                                      : ags_execution_get_phase (execution);

  switch (command)
    {
    case AGS_COMMAND_PAUSE:
      return offers (self, AGS_CAN_PAUSE)
             && (phase == AGS_PHASE_PENDING || phase == AGS_PHASE_RUNNING);
    case AGS_COMMAND_RESUME:
      return offers (self, AGS_CAN_PAUSE) && phase == AGS_PHASE_PAUSED;
    case AGS_COMMAND_RUN:
      return phase == AGS_PHASE_NOT_RUN;
    default:
      return offers (self, AGS_CAN_RECOVER) && phase == AGS_PHASE_FAILED
             && execution == ags_keyed_list_get_last (ags_history_get_turns (self->history));
    }
}

void
ags_controls_command (AgsControls *self, AgsExecution *execution, AgsCommand command)
{
  if (self->is_commanding || !ags_controls_can (self, execution, command))
    return;

  /* A Stop from before the execution failed is not meant for its new run. */
  if (command == AGS_COMMAND_RECOVER || command == AGS_COMMAND_RUN)
    g_clear_pointer (&self->stop_target, g_free);

  ags_fiber_start (self->cancellable, send_command, &(Commanding){ self, execution, command });
  g_signal_emit_by_name (self, "acted");
}

gboolean
ags_controls_is_commanding (AgsControls *self)
{
  return self->is_commanding;
}

gboolean
ags_controls_takes_prompts (AgsControls *self)
{
  return ags_session_takes_prompts (self->session);
}

gboolean
ags_controls_answers_carry_reasons (AgsControls *self)
{
  return offers (self, AGS_CAN_TAKE_REASONS) || !ags_controls_takes_prompts (self);
}

void
ags_controls_answer (AgsControls *self, AgsPart *request, const AgsAnswer *answer)
{
  AgsAnswer whole = *answer;

  if (!ags_part_is_open_request (request) || ags_part_get_answering (request))
    return;

  whole.kind = ags_part_get_record (request)->kind;
  if (ags_is_empty (whole.reason) || !is_refusal (request, &whole))
    whole.reason = NULL;
  g_signal_emit_by_name (self, "answering", request, whole.reason);
  if (!ags_controls_answers_carry_reasons (self))
    whole.reason = NULL;

  ags_fiber_start (self->cancellable, send_answer, &(Answering){ self, request, whole });
  ags_part_set_answering (request, TRUE, NULL);
}

void
ags_controls_allow_granted (AgsControls *self, AgsPart *request)
{
  const char *choice =
      ags_find_choice (ags_part_get_record (request)->details, AGS_CHOICE_ALLOW_ONCE);

  ags_controls_answer (self, request, &(AgsAnswer){ .choice = choice });
  ags_part_set_granted (request);
  note_request (self, request);
}
