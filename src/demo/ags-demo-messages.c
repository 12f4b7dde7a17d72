/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-format.h"
#include "net/ags-json.h"

/* Anthropic’s Messages. */

static void
read_message (AgsDemoRequest *request, JsonObject *message)
{
  JsonArray *blocks = ags_json_array (message, "content");

  for (guint i = 0; i < ags_json_length (blocks); i++)
    {
      JsonObject *block = ags_json_object_at (blocks, i);

      if (ags_json_is (block, "type", "tool_result"))
        ags_demo_request_add_message (request, "tool", ags_json_node (block, "content"));
      ags_demo_request_add_image (request, ags_json_string (block, "source.data"));
    }
  ags_demo_request_add_message (request, ags_json_string (message, "role"),
                                ags_json_node (message, "content"));
}

static void
read_request (AgsDemoRequest *request, JsonObject *body, const char *path)
{
  JsonArray *messages = ags_json_array (body, "messages");

  ags_demo_request_add_tools (request, ags_json_array (body, "tools"), "name");
  ags_demo_request_add_message (request, "system", ags_json_node (body, "system"));
  for (guint i = 0; i < ags_json_length (messages); i++)
    read_message (request, ags_json_object_at (messages, i));
}

/* With no @text, it is the start of a stream. */
static GVariant *
make_whole (AgsDemoWriter *writer, const char *text)
{
  return g_variant_new_parsed (
      "{'id': <%s>, 'type': <'message'>, 'role': <'assistant'>, 'model': <'scripted'>,"
      " 'content': %v, 'stop_reason': <%ms>,"
      " 'usage': <{'input_tokens': %x, 'output_tokens': %x}>}",
      writer->id,
      text != NULL ? g_variant_new_parsed ("[{'type': 'text', 'text': %s}]", text)
                   : g_variant_new ("as", NULL),
      text != NULL ? "end_turn" : NULL, writer->input_tokens, writer->output_tokens);
}

static void
begin (AgsDemoWriter *writer)
{
  ags_demo_write_event (writer, "message_start", "{'message': %v}", make_whole (writer, NULL));
}

static void
write_delta (AgsDemoWriter *writer, const char *type, const char *field, const char *text)
{
  ags_demo_write_event (writer, "content_block_delta",
                        "{'index': <%u>, 'delta': <{'type': %s, %s: %s}>}", writer->n_blocks, type,
                        field, text);
}

static void
write_step (AgsDemoWriter *writer, const AgsDemoStep *step)
{
  g_autofree char *id = g_strconcat ("toolu_", writer->id, NULL);
  const char *field = step->kind == AGS_DEMO_STEP_TEXT ? "text" : "thinking";
  g_autofree char *type = g_strconcat (field, "_delta", NULL);
  gboolean is_call = step->kind == AGS_DEMO_STEP_TOOL;

  if (writer->block->len == 0)
    ags_demo_write_event (
        writer, "content_block_start", "{'index': <%u>, 'content_block': %v}", writer->n_blocks,
        is_call ? g_variant_new_parsed ("{'type': <'tool_use'>, 'id': <%s>, 'name': <%s>,"
                                        " 'input': <@a{sv} {}>}",
                                        id, step->tool)
                : g_variant_new_parsed ("{'type': %s, %s: ''}", field, field));
  write_delta (writer, is_call ? "input_json_delta" : type, is_call ? "partial_json" : field,
               step->text);
}

static void
end_block (AgsDemoWriter *writer)
{
  if (writer->block_kind == AGS_DEMO_STEP_THOUGHT)
    write_delta (writer, "signature_delta", "signature", "scripted");
  ags_demo_write_event (writer, "content_block_stop", "{'index': <%u>}", writer->n_blocks);
}

static void
end (AgsDemoWriter *writer)
{
  ags_demo_write_event (writer, "message_delta",
                        "{'delta': <{'stop_reason': %s}>, 'usage': <{'output_tokens': %x}>}",
                        writer->called_tool ? "tool_use"
                        : writer->is_cut    ? "max_tokens"
                                            : "end_turn",
                        writer->output_tokens);
  ags_demo_write_event (writer, "message_stop", "@a{sv} {}");
}

const AgsDemoFormat ags_demo_messages_format = { "/v1/messages", read_request, begin,
                                                 write_step,     end_block,    end,
                                                 make_whole };
