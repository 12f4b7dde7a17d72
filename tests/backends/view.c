/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "view.h"

#include "base/ags-util.h"
#include "model/ags-transcript.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

struct _View
{
  AgsTranscript *transcript;
  JsonObject *sessions;
  JsonObject *phases; /* for each execution, all that it has been through */
  char *cursor;

  /* Of the present stream. */
  AgsStream *stream;
  gboolean is_disk_full;
  AgsBatch *unsaved;
  guint n_batches;
  guint n_snapshots;
  gboolean synced;
  gboolean ended;
  GError *error;
};

static void
put_session (View *self, const AgsSessionRecord *record)
{
  JsonObject *session;

  if (!json_object_has_member (self->sessions, record->id))
    json_object_set_object_member (self->sessions, record->id, json_object_new ());

  session = json_object_get_object_member (self->sessions, record->id);
  ags_json_set_string (session, "title", record->title);
  ags_json_set_string (session, "folder", record->folder);
  ags_json_set_string (session, "model", record->model);
  if (record->updated_at != 0)
    ags_json_set_int (session, "updated_at", record->updated_at);
  if (record->status != AGS_STATUS_UNKNOWN)
    ags_json_set_int (session, "status", record->status);
  if (record->shelf != AGS_SHELF_UNKNOWN)
    ags_json_set_int (session, "shelf", record->shelf);
}

static void
note_phase (View *self, const char *id)
{
  AgsExecution *execution =
      ags_keyed_list_lookup (ags_transcript_get_executions (self->transcript), id);
  JsonArray *phases;
  guint length;

  if (execution == NULL)
    return;

  if (!json_object_has_member (self->phases, id))
    json_object_set_array_member (self->phases, id, json_array_new ());

  phases = json_object_get_array_member (self->phases, id);
  length = json_array_get_length (phases);
  if (length == 0
      || json_array_get_int_element (phases, length - 1) != ags_execution_get_phase (execution))
    json_array_add_int_element (phases, ags_execution_get_phase (execution));
}

void
describe_part (JsonObject *object, AgsPart *part)
{
  const AgsPartRecord *record = ags_part_get_record (part);
  JsonArray *offsets = ags_json_ensure_array (object, "gaps");
  gsize n_gaps;
  const guint32 *gaps = ags_part_get_gaps (part, &n_gaps);

  ags_json_set_string (object, "id", record->id);
  ags_json_set_int (object, "kind", record->kind);
  ags_json_set_int (object, "state", record->state);
  ags_json_set_int (object, "tool", record->tool);
  ags_json_set_string (object, "name", record->name);
  ags_json_set_string (object, "title", record->title);
  ags_json_set_string (object, "input", record->input);
  ags_json_set_string (object, "text", record->text);
  ags_json_set_string (object, "diff", record->diff);
  ags_json_set_string (object, "link", record->link);
  ags_json_set_int (object, "started_at", record->started_at);
  ags_json_set_int (object, "ended_at", record->ended_at);
  if (record->details != NULL)
    json_object_set_member (object, "details", json_gvariant_serialize (record->details));
  for (gsize i = 0; i < n_gaps; i++)
    json_array_add_int_element (offsets, gaps[i]);
}

static void
describe_execution (View *self, JsonObject *object, AgsExecution *execution)
{
  const AgsExecutionRecord *record = ags_execution_get_record (execution);
  AgsKeyedList *parts = ags_execution_get_parts (execution);

  note_phase (self, record->id);
  json_object_set_member (object, "phases", json_object_dup_member (self->phases, record->id));
  ags_json_set_string (object, "id", record->id);
  ags_json_set_string (object, "prompt_id", record->prompt_id);
  ags_json_set_string (object, "model", record->model);
  ags_json_set_int (object, "phase", ags_execution_get_phase (execution));
  ags_json_set_int (object, "started_at", record->started_at);
  ags_json_set_int (object, "ended_at", record->ended_at);
  ags_json_set_int (object, "input_tokens", record->input_tokens);
  ags_json_set_int (object, "output_tokens", record->output_tokens);
  json_object_set_double_member (object, "cost", record->cost);

  ags_json_ensure_array (object, "parts");
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    describe_part (ags_json_append_object (object, "parts"), ags_keyed_list_get (parts, i));
}

static void
batch_cb (View *self, AgsBatch *batch)
{
  self->n_batches++;
  self->n_snapshots += batch->kind == AGS_BATCH_SNAPSHOT;
  view_apply (self, batch);
}

