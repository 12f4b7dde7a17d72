/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/t3/ags-t3-turns.h"

#include "base/ags-util.h"
#include "net/ags-json.h"

#define CURSOR_TYPE "(xssuxbssssussssu)"
/* The server stamps a command just before it accepts any, and takes longer than this to start. */
#define START_MARGIN_MS 1000

static gboolean
is_over (AgsT3Turns *self)
{
  return ags_phase_is_terminal (self->phase);
}

static void
leave_turn (AgsT3Turns *self)
{
  if (*self->turn == '\0')
    return;

  ags_set_string (&self->earlier_execution, self->execution);
  ags_set_string (&self->earlier_turn, self->turn);
  ags_set_string (&self->turn, "");
}

static void
begin_execution (AgsT3Turns *self, const char *id, gint64 time, AgsBatch *batch)
{
  leave_turn (self);
  ags_set_string (&self->execution, id);
  ags_set_string (&self->message, "");
  ags_t3_turns_forget_tool (self);
  self->phase = AGS_PHASE_PENDING;
  self->prompted_at = time;
  self->n_open_calls = 0;
  self->has_output = FALSE;
  ags_batch_put_execution (batch, &(AgsExecutionRecord){
                                      .id = id,
                                      .prompt_id = id,
                                      .phase = self->phase,
                                      .started_at = time,
                                  });
}

static void
put_attachments (AgsT3Turns *self, JsonObject *message, AgsBatch *batch)
{
  JsonArray *attachments = ags_json_array (message, "attachments");

  for (guint i = 0; i < ags_json_length (attachments); i++)
    {
      JsonObject *attachment = ags_json_object_at (attachments, i);
      /* The server's id changes when the prompt is run again. */
      g_autofree char *id = g_strdup_printf ("%s/file-%u", ags_t3_get_message_id (message), i);

      ags_batch_put_part (batch, &(AgsPartRecord){
                                     .id = id,
                                     .execution_id = self->execution,
                                     .kind = AGS_PART_FILE,
                                     .state = AGS_PART_STATE_DONE,
                                     .title = ags_json_string (attachment, "name"),
                                     .name = ags_json_string (attachment, "mimeType"),
                                 });
    }
}

AgsT3Turns *
ags_t3_turns_new (const char *cursor)
{
  g_autoptr (GVariant) saved =
      cursor != NULL ? g_variant_parse (G_VARIANT_TYPE (CURSOR_TYPE), cursor, NULL, NULL, NULL)
                     : NULL;
  AgsT3Turns *self = g_new0 (AgsT3Turns, 1);

  if (saved == NULL)
    saved = g_variant_ref_sink (g_variant_new (CURSOR_TYPE, (gint64) -1, "", "", 0, (gint64) 0,
                                               FALSE, "", "", "", "", 0, "", "", "", "", 0));

  g_variant_get (saved, CURSOR_TYPE, &self->sequence, &self->execution, &self->turn, &self->phase,
                 &self->prompted_at, &self->has_output, &self->earlier_execution,
                 &self->earlier_turn, &self->message, &self->tool_id, &self->tool, &self->tool_name,
                 &self->command, &self->approval_id, &self->approval_detail, &self->n_open_calls);
  return self;
}

void
ags_t3_turns_free (AgsT3Turns *self)
{
  g_free (self->execution);
  g_free (self->turn);
  g_free (self->earlier_execution);
  g_free (self->earlier_turn);
  g_free (self->message);
  g_free (self->tool_id);
  g_free (self->tool_name);
  g_free (self->command);
  g_free (self->approval_id);
  g_free (self->approval_detail);
  g_free (self);
}

char *
ags_t3_turns_to_cursor (AgsT3Turns *self)
{
  g_autoptr (GVariant) saved = g_variant_ref_sink (
      g_variant_new (CURSOR_TYPE, self->sequence, self->execution, self->turn, self->phase,
                     self->prompted_at, self->has_output, self->earlier_execution,
                     self->earlier_turn, self->message, self->tool_id, self->tool, self->tool_name,
                     self->command, self->approval_id, self->approval_detail, self->n_open_calls));

  return g_variant_print (saved, FALSE);
}

