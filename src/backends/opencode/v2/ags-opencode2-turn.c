/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v2/ags-opencode2-turn.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/v2/ags-opencode2-message.h"
#include "backends/opencode/v2/ags-opencode2-records.h"
#include "backends/opencode/v2/ags-opencode2-step.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

/* A prompt that steers a turn enters straight after a step. One after a crash takes longer. */
#define HANDOVER_MS 2000

struct _AgsOpencode2Turn
{
  const char *folder;
  AgsExecutionRecord record; /* as the messages tell it */
  AgsPhase shown;            /* unknown while the record has news */

  JsonObject *step;
  JsonObject *compaction; /* the latest */
  gint64 time;
  char *retry_id;
  gboolean awaits_expansion;
};

static void
set_message (JsonObject **member, JsonObject *message)
{
  g_clear_pointer (member, json_object_unref);
  *member = json_object_ref (message);
}

static void
put_state (AgsOpencode2Turn *self, const char *id, AgsPartState state, AgsBatch *batch)
{
  ags_batch_put_part (
      batch, &(AgsPartRecord){ .id = id, .execution_id = self->record.id, .state = state });
}

static void
add_usage (AgsOpencode2Turn *self, JsonObject *message)
{
  self->record.input_tokens += ags_opencode_message_count_input (message);
  self->record.output_tokens += ags_opencode_message_count_output (message);
  self->record.cost += ags_json_double (message, "cost", 0);
  self->shown = AGS_PHASE_UNKNOWN;
}

static void
set_phase (AgsOpencode2Turn *self, AgsPhase phase, gint64 ended_at)
{
  self->record.phase = phase;
  self->record.ended_at = ended_at;
  self->record.phase_is_assumed = FALSE;
  self->shown = AGS_PHASE_UNKNOWN;
}

/* Only the latest reason is worth a row. */
static void
show_retry (AgsOpencode2Turn *self, AgsBatch *batch)
{
  gint64 time = ags_json_int (self->step, "retry.at", 0);
  g_autofree char *id = g_strdup_printf ("retry-%" G_GINT64_FORMAT, time);
  g_autofree char *text = NULL;

  if (time == 0)
    {
      put_state (self, self->retry_id, AGS_PART_STATE_DONE, batch);
      return;
    }

  if (g_strcmp0 (id, self->retry_id) != 0)
    ags_batch_remove_part (batch, self->record.id, self->retry_id);
  ags_set_string (&self->retry_id, id);
  text = ags_opencode_describe_retry (ags_json_string (self->step, "retry.error.message"));
  ags_batch_put_part (batch, &(AgsPartRecord){ .id = id,
                                               .execution_id = self->record.id,
                                               .kind = AGS_PART_RETRY,
                                               .state = AGS_PART_STATE_ACTIVE,
                                               .text = text,
                                               .ended_at = time });
}

/* What a server died in stays open there for good. Whoever received some of it keeps that. */
static void
leave_step (AgsOpencode2Turn *self, AgsBatch *batch)
{
  for (guint i = 0; i < ags_opencode2_step_get_size (self->step); i++)
    if (ags_opencode2_item_is_open (ags_opencode2_step_get_item (self->step, i)))
      {
        g_autofree char *id = ags_opencode2_step_dup_item_id (self->step, i);

        put_state (self, id, AGS_PART_STATE_CUT, batch);
      }

  if (self->step != NULL && !ags_opencode2_step_is_finished (self->step))
    put_state (self, ags_json_string (self->step, "id"), AGS_PART_STATE_DONE, batch);
}

static void
add_step (AgsOpencode2Turn *self, JsonObject *step, AgsBatch *batch)
{
  AgsOpencodePlace place = ags_opencode2_turn_get_place (self, batch);

  leave_step (self, batch);
  if (self->record.phase == AGS_PHASE_FAILED)
    ags_batch_remove_part (batch, self->record.id, "error");

  set_message (&self->step, step);
  set_phase (self, AGS_PHASE_RUNNING, 0);
  ags_set_string ((char **) &self->record.model, ags_json_string (step, "model.id"));
  self->record.is_copy = ags_opencode2_message_is_migrated (step);
  self->awaits_expansion = FALSE;
  add_usage (self, step);

  show_retry (self, batch);
  ags_opencode2_put_step (&place, step);
  for (guint i = 0; i < ags_opencode2_step_get_size (step); i++)
    if (!ags_opencode2_step_is_finished (step)
        || !ags_opencode2_item_is_open (ags_opencode2_step_get_item (step, i)))
      ags_opencode2_put_item (&place, step, i);
}

static gboolean
has_rejected_call (JsonObject *step)
{
  for (guint i = 0; i < ags_opencode2_step_get_size (step); i++)
    if (ags_opencode2_item_is_rejected (ags_opencode2_step_get_item (step, i)))
      return TRUE;

  return FALSE;
}

static JsonObject *
find_error (AgsOpencode2Turn *self)
{
  return ags_json_object (self->step ?: self->compaction, "error");
}

