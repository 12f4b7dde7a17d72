/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stop, and answers to requests: commands that are aimed at one thing, and never replayed blindly.
 *
 * Properties: can-stop, stopping, can-steer, commanding.
 *
 * Signals:
 *   acted ()                A command has left or been answered, which may have changed the turn.
 *   answering (AgsPart, const char *)  An answer sets out. A refusal may have a reason.
 *   answered (AgsPart)      The server has taken it, and the request is about to close.
 *   problem (const char *)  A command had no effect, and there is no row left to say so. */

#pragma once

#include "sync/conversation/ags-checkpoints.h"
#include "sync/conversation/ags-history.h"
#include "sync/link/ags-subscription.h"

G_BEGIN_DECLS

#define AGS_TYPE_CONTROLS (ags_controls_get_type ())
G_DECLARE_FINAL_TYPE (AgsControls, ags_controls, AGS, CONTROLS, GObject)

AgsControls *ags_controls_new (AgsSession *session, AgsHistory *history,
                               AgsCheckpoints *checkpoints, AgsSupervisor *supervisor);
/* The one that follows the session. Any before it has been stopped. */
void ags_controls_set_subscription (AgsControls *self, AgsSubscription *subscription);

/* Of the execution that is live now. For the user's Stop, see ags_conversation_stop (). */
void ags_controls_stop (AgsControls *self);
gboolean ags_controls_is_stopping (AgsControls *self);
gboolean ags_controls_can_steer (AgsControls *self);

/* Whether the server has the command, and the phase allows it. */
gboolean ags_controls_can (AgsControls *self, AgsExecution *execution, AgsCommand command);
/* One at a time. */
void ags_controls_command (AgsControls *self, AgsExecution *execution, AgsCommand command);
gboolean ags_controls_is_commanding (AgsControls *self);

gboolean ags_controls_takes_prompts (AgsControls *self);
/* Otherwise a refusal’s reason is left out of the answer. */
gboolean ags_controls_answers_carry_reasons (AgsControls *self);

/* @answer needs only its choice and reason, or its answers. Progress and failure show on @request.
 */
void ags_controls_answer (AgsControls *self, AgsPart *request, const AgsAnswer *answer);
/* Allows it once, for a grant, without it ever being the user's to answer. */
void ags_controls_allow_granted (AgsControls *self, AgsPart *request);

G_END_DECLS
