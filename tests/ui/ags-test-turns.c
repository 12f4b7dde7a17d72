/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-turns.h"

void
ags_test_put_turn (AgsTranscript *transcript, const char *id, AgsPhase phase)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = id, .phase = phase });
  ags_transcript_apply (transcript, batch);
}

AgsPart *
ags_test_put_part (AgsTranscript *transcript, AgsPartRecord record)
{
  AgsExecution *turn = ags_keyed_list_get_last (ags_transcript_get_executions (transcript));

  ags_execution_put_part (turn, &record, NULL);
  return ags_keyed_list_lookup (ags_execution_get_parts (turn), record.id);
}

void
ags_test_prepend_turns (AgsTranscript *transcript, guint first, guint last, gboolean more)
{
  g_autoptr (GPtrArray) turns = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = first; i <= last; i++)
    {
      g_autofree char *prompt = g_strdup_printf ("Prompt %u", i);
      g_autofree char *reply = g_strdup_printf ("Reply %u", i);
      AgsExecution *turn =
          ags_execution_new (&(AgsExecutionRecord){ .id = prompt, .phase = AGS_PHASE_COMPLETED });

      ags_execution_put_part (
          turn, &(AgsPartRecord){ .id = "prompt", .kind = AGS_PART_PROMPT, .text = prompt }, NULL);
      ags_execution_put_part (
          turn, &(AgsPartRecord){ .id = "reply", .kind = AGS_PART_TEXT, .text = reply }, NULL);
      g_ptr_array_add (turns, turn);
    }

  ags_transcript_prepend_stored (transcript, turns, more);
}

AgsOutgoing *
ags_test_add_outgoing (AgsKeyedList *outbox, const char *text, AgsOutgoingState state)
{
  g_autoptr (AgsOutgoing) outgoing = ags_outgoing_new (
      &(AgsOutgoingRecord){ .id = (char *) text, .text = (char *) text, .state = state });

  ags_keyed_list_append (outbox, outgoing);
  return outgoing;
}
