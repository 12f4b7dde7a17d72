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
  char *id;
  gsize request_size;
  gsize reply_size;
  guint position;
  guint timeout_id;
  gint64 due_time;
  gboolean called_tool;
} Stream;

static void schedule_step (Stream *self);

static char *
serialize (GVariant *floating)
{
  g_autoptr (GVariant) value = g_variant_ref_sink (floating);

  return json_gvariant_serialize_data (value, NULL);
}

static GVariant *
make_usage (gsize request_size, gsize reply_size)
{
  gint64 input = request_size / BYTES_PER_TOKEN + 1;
  gint64 output = reply_size / BYTES_PER_TOKEN + 1;

  return g_variant_new_parsed ("{'prompt_tokens': %x, 'completion_tokens': %x, 'total_tokens': %x}",
                               input, output, input + output);
}

static void
send_data (Stream *self, const char *data)
{
  char *frame = g_strdup_printf ("data: %s\n\n", data);

  soup_message_body_append_take (soup_server_message_get_response_body (self->message),
                                 (guchar *) frame, strlen (frame));
  soup_server_message_unpause (self->message);
}

static void
send_chunk (Stream *self, GVariant *delta, const char *finish_reason)
{
  GVariantDict chunk;
  g_autofree char *json = NULL;

  g_variant_dict_init (&chunk, NULL);
  g_variant_dict_insert (&chunk, "id", "s", self->id);
  g_variant_dict_insert (&chunk, "object", "s", "chat.completion.chunk");
  g_variant_dict_insert_value (
      &chunk, "choices",
      g_variant_new_parsed ("[{'index': <0>, 'delta': %v, 'finish_reason': <%ms>}]", delta,
                            finish_reason));
  if (finish_reason != NULL)
    g_variant_dict_insert_value (&chunk, "usage",
                                 make_usage (self->request_size, self->reply_size));

  json = serialize (g_variant_dict_end (&chunk));
  send_data (self, json);
}

static void
send_text (Stream *self, const char *field, const char *text)
{
  self->reply_size += strlen (text);
  send_chunk (self, g_variant_new_parsed ("{%s: %s}", field, text), NULL);
}

static void
send_tool_call (Stream *self, const AgsDemoStep *step)
{
  g_autofree char *id = g_strconcat ("call_", self->id, NULL);

  self->called_tool = TRUE;
  self->reply_size += strlen (step->text);
  send_chunk (self,
              g_variant_new_parsed ("{'tool_calls': [{'index': <0>, 'id': <%s>,"
                                    " 'type': <'function'>,"
                                    " 'function': <{'name': %s, 'arguments': %s}>}]}",
                                    id, step->tool, step->text),
              NULL);
}

static void
finish (Stream *self)
{
  if (!self->reply->ends_early)
    {
      send_chunk (self, g_variant_new ("a{sv}", NULL),
                  self->called_tool     ? "tool_calls"
                  : self->reply->is_cut ? "length"
                                        : "stop");
      send_data (self, "[DONE]");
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
      send_text (self, "content", step->text);
      break;
    case AGS_DEMO_STEP_THOUGHT:
      send_text (self, "reasoning_content", step->text);
      break;
    case AGS_DEMO_STEP_TOOL:
      send_tool_call (self, step);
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
  g_free (self->id);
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
ags_demo_stream_reply (SoupServerMessage *message, AgsDemoReply *reply, gsize request_size,
                       GHashTable *gates)
{
  SoupMessageHeaders *headers = soup_server_message_get_response_headers (message);
  Stream *self = g_new0 (Stream, 1);

  self->message = g_object_ref (message);
  self->reply = reply;
  self->gates = g_hash_table_ref (gates);
  self->id = g_uuid_string_random ();
  self->request_size = request_size;
  g_signal_connect_swapped (message, "finished", G_CALLBACK (finished_cb), self);

  soup_server_message_set_status (message, SOUP_STATUS_OK, NULL);
  soup_message_headers_set_content_type (headers, "text/event-stream", NULL);
  soup_message_headers_set_encoding (headers, SOUP_ENCODING_CHUNKED);
  soup_message_body_set_accumulate (soup_server_message_get_response_body (message), FALSE);

  send_text (self, "role", "assistant");
  resume (self);
}

void
ags_demo_send_reply (SoupServerMessage *message, AgsDemoReply *reply, gsize request_size)
{
  g_autoptr (GString) text = g_string_new (NULL);

  for (guint i = 0; i < reply->steps->len; i++)
    {
      const AgsDemoStep *step = &g_array_index (reply->steps, AgsDemoStep, i);

      if (step->kind == AGS_DEMO_STEP_TEXT)
        g_string_append (text, step->text);
    }

  ags_demo_send_json (message, SOUP_STATUS_OK,
                      g_variant_new_parsed ("{'object': <'chat.completion'>, 'usage': %v,"
                                            " 'choices': <[{'index': <0>,"
                                            " 'finish_reason': <'stop'>, 'message':"
                                            " <{'role': 'assistant', 'content': %s}>}]>}",
                                            make_usage (request_size, text->len), text->str));
  ags_demo_reply_free (reply);
}

void
ags_demo_send_json (SoupServerMessage *message, guint status, GVariant *body)
{
  char *json = serialize (body);

  soup_server_message_set_status (message, status, NULL);
  soup_server_message_set_response (message, "application/json", SOUP_MEMORY_TAKE, json,
                                    strlen (json));
}
