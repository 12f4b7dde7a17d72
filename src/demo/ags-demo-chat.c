/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-format.h"
#include "net/ags-json.h"

/* OpenAI’s Chat Completions. */

static void
read_request (AgsDemoRequest *request, JsonObject *body, const char *path)
{
  JsonArray *messages = ags_json_array (body, "messages");

  ags_demo_request_add_tools (request, ags_json_array (body, "tools"), "function.name");
  for (guint i = 0; i < ags_json_length (messages); i++)
    {
      JsonObject *message = ags_json_object_at (messages, i);
      JsonArray *parts = ags_json_array (message, "content");

      ags_demo_request_add_message (request, ags_json_string (message, "role"),
                                    ags_json_node (message, "content"));
      for (guint j = 0; j < ags_json_length (parts); j++)
        ags_demo_request_add_image (
            request, ags_json_string (ags_json_object_at (parts, j), "image_url.url"));
    }
}

static GVariant *
make_usage (AgsDemoWriter *writer)
{
  return g_variant_new_parsed ("{'prompt_tokens': %x, 'completion_tokens': %x, 'total_tokens': %x}",
                               writer->input_tokens, writer->output_tokens,
                               writer->input_tokens + writer->output_tokens);
}

static void
write_chunk (AgsDemoWriter *writer, GVariant *delta, const char *finish_reason)
{
  ags_demo_write_event (writer, NULL,
                        "{'id': <%s>, 'object': <'chat.completion.chunk'>, 'usage': <%mv>,"
                        " 'choices': <[{'index': <0>, 'delta': %v, 'finish_reason': <%ms>}]>}",
                        writer->id, finish_reason != NULL ? make_usage (writer) : NULL, delta,
                        finish_reason);
}

static void
begin (AgsDemoWriter *writer)
{
  write_chunk (writer, g_variant_new_parsed ("{'role': 'assistant'}"), NULL);
}

static void
write_step (AgsDemoWriter *writer, const AgsDemoStep *step)
{
  g_autofree char *id = g_strconcat ("call_", writer->id, NULL);
  const char *field = step->kind == AGS_DEMO_STEP_TEXT ? "content" : "reasoning_content";

  write_chunk (writer,
               step->kind != AGS_DEMO_STEP_TOOL
                   ? g_variant_new_parsed ("{%s: %s}", field, step->text)
                   : g_variant_new_parsed ("{'tool_calls': [{'index': <0>, 'id': <%s>,"
                                           " 'type': <'function'>,"
                                           " 'function': <{'name': %s, 'arguments': %s}>}]}",
                                           id, step->tool, step->text),
               NULL);
}

static void
end (AgsDemoWriter *writer)
{
  write_chunk (writer, g_variant_new ("a{sv}", NULL),
               writer->called_tool ? "tool_calls"
               : writer->is_cut    ? "length"
                                   : "stop");
  g_string_append (writer->events, "data: [DONE]\n\n");
}

static GVariant *
make_whole (AgsDemoWriter *writer, const char *text)
{
  return g_variant_new_parsed ("{'object': <'chat.completion'>, 'usage': %v,"
                               " 'choices': <[{'index': <0>, 'finish_reason': <'stop'>,"
                               " 'message': <{'role': 'assistant', 'content': %s}>}]>}",
                               make_usage (writer), text);
}

const AgsDemoFormat ags_demo_chat_format = {
  "/v1/chat/completions", read_request, begin, write_step, NULL, end, make_whole
};
