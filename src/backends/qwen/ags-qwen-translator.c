/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/qwen/ags-qwen-translator.h"

#include "backends/acp/ags-acp-prose.h"
#include "backends/acp/ags-acp-tools.h"
#include "backends/qwen/ags-qwen-event.h"
#include "backends/qwen/ags-qwen-images.h"
#include "base/ags-util.h"

#include <glib/gi18n.h>

#define CURSOR_FORMAT "(sxmsbbuuxxubxu)"
#define MAX_TOKENS (G_GINT64_CONSTANT (1) << 48)

struct _AgsQwenTranslator
{
  char *session_id;
  char *folder;
  gint64 now;               /* the time of the latest event */
  GString *prompt;          /* the blocks so far of the prompt that is being echoed */
  gboolean is_prompt_blank; /* it began with a file, and has no text yet */
  GPtrArray *new_calls;     /* ids of the tool calls of the step under way */

  /* The rest is in the cursor. */
  char *epoch;
  gint64 event_id;
  char *turn;
  gboolean is_open;
  gboolean is_delegating; /* a sub-agent has been heard since the agent's own last text */
  AgsAcpProse prose;
  gint64 input_tokens;
  gint64 output_tokens;
  guint n_steps; /* that have ended */
  gboolean is_in_step;
  AgsQwenTally tally;
};

static AgsPartRecord
new_part (AgsQwenTranslator *self, AgsPartKind kind)
{
  return (AgsPartRecord){ .execution_id = self->turn, .kind = kind, .started_at = self->now };
}

static void
put_remark (AgsQwenTranslator *self, AgsPartKind kind, const char *id, const char *text,
            AgsBatch *batch)
{
  AgsPartRecord part = new_part (self, kind);

  part.id = id;
  part.state = AGS_PART_STATE_DONE;
  part.text = text;
  ags_batch_put_part (batch, &part);
}

static void
end_text (AgsQwenTranslator *self, AgsBatch *batch)
{
  ags_acp_prose_end (&self->prose, new_part (self, AGS_PART_UNKNOWN), batch);
  g_string_truncate (self->prompt, 0);
}

static void
begin_prompt (AgsQwenTranslator *self, AgsBatch *batch)
{
  end_text (self, batch);
  self->prose = (AgsAcpProse){ self->prose.n_texts + 1, AGS_PART_PROMPT };
  self->is_prompt_blank = self->is_delegating = FALSE;
}

static void
end_turn (AgsQwenTranslator *self, AgsPhase phase, const char *problem, AgsBatch *batch)
{
  if (phase == AGS_PHASE_COMPLETED || phase == AGS_PHASE_CUT_OFF)
    end_text (self, batch);
  else if (phase == AGS_PHASE_FAILED)
    put_remark (self, AGS_PART_ERROR, "error",
                ags_is_empty (problem) ? _ ("The agent ran into a problem.") : problem, batch);

  if (phase != AGS_PHASE_COMPLETED && self->prose.kind == AGS_PART_NOTICE)
    ags_batch_remove_part (batch, self->turn, "compaction");

  ags_batch_put_execution (
      batch, &(AgsExecutionRecord){ .id = self->turn,
                                    .phase = phase,
                                    .ended_at = phase != AGS_PHASE_INTERRUPTED ? self->now : 0 });
  self->is_open = FALSE;
  self->prose.kind = AGS_PART_UNKNOWN;
}

static void
begin_turn (AgsQwenTranslator *self, const char *id, gint64 time, AgsBatch *batch)
{
  ags_qwen_translator_settle (self, NULL, batch);

  ags_set_string (&self->turn, id);
  self->is_open = TRUE;
  self->is_delegating = FALSE;
  self->prose.n_texts = self->n_steps = 0;
  self->tally = (AgsQwenTally){ 0 };
  self->is_in_step = FALSE;
  g_ptr_array_set_size (self->new_calls, 0);
  self->input_tokens = self->output_tokens = 0;
  ags_batch_put_execution (
      batch, &(AgsExecutionRecord){ .id = id, .phase = AGS_PHASE_RUNNING, .started_at = time });
}

