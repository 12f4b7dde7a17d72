/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The requests that get one prompt to its server, and what follows from each answer. */

#include "config.h"

#include "sync/conversation/ags-outbox-private.h"

#include <glib/gi18n.h>

#include "net/ags-error.h"
#include "sync/link/ags-timing.h"

/* How often the server itself may fail a prompt, or lose it, before the user is asked. */
#define MAX_SERVER_FAILURES 3

static AgsPromptRecord
describe (AgsOutgoing *prompt)
{
  const AgsOutgoingRecord *record = record_of (prompt);

  return (AgsPromptRecord){ record->id,      record->text,        record->after, record->receipt,
                            record->options, record->attachments, record->steers };
}

static void
take_in_hand (AgsOutbox *self, AgsOutgoing *prompt)
{
  self->in_hand = g_object_ref (prompt);
  self->generation = ags_supervisor_get_generation (self->supervisor);
}

/* Ends the step under way. Returns its prompt, if that is still ours to deal with. */
static AgsOutgoing *
let_go (AgsOutbox *self)
{
  g_autoptr (AgsOutgoing) prompt = g_steal_pointer (&self->in_hand);

  return holds (self, prompt) ? prompt : NULL;
}

static void
handle_failure (AgsOutbox *self, AgsOutgoing *prompt, const GError *error)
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
          ags_outbox_give_up (
              self, prompt, is_under_way (prompt) ? AGS_OUTGOING_UNCONFIRMED : AGS_OUTGOING_FAILED,
              error->message);
          return;
        }
    }

  wait = ags_policy_get_wait (policy, self->n_failures++, 0, ags_clock_get_random (clock));
  wait = MAX (wait, ags_error_get_retry_after (error));
  ags_timer_start (&self->pause, record_of (prompt)->in_doubt
                                     ? MAX (wait, ags_outbox_get_settling_time (self))
                                     : wait);

  if (record_of (prompt)->state != AGS_OUTGOING_SENT)
    ags_outgoing_set_state (
        prompt, record_of (prompt)->in_doubt ? AGS_OUTGOING_SENDING : AGS_OUTGOING_WAITING,
        error->message);
  ags_outbox_save (self, prompt);

  ags_supervisor_report (self->supervisor, self->generation, error);
  if (is_forgotten || ags_error_is_transport (error))
    ags_subscription_wake (self->link);
}

static void
mark_sent (AgsOutbox *self, AgsOutgoing *prompt)
{
  self->n_failures = 0;
  ags_outgoing_set_in_doubt (prompt, FALSE);
  ags_outgoing_set_state (prompt, AGS_OUTGOING_SENT, NULL);
  ags_outbox_save (self, prompt);
}

static void
sent (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsOutbox *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autofree char *receipt = ags_backend_send_finish (AGS_BACKEND (source), result, &error);
  AgsOutgoing *prompt;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  prompt = let_go (self);
  if (prompt != NULL && error == NULL)
    {
      ags_outgoing_set_receipt (prompt, receipt);
      mark_sent (self, prompt);
    }
  else if (prompt != NULL && g_error_matches (error, AGS_ERROR, AGS_ERROR_UNASKED))
    {
      ags_outgoing_set_in_doubt (prompt, FALSE);
      ags_outbox_give_up (self, prompt, AGS_OUTGOING_UNASKED, error->message);
    }
  else if (prompt != NULL)
    {
      ags_outgoing_set_in_doubt (prompt, ags_error_is_doubtful (error));
      handle_failure (self, prompt, error);
      /* Its execution may exist all the same, and no stream is open to say so. */
      if (ags_subscription_get_state (self->link) == AGS_SUBSCRIPTION_COMPLETE)
        ags_subscription_wake (self->link);
    }

  ags_outbox_advance (self);
}

static void
wait_for_disk (AgsOutbox *self, AgsOutgoing *prompt)
{
  ags_outgoing_set_state (prompt, AGS_OUTGOING_QUEUED, NULL);
  ags_timer_start (&self->pause, AGS_FIRST_WAIT);
}

