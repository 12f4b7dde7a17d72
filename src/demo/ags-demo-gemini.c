/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-format.h"
#include "net/ags-json.h"

/* Google’s Gemini. */

static void
read_content (AgsDemoRequest *request, JsonObject *content)
{
  JsonArray *parts = ags_json_array (content, "parts");

  for (guint i = 0; i < ags_json_length (parts); i++)
    {
      JsonObject *part = ags_json_object_at (parts, i);
      JsonObject *response = ags_json_object (part, "functionResponse.response");

      if (response != NULL)
        ags_demo_request_add_message (request, "tool",
                                      ags_json_node (response, "output")
                                          ?: ags_json_node (response, "error"));
      ags_demo_request_add_image (request, ags_json_string (part, "inlineData.data"));
    }
  ags_demo_request_add_message (request,
                                ags_json_is (content, "role", "model") ? "assistant" : "user",
                                ags_json_node (content, "parts"));
}

static void
read_request (AgsDemoRequest *request, JsonObject *body, const char *path)
{
  JsonArray *contents = ags_json_array (body, "contents");
  JsonObject *tools = ags_json_object_at (ags_json_array (body, "tools"), 0);

  request->wants_stream = g_str_has_suffix (path, ":streamGenerateContent");
  ags_demo_request_add_tools (request, ags_json_array (tools, "functionDeclarations"), "name");
  for (guint i = 0; i < ags_json_length (contents); i++)
    read_content (request, ags_json_object_at (contents, i));
}

static void
write_step (AgsDemoWriter *writer, const AgsDemoStep *step)
{
  GVariant *part =
      step->kind == AGS_DEMO_STEP_TOOL
          ? g_variant_new_parsed ("{'functionCall': {'name': <%s>, 'args': <%mv>}}", step->tool,
                                  json_gvariant_deserialize_data (step->text, -1, NULL, NULL))
          : g_variant_new_parsed ("{'text': <%s>, 'thought': <%b>}", step->text,
                                  step->kind == AGS_DEMO_STEP_THOUGHT);

  ags_demo_write_event (
      writer, NULL, "{'candidates': <[{'content': {'role': <'model'>, 'parts': <[%v]>}}]>}", part);
}

static GVariant *
make_whole (AgsDemoWriter *writer, const char *text)
{
  return g_variant_new_parsed (
      "{'candidates': <[{'finishReason': <%s>,"
      " 'content': <{'role': <'model'>, 'parts': <[{'text': %s}]>}>}]>,"
      " 'usageMetadata': <{'promptTokenCount': %x, 'candidatesTokenCount': %x}>}",
      writer->is_cut ? "MAX_TOKENS" : "STOP", text, writer->input_tokens, writer->output_tokens);
}

static void
end (AgsDemoWriter *writer)
{
  ags_demo_write_event (writer, NULL, "%@a{sv}", make_whole (writer, ""));
}

const AgsDemoFormat ags_demo_gemini_format = { "/v1beta/models", read_request, NULL,
                                               write_step,       NULL,         end,
                                               make_whole };
