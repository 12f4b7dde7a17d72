/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-stream.h"

#define BYTES_PER_TOKEN 4

typedef struct
{
  SoupServerMessage *message;
  AgsDemoReply *reply;
  GHashTable *gates;
  AgsDemoGate *awaited_gate;
  const AgsDemoFormat *format;
  AgsDemoWriter writer;
  gsize reply_size;
  guint position;
  guint timeout_id;
  gint64 due_time;
} Stream;

static void schedule_step (Stream *self);

static gint64
count_tokens (gsize size)
{
  return size / BYTES_PER_TOKEN + 1;
}

static void
send_events (Stream *self)
{
  GString *events = self->writer.events;

  if (events->len > 0)
    soup_message_body_append (soup_server_message_get_response_body (self->message),
                              SOUP_MEMORY_COPY, events->str, events->len);
  g_string_truncate (events, 0);
  soup_server_message_unpause (self->message);
}

static void
end_block (Stream *self)
{
  if (self->writer.block->len == 0)
    return;

  if (self->format->end_block != NULL)
    self->format->end_block (&self->writer);
  g_string_truncate (self->writer.block, 0);
  self->writer.n_blocks++;
}

static void
send_step (Stream *self, const AgsDemoStep *step)
{
  if (step->kind != self->writer.block_kind)
    end_block (self);

  self->format->write (&self->writer, step);
  self->writer.block_kind = step->kind;
  self->writer.called_tool |= step->kind == AGS_DEMO_STEP_TOOL;
  g_string_append (self->writer.block, step->text);
  self->reply_size += strlen (step->text);
  send_events (self);
}

static void
finish (Stream *self)
{
  if (!self->reply->ends_early)
    {
      self->writer.output_tokens = count_tokens (self->reply_size);
      end_block (self);
      self->format->end (&self->writer);
      send_events (self);
    }
  soup_message_body_complete (soup_server_message_get_response_body (self->message));
  soup_server_message_unpause (self->message);
}

static gboolean
pass_gate (Stream *self, const char *name)
{
  AgsDemoGate *gate = ags_demo_gates_get (self->gates, name);

  gate->n_arrivals++;
  if (!gate->open)
    {
      self->awaited_gate = gate;
      g_ptr_array_add (gate->waiting, self);
    }

  return gate->open;
}

static void
play_step_cb (gpointer data)
{
  Stream *self = data;
  const AgsDemoStep *step = &g_array_index (self->reply->steps, AgsDemoStep, self->position++);

  self->timeout_id = 0;

  switch (step->kind)
    {
    case AGS_DEMO_STEP_TEXT:
    case AGS_DEMO_STEP_THOUGHT:
    case AGS_DEMO_STEP_TOOL:
      send_step (self, step);
      break;
    case AGS_DEMO_STEP_GATE:
      if (!pass_gate (self, step->text))
        return;
      break;
    case AGS_DEMO_STEP_PAUSE:
      break;
    }

  schedule_step (self);
}

static void
schedule_step (Stream *self)
{
  gint64 wait;

  if (self->position == self->reply->steps->len)
    {
      finish (self);
      return;
    }

  /* Counting from when the last step was due keeps the rate exact over a long reply. */
  self->due_time += g_array_index (self->reply->steps, AgsDemoStep, self->position).delay
                    * G_TIME_SPAN_MILLISECOND;
  wait = (self->due_time - g_get_monotonic_time ()) / G_TIME_SPAN_MILLISECOND;
  self->timeout_id = g_timeout_add_once (MAX (wait, 0), play_step_cb, self);
}

static void
resume (Stream *self)
{
  self->awaited_gate = NULL;
  self->due_time = g_get_monotonic_time ();
  schedule_step (self);
}

static void
finished_cb (Stream *self)
{
  g_signal_handlers_disconnect_by_data (self->message, self);
  if (self->awaited_gate != NULL)
    g_ptr_array_remove (self->awaited_gate->waiting, self);

  g_clear_handle_id (&self->timeout_id, g_source_remove);
  g_hash_table_unref (self->gates);
  ags_demo_reply_free (self->reply);
  g_object_unref (self->message);
  g_string_free (self->writer.events, TRUE);
  g_string_free (self->writer.block, TRUE);
  g_free (self->writer.id);
  g_free (self);
}

static void
gate_free (gpointer data)
{
  AgsDemoGate *gate = data;

  g_ptr_array_unref (gate->waiting);
  g_free (gate);
}

GHashTable *
ags_demo_gates_new (void)
{
  return g_hash_table_new_full (g_str_hash, g_str_equal, g_free, gate_free);
}

AgsDemoGate *
ags_demo_gates_get (GHashTable *gates, const char *name)
{
  AgsDemoGate *gate = g_hash_table_lookup (gates, name);

  if (gate == NULL)
    {
      gate = g_new0 (AgsDemoGate, 1);
      gate->waiting = g_ptr_array_new ();
      g_hash_table_insert (gates, g_strdup (name), gate);
    }

  return gate;
}

void
ags_demo_gate_open (AgsDemoGate *gate)
{
  gate->open = TRUE;
  while (gate->waiting->len > 0)
    resume (g_ptr_array_steal_index (gate->waiting, 0));
}

void
ags_demo_stream_reply (SoupServerMessage *message, const AgsDemoFormat *format, AgsDemoReply *reply,
                       gsize request_size, GHashTable *gates)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  Stream *self = g_new0 (Stream, 1);

  self->message = g_object_ref (message);
  self->reply = reply;
  self->gates = g_hash_table_ref (gates);
  self->format = format;
  self->writer = (AgsDemoWriter){ .events = g_string_new (NULL),
                                  .id = g_uuid_string_random (),
                                  .input_tokens = count_tokens (request_size),
                                  .is_cut = reply->is_cut,
                                  .block = g_string_new (NULL) };
  g_signal_connect_swapped (message, "finished", G_CALLBACK (finished_cb), self);

  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  soup_message_headers_set_content_type (headers, "text/event-stream", NULL);
  soup_message_headers_set_encoding (headers, SOUP_ENCODING_CHUNKED);
  soup_message_body_set_accumulate (soup_server_message_get_response_body (message), FALSE);

  if (format->begin != NULL)
    format->begin (&self->writer);
  send_events (self);
  resume (self);
}

void
ags_demo_send_reply (SoupServerMessage *message, const AgsDemoFormat *format, AgsDemoReply *reply,
                     gsize request_size)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree char *id = g_uuid_string_random ();
  AgsDemoWriter writer = { .id = id, .input_tokens = count_tokens (request_size) };

  for (guint i = 0; i < reply->steps->len; i++)
    {
      const AgsDemoStep *step = &g_array_index (reply->steps, AgsDemoStep, i);

      if (step->kind == AGS_DEMO_STEP_TEXT)
        g_string_append (text, step->text);
    }

  writer.output_tokens = count_tokens (text->len);
  ags_demo_send_json (message, SOUP_STATUS_OK, format->make_whole (&writer, text->str));
  ags_demo_reply_free (reply);
}

void
ags_demo_send_json (SoupServerMessage *message, guint status, GVariant *body)
{
  char *json = ags_demo_serialize (body);

  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, "application/json", SOUP_MEMORY_TAKE, json,
                                    strlen (json));
}
