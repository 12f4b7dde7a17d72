/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-format.h"
#include "net/ags-json.h"

/* OpenAI’s Responses. */

static void
read_request (AgsDemoRequest *request, JsonObject *body, const char *path)
{
  JsonArray *items = ags_json_array (body, "input");

  ags_demo_request_add_tools (request, ags_json_array (body, "tools"), "name");
  for (guint i = 0; i < ags_json_length (items); i++)
    {
      JsonObject *item = ags_json_object_at (items, i);
      JsonArray *parts = ags_json_array (item, "content");

      if (ags_json_is (item, "type", "function_call_output"))
        ags_demo_request_add_message (request, "tool", ags_json_node (item, "output"));
      else
        ags_demo_request_add_message (request, ags_json_string (item, "role"),
                                      ags_json_node (item, "content"));
      for (guint j = 0; j < ags_json_length (parts); j++)
        ags_demo_request_add_image (request,
                                    ags_json_string (ags_json_object_at (parts, j), "image_url"));
    }
}

static GVariant *
make_item (AgsDemoWriter *writer, AgsDemoStepKind kind, const char *text)
{
  g_autofree char *id = g_strdup_printf ("item_%u_%s", writer->n_blocks, writer->id);

  if (kind == AGS_DEMO_STEP_THOUGHT)
    return g_variant_new_parsed ("{'type': <'reasoning'>, 'id': <%s>,"
                                 " 'summary': <[{'type': 'summary_text', 'text': %s}]>}",
                                 id, text);
  return g_variant_new_parsed ("{'type': <'message'>, 'id': <%s>, 'role': <'assistant'>,"
                               " 'content': <[{'type': 'output_text', 'text': %s}]>}",
                               id, text);
}

static void
begin (AgsDemoWriter *writer)
{
  ags_demo_write_event (writer, "response.created", "{'response': <{'id': %s}>}", writer->id);
}

/* A tool of a group is named GROUP/NAME. */
static void
write_call (AgsDemoWriter *writer, const AgsDemoStep *step)
{
  const char *slash = strchr (step->tool, '/');
  g_autofree char *group = slash != NULL ? g_strndup (step->tool, slash - step->tool) : NULL;
  g_autofree char *id = g_strconcat ("call_", writer->id, NULL);

  ags_demo_write_event (writer, "response.output_item.done",
                        "{'item': <{'type': <'function_call'>, 'call_id': <%s>, 'namespace': <%ms>,"
                        " 'name': <%s>, 'arguments': <%s>}>}",
                        id, group, slash != NULL ? slash + 1 : step->tool, step->text);
}

static void
write_step (AgsDemoWriter *writer, const AgsDemoStep *step)
{
  if (step->kind == AGS_DEMO_STEP_TOOL)
    {
      write_call (writer, step);
      return;
    }

  if (writer->block->len == 0)
    ags_demo_write_event (writer, "response.output_item.added", "{'item': %v}",
                          make_item (writer, step->kind, ""));
  ags_demo_write_event (writer,
                        step->kind == AGS_DEMO_STEP_TEXT ? "response.output_text.delta"
                                                         : "response.reasoning_summary_text.delta",
                        "{'delta': <%s>, 'summary_index': <0>}", step->text);
}

static void
end_block (AgsDemoWriter *writer)
{
  if (writer->block_kind != AGS_DEMO_STEP_TOOL)
    ags_demo_write_event (writer, "response.output_item.done", "{'item': %v}",
                          make_item (writer, writer->block_kind, writer->block->str));
}

static void
end (AgsDemoWriter *writer)
{
  ags_demo_write_event (writer, "response.completed",
                        "{'response': <{'id': <%s>, 'usage':"
                        " <{'input_tokens': %x, 'output_tokens': %x, 'total_tokens': %x}>}>}",
                        writer->id, writer->input_tokens, writer->output_tokens,
                        writer->input_tokens + writer->output_tokens);
}

static GVariant *
make_whole (AgsDemoWriter *writer, const char *text)
{
  return g_variant_new_parsed ("{'id': <%s>, 'output': <[%v]>}", writer->id,
                               make_item (writer, AGS_DEMO_STEP_TEXT, text));
}

const AgsDemoFormat ags_demo_responses_format = { "/v1/responses", read_request, begin,
                                                  write_step,      end_block,    end,
                                                  make_whole };
