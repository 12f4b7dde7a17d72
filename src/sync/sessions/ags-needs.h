/* SPDX-License-Identifier: GPL-3.0-or-later */

/* What one session needs of the user, whether or not a window shows it. The session is followed
 * for as long as this lasts. Emits "changed" whenever an answer below may have, and passes on
 * its conversation’s "problem" (const char *). */

#pragma once

#include "sync/ags-engine.h"

G_BEGIN_DECLS

#define AGS_TYPE_NEEDS (ags_needs_get_type ())
G_DECLARE_FINAL_TYPE (AgsNeeds, ags_needs, AGS, NEEDS, GObject)

/* NULL unless its server is online: this starts none. */
AgsNeeds *ags_needs_new (AgsEngine *engine, AgsSession *session);

AgsConversation *ags_needs_get_conversation (AgsNeeds *self);
/* Whether the server has said, or has failed to. */
gboolean ags_needs_are_known (AgsNeeds *self);
/* The turn that the requests are in, or NULL. */
AgsExecution *ags_needs_get_execution (AgsNeeds *self);
/* The AgsParts that wait for an answer, oldest first. None while what we hold may be stale. */
GPtrArray *ags_needs_list_requests (AgsNeeds *self);
/* Why its last turn failed, or NULL. */
const char *ags_needs_get_failure (AgsNeeds *self);

G_END_DECLS
