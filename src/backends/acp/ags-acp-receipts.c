/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-receipts.h"

#include "backends/acp/ags-acp-memo.h"
#include "base/ags-util.h"
#include "net/ags-error.h"

void
ags_acp_receipts_clear (AgsAcpReceipts *self)
{
  g_clear_pointer (&self->sent_id, g_free);
  g_clear_pointer (&self->tried_id, g_free);
  g_clear_pointer (&self->replay, ags_acp_replay_free);
}

void
ags_acp_receipts_save (AgsAcpReceipts *self, GVariantDict *memo)
{
  ags_acp_memo_set_string (memo, "sent", self->sent_id);
  ags_acp_memo_set_string (memo, "tried", self->tried_id);
}

void
ags_acp_receipts_load (AgsAcpReceipts *self, GVariantDict *memo)
{
  ags_acp_receipts_clear (self);
  self->sent_id = ags_acp_memo_dup_string (memo, "sent");
  self->tried_id = ags_acp_memo_dup_string (memo, "tried");
  self->is_complete = TRUE;
}

void
ags_acp_receipts_note_leaving (AgsAcpReceipts *self, const char *id)
{
  /* No turn that the agent has told of can be this prompt’s. */
  ags_acp_receipts_note_replay (self, NULL);
  ags_set_string (&self->tried_id, id);
}

void
ags_acp_receipts_note_outcome (AgsAcpReceipts *self, const GError *error)
{
  if (error == NULL)
    ags_set_string (&self->sent_id, self->tried_id);
  if (error == NULL || !ags_error_is_doubtful (error))
    g_clear_pointer (&self->tried_id, g_free);
}

void
ags_acp_receipts_note_replay (AgsAcpReceipts *self, AgsAcpReplay *replay)
{
  g_clear_pointer (&self->replay, ags_acp_replay_free);
  self->replay = replay;
}

AgsArrival
ags_acp_receipts_find (AgsAcpReceipts *self, const char *id)
{
  if (g_strcmp0 (id, self->sent_id) == 0)
    return AGS_ARRIVAL_YES;
  return self->is_complete && g_strcmp0 (id, self->tried_id) != 0 ? AGS_ARRIVAL_NO
                                                                  : AGS_ARRIVAL_UNKNOWN;
}

AgsBatch *
ags_acp_receipts_find_in_replay (AgsAcpReceipts *self, const AgsPromptRecord *prompt)
{
  gboolean is_answered;
  const char *id =
      self->replay != NULL ? ags_acp_replay_find_prompt (self->replay, prompt, &is_answered) : NULL;
  AgsBatch *batch;

  if (id == NULL)
    return NULL;

  ags_set_string (&self->sent_id, prompt->id);
  batch = ags_batch_new (AGS_BATCH_LIVE);
  ags_batch_put_execution (
      batch,
      &(AgsExecutionRecord){ .id = id,
                             .prompt_id = prompt->id,
                             .phase = is_answered ? AGS_PHASE_UNKNOWN : AGS_PHASE_INTERRUPTED });
  return batch;
}
