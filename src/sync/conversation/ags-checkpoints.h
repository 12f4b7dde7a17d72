/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-transcript.h"
#include "sync/conversation/ags-workplace.h"

G_BEGIN_DECLS

/* When a session’s checkpoints are taken: before and after each turn, around each wait for the
 * user, and after each tool that may have written. Without a checkout it does nothing. */

#define AGS_TYPE_CHECKPOINTS (ags_checkpoints_get_type ())
G_DECLARE_FINAL_TYPE (AgsCheckpoints, ags_checkpoints, AGS, CHECKPOINTS, GObject)

AgsCheckpoints *ags_checkpoints_new (AgsSession *session, AgsTranscript *transcript,
                                     AgsWorkplace *workplace);

/* Call after any change. @is_current is of the transcript; @awaits_turn, whether a prompt is on its
 * way. It is cheap if nothing but text has changed. */
void ags_checkpoints_follow (AgsCheckpoints *self, gboolean is_current, gboolean awaits_turn);
/* No more news will come. */
void ags_checkpoints_end (AgsCheckpoints *self);

/* For fibers. Each waits for the checkpoint that is due, but never for long: a turn that goes
 * ahead without one has changes that are nobody’s for sure. The first fails, with no doubt, if the
 * link is lost. */
gboolean ags_checkpoints_precede_prompt (AgsCheckpoints *self, GError **error);
void ags_checkpoints_precede_answer (AgsCheckpoints *self, AgsPart *request);
/* Until what they cover is known. */
void ags_checkpoints_catch_up (AgsCheckpoints *self);

/* Whether they hold all that this execution changed; with @and_later, all that the later ones did
 * too. For an @execution_id of NULL, all that the session did. */
gboolean ags_checkpoints_cover (AgsCheckpoints *self, const char *execution_id, gboolean and_later);

G_END_DECLS
