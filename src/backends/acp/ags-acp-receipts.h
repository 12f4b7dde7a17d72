/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-replay.h"

G_BEGIN_DECLS

/* What is known of where a session’s prompts have got to. Only its latest can be in doubt. */

typedef struct
{
  char *sent_id;        /* of the last that began a turn */
  char *tried_id;       /* of one that has left, and of which we have heard nothing */
  gboolean is_complete; /* a journal has told us of the earlier runs of the app */
  AgsAcpReplay *replay; /* the last that brought news */
} AgsAcpReceipts;

void ags_acp_receipts_clear (AgsAcpReceipts *self);
void ags_acp_receipts_save (AgsAcpReceipts *self, GVariantDict *memo);
void ags_acp_receipts_load (AgsAcpReceipts *self, GVariantDict *memo);

void ags_acp_receipts_note_leaving (AgsAcpReceipts *self, const char *id);
/* Of the one that has left. With no @error, it has begun a turn. */
void ags_acp_receipts_note_outcome (AgsAcpReceipts *self, const GError *error);
/* Takes @replay. */
void ags_acp_receipts_note_replay (AgsAcpReceipts *self, AgsAcpReplay *replay);

/* Without asking the agent. */
AgsArrival ags_acp_receipts_find (AgsAcpReceipts *self, const char *id);
/* If a replay has told of @prompt, the batch that ties it to that turn; else NULL. */
AgsBatch *ags_acp_receipts_find_in_replay (AgsAcpReceipts *self, const AgsPromptRecord *prompt);

G_END_DECLS
