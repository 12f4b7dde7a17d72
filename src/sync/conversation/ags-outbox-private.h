/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Shared by the outbox, which decides what goes when, and its requests, which see that through. */

#pragma once

#include "sync/conversation/ags-outbox.h"

G_BEGIN_DECLS

struct _AgsOutbox
{
  GObject parent_instance;

  AgsSession *session;
  AgsHistory *history;
  AgsTranscript *transcript; /* the history's */
  AgsSupervisor *supervisor;
  AgsStore *store;
  AgsSubscription *link;
  GSignalGroup *link_signals;
  GCancellable *cancellable;

  AgsKeyedList *prompts;
  char *stopped; /* the execution that the user last stopped */

  /* The one request or write under way. Its prompt may leave the list meanwhile. */
  AgsOutgoing *in_hand;
  guint generation;

  /* Of the prompt that goes next. */
  guint n_failures;
  guint n_server_failures;
  gboolean confirmation_due;
  gboolean awaits_turn; /* it has been sent to steer a turn that still runs */
  AgsTimer pause;
};

static inline const AgsOutgoingRecord *
record_of (AgsOutgoing *prompt)
{
  return ags_outgoing_get_record (prompt);
}

static inline gboolean
holds (AgsOutbox *self, AgsOutgoing *prompt)
{
  return ags_keyed_list_lookup (self->prompts, ags_outgoing_get_id (prompt)) == prompt;
}

static inline gboolean
is_under_way (AgsOutgoing *prompt)
{
  return record_of (prompt)->in_doubt || record_of (prompt)->state == AGS_OUTGOING_SENT;
}

static inline const char *
get_last_execution_id (AgsOutbox *self)
{
  AgsExecution *last = ags_keyed_list_get_last (ags_transcript_get_executions (self->transcript));

  return last != NULL ? ags_execution_get_id (last) : NULL;
}

gint64 ags_outbox_get_settling_time (AgsOutbox *self);
AgsWrite *ags_outbox_new_write (AgsOutbox *self, AgsOutgoing *prompt);
void ags_outbox_save (AgsOutbox *self, AgsOutgoing *prompt);
void ags_outbox_drop (AgsOutbox *self, AgsOutgoing *prompt);
/* Hands it to the user, and holds those behind it. */
void ags_outbox_give_up (AgsOutbox *self, AgsOutgoing *prompt, AgsOutgoingState state,
                         const char *problem);

/* Each takes the prompt in hand, and advances the outbox when it has its answer. */
void ags_outbox_create_session (AgsOutbox *self, AgsOutgoing *prompt);
void ags_outbox_send (AgsOutbox *self, AgsOutgoing *prompt);
void ags_outbox_look_up (AgsOutbox *self, AgsOutgoing *prompt);

G_END_DECLS