void
ags_t3_turns_take_start (AgsT3Turns *self, gint64 time, AgsBatch *batch)
{
  if (self->phase == AGS_PHASE_PENDING && self->prompted_at + START_MARGIN_MS < time)
    ags_t3_turns_set_phase (self, AGS_PHASE_NOT_RUN, 0, batch);
}

void
ags_t3_turns_take_prompt (AgsT3Turns *self, JsonObject *message, gboolean joins, AgsBatch *batch)
{
  gint64 time = ags_json_date (message, "createdAt");

  if (!joins)
    begin_execution (self, ags_t3_get_message_id (message), time, batch);

  ags_batch_put_part (batch, &(AgsPartRecord){
                                 .id = ags_t3_get_message_id (message),
                                 .execution_id = self->execution,
                                 .kind = AGS_PART_PROMPT,
                                 .state = AGS_PART_STATE_DONE,
                                 .text = ags_json_string (message, "text"),
                                 .started_at = time,
                             });
  put_attachments (self, message, batch);
}

/* The event that ends a message has no text, and the time at which it began is not in it. */
void
ags_t3_turns_take_reply (AgsT3Turns *self, JsonObject *message, AgsBatch *batch)
{
  const char *id = ags_t3_get_message_id (message);
  const char *text = ags_json_string (message, "text");
  const char *execution = ags_t3_turns_place (self, ags_json_string (message, "turnId"), batch);
  gboolean is_streaming = ags_json_boolean (message, "streaming");
  gboolean is_whole = !ags_is_empty (text) || is_streaming;
  AgsPartKind kind = ags_json_is (message, "role", "assistant") ? AGS_PART_TEXT : AGS_PART_NOTICE;

  if (is_streaming || g_str_equal (id, self->message))
    ags_set_string (&self->message, is_streaming ? id : "");
  self->has_output |= is_whole && g_str_equal (execution, self->execution);

  ags_batch_put_part (batch,
                      &(AgsPartRecord){
                          .id = id,
                          .execution_id = execution,
                          .kind = is_whole ? kind : AGS_PART_UNKNOWN,
                          .state = is_streaming ? AGS_PART_STATE_ACTIVE : AGS_PART_STATE_DONE,
                          .text = is_whole ? text : NULL,
                          .started_at = is_whole ? ags_json_date (message, "createdAt") : 0,
                          .ended_at = is_streaming ? 0 : ags_json_date (message, "updatedAt"),
                      });
}

void
ags_t3_turns_take_plan (AgsT3Turns *self, JsonObject *plan, AgsBatch *batch)
{
  ags_batch_put_part (
      batch, &(AgsPartRecord){
                 .id = ags_json_string (plan, "id"),
                 .execution_id = ags_t3_turns_place (self, ags_json_string (plan, "turnId"), batch),
                 .kind = AGS_PART_TEXT,
                 .state = AGS_PART_STATE_DONE,
                 .text = ags_json_string (plan, "planMarkdown"),
                 .started_at = ags_json_date (plan, "createdAt"),
             });
  self->has_output = TRUE;
}

void
ags_t3_turns_take_checkpoint (AgsT3Turns *self, JsonObject *checkpoint, AgsBatch *batch)
{
  JsonArray *files = ags_json_array (checkpoint, "files");
  gboolean is_newest = ags_json_is (checkpoint, "turnId", self->turn);
  guint added = 0, removed = 0;

  if (ags_json_length (files) == 0
      || !(is_newest || ags_json_is (checkpoint, "turnId", self->earlier_turn)))
    return;

  for (guint i = 0; i < ags_json_length (files); i++)
    {
      added += ags_json_int (ags_json_object_at (files, i), "additions", 0);
      removed += ags_json_int (ags_json_object_at (files, i), "deletions", 0);
    }

  ags_batch_put_part (
      batch, &(AgsPartRecord){
                 .id = ags_json_string (checkpoint, "turnId"),
                 .execution_id = is_newest ? self->execution : self->earlier_execution,
                 .kind = AGS_PART_CHANGES,
                 .state = AGS_PART_STATE_DONE,
                 .details = g_variant_new ("(uuu)", ags_json_length (files), added, removed),
             });
}