/* A turn that ends so was not the model's fault: its process went away. */
static AgsPhase
get_failure_phase (JsonObject *failure)
{
  static const char *const codes[] = { "channel_closed", "daemon_shutdown", "session_closed",
                                       "session_killed", NULL };
  const char *code = ags_json_string (failure, "code");

  return code != NULL && g_strv_contains (codes, code) ? AGS_PHASE_INTERRUPTED : AGS_PHASE_FAILED;
}

/* The terminal program stores its notes to the model as blocks of the prompt. */
static gboolean
is_reminder (const char *text)
{
  return g_str_has_prefix (text, "<system-reminder>")
         && g_str_has_suffix (text, "</system-reminder>\n\n");
}

static void
add_to_prompt (AgsQwenTranslator *self, const char *text, gboolean is_new, AgsBatch *batch)
{
  g_autofree char *id = NULL;

  if (is_new || self->prose.kind != AGS_PART_PROMPT
      || (self->prompt->len == 0 && !self->is_prompt_blank))
    begin_prompt (self, batch);
  else if (self->prompt->len > 0)
    g_string_append_c (self->prompt, '\n');

  g_string_append (self->prompt, text);
  self->is_prompt_blank = self->prompt->len == 0;
  id = ags_acp_prose_dup_id (&self->prose);
  put_remark (self, AGS_PART_PROMPT, id, self->prompt->str, batch);
}

static void
put_file (AgsQwenTranslator *self, JsonObject *block, JsonObject *annotation, AgsBatch *batch)
{
  ags_qwen_put_file (batch, new_part (self, AGS_PART_FILE), self->prose.n_texts, block, annotation);
}

static void
read_prompt (AgsQwenTranslator *self, JsonObject *event, AgsBatch *batch)
{
  JsonObject *update = ags_qwen_event_get_update (event);
  JsonObject *annotation = ags_qwen_event_get_annotation (event);
  JsonObject *block = ags_json_object (update, "content");
  const char *id = ags_qwen_event_get_prompt_id (event);
  const char *text = ags_json_string (block, "text");

  if (id != NULL)
    ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = self->turn, .prompt_id = id });

  if (text == NULL && ags_json_has (block, "type") && !ags_json_is (block, "type", "text"))
    {
      if (self->prose.kind != AGS_PART_PROMPT)
        add_to_prompt (self, "", TRUE, batch);
      put_file (self, block, annotation, batch);
    }
  else if (!ags_is_empty (text) && !is_reminder (text)
           && !ags_json_boolean (annotation, "isCompaction"))
    add_to_prompt (self, text, ags_json_boolean (update, "_meta.qwenDiscreteMessage"), batch);
}

/* These go by the ids that their senders gave them, which the disk does not keep. */
static void
read_injected (AgsQwenTranslator *self, JsonObject *data, AgsBatch *batch)
{
  JsonArray *messages = ags_json_array (data, "messages");

  for (guint i = 0; i < ags_json_length (messages); i++)
    {
      const char *given = ags_json_string_at (ags_json_array (data, "messageIds"), i);
      JsonArray *files =
          ags_json_array (ags_json_object_at (ags_json_array (data, "items"), i), "content");
      g_autofree char *id = NULL;

      begin_prompt (self, batch);
      id = ags_acp_prose_dup_id (&self->prose);
      put_remark (self, AGS_PART_PROMPT, ags_is_empty (given) ? id : given,
                  ags_json_string_at (messages, i), batch);
      for (guint j = 0; j < ags_json_length (files); j++)
        put_file (self, ags_json_object_at (files, j), NULL, batch);
    }
}

