/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The prompts that a server has stored and not yet taken up. Each is an execution after all others:
 * pending while the session is at work, and otherwise parked. This does no I/O. */

#pragma once

#include "model/ags-batch.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

typedef struct _AgsOpencode2Inbox AgsOpencode2Inbox;

typedef struct
{
  gboolean is_busy;
  gboolean has_sub_agents;   /* at work */
  gboolean awaits_expansion; /* the latest turn does */
} AgsOpencode2Outlook;

AgsOpencode2Inbox *ags_opencode2_inbox_new (void);
void ags_opencode2_inbox_free (AgsOpencode2Inbox *self);

/* Of any type. One that is @fresh is about to wake its session. */
void ags_opencode2_inbox_add (AgsOpencode2Inbox *self, JsonObject *message, gboolean is_fresh);
/* NULL if it does not hold it. */
JsonObject *ags_opencode2_inbox_get (AgsOpencode2Inbox *self, const char *id);
/* For one that has become a turn: the others move behind it. So they do if it never held that. */
void ags_opencode2_inbox_promote (AgsOpencode2Inbox *self, const char *id, AgsBatch *batch);
/* For one that has not. NULL removes them all. */
void ags_opencode2_inbox_remove (AgsOpencode2Inbox *self, const char *id, AgsBatch *batch);
/* Nothing is about to wake the session any more. */
void ags_opencode2_inbox_park (AgsOpencode2Inbox *self);

/* Puts what has changed. Returns the id of the slash command that a sub-agent is running, if any.
 */
const char *ags_opencode2_inbox_show (AgsOpencode2Inbox *self, AgsOpencode2Outlook outlook,
                                      AgsBatch *batch);
/* Whether it shows any as pending or running. */
gboolean ags_opencode2_inbox_is_live (AgsOpencode2Inbox *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsOpencode2Inbox, ags_opencode2_inbox_free)

G_END_DECLS