/* As far as its own messages tell. Unknown if they call for more. */
static AgsPhase
find_ending (AgsOpencode2Turn *self)
{
  JsonObject *step = self->step;

  /* A server that shuts down stops its turns as a user would, but leaves no marker. */
  if (ags_opencode2_error_is_abort (find_error (self)))
    return self->record.is_copy || has_rejected_call (step) ? AGS_PHASE_CANCELLED
                                                            : AGS_PHASE_INTERRUPTED;
  if (find_error (self) != NULL)
    return AGS_PHASE_FAILED;
  if (step == NULL)
    return ags_json_is (self->compaction, "status", "completed")
                   && ags_opencode2_message_opens_turn (self->compaction)
               ? AGS_PHASE_COMPLETED
               : AGS_PHASE_UNKNOWN;
  if (!ags_opencode2_step_is_finished (step))
    return AGS_PHASE_INTERRUPTED;
  if (ags_json_is (step, "finish", "length"))
    return AGS_PHASE_CUT_OFF;
  if (ags_json_is (step, "finish", "tool-calls")
      && !(self->record.is_copy && has_rejected_call (step)))
    return AGS_PHASE_UNKNOWN;

  return AGS_PHASE_COMPLETED;
}

static void
end (AgsOpencode2Turn *self, AgsPhase phase, JsonObject *error, gint64 time, AgsBatch *batch)
{
  AgsOpencodePlace place = ags_opencode2_turn_get_place (self, batch);

  leave_step (self, batch);
  if (phase == AGS_PHASE_FAILED)
    ags_opencode2_put_error (&place, error ?: find_error (self));
  set_phase (self, phase, time);
  self->awaits_expansion = FALSE;
}

/* A wake-up that finds nothing to do leaves a marker of success too, even after a turn that died.
 */
static void
add_idle (AgsOpencode2Turn *self, JsonObject *idle, AgsBatch *batch)
{
  AgsPhase phase = AGS_PHASE_ENDED;

  if (!ags_opencode2_turn_is_open (self))
    return;

  if (ags_json_is (idle, "outcome", "succeeded"))
    phase = find_ending (self) ?: AGS_PHASE_INTERRUPTED;
  else if (ags_json_is (idle, "outcome", "interrupted"))
    phase = AGS_PHASE_CANCELLED;
  else if (ags_json_is (idle, "outcome", "failed"))
    phase = ags_json_is (idle, "error.type", "output-limit") ? AGS_PHASE_CUT_OFF : AGS_PHASE_FAILED;

  end (self, phase, ags_json_object (idle, "error"), ags_json_int (idle, "time.created", 0), batch);
}

static void
apply_to_step (AgsOpencode2Turn *self, JsonObject *event, AgsBatch *batch)
{
  AgsOpencodePlace place = ags_opencode2_turn_get_place (self, batch);
  gboolean was_finished = ags_opencode2_step_is_finished (self->step);
  int index = ags_opencode2_step_apply_to_item (self->step, event);

  if (index >= 0 && ags_json_has (event, "data.delta"))
    {
      g_autofree char *id = ags_opencode2_step_dup_item_id (self->step, index);

      ags_batch_append_text (batch, self->record.id, id, ags_json_string (event, "data.delta"));
    }
  else if (index >= 0)
    ags_opencode2_put_item (&place, self->step, index);
  else if (ags_opencode2_step_apply (self->step, event))
    {
      ags_opencode2_put_step (&place, self->step);
      show_retry (self, batch);
      if (ags_opencode2_step_is_finished (self->step) && !was_finished)
        add_usage (self, self->step);
    }
}

static void
end_compaction (AgsOpencode2Turn *self, JsonObject *event, const char *status, AgsBatch *batch)
{
  AgsOpencodePlace place = ags_opencode2_turn_get_place (self, batch);

  if (!ags_json_is (self->compaction, "status", "running"))
    return;

  ags_json_set_string (self->compaction, "status", status);
  ags_json_set_string (self->compaction, "summary", ags_json_string (event, "data.text"));
  ags_opencode2_copy_members (self->compaction, ags_json_object (event, "data"),
                              (const char *[]){ "error", "cost", "tokens", NULL });
  ags_opencode2_put_aside (&place, self->compaction);
  add_usage (self, self->compaction);
}

static void
end_shell (AgsOpencode2Turn *self, JsonObject *data, AgsBatch *batch)
{
  AgsOpencodePlace place = ags_opencode2_turn_get_place (self, batch);
  g_autoptr (JsonObject) message = json_object_new ();

  ags_json_set_string (message, "type", "shell");
  ags_json_set_string (message, "shellID", ags_json_string (data, "shell.id"));
  ags_json_set_string (message, "output.output", ags_json_string (data, "output.output"));
  ags_opencode2_copy_members (message, ags_json_object (data, "shell"),
                              (const char *[]){ "command", "exit", NULL });
  ags_opencode2_put_aside (&place, message);
}