static void
read_compaction (AgsQwenTranslator *self, JsonObject *compaction, AgsBatch *batch)
{
  const char *text = _ ("Summing up the conversation…");

  if (ags_json_is (compaction, "phase", "done"))
    text = _ ("The conversation was summed up to free context.");
  else if (ags_json_is (compaction, "phase", "noop"))
    text = _ ("There was nothing to sum up.");

  end_text (self, batch);
  self->prose.kind = AGS_PART_NOTICE;
  put_remark (self, AGS_PART_NOTICE, "compaction", text, batch);
}

static void
read_prose (AgsQwenTranslator *self, AgsPartKind kind, const char *text, AgsBatch *batch)
{
  AgsPartRecord part = new_part (self, kind);

  part.text = text;
  if (ags_acp_prose_add (&self->prose, part, batch))
    self->is_delegating = FALSE;
}

static void
add_tokens (gint64 *sum, JsonObject *usage, const char *path)
{
  gint64 count = ags_json_int (usage, path, 0);

  if (count > 0 && count < MAX_TOKENS && *sum < MAX_TOKENS)
    *sum += count;
}

static void
read_usage (AgsQwenTranslator *self, JsonObject *update, AgsBatch *batch)
{
  JsonObject *usage = ags_json_object (update, "_meta.usage");
  const char *model = ags_json_has (update, "_meta.timing.subagentId")
                          ? NULL
                          : ags_json_string (update, "_meta.timing.model");

  if (usage == NULL && model == NULL)
    return;

  add_tokens (&self->input_tokens, usage, "inputTokens");
  add_tokens (&self->output_tokens, usage, "outputTokens");
  ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = self->turn,
                                                         .model = model,
                                                         .input_tokens = self->input_tokens,
                                                         .output_tokens = self->output_tokens });
}

static void
put_step (AgsQwenTranslator *self, gint64 started_at, gint64 ended_at, AgsBatch *batch)
{
  g_autofree char *id = g_strdup_printf ("step-%u", self->n_steps + 1);

  ags_batch_put_part (
      batch, &(AgsPartRecord){ .id = id,
                               .execution_id = self->turn,
                               .kind = AGS_PART_STEP,
                               .state = ended_at > 0 ? AGS_PART_STATE_DONE : AGS_PART_STATE_UNKNOWN,
                               .started_at = started_at,
                               .ended_at = ended_at });
}

static gint64
read_duration (AgsQwenTranslator *self, JsonObject *update, const char *path)
{
  gint64 duration = ags_json_int (update, path, -1);

  return duration < self->now ? duration : -1;
}

/* A step ends with its usage. The stream gives its length there; the disk, in an event before. */
static void
read_step (AgsQwenTranslator *self, JsonObject *event, AgsBatch *batch)
{
  JsonObject *update = ags_qwen_event_get_update (event);
  gint64 duration = MAX (read_duration (self, update, "_meta.durationMs"),
                         read_duration (self, update, "_meta.timing.durationMs"));
  gboolean is_stored = ags_qwen_event_get_record (event) != NULL;
  gboolean has_usage = ags_json_has (update, "_meta.usage");

  if (ags_qwen_event_is_from_subagent (event) || ags_json_has (update, "_meta.timing.subagentId")
      || ags_json_is (update, "_meta.timing.kind", "tool"))
    return;

  if (duration >= 0 && (has_usage || ags_json_has (update, "_meta.timing")))
    put_step (self, self->now - duration, self->now, batch);
  else if (!is_stored && !self->is_in_step
           && (self->prose.kind == AGS_PART_TEXT || self->prose.kind == AGS_PART_REASONING)
           && !ags_is_empty (ags_json_string (update, "content.text")))
    {
      put_step (self, self->now, 0, batch);
      self->is_in_step = TRUE;
    }

  if (!has_usage)
    return;

  /* Its calls start now. One replayed from memory has no other start. */
  for (guint i = 0; i < self->new_calls->len; i++)
    ags_batch_put_part (batch, &(AgsPartRecord){ .id = self->new_calls->pdata[i],
                                                 .execution_id = self->turn,
                                                 .started_at = self->now });
  g_ptr_array_set_size (self->new_calls, 0);
  self->is_in_step = FALSE;
  self->n_steps++;
}

