/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets each prompt of one session to run once: in order, one at a time, and only while the session
 * is idle. One that steers goes ahead of the others, and into the running turn. One that was queued
 * behind a turn or a prompt that did not go well is held for the user. The owner calls
 * ags_outbox_advance () after any change that could let one go.
 *
 * Properties: prompts.
 *
 * Signals:
 *   advanced ()  Its prompts have taken the steps that they could. */

#pragma once

#include "sync/conversation/ags-courier.h"
#include "sync/conversation/ags-history.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_RESERVATION_DROP,
  AGS_RESERVATION_SHOW, /* as it is, for the user to choose */
  AGS_RESERVATION_SEND, /* and hold those that were written before; after a Stop, show it */
} AgsReservationEnd;

#define AGS_TYPE_OUTBOX (ags_outbox_get_type ())
G_DECLARE_FINAL_TYPE (AgsOutbox, ags_outbox, AGS, OUTBOX, GObject)

AgsOutbox *ags_outbox_new (AgsSession *session, AgsHistory *history, AgsCourier *courier,
                           AgsSupervisor *supervisor, AgsStore *store);

/* Of AgsOutgoing, in the order written. They belong after the transcript. */
AgsKeyedList *ags_outbox_get_prompts (AgsOutbox *self);
/* The prompt that goes next or is on its way, or NULL. */
AgsOutgoing *ags_outbox_get_next (AgsOutbox *self);

/* The last prompt that arrived, as it was sent, if that is what began @execution; or NULL. */
AgsOutgoing *ags_outbox_get_delivered (AgsOutbox *self, AgsExecution *execution);
void ags_outbox_forget_delivered (AgsOutbox *self);

void ags_outbox_restore (AgsOutbox *self, GPtrArray *prompts);
void ags_outbox_advance (AgsOutbox *self);

/* For fibers that hold the outbox and are never cancelled. Adds the prompt once it is on disk, in
 * one transaction with @write, which it takes. */
gboolean ags_outbox_add (AgsOutbox *self, const char *text, GVariant *options,
                         GVariant *attachments, gboolean steers, AgsWrite *write, GError **error);
/* Returns a prompt that is on disk alone, in a @state that needs a choice, until the next call. */
AgsOutgoing *ags_outbox_reserve (AgsOutbox *self, const char *text, GVariant *options,
                                 AgsOutgoingState state);
void ags_outbox_end_reservation (AgsOutbox *self, AgsOutgoing *prompt, AgsReservationEnd end);
/* Or holds a reservation. */
gboolean ags_outbox_is_adding (AgsOutbox *self);

/* For a prompt that needs a choice. */
void ags_outbox_resend (AgsOutbox *self, AgsOutgoing *prompt);
/* Gives the prompts that have not left, and have @from for that option, @to in its place. */
void ags_outbox_change_option (AgsOutbox *self, const char *key, const char *from, const char *to);
/* For one that is queued, if the turn can be steered. */
void ags_outbox_steer (AgsOutbox *self, AgsOutgoing *prompt);
/* For one that needs a choice or can be withdrawn. It never goes from now on, and leaves the list
 * once it has left the disk. To edit it, put its text in the composer first. */
void ags_outbox_remove (AgsOutbox *self, AgsOutgoing *prompt);
/* The user has stopped the live turn: holds all that was written before. */
void ags_outbox_note_stop (AgsOutbox *self);
/* Likewise for a stop that makes way for a reserved prompt: it holds only those in the list. */
void ags_outbox_note_own_stop (AgsOutbox *self);

G_END_DECLS
