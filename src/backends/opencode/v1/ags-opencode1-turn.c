/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-turn.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "backends/opencode/ags-opencode-tools.h"
#include "backends/opencode/v1/ags-opencode1-message.h"
#include "backends/opencode/v1/ags-opencode1-records.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

/* How far a part has come, short of its end. A running tool adds the length of its output. */
enum
{
  PROGRESS_BEGUN,
  PROGRESS_RUNNING,
};
#define PROGRESS_ENDED G_MAXSIZE

typedef struct
{
  char *id;
  gsize progress;
  gboolean is_streaming;
  char *call_id;
  char *sub_agent_id;
  char *prompt_text;
  gboolean is_file;
} Part;

typedef struct
{
  char *id;
  GPtrArray *parts;
  gboolean has_ended;
  gboolean continues;
  gboolean is_cut_off;
  gboolean has_finish; /* the model has said why it stopped */
  gboolean has_failed_tool;
  AgsPhase outcome; /* of its error, if any */
  gint64 ended_at;
  gint64 last_call_at;
  gint64 input_tokens;
  gint64 output_tokens;
  double cost;
} Message;

struct _AgsOpencode1Turn
{
  const char *folder;
  gint64 created_at;
  GPtrArray *messages; /* the user's, then the steps */
  gboolean is_command; /* shown as it was typed, without its template */
  AgsPhase phase;
  AgsPhase outcome; /* of an error between steps */
  char *retry_id;
};

static void
free_part (gpointer data)
{
  Part *part = data;

  g_free (part->id);
  g_free (part->call_id);
  g_free (part->sub_agent_id);
  g_free (part->prompt_text);
  g_free (part);
}

static void
free_message (gpointer data)
{
  Message *message = data;

  g_free (message->id);
  g_ptr_array_unref (message->parts);
  g_free (message);
}

static Message *
add_message (AgsOpencode1Turn *self, const char *id)
{
  Message *message = g_new0 (Message, 1);

  message->id = g_strdup (id);
  message->parts = g_ptr_array_new_with_free_func (free_part);
  g_ptr_array_add (self->messages, message);
  return message;
}

static Message *
get_prompt (AgsOpencode1Turn *self)
{
  return self->messages->pdata[0];
}

static Message *
get_last_step (AgsOpencode1Turn *self)
{
  return self->messages->len > 1 ? self->messages->pdata[self->messages->len - 1] : NULL;
}

static Message *
find_message (AgsOpencode1Turn *self, const char *id)
{
  for (guint i = self->messages->len; i > 0; i--)
    {
      Message *message = self->messages->pdata[i - 1];

      if (g_strcmp0 (message->id, id) == 0)
        return message;
    }

  return NULL;
}

static Part *
find_part (Message *message, const char *id)
{
  for (guint i = message->parts->len; i > 0; i--)
    {
      Part *part = message->parts->pdata[i - 1];

      if (g_strcmp0 (part->id, id) == 0)
        return part;
    }

  return NULL;
}

static gsize
measure_progress (JsonObject *part)
{
  if (ags_opencode1_part_is_streaming (part) || ags_json_is (part, "state.status", "pending"))
    return PROGRESS_BEGUN;
  if (ags_json_is (part, "state.status", "running"))
    return PROGRESS_RUNNING + strlen (ags_json_string (part, "state.metadata.output") ?: "");
  return PROGRESS_ENDED;
}

static AgsOpencodePlace
get_place (AgsOpencode1Turn *self, AgsBatch *batch)
{
  return (AgsOpencodePlace){ batch, get_prompt (self)->id, self->folder };
}

static void
put_text (AgsOpencode1Turn *self, const char *id, AgsPartKind kind, AgsPartState state,
          const char *text, AgsBatch *batch)
{
  ags_batch_put_part (batch, &(AgsPartRecord){ .id = id,
                                               .execution_id = get_prompt (self)->id,
                                               .kind = kind,
                                               .state = state,
                                               .text = text });
}

