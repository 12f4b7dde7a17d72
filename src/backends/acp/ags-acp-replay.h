/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <json-glib/json-glib.h>

#include "backends/acp/ags-acp-ledger.h"
#include "backends/acp/ags-acp-profile.h"

G_BEGIN_DECLS

/* An agent’s retelling of a session. Agents drop, invent and relabel messages in it, so all that
 * counts is what follows the last turn that we know. It does no I/O. */

typedef struct _AgsAcpReplay AgsAcpReplay;

/* It copies what it needs of @ledger. */
AgsAcpReplay *ags_acp_replay_new (const AgsAcpProfile *profile, const AgsAcpLedger *ledger,
                                  gboolean is_v2, const char *folder);
void ags_acp_replay_free (AgsAcpReplay *self);

void ags_acp_replay_read (AgsAcpReplay *self, JsonObject *update);
/* Once, on any thread. A snapshot of the turns that are new, and of the ledger’s tail. */
AgsBatch *ags_acp_replay_finish (AgsAcpReplay *self);

/* The rest is for after that. */
void ags_acp_replay_enter (AgsAcpReplay *self, AgsAcpLedger *ledger);
guint ags_acp_replay_count_new (AgsAcpReplay *self);
/* The id of the first new turn that is for @prompt and after its execution, or NULL. */
const char *ags_acp_replay_find_prompt (AgsAcpReplay *self, const AgsPromptRecord *prompt,
                                        gboolean *is_answered);
/* What a fork before that turn is made at, or NULL. */
const char *ags_acp_replay_get_fork_point (AgsAcpReplay *self, const char *id);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsAcpReplay, ags_acp_replay_free)

G_END_DECLS
