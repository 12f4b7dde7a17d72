/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/v1/ags-opencode1-records.h"

#include "backends/opencode/ags-opencode-fields.h"
#include "base/ags-util.h"
#include "net/ags-json.h"

#define REJECTION "The user rejected permission"

static gboolean
is_prose (JsonObject *part)
{
  return ags_json_is (part, "type", "text") || ags_json_is (part, "type", "reasoning");
}

static void
put_prose (const AgsOpencodePlace *place, JsonObject *part)
{
  gboolean is_open = ags_json_has (part, "time") && !ags_json_has (part, "time.end");
  AgsPartRecord record = {
    .id = ags_json_string (part, "id"),
    .execution_id = place->execution_id,
    .kind = ags_json_is (part, "type", "text") ? AGS_PART_TEXT : AGS_PART_REASONING,
    .state = is_open ? AGS_PART_STATE_ACTIVE : AGS_PART_STATE_DONE,
    .text = ags_json_string (part, "text"),
    .started_at = ags_json_int (part, "time.start", 0),
    .ended_at = ags_json_int (part, "time.end", 0),
  };

  /* The event that opens a part is followed by all its deltas. Its empty text therefore rightly
   * clears the gap mark of a snapshot that overtook it. */
  record.text_withheld =
      place->batch->kind != AGS_BATCH_LIVE && ags_opencode1_part_is_streaming (part);
  ags_batch_put_part (place->batch, &record);
}

static AgsPartState
read_state (JsonObject *state)
{
  if (ags_json_boolean (state, "metadata.interrupted"))
    return AGS_PART_STATE_CUT;
  if (g_str_has_prefix (ags_json_string (state, "error") ?: "", REJECTION))
    return AGS_PART_STATE_REJECTED;
  if (ags_json_is (state, "status", "error"))
    return AGS_PART_STATE_FAILED;

  return ags_json_is (state, "status", "completed") ? AGS_PART_STATE_DONE : AGS_PART_STATE_ACTIVE;
}

static const char *
read_output (JsonObject *state)
{
  const char *so_far = ags_json_string (state, "metadata.output");

  if (ags_json_boolean (state, "metadata.interrupted"))
    return so_far;

  return ags_json_string (state, ags_json_is (state, "status", "error") ? "error" : "output")
             ?: so_far;
}

static void
put_file (const AgsOpencodePlace *place, JsonObject *part)
{
  ags_opencode_put_file (place, ags_json_string (part, "id"), ags_json_string (part, "filename"),
                         ags_json_string (part, "mime"),
                         ags_opencode_find_base64 (ags_json_string (part, "url")));
}

static void
put_tool (const AgsOpencodePlace *place, JsonObject *part)
{
  JsonObject *state = ags_json_object (part, "state");
  JsonArray *files = ags_json_array (state, "attachments");
  AgsPartRecord record = {
    .id = ags_json_string (part, "id"),
    .state = read_state (state),
    .name = ags_json_string (part, "tool"),
    .title = ags_json_string (state, "title"),
    .text = read_output (state),
    .link = ags_json_string (state, "metadata.sessionId"),
    .started_at = ags_json_int (state, "time.start", 0),
    .ended_at = ags_json_int (state, "time.end", 0),
  };

  ags_opencode_put_call (place, record, ags_json_object (state, "input"),
                         ags_json_object (state, "metadata"));
  for (guint i = 0; i < ags_json_length (files); i++)
    put_file (place, ags_json_object_at (files, i));
}