/* The message lasts until its tools are done, but the model is done when it has called the last. */
static void
put_step (AgsOpencode1Turn *self, Message *step, AgsBatch *batch)
{
  AgsPartRecord record = {
    .id = step->id,
    .execution_id = get_prompt (self)->id,
    .ended_at = step->last_call_at ?: step->ended_at,
  };

  if (step->last_call_at > 0 || step->has_ended)
    record.state = step->last_call_at == 0 && step->outcome == AGS_PHASE_FAILED
                       ? AGS_PART_STATE_FAILED
                       : AGS_PART_STATE_DONE;
  ags_batch_put_part (batch, &record);
}

static void
put_prompt (AgsOpencode1Turn *self, AgsBatch *batch)
{
  GPtrArray *parts = get_prompt (self)->parts;
  g_autoptr (GString) text = g_string_new (NULL);
  gboolean has_file = FALSE;

  for (guint i = 0; i < parts->len; i++)
    {
      const Part *part = parts->pdata[i];

      has_file |= part->is_file;
      if (!ags_is_empty (part->prompt_text))
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n\n" : "", part->prompt_text);
    }

  /* Files come after their prompt, even if its text is yet to come. */
  if (text->len > 0 || has_file)
    ags_batch_put_part (batch, &(AgsPartRecord){ .id = "prompt",
                                                 .execution_id = get_prompt (self)->id,
                                                 .kind = AGS_PART_PROMPT,
                                                 .state = AGS_PART_STATE_DONE,
                                                 .text = text->str,
                                                 .started_at = self->created_at });
}

/* Returns the phase that @error leads to. */
static AgsPhase
put_error (AgsOpencode1Turn *self, JsonObject *error, AgsBatch *batch)
{
  AgsPhase phase = ags_opencode1_error_get_phase (error);

  if (phase == AGS_PHASE_FAILED)
    {
      g_autofree char *text = ags_opencode1_describe_error (error);

      put_text (self, "error", AGS_PART_ERROR, AGS_PART_STATE_DONE, text, batch);
    }

  return phase;
}

static void
put_usage (AgsOpencode1Turn *self, const char *model, AgsBatch *batch)
{
  AgsExecutionRecord record = { .id = get_prompt (self)->id, .model = model };

  for (guint i = 1; i < self->messages->len; i++)
    {
      const Message *step = self->messages->pdata[i];

      record.input_tokens += step->input_tokens;
      record.output_tokens += step->output_tokens;
      record.cost += step->cost;
    }

  ags_batch_put_execution (batch, &record);
}

static void
set_phase (AgsOpencode1Turn *self, AgsPhase phase, gint64 ended_at, AgsBatch *batch)
{
  self->phase = phase;
  ags_batch_put_execution (
      batch,
      &(AgsExecutionRecord){ .id = get_prompt (self)->id, .phase = phase, .ended_at = ended_at });
}

/* Text that the model broke off stays open and empty on the server for good. */
static void
drop_streaming_parts (AgsOpencode1Turn *self, Message *step, AgsBatch *batch)
{
  for (guint i = 0; step != NULL && i < step->parts->len; i++)
    {
      Part *part = step->parts->pdata[i];

      if (part->is_streaming)
        ags_batch_remove_part (batch, get_prompt (self)->id, part->id);
      part->is_streaming = FALSE;
    }
}

static void
put_part (AgsOpencode1Turn *self, Message *message, JsonObject *json, AgsBatch *batch)
{
  AgsOpencodePlace place = get_place (self, batch);
  const char *id = ags_json_string (json, "id");
  gsize progress = measure_progress (json);
  Part *part = find_part (message, id);

  /* An event from before the snapshot. */
  if (id == NULL || (part != NULL && part->progress == PROGRESS_ENDED && progress < PROGRESS_ENDED))
    return;

  if (part == NULL)
    {
      if (ags_json_is (json, "type", "step-start"))
        drop_streaming_parts (self, message, batch);

      part = g_new0 (Part, 1);
      part->id = g_strdup (id);
      g_ptr_array_add (message->parts, part);
    }
  part->progress = progress;

  if (message != get_prompt (self))
    {
      part->is_streaming = ags_opencode1_part_is_streaming (json);
      ags_set_string (&part->call_id, ags_json_string (json, "callID"));
      ags_set_string (&part->sub_agent_id, ags_json_string (json, "state.metadata.sessionId"));
      message->has_failed_tool |= ags_json_is (json, "state.status", "error");
      ags_opencode1_put_part (&place, json);

      if (ags_json_int (json, "state.time.start", 0) > message->last_call_at)
        {
          message->last_call_at = ags_json_int (json, "state.time.start", 0);
          put_step (self, message, batch);
        }
    }
  else if (ags_json_is (json, "type", "compaction"))
    put_text (self, id, AGS_PART_NOTICE, AGS_PART_STATE_DONE,
              _ ("The agent summarizes the conversation so far, to make room for more."), batch);
  else
    {
      if (!self->is_command)
        ags_set_string (&part->prompt_text, ags_opencode1_describe_prompt_part (json));
      self->is_command |= ags_opencode1_part_is_typed_command (json);
      part->is_file = ags_json_is (json, "type", "file");
      put_prompt (self, batch);
      if (part->is_file)
        ags_opencode1_put_part (&place, json);
    }
}