AgsOpencode2Turn *
ags_opencode2_turn_new (JsonObject *message, const char *folder, AgsBatch *batch)
{
  AgsOpencode2Turn *self = g_new0 (AgsOpencode2Turn, 1);
  const char *id = ags_json_string (message, "id");
  AgsOpencodePlace place;

  self->folder = folder;
  self->time = ags_json_int (message, "time.created", 0);
  ags_execution_record_update (&self->record, &(AgsExecutionRecord){ .id = id,
                                                                     .prompt_id = id,
                                                                     .phase = AGS_PHASE_RUNNING,
                                                                     .started_at = self->time });
  ags_batch_put_execution (batch, &self->record);

  place = ags_opencode2_turn_get_place (self, batch);
  self->awaits_expansion = ags_opencode2_message_is_herald (message);
  if (self->awaits_expansion || ags_opencode2_message_is (message, "user"))
    ags_opencode2_put_prompt (&place, message);
  else
    ags_opencode2_turn_add (self, message, batch);

  return self;
}

void
ags_opencode2_turn_free (AgsOpencode2Turn *self)
{
  ags_execution_record_clear (&self->record);
  g_clear_pointer (&self->step, json_object_unref);
  g_clear_pointer (&self->compaction, json_object_unref);
  g_free (self->retry_id);
  g_free (self);
}

AgsOpencodePlace
ags_opencode2_turn_get_place (AgsOpencode2Turn *self, AgsBatch *batch)
{
  return (AgsOpencodePlace){ batch, self->record.id, self->folder };
}

JsonObject *
ags_opencode2_turn_get_step (AgsOpencode2Turn *self)
{
  return self->step;
}

gint64
ags_opencode2_turn_get_time (AgsOpencode2Turn *self)
{
  return self->time;
}

gboolean
ags_opencode2_turn_is_open (AgsOpencode2Turn *self)
{
  return self->record.phase == AGS_PHASE_RUNNING;
}

gboolean
ags_opencode2_turn_awaits_expansion (AgsOpencode2Turn *self)
{
  return self->awaits_expansion;
}

void
ags_opencode2_turn_add (AgsOpencode2Turn *self, JsonObject *message, AgsBatch *batch)
{
  AgsOpencodePlace place = ags_opencode2_turn_get_place (self, batch);

  self->time = MAX (self->time, ags_json_int (message, "time.created", 0));
  if (ags_opencode2_message_is (message, "compaction"))
    {
      set_message (&self->compaction, message);
      self->record.is_copy |= ags_opencode2_message_is_migrated (message);
      add_usage (self, message);
    }

  if (ags_opencode2_message_is (message, "assistant"))
    add_step (self, message, batch);
  else if (ags_opencode2_message_is (message, "idle"))
    add_idle (self, message, batch);
  else if (ags_opencode2_message_is (message, "user"))
    {
      self->awaits_expansion = FALSE;
      ags_opencode2_put_files (&place, message);
    }
  else
    ags_opencode2_put_aside (&place, message);
}

void
ags_opencode2_turn_apply (AgsOpencode2Turn *self, JsonObject *event, AgsBatch *batch)
{
  if (ags_json_is (self->step, "id", ags_json_string (event, "data.assistantMessageID")))
    apply_to_step (self, event, batch);
  else if (ags_json_is (event, "type", "session.compaction.ended"))
    end_compaction (self, event, "completed", batch);
  else if (ags_json_is (event, "type", "session.compaction.failed"))
    end_compaction (self, event, "failed", batch);
  else if (ags_json_is (event, "type", "session.shell.ended"))
    end_shell (self, ags_json_object (event, "data"), batch);
}

void
ags_opencode2_turn_end (AgsOpencode2Turn *self, gint64 next_at, AgsBatch *batch)
{
  gint64 time = ags_json_int (self->step, "time.completed", self->time);
  gboolean is_handed_over = next_at != 0 && (double) next_at - time < HANDOVER_MS;
  AgsPhase phase = find_ending (self);

  if (!ags_opencode2_turn_is_open (self))
    return;

  /* The end of a step that died is only when a later one found it so. */
  end (self,
       phase
           ?: is_handed_over ? AGS_PHASE_COMPLETED
                             : AGS_PHASE_INTERRUPTED,
       NULL, ags_opencode2_step_is_finished (self->step) ? time : 0, batch);
  self->record.phase_is_assumed = phase == AGS_PHASE_UNKNOWN && next_at != 0;
  /* No marker and no step tell that a prompt is not from version 1. */
  self->record.is_copy |= self->step == NULL && self->compaction == NULL;
}

void
ags_opencode2_turn_show (AgsOpencode2Turn *self, gboolean has_sub_agents, AgsBatch *batch)
{
  AgsExecutionRecord record = self->record;

  if (has_sub_agents)
    record =
        (AgsExecutionRecord){ .id = record.id, .model = record.model, .phase = AGS_PHASE_RUNNING };
  if (record.phase != self->shown)
    ags_batch_put_execution (batch, &record);
  self->shown = record.phase;
}