static void
synced_cb (View *self)
{
  self->synced = TRUE;
}

static void
ended_cb (View *self, const GError *error)
{
  self->ended = TRUE;
  self->error = error != NULL ? g_error_copy (error) : NULL;
}

View *
view_new (gboolean is_record)
{
  View *self = g_new0 (View, 1);

  self->transcript = ags_transcript_new ();
  ags_transcript_set_is_record (self->transcript, is_record);
  self->sessions = json_object_new ();
  self->phases = json_object_new ();
  return self;
}

void
view_free (View *self)
{
  view_follow (self, NULL);
  g_object_unref (self->transcript);
  json_object_unref (self->sessions);
  json_object_unref (self->phases);
  g_free (self->cursor);
  g_clear_pointer (&self->unsaved, ags_batch_unref);
  g_free (self);
}

void
view_set_disk_full (View *self, gboolean is_full)
{
  self->is_disk_full = is_full;
  if (self->unsaved != NULL)
    self->unsaved->is_saved = !is_full;
}

void
view_apply (View *self, AgsBatch *batch)
{
  if (batch->wants_receipt)
    {
      g_clear_pointer (&self->unsaved, ags_batch_unref);
      self->unsaved = ags_batch_ref (batch);
      batch->is_saved = !self->is_disk_full;
    }

  if (batch->kind == AGS_BATCH_PAGE)
    ags_transcript_prepend_page (self->transcript, batch, NULL);
  else
    ags_transcript_apply (self->transcript, batch);

  if (batch->kind == AGS_BATCH_SNAPSHOT)
    {
      json_object_unref (self->sessions);
      self->sessions = json_object_new ();
    }
  if (batch->cursor != NULL)
    ags_set_string (&self->cursor, batch->cursor);

  for (guint i = 0; i < batch->changes->len; i++)
    {
      const AgsChange *change = ags_batch_get_change (batch, i);

      if (change->kind == AGS_CHANGE_PUT_SESSION)
        put_session (self, &change->session);
      else if (change->kind == AGS_CHANGE_REMOVE_SESSION)
        json_object_remove_member (self->sessions, change->session.id);
      else if (change->kind == AGS_CHANGE_PUT_EXECUTION)
        note_phase (self, change->execution.id);
      else if (change->kind == AGS_CHANGE_PUT_PART)
        note_phase (self, change->part.execution_id);
    }
}

void
view_follow (View *self, AgsStream *stream)
{
  if (self->stream != NULL)
    ags_stream_close (self->stream);

  g_set_object (&self->stream, stream);
  g_clear_error (&self->error);
  self->n_batches = self->n_snapshots = 0;
  self->synced = self->ended = FALSE;
  if (stream == NULL)
    return;

  g_signal_connect_swapped (stream, "batch", G_CALLBACK (batch_cb), self);
  g_signal_connect_swapped (stream, "synced", G_CALLBACK (synced_cb), self);
  g_signal_connect_swapped (stream, "ended", G_CALLBACK (ended_cb), self);
}

AgsStream *
view_get_stream (View *self)
{
  return self->stream;
}

JsonObject *
view_describe (View *self)
{
  AgsKeyedList *executions = ags_transcript_get_executions (self->transcript);
  JsonObject *object = json_object_new ();

  json_object_set_object_member (object, "sessions", json_object_ref (self->sessions));
  ags_json_set_string (object, "cursor", self->cursor);
  ags_json_set_string (object, "older", ags_transcript_get_older (self->transcript));
  ags_json_set_int (object, "batches", self->n_batches);
  ags_json_set_int (object, "snapshots", self->n_snapshots);
  ags_json_set_boolean (object, "synced", self->synced);
  ags_json_set_boolean (object, "ended", self->ended);
  if (self->error != NULL)
    json_object_set_object_member (object, "error", describe_error (self->error));

  ags_json_ensure_array (object, "executions");
  for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
    describe_execution (self, ags_json_append_object (object, "executions"),
                        ags_keyed_list_get (executions, i));

  return object;
}

JsonObject *
describe_error (const GError *error)
{
  JsonObject *object = json_object_new ();

  ags_json_set_int (object, "code", error->domain == AGS_ERROR ? error->code : -1);
  ags_json_set_string (object, "message", error->message);
  ags_json_set_boolean (object, "doubtful", ags_error_is_doubtful (error));
  ags_json_set_boolean (object, "transient", ags_error_is_transient (error));
  return object;
}