static const char *
find_tool_of_request (AgsOpencode1Turn *self, JsonObject *request, AgsOpencodeActivity *activity)
{
  const char *session_id = ags_json_string (request, "sessionID");
  Message *step = get_last_step (self);

  for (guint i = 0; step != NULL && i < step->parts->len; i++)
    {
      const Part *part = step->parts->pdata[i];

      if (ags_opencode_activity_is_within (activity, session_id, part->sub_agent_id)
          || (ags_json_is (request, "tool.messageID", step->id)
              && ags_json_is (request, "tool.callID", part->call_id)))
        return part->id;
    }

  return NULL;
}

static AgsPhase
find_ending (AgsOpencode1Turn *self, gboolean carried_on)
{
  Message *step = get_last_step (self);

  if (step != NULL && !step->has_ended)
    return AGS_PHASE_INTERRUPTED;
  if (step != NULL && step->outcome != AGS_PHASE_UNKNOWN)
    return step->outcome;
  if (self->outcome != AGS_PHASE_UNKNOWN)
    return self->outcome;
  if (step != NULL && step->is_cut_off)
    return AGS_PHASE_CUT_OFF;

  /* The server closes a step without a word when its wait for the model is called off. */
  if (step != NULL && !step->has_finish && !step->has_failed_tool)
    return AGS_PHASE_INTERRUPTED;

  /* A rejected request ends a turn in good order, on a step that called for another. */
  if (carried_on || (step != NULL && (!step->continues || step->has_failed_tool)))
    return AGS_PHASE_COMPLETED;
  return AGS_PHASE_INTERRUPTED;
}

AgsOpencode1Turn *
ags_opencode1_turn_new (JsonObject *info, const char *folder, AgsBatch *batch)
{
  AgsOpencode1Turn *self = g_new0 (AgsOpencode1Turn, 1);
  const char *id = ags_json_string (info, "id");

  self->folder = folder;
  self->created_at = ags_json_int (info, "time.created", 0);
  self->messages = g_ptr_array_new_with_free_func (free_message);
  self->phase = AGS_PHASE_PENDING;
  add_message (self, id);

  ags_batch_put_execution (batch,
                           &(AgsExecutionRecord){ .id = id,
                                                  .prompt_id = id,
                                                  .model = ags_json_string (info, "model.modelID"),
                                                  .phase = self->phase,
                                                  .started_at = self->created_at });
  return self;
}

void
ags_opencode1_turn_free (AgsOpencode1Turn *self)
{
  g_ptr_array_unref (self->messages);
  g_free (self->retry_id);
  g_free (self);
}

void
ags_opencode1_turn_update (AgsOpencode1Turn *self, JsonObject *info, AgsBatch *batch)
{
  gint64 created_at = ags_json_int (info, "time.created", 0);

  if (created_at <= self->created_at)
    return;

  self->created_at = created_at;
  ags_batch_put_execution (
      batch, &(AgsExecutionRecord){ .id = get_prompt (self)->id, .started_at = created_at });
  put_prompt (self, batch);
}

const char *
ags_opencode1_turn_get_id (AgsOpencode1Turn *self)
{
  return get_prompt (self)->id;
}

