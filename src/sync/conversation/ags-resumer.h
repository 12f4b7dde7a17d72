/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Takes up a session’s last turn after it failed, was interrupted or was cut off. If nothing came
 * of its prompt, that can be repeated; otherwise the agent can be asked to continue. Either is a
 * prompt like any other, which leaves the draft and the held prompts alone.
 *
 * Properties: can-repeat, can-continue.
 *
 * Signals:
 *   acted ()                Its prompt is in the outbox, or could not be put there.
 *   problem (const char *)  Why not. */

#pragma once

#include "sync/conversation/ags-agent-setup.h"

G_BEGIN_DECLS

typedef enum
{
  AGS_RESUME_NONE,
  AGS_RESUME_REPEAT,
  AGS_RESUME_CONTINUE,
} AgsResume;

#define AGS_TYPE_RESUMER (ags_resumer_get_type ())
G_DECLARE_FINAL_TYPE (AgsResumer, ags_resumer, AGS, RESUMER, GObject)

AgsResumer *ags_resumer_new (AgsSession *session, AgsTranscript *transcript, AgsOutbox *outbox,
                             AgsCourier *courier, AgsAgentSetup *setup);

/* For after any change in the session but a delta. */
void ags_resumer_follow (AgsResumer *self);

/* Does nothing unless that is what is on offer now, and for that very turn. */
void ags_resumer_resume (AgsResumer *self, const char *execution_id, AgsResume way);

G_END_DECLS
