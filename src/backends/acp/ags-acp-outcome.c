/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-outcome.h"

#include "backends/acp/ags-acp-peer.h"
#include "net/ags-json.h"

static gint64
count (JsonObject *outcome, const char *path)
{
  return CLAMP (ags_json_int (outcome, path, 0), 0, G_MAXUINT32);
}

JsonObject *
ags_acp_outcome_new_for_error (const GError *error)
{
  JsonObject *outcome = json_object_new ();

  ags_json_set_int (outcome, "error.code", ags_acp_error_get_code (error));
  ags_json_set_string (outcome, "error.message", error->message);
  return outcome;
}

AgsPhase
ags_acp_outcome_get_phase (JsonObject *outcome)
{
  if (ags_json_has (outcome, "error") || ags_json_is (outcome, "stopReason", "error")
      || ags_json_is (outcome, "stopReason", "refusal"))
    return AGS_PHASE_FAILED;
  if (ags_json_is (outcome, "stopReason", "cancelled"))
    return AGS_PHASE_CANCELLED;
  if (ags_json_is (outcome, "stopReason", "max_tokens")
      || ags_json_is (outcome, "stopReason", "max_turn_requests"))
    return AGS_PHASE_CUT_OFF;
  return AGS_PHASE_COMPLETED;
}

void
ags_acp_outcome_count_tokens (JsonObject *outcome, AgsExecutionRecord *record)
{
  record->input_tokens = count (outcome, "usage.inputTokens")
                         + count (outcome, "usage.cachedReadTokens")
                         + count (outcome, "usage.cachedWriteTokens");
  record->output_tokens = count (outcome, "usage.outputTokens");
}