AgsPhase
ags_opencode1_turn_get_phase (AgsOpencode1Turn *self)
{
  return self->phase;
}

gboolean
ags_opencode1_turn_is_live (AgsOpencode1Turn *self)
{
  return !ags_phase_is_terminal (self->phase);
}

gboolean
ags_opencode1_turn_has_message (AgsOpencode1Turn *self, const char *message_id)
{
  return find_message (self, message_id) != NULL;
}

gboolean
ags_opencode1_turn_has_steps (AgsOpencode1Turn *self)
{
  return get_last_step (self) != NULL;
}

gboolean
ags_opencode1_turn_is_in_step (AgsOpencode1Turn *self)
{
  Message *step = get_last_step (self);

  return step != NULL && !step->has_ended;
}

gboolean
ags_opencode1_turn_is_between_steps (AgsOpencode1Turn *self)
{
  Message *step = get_last_step (self);

  return step != NULL && step->has_ended && step->continues;
}

gboolean
ags_opencode1_turn_came_during (AgsOpencode1Turn *self, AgsOpencode1Turn *other)
{
  Message *step = get_last_step (other);

  return step != NULL && self->created_at <= step->ended_at;
}

gboolean
ags_opencode1_turn_lacks (AgsOpencode1Turn *self, JsonObject *message)
{
  Message *known = find_message (self, ags_json_string (message, "info.id"));
  JsonArray *parts = ags_json_array (message, "parts");

  if (known == NULL
      || (known != get_prompt (self) && !known->has_ended
          && ags_json_has (message, "info.time.completed")))
    return TRUE;

  for (guint i = 0; i < ags_json_length (parts); i++)
    {
      JsonObject *json = ags_json_object_at (parts, i);
      const char *id = ags_json_string (json, "id");
      const Part *part = find_part (known, id);

      if (id != NULL && (part == NULL || part->progress < measure_progress (json)))
        return TRUE;
    }

  return FALSE;
}

void
ags_opencode1_turn_put_step (AgsOpencode1Turn *self, JsonObject *info, JsonArray *parts,
                             AgsBatch *batch)
{
  const char *id = ags_json_string (info, "id");
  Message *step = find_message (self, id) ?: add_message (self, id);
  gboolean has_ended = ags_json_has (info, "time.completed");

  if (step == get_prompt (self) || (step->has_ended && !has_ended))
    return;

  /* A step after a failed one means that the prompt was started again. */
  if (step == get_last_step (self) && self->messages->len > 2)
    {
      Message *previous = self->messages->pdata[self->messages->len - 2];

      if (previous->outcome == AGS_PHASE_FAILED && step->parts->len == 0)
        ags_batch_remove_part (batch, get_prompt (self)->id, "error");
      if (batch->kind != AGS_BATCH_LIVE)
        drop_streaming_parts (self, previous, batch);
    }

  ags_batch_put_part (batch,
                      &(AgsPartRecord){ .id = id,
                                        .execution_id = get_prompt (self)->id,
                                        .kind = AGS_PART_STEP,
                                        .title = ags_json_string (info, "modelID"),
                                        .started_at = ags_json_int (info, "time.created", 0) });
  for (guint i = 0; i < ags_json_length (parts); i++)
    put_part (self, step, ags_json_object_at (parts, i), batch);

  step->has_ended = has_ended;
  step->continues = ags_opencode1_message_continues (info);
  step->is_cut_off = ags_json_is (info, "finish", "length");
  step->has_finish = ags_json_has (info, "finish");
  step->ended_at = ags_json_int (info, "time.completed", 0);
  step->input_tokens = ags_opencode_message_count_input (info);
  step->output_tokens = ags_opencode_message_count_output (info);
  step->cost = ags_json_double (info, "cost", 0);

  if (has_ended)
    drop_streaming_parts (self, step, batch);
  step->outcome = put_error (self, ags_json_object (info, "error"), batch);
  put_step (self, step, batch);
  put_usage (self, ags_json_string (info, "modelID"), batch);
}