static void
read_tool (AgsQwenTranslator *self, JsonObject *call, gboolean is_new, AgsBatch *batch)
{
  gboolean is_over =
      ags_json_is (call, "status", "completed") || ags_json_is (call, "status", "failed");
  AgsPartRecord part = { .execution_id = self->turn, .ended_at = self->now };

  /* Progress may be that of an earlier turn's background task, and makes no row. */
  if (is_new || is_over)
    {
      end_text (self, batch);
      part.kind = AGS_PART_TOOL;
    }

  /* A call replayed from memory is merged with its result, and has only that one's time. */
  if (is_new && !is_over)
    part.started_at = self->now;

  if (is_new && ags_json_is (call, "_meta.phase", "preparing"))
    g_ptr_array_add (self->new_calls, g_strdup (ags_json_string (call, "toolCallId")));

  ags_acp_put_tool (batch, part, call, FALSE, self->folder);
  ags_qwen_put_read_image (batch, new_part (self, AGS_PART_FILE), call);
}

static void
read_update (AgsQwenTranslator *self, JsonObject *event, AgsBatch *batch)
{
  JsonObject *update = ags_qwen_event_get_update (event);
  const char *text = ags_json_string (update, "content.text");

  read_usage (self, update, batch);

  /* The disk keeps only a sub-agent's result, so that is all that is shown. */
  if (ags_qwen_event_is_from_subagent (event))
    self->is_delegating = TRUE;
  else if (ags_json_is (update, "_meta.source", "background_notification"))
    put_remark (self, AGS_PART_NOTICE, "notice", text, batch);
  else if (ags_json_is (update, "_meta.source", "background_task_completed")
           || ags_json_is (update, "_meta.source", "background_notification_turn_started"))
    return;
  else if (ags_json_has (update, "_meta.contextCompression"))
    read_compaction (self, ags_json_object (update, "_meta.contextCompression"), batch);
  else if (ags_qwen_event_is_update (event, "user_message_chunk"))
    read_prompt (self, event, batch);
  else if (ags_json_is (update, "content.type", "image"))
    put_file (self, ags_json_object (update, "content"), NULL, batch);
  else if (ags_qwen_event_is_update (event, "agent_message_chunk"))
    read_prose (self, AGS_PART_TEXT, text, batch);
  else if (ags_qwen_event_is_update (event, "agent_thought_chunk"))
    read_prose (self, AGS_PART_REASONING, text, batch);
  else if (ags_qwen_event_is_update (event, "tool_call"))
    read_tool (self, update, TRUE, batch);
  else if (ags_qwen_event_is_update (event, "tool_call_update"))
    read_tool (self, update, FALSE, batch);
  else if (ags_qwen_event_is_update (event, "plan"))
    {
      end_text (self, batch);
      ags_acp_put_plan (batch, new_part (self, AGS_PART_PLAN), update);
    }
}

static void
read_request (AgsQwenTranslator *self, JsonObject *request, AgsBatch *batch)
{
  const char *id = ags_json_string (request, "requestId");
  JsonObject *call = ags_json_object (request, "toolCall");
  AgsPartRecord tool = { 0 };

  if (ags_is_empty (id))
    return;

  /* A background task may ask between turns, and only a live execution can wait for an answer. */
  if (!self->is_open)
    {
      begin_turn (self, id, self->now, batch);
      self->is_delegating = TRUE;
    }

  /* The stream names the arguments of a tool that asks nowhere else. */
  tool.execution_id = self->turn;
  tool.kind = self->is_delegating ? AGS_PART_UNKNOWN : AGS_PART_TOOL;
  ags_acp_put_tool (batch, tool, call, FALSE, self->folder);
  ags_acp_put_request (
      batch, (AgsPartRecord){ .id = id, .execution_id = self->turn, .started_at = self->now },
      request, call, FALSE, self->folder);
}

