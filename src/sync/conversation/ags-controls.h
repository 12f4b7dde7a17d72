/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Stop, and answers to requests: commands that are aimed at one thing, and never replayed blindly.
 *
 * Signals:
 *   changed ()              It began or ceased to be stopping, or an answer changed the transcript.
 *   problem (const char *)  A command had no effect, and there is no row left to say so. */

#pragma once

#include "sync/conversation/ags-history.h"
#include "sync/link/ags-subscription.h"

G_BEGIN_DECLS

#define AGS_TYPE_CONTROLS (ags_controls_get_type ())
G_DECLARE_FINAL_TYPE (AgsControls, ags_controls, AGS, CONTROLS, GObject)

AgsControls *ags_controls_new (AgsSession *session, AgsHistory *history,
                               AgsSubscription *subscription, AgsSupervisor *supervisor);

void ags_controls_stop (AgsControls *self);
gboolean ags_controls_is_stopping (AgsControls *self);

void ags_controls_command (AgsControls *self, AgsExecution *execution, AgsCommand command);
gboolean ags_controls_is_commanding (AgsControls *self);

/* @answer needs only its choice or its answers. */
void ags_controls_answer (AgsControls *self, AgsPart *request, const AgsAnswer *answer);
/* Allows it once, for a grant, without it ever being the user's to answer. */
void ags_controls_allow_granted (AgsControls *self, AgsPart *request);

G_END_DECLS