void
ags_t3_turns_take_session (AgsT3Turns *self, JsonObject *session, AgsBatch *batch)
{
  AgsPhase phase = ags_t3_get_session_phase (session);
  gint64 time = ags_json_date (session, "updatedAt");
  /* A session is also ready, or stopped, when it is set up anew just before a turn. */
  gboolean is_before_turn = *self->turn == '\0' && !self->has_output;

  if (phase == AGS_PHASE_RUNNING)
    {
      ags_t3_turns_place (self, ags_json_string (session, "activeTurnId"), batch);
      ags_t3_turns_set_phase (self, phase, time, batch);
    }
  else if (is_over (self) || self->phase == AGS_PHASE_UNKNOWN)
    return;
  else if (phase == AGS_PHASE_FAILED)
    ags_t3_turns_fail (self, ags_json_string (session, "lastError"), time, batch);
  else if (phase == AGS_PHASE_UNKNOWN && self->phase == AGS_PHASE_RUNNING)
    ags_t3_turns_set_phase (self, AGS_PHASE_CANCELLED, time, batch);
  else if (phase != AGS_PHASE_UNKNOWN && !(phase == AGS_PHASE_COMPLETED && is_before_turn))
    ags_t3_turns_set_phase (self, phase, time, batch);
}

const char *
ags_t3_turns_place (AgsT3Turns *self, const char *turn, AgsBatch *batch)
{
  if (ags_is_empty (turn) || g_str_equal (turn, self->turn))
    return self->execution;
  if (g_str_equal (turn, self->earlier_turn))
    return self->earlier_execution;

  if (*self->execution == '\0')
    begin_execution (self, turn, 0, batch);
  leave_turn (self);
  ags_set_string (&self->turn, turn);
  if (self->phase == AGS_PHASE_PENDING)
    ags_t3_turns_set_phase (self, AGS_PHASE_RUNNING, 0, batch);
  return self->execution;
}

void
ags_t3_turns_set_phase (AgsT3Turns *self, AgsPhase phase, gint64 time, AgsBatch *batch)
{
  if (self->phase == phase || *self->execution == '\0')
    return;

  self->phase = phase;
  ags_batch_put_execution (batch, &(AgsExecutionRecord){
                                      .id = self->execution,
                                      .phase = phase,
                                      .ended_at = is_over (self) ? time : 0,
                                  });
}

void
ags_t3_turns_fail (AgsT3Turns *self, const char *why, gint64 time, AgsBatch *batch)
{
  ags_batch_put_part (batch, &(AgsPartRecord){
                                 .id = "error",
                                 .execution_id = self->execution,
                                 .kind = AGS_PART_ERROR,
                                 .state = AGS_PART_STATE_DONE,
                                 .text = why,
                                 .started_at = time,
                             });
  ags_t3_turns_set_phase (self, AGS_PHASE_FAILED, time, batch);
}

void
ags_t3_turns_forget_tool (AgsT3Turns *self)
{
  self->tool = AGS_TOOL_UNKNOWN;
  ags_set_string (&self->tool_id, "");
  ags_set_string (&self->tool_name, "");
  ags_set_string (&self->command, "");
  ags_set_string (&self->approval_detail, "");
}

const char *
ags_t3_get_message_id (JsonObject *message)
{
  return ags_json_string (message, "messageId") ?: ags_json_string (message, "id") ?: "";
}

AgsPhase
ags_t3_get_session_phase (JsonObject *session)
{
  const char *why = ags_json_string (session, "lastError") ?: "";

  if (ags_json_is (session, "status", "starting") || ags_json_is (session, "status", "running"))
    return AGS_PHASE_RUNNING;
  if (ags_json_is (session, "status", "ready"))
    return AGS_PHASE_COMPLETED;
  if (ags_json_is (session, "status", "interrupted"))
    return AGS_PHASE_CANCELLED;
  if (ags_json_is (session, "status", "error"))
    return strstr (why, "server restart") != NULL ? AGS_PHASE_INTERRUPTED : AGS_PHASE_FAILED;

  return AGS_PHASE_UNKNOWN;
}