void
ags_opencode1_turn_remove_step (AgsOpencode1Turn *self, const char *message_id, AgsBatch *batch)
{
  Message *step = find_message (self, message_id);

  if (step == NULL || step == get_prompt (self))
    return;

  for (guint i = 0; i < step->parts->len; i++)
    ags_batch_remove_part (batch, get_prompt (self)->id, ((Part *) step->parts->pdata[i])->id);
  ags_batch_remove_part (batch, get_prompt (self)->id, step->id);
  g_ptr_array_remove (self->messages, step);
}

void
ags_opencode1_turn_put_part (AgsOpencode1Turn *self, const char *message_id, JsonObject *part,
                             AgsBatch *batch)
{
  Message *message = find_message (self, message_id);

  if (message != NULL)
    put_part (self, message, part, batch);
}

void
ags_opencode1_turn_remove_part (AgsOpencode1Turn *self, const char *part_id, AgsBatch *batch)
{
  Part *of_prompt = find_part (get_prompt (self), part_id);

  ags_batch_remove_part (batch, get_prompt (self)->id, part_id);
  if (of_prompt != NULL && g_ptr_array_remove (get_prompt (self)->parts, of_prompt))
    put_prompt (self, batch);
}

void
ags_opencode1_turn_put_request (AgsOpencode1Turn *self, JsonObject *request,
                                AgsOpencodeActivity *activity, AgsBatch *batch)
{
  AgsOpencodePlace place = get_place (self, batch);

  ags_opencode1_put_request (
      &place, request,
      ags_opencode_activity_get_arguments (activity, ags_json_string (request, "tool.messageID"),
                                           ags_json_string (request, "tool.callID")),
      find_tool_of_request (self, request, activity),
      ags_opencode1_turn_date (self, ags_json_string (request, "id")));
}

gint64
ags_opencode1_turn_date (AgsOpencode1Turn *self, const char *id)
{
  return ags_opencode_date (id, self->created_at);
}

void
ags_opencode1_turn_set_status (AgsOpencode1Turn *self, JsonObject *status, AgsBatch *batch)
{
  g_autofree char *text = NULL;

  if (!ags_json_is (status, "type", "retry"))
    {
      put_text (self, self->retry_id, AGS_PART_UNKNOWN, AGS_PART_STATE_DONE, NULL, batch);
      return;
    }

  /* The model starts its step again, and only the latest reason is worth a row. */
  drop_streaming_parts (self, get_last_step (self), batch);
  ags_batch_remove_part (batch, get_prompt (self)->id, self->retry_id);

  g_free (self->retry_id);
  self->retry_id = g_strdup_printf ("retry-%" G_GINT64_FORMAT, ags_json_int (status, "next", 0));
  text = ags_opencode_describe_retry (ags_json_string (status, "message"));
  ags_batch_put_part (batch, &(AgsPartRecord){ .id = self->retry_id,
                                               .execution_id = get_prompt (self)->id,
                                               .kind = AGS_PART_RETRY,
                                               .state = AGS_PART_STATE_ACTIVE,
                                               .text = text,
                                               .ended_at = ags_json_int (status, "next", 0) });
}

void
ags_opencode1_turn_note_error (AgsOpencode1Turn *self, JsonObject *error, AgsBatch *batch)
{
  Message *step = get_last_step (self);

  /* A second error is the stack trace of the first. */
  if (self->outcome == AGS_PHASE_UNKNOWN
      && (step == NULL || ags_opencode1_turn_is_between_steps (self)))
    self->outcome = put_error (self, error, batch);
}

void
ags_opencode1_turn_start (AgsOpencode1Turn *self, AgsBatch *batch)
{
  if (self->outcome == AGS_PHASE_FAILED)
    ags_batch_remove_part (batch, get_prompt (self)->id, "error");

  self->outcome = AGS_PHASE_UNKNOWN;
  set_phase (self, AGS_PHASE_RUNNING, 0, batch);
}

void
ags_opencode1_turn_end (AgsOpencode1Turn *self, gboolean carried_on, AgsBatch *batch)
{
  Message *step = get_last_step (self);

  /* Left out of a snapshot, such text stays for whoever received it. */
  if (batch->kind != AGS_BATCH_LIVE)
    drop_streaming_parts (self, step, batch);

  set_phase (self, find_ending (self, carried_on), step != NULL ? step->ended_at : 0, batch);
}