static GVariant *
read_questions (JsonArray *questions)
{
  GVariantBuilder builder;

  g_variant_builder_init (&builder, AGS_QUESTIONS_TYPE);
  for (guint i = 0; i < ags_json_length (questions); i++)
    {
      JsonObject *question = ags_json_object_at (questions, i);
      JsonArray *options = ags_json_array (question, "options");
      gboolean is_free =
          !ags_json_has (question, "custom") || ags_json_boolean (question, "custom");
      GVariantBuilder labels;

      g_variant_builder_init (&labels, G_VARIANT_TYPE ("a(ss)"));
      for (guint j = 0; j < ags_json_length (options); j++)
        {
          JsonObject *option = ags_json_object_at (options, j);

          if (ags_json_string (option, "label") != NULL)
            g_variant_builder_add (&labels, "(ss)", ags_json_string (option, "label"),
                                   ags_json_string (option, "description") ?: "");
        }

      g_variant_builder_add (&builder, "(ssbba(ss))", ags_json_string (question, "header") ?: "",
                             ags_json_string (question, "question") ?: "",
                             ags_json_boolean (question, "multiple"), is_free, &labels);
    }

  return g_variant_builder_end (&builder);
}

void
ags_opencode1_put_part (const AgsOpencodePlace *place, JsonObject *part)
{
  if (is_prose (part) && !ags_json_boolean (part, "synthetic"))
    put_prose (place, part);
  else if (ags_json_is (part, "type", "tool"))
    put_tool (place, part);
  else if (ags_json_is (part, "type", "file"))
    put_file (place, part);
}

void
ags_opencode1_put_request (const AgsOpencodePlace *place, JsonObject *request,
                           JsonObject *arguments, const char *link, gint64 time)
{
  AgsPartRecord record = {
    .id = ags_json_string (request, "id"),
    .execution_id = place->execution_id,
    .state = AGS_PART_STATE_ACTIVE,
    .link = link,
    .started_at = time,
  };

  if (ags_json_has (request, "questions"))
    {
      record.kind = AGS_PART_QUESTION;
      record.details = read_questions (ags_json_array (request, "questions"));
      ags_batch_put_part (place->batch, &record);
    }
  else
    {
      record.name = ags_json_string (request, "permission");
      record.input = ags_json_string (request, "metadata.command");
      record.details = ags_new_usual_choices ("once", "reject", arguments != NULL);
      ags_opencode_put_approval (place, record, ags_json_array (request, "patterns"),
                                 ags_json_object (request, "metadata"), arguments);
    }
}

gboolean
ags_opencode1_part_is_streaming (JsonObject *part)
{
  return is_prose (part) && !ags_json_has (part, "time.end")
         && ags_is_empty (ags_json_string (part, "text"));
}

const char *
ags_opencode1_describe_prompt_part (JsonObject *part)
{
  if (ags_json_is (part, "type", "text") && !ags_json_boolean (part, "synthetic"))
    return ags_json_string (part, "text");
  return ags_json_is (part, "type", "subtask") ? ags_json_string (part, "prompt") : NULL;
}

AgsPhase
ags_opencode1_error_get_phase (JsonObject *error)
{
  if (error == NULL)
    return AGS_PHASE_UNKNOWN;

  return ags_json_is (error, "name", "MessageAbortedError") ? AGS_PHASE_CANCELLED
                                                            : AGS_PHASE_FAILED;
}

char *
ags_opencode1_describe_error (JsonObject *error)
{
  AgsOpencodeFailure failure = AGS_OPENCODE_FAILURE_OF_AGENT;

  if (ags_json_is (error, "name", "ProviderAuthError"))
    failure = AGS_OPENCODE_FAILURE_TO_SIGN_IN;
  else if (ags_json_is (error, "name", "ContextOverflowError"))
    failure = AGS_OPENCODE_FAILURE_OF_CONTEXT;
  else if (ags_json_is (error, "name", "MessageOutputLengthError"))
    failure = AGS_OPENCODE_FAILURE_OF_LENGTH;
  else if (ags_json_is (error, "name", "APIError"))
    failure = AGS_OPENCODE_FAILURE_OF_MODEL;

  return ags_opencode_describe_failure (failure, ags_json_int (error, "data.statusCode", 0),
                                        ags_json_string (error, "data.message"));
}

gboolean
ags_opencode1_message_continues (JsonObject *info)
{
  return !ags_json_has (info, "error")
         && (ags_json_is (info, "finish", "tool-calls") || ags_json_is (info, "finish", "unknown"));
}