static void
read_answer (AgsQwenTranslator *self, JsonObject *answer, AgsBatch *batch)
{
  AgsPartRecord part = {
    .id = ags_json_string (answer, "requestId"),
    .execution_id = self->turn,
    .state = AGS_PART_STATE_DONE,
    .ended_at = self->now,
  };

  if (!ags_json_is (answer, "outcome.outcome", "selected"))
    part.state = AGS_PART_STATE_CUT;
  else if (ags_json_is (answer, "outcome.optionId", AGS_QWEN_OPTION_REJECT))
    part.state = AGS_PART_STATE_FAILED;

  ags_batch_put_part (batch, &part);
  if (g_strcmp0 (part.id, self->turn) == 0)
    end_turn (self, AGS_PHASE_COMPLETED, NULL, batch);
}

static void
read_turn_event (AgsQwenTranslator *self, JsonObject *event, AgsBatch *batch)
{
  JsonObject *data = ags_json_object (event, "data");

  if (ags_json_is (event, "type", "session_update"))
    {
      read_update (self, event, batch);
      read_step (self, event, batch);
      ags_qwen_tally_add (&self->tally, event);
    }
  else if (ags_json_is (event, "type", "permission_resolved"))
    read_answer (self, data, batch);
  else if (ags_json_is (event, "type", "mid_turn_message_injected"))
    read_injected (self, data, batch);
  /* A queued prompt that is withdrawn ends in the middle of another's turn. */
  else if (g_strcmp0 (ags_qwen_event_get_ended_turn (event), self->turn) != 0)
    return;
  else if (ags_json_is (event, "type", "turn_error"))
    end_turn (self, get_failure_phase (data), ags_json_string (data, "message"), batch);
  else if (ags_json_is (data, "stopReason", "cancelled"))
    end_turn (self, AGS_PHASE_CANCELLED, NULL, batch);
  else if (ags_json_is (data, "stopReason", "max_tokens"))
    end_turn (self, AGS_PHASE_CUT_OFF, NULL, batch);
  else
    end_turn (self, AGS_PHASE_COMPLETED, NULL, batch);
}

static void
read_title (AgsQwenTranslator *self, JsonObject *event, AgsBatch *batch)
{
  g_autofree char *title = NULL;

  if (ags_json_is (event, "type", "session_metadata_updated"))
    title = ags_acp_make_title (ags_json_string (event, "data.displayName"));
  else if (ags_qwen_event_is_update (event, "session_info_update"))
    title = ags_acp_make_title (ags_json_string (ags_qwen_event_get_update (event), "title"));

  if (title != NULL)
    ags_batch_put_session (batch, &(AgsSessionRecord){ .id = self->session_id, .title = title });
}

AgsQwenTranslator *
ags_qwen_translator_new (const AgsSessionRecord *session, const char *epoch, gint64 event_id)
{
  AgsQwenTranslator *self = g_new0 (AgsQwenTranslator, 1);

  self->session_id = g_strdup (session->id);
  self->folder = g_strdup (session->folder);
  self->prompt = g_string_new (NULL);
  self->new_calls = g_ptr_array_new_with_free_func (g_free);
  self->epoch = g_strdup (epoch);
  self->event_id = event_id;
  return self;
}

AgsQwenTranslator *
ags_qwen_translator_new_from_cursor (const AgsSessionRecord *session, const char *cursor)
{
  g_autoptr (GVariant) state = NULL;
  AgsQwenTranslator *self;

  if (cursor != NULL)
    state = g_variant_parse (G_VARIANT_TYPE (CURSOR_FORMAT), cursor, NULL, NULL, NULL);
  if (state == NULL)
    return NULL;

  self = ags_qwen_translator_new (session, NULL, 0);
  g_variant_get (state, CURSOR_FORMAT, &self->epoch, &self->event_id, &self->turn, &self->is_open,
                 &self->is_delegating, &self->prose.n_texts, &self->prose.kind, &self->input_tokens,
                 &self->output_tokens, &self->n_steps, &self->is_in_step, &self->tally.n_bytes,
                 &self->tally.n_answers);
  return self;
}

