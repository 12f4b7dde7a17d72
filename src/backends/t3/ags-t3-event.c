/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-event.h"

#include "backends/t3/ags-t3-activity.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

/* A prompt during a turn is answered within it. Before any output, a snapshot could not tell that
 * it joined one, so there it takes the turn over. */
static void
take_live_prompt (AgsT3Turns *turns, JsonObject *message, AgsBatch *batch)
{
  gboolean is_running = turns->phase == AGS_PHASE_RUNNING;
  gboolean joins = is_running && turns->has_output;
  gint64 time = ags_json_date (message, "createdAt");

  if (!joins && (is_running || turns->phase == AGS_PHASE_PENDING))
    {
      ags_t3_turns_set_phase (turns, is_running ? AGS_PHASE_COMPLETED : AGS_PHASE_INTERRUPTED, time,
                              batch);
      ags_set_string (&turns->turn, "");
    }

  ags_t3_turns_take_prompt (turns, message, joins, batch);
  if (is_running)
    ags_t3_turns_set_phase (turns, AGS_PHASE_RUNNING, time, batch);
}

static gboolean
take_delta (AgsT3Turns *turns, JsonObject *message, AgsBatch *batch)
{
  const char *id = ags_t3_get_message_id (message);
  const char *text = ags_json_string (message, "text") ?: "";
  const char *execution = ags_t3_turns_place (turns, ags_json_string (message, "turnId"), batch);

  /* Text that the server held back comes after the end of its turn, which has closed our part. */
  if (turns->phase == AGS_PHASE_COMPLETED || !g_str_equal (execution, turns->execution))
    return FALSE;

  if (!g_str_equal (id, turns->message))
    ags_t3_end_retry (execution, batch);
  if (ags_set_string (&turns->message, id))
    ags_batch_put_part (batch, &(AgsPartRecord){
                                   .id = id,
                                   .execution_id = execution,
                                   .kind = AGS_PART_TEXT,
                                   .state = AGS_PART_STATE_ACTIVE,
                                   .started_at = ags_json_date (message, "createdAt"),
                               });
  turns->has_output = TRUE;
  ags_batch_append_text (batch, execution, id, text);
  return TRUE;
}

static gboolean
take_message (AgsT3Turns *turns, JsonObject *message, AgsBatch *batch)
{
  if (ags_json_is (message, "role", "user"))
    take_live_prompt (turns, message, batch);
  else if (ags_json_boolean (message, "streaming"))
    return take_delta (turns, message, batch);
  else
    ags_t3_turns_take_reply (turns, message, batch);

  return TRUE;
}

gboolean
ags_t3_take_event (AgsT3Turns *turns, JsonObject *event, AgsBatch *batch)
{
  JsonObject *payload = ags_json_object (event, "payload");

  if (ags_json_is (event, "type", "thread.reverted")
      || (ags_json_is (event, "type", "thread.message-sent")
          && !take_message (turns, payload, batch)))
    return FALSE;

  if (ags_json_is (event, "type", "thread.session-set"))
    ags_t3_turns_take_session (turns, ags_json_object (payload, "session"), batch);
  else if (ags_json_is (event, "type", "thread.activity-appended"))
    ags_t3_take_activity (turns, ags_json_object (payload, "activity"), batch);
  else if (ags_json_is (event, "type", "thread.proposed-plan-upserted"))
    ags_t3_turns_take_plan (turns, ags_json_object (payload, "proposedPlan"), batch);
  else if (ags_json_is (event, "type", "thread.turn-diff-completed"))
    ags_t3_turns_take_checkpoint (turns, payload, batch);

  turns->sequence = ags_json_int (event, "sequence", turns->sequence);
  return TRUE;
}
