/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Gets one prompt at a time to its server, once: it creates the session, sends, asks after a try
 * whose outcome is unknown, and waits between tries. The outbox says whose turn it is.
 *
 * Signals:
 *   created (const char *)   The session now exists on the server, under that id.
 *   sending (AgsOutgoing *)  A try of that prompt is about to leave.
 *   arrived (AgsOutgoing *)  It has run, so the outbox can drop it.
 *   gave-up (AgsOutgoing *, AgsOutgoingState, const char *problem)  The user has to choose.
 *   ready ()                 A step or a wait is over. */

#pragma once

#include "store/ags-write.h"
#include "sync/conversation/ags-checkpoints.h"
#include "sync/link/ags-subscription.h"

G_BEGIN_DECLS

#define AGS_TYPE_COURIER (ags_courier_get_type ())
G_DECLARE_FINAL_TYPE (AgsCourier, ags_courier, AGS, COURIER, GObject)

/* @cancellable ends its requests, and is cancelled before it goes away. */
AgsCourier *ags_courier_new (AgsSession *session, AgsTranscript *transcript,
                             AgsCheckpoints *checkpoints, AgsSupervisor *supervisor,
                             AgsStore *store, GCancellable *cancellable);

/* The subscription that tells whether the server can be reached and the transcript trusted. NULL
 * until the session is restored, and after its conversation has ended. */
AgsSubscription *ags_courier_get_link (AgsCourier *self);
void ags_courier_set_link (AgsCourier *self, AgsSubscription *link);

/* Takes the next step for @prompt, if one is due. */
void ags_courier_carry (AgsCourier *self, AgsOutgoing *prompt, gboolean is_behind_a_turn);
/* The prompt that a request or a write is under way for, or NULL. */
AgsOutgoing *ags_courier_get_in_hand (AgsCourier *self);
/* Has it ignore what comes of that step, if it is for @prompt. */
void ags_courier_abandon (AgsCourier *self, AgsOutgoing *prompt);
/* Another prompt is next, with no failures to its name. */
void ags_courier_start_afresh (AgsCourier *self);

/* Waits for as long as a request that was in doubt may still be on its way to the server. */
void ags_courier_let_doubt_settle (AgsCourier *self);
/* The server answers, perhaps again. @next may be NULL. */
void ags_courier_note_answer (AgsCourier *self, AgsOutgoing *next);

G_END_DECLS