void
ags_qwen_translator_free (AgsQwenTranslator *self)
{
  g_free (self->session_id);
  g_free (self->folder);
  g_string_free (self->prompt, TRUE);
  g_ptr_array_unref (self->new_calls);
  g_free (self->epoch);
  g_free (self->turn);
  g_free (self);
}

char *
ags_qwen_translator_dup_cursor (AgsQwenTranslator *self)
{
  g_autoptr (GVariant) state = g_variant_ref_sink (g_variant_new (
      CURSOR_FORMAT, self->epoch, self->event_id, self->turn, self->is_open, self->is_delegating,
      self->prose.n_texts, self->prose.kind, self->input_tokens, self->output_tokens, self->n_steps,
      self->is_in_step, self->tally.n_bytes, self->tally.n_answers));

  return g_variant_print (state, FALSE);
}

const char *
ags_qwen_translator_get_epoch (AgsQwenTranslator *self)
{
  return self->epoch;
}

gint64
ags_qwen_translator_get_event_id (AgsQwenTranslator *self)
{
  return self->event_id;
}

const AgsQwenTally *
ags_qwen_translator_get_tally (AgsQwenTranslator *self, const char *turn)
{
  return g_strcmp0 (turn, self->turn) == 0 ? &self->tally : NULL;
}

AgsBatch *
ags_qwen_translator_follow (AgsQwenTranslator *self, gint64 event_id, JsonObject *event)
{
  AgsBatch *batch;

  if (event_id <= self->event_id)
    return NULL;

  batch = ags_batch_new (AGS_BATCH_LIVE);
  self->event_id = event_id;
  batch->changes_setup = ags_json_is (event, "type", "approval_mode_changed")
                         || ags_qwen_event_is_update (event, "current_mode_update");
  read_title (self, event, batch);
  ags_qwen_translator_replay (self, event, batch);
  batch->cursor = ags_qwen_translator_dup_cursor (self);
  return batch;
}

void
ags_qwen_translator_replay (AgsQwenTranslator *self, JsonObject *event, AgsBatch *batch)
{
  const char *turn = ags_qwen_event_get_turn (event);
  gint64 time = ags_qwen_event_get_time (event);

  if (turn != NULL && g_strcmp0 (turn, self->turn) != 0)
    begin_turn (self, turn, time, batch);

  self->now = time;
  if (ags_json_is (event, "type", "permission_request"))
    read_request (self, ags_json_object (event, "data"), batch);
  else if (self->is_open)
    read_turn_event (self, event, batch);
}

void
ags_qwen_translator_settle (AgsQwenTranslator *self, JsonObject *outcome, AgsBatch *batch)
{
  const char *key = ags_json_has (outcome, "terminal") ? "terminal" : "state";
  JsonObject *failure = ags_json_object (outcome, "error");
  AgsPhase phase = AGS_PHASE_INTERRUPTED;

  if (!self->is_open)
    return;

  if (ags_json_is (outcome, key, "cancelled"))
    phase = AGS_PHASE_CANCELLED;
  else if (ags_json_is (outcome, key, "error"))
    phase = get_failure_phase (failure != NULL ? failure : outcome);
  else if (ags_json_is (outcome, "stopReason", "max_tokens"))
    phase = AGS_PHASE_CUT_OFF;
  else if (outcome != NULL
               ? ags_json_is (outcome, key, "completed")
               : self->prose.kind == AGS_PART_TEXT || self->prose.kind == AGS_PART_NOTICE)
    phase = AGS_PHASE_COMPLETED;

  self->now = ags_json_int (outcome, "at", ags_json_int (outcome, "endedAt", self->now));
  end_turn (self, phase, ags_json_string (failure, "message"), batch);
}