static void
doubt_saved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsOutbox *self = user_data;
  g_autoptr (GError) error = NULL;
  AgsOutgoing *prompt;

  ags_write_commit_finish (AGS_STORE (source), result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  if (error == NULL && holds (self, self->in_hand))
    {
      AgsTopic topic = ags_topic_of (self->session);
      AgsPromptRecord record = describe (self->in_hand);

      g_signal_emit_by_name (self, "sending", self->in_hand);
      ags_backend_send_async (ags_supervisor_get_backend (self->supervisor), &topic, &record,
                              self->cancellable, sent, self);
      return;
    }

  prompt = let_go (self);
  if (prompt != NULL)
    {
      ags_outgoing_set_in_doubt (prompt, FALSE);
      if (error != NULL && g_error_matches (error, AGS_STORE_ERROR, AGS_STORE_ERROR_INVALID))
        ags_outbox_give_up (self, prompt, AGS_OUTGOING_FAILED, error->message);
      else
        {
          wait_for_disk (self, prompt);
          /* The store names the cause for as long as it owes this. */
          ags_outbox_save (self, prompt);
        }
    }
  ags_outbox_advance (self);
}

/* The doubt reaches the disk before the request leaves, in case we are killed in between. */
void
ags_outbox_send (AgsOutbox *self, AgsOutgoing *prompt)
{
  if (ags_store_is_behind (self->store))
    {
      wait_for_disk (self, prompt);
      return;
    }

  take_in_hand (self, prompt);
  if (!ags_outgoing_get_echoed (prompt))
    ags_outgoing_set_after (prompt, get_last_execution_id (self));
  /* Looked for by an earlier try's receipt, this one would never be found. */
  ags_outgoing_set_receipt (prompt, NULL);
  ags_outgoing_set_in_doubt (prompt, TRUE);
  ags_outgoing_set_state (prompt, AGS_OUTGOING_SENDING, NULL);
  self->confirmation_due = FALSE;
  ags_write_commit_once (ags_outbox_new_write (self, prompt), self->store, self->cancellable,
                         doubt_saved, self);
}

static void
handle_absence (AgsOutbox *self, AgsOutgoing *prompt)
{
  g_autofree char *problem = g_strdup (record_of (prompt)->problem);

  if (record_of (prompt)->state == AGS_OUTGOING_SENT)
    {
      self->n_server_failures++;
      g_free (problem);
      problem = g_strdup (_ ("The server accepted this message, but did not run it."));
    }

  ags_outgoing_set_in_doubt (prompt, FALSE);
  if (self->n_server_failures >= MAX_SERVER_FAILURES)
    ags_outbox_give_up (self, prompt, AGS_OUTGOING_FAILED, problem);
  else
    {
      ags_outgoing_set_state (prompt, AGS_OUTGOING_WAITING, problem);
      ags_outbox_save (self, prompt);
    }
}

static void
handle_arrival (AgsOutbox *self, AgsOutgoing *prompt, AgsArrival arrival)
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
      ags_outbox_give_up (self, prompt, AGS_OUTGOING_UNCONFIRMED, NULL);
    }
  else if (ags_outgoing_get_echoed (prompt) || has_run)
    ags_outbox_drop (self, prompt);
  else
    mark_sent (self, prompt);
}

static void
looked_up (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsOutbox *self = user_data;
  g_autoptr (GError) error = NULL;
  AgsOutgoing *prompt;
  AgsArrival arrival;

  ags_backend_find_prompt_finish (AGS_BACKEND (source), result, &arrival, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  prompt = let_go (self);
  self->confirmation_due = error != NULL;
  if (prompt != NULL && error != NULL)
    handle_failure (self, prompt, error);
  else if (prompt != NULL)
    handle_arrival (self, prompt, arrival);

  ags_outbox_advance (self);
}

void
ags_outbox_look_up (AgsOutbox *self, AgsOutgoing *prompt)
{
  AgsTopic topic = ags_topic_of (self->session);
  AgsPromptRecord record = describe (prompt);

  take_in_hand (self, prompt);
  ags_backend_find_prompt_async (ags_supervisor_get_backend (self->supervisor), &topic, &record,
                                 self->cancellable, looked_up, self);
}

static void
created (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsOutbox *self = user_data;
  g_autoptr (GError) error = NULL;
  AgsOutgoing *prompt;

  g_free (ags_backend_create_session_finish (AGS_BACKEND (source), result, &error));
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  prompt = let_go (self);
  if (error == NULL)
    {
      self->n_failures = 0;
      g_signal_emit_by_name (self, "created");
    }
  else if (prompt != NULL)
    handle_failure (self, prompt, error);

  ags_outbox_advance (self);
}

void
ags_outbox_create_session (AgsOutbox *self, AgsOutgoing *prompt)
{
  AgsTopic topic = ags_topic_of (self->session);

  take_in_hand (self, prompt);
  if (!is_under_way (prompt))
    ags_outgoing_set_state (prompt, AGS_OUTGOING_SENDING, NULL);
  ags_backend_create_session_async (ags_supervisor_get_backend (self->supervisor), &topic,
                                    self->cancellable, created, self);
}
