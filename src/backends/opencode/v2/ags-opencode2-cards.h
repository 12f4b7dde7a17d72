/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The open requests of a session and its sub-agents, as parts of the turn that runs. This does no
 * I/O. */

#pragma once

#include "backends/opencode/ags-opencode-activity.h"
#include "backends/opencode/ags-opencode-tools.h"

#include <json-glib/json-glib.h>

G_BEGIN_DECLS

/* The id of a choice is one of these, a space, and the id of the session that asks. */
#define AGS_OPENCODE2_ALLOW "once"
#define AGS_OPENCODE2_REJECT "reject"
#define AGS_OPENCODE2_SKIP "skip"

typedef struct _AgsOpencode2Cards AgsOpencode2Cards;

/* The arguments must outlive it. @rejected has the ids of requests that a Stop has answered. */
AgsOpencode2Cards *ags_opencode2_cards_new (AgsOpencodeActivity *activity, const char *session_id,
                                            GHashTable *rejected);
void ags_opencode2_cards_free (AgsOpencode2Cards *self);

/* Closes the card that @event answers, if it does. */
void ags_opencode2_cards_apply (AgsOpencode2Cards *self, JsonObject *event, AgsBatch *batch);
/* Puts those that are open, and closes those that no longer are. @step is the session's latest, or
 * NULL, and @since a time from before them all. */
void ags_opencode2_cards_show (AgsOpencode2Cards *self, const AgsOpencodePlace *place,
                               JsonObject *step, gint64 since);

G_END_DECLS
