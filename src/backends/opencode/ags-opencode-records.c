/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-records.h"

#include "base/ags-util.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define MAX_QUOTE_CHARACTERS 600
/* More than any step uses, and small enough to add up. */
#define MAX_TOKENS G_MAXINT32

static gint64
count_tokens (JsonObject *info, const char *path)
{
  gint64 count = ags_json_int (info, path, 0);

  return CLAMP (count, 0, MAX_TOKENS);
}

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
      place->batch->kind != AGS_BATCH_LIVE && ags_opencode_part_is_streaming (part);
  ags_batch_put_part (place->batch, &record);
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

/* Providers quote the key that they refuse, and the server appends stack traces. */
static char *
quote (const char *words)
{
  g_autoptr (GRegex) keys = g_regex_new (
      "\\b(?:sk-[\\w*-]{8,}|AIza[\\w-]{20,}|Bearer [\\w.~+/=-]{16,})|(?<=key=)[\\w-]{16,}", 0, 0,
      NULL);
  const char *trace = strstr (words, "\n    at ");
  g_autofree char *text =
      g_regex_replace_literal (keys, words, trace != NULL ? trace - words : -1, 0, "…", 0, NULL);
  g_autofree char *start = NULL;

  if (text == NULL || g_utf8_strlen (text, -1) <= MAX_QUOTE_CHARACTERS)
    return g_strdup (text != NULL ? g_strstrip (text) : "");

  start = g_utf8_substring (text, 0, MAX_QUOTE_CHARACTERS);
  return g_strconcat (start, "…", NULL);
}

static const char *
explain_error (JsonObject *error)
{
  gint64 status = ags_json_int (error, "data.statusCode", 0);

  if (ags_json_is (error, "name", "ProviderAuthError") || status == 401 || status == 403)
    return _ ("The model’s provider did not accept the agent’s sign-in.");
  if (ags_json_is (error, "name", "ContextOverflowError"))
    return _ ("The conversation is too long for the model.");
  if (ags_json_is (error, "name", "MessageOutputLengthError"))
    return _ ("The reply was longer than the model allows.");
  if (ags_json_is (error, "name", "APIError"))
    return _ ("The model could not answer.");
  return _ ("The agent could not go on.");
}

gboolean
ags_opencode_session_is_archived (JsonObject *session)
{
  return ags_json_int (session, "time.archived", 0) != 0;
}

void
ags_opencode_put_session (AgsBatch *batch, JsonObject *session, AgsStatus status)
{
  const char *title = ags_json_string (session, "title");

  if (title != NULL && g_pattern_match_simple ("New session - *-*-*T*:*Z", title))
    title = "";

  ags_batch_put_session (batch, &(AgsSessionRecord){
                                    .id = ags_json_string (session, "id"),
                                    .title = title,
                                    .folder = ags_json_string (session, "directory"),
                                    .model = ags_json_string (session, "model.id"),
                                    .updated_at = ags_json_int (session, "time.updated", 0),
                                    .status = status,
                                    .shelf = ags_opencode_session_is_archived (session)
                                                 ? AGS_SHELF_ARCHIVED
                                                 : AGS_SHELF_IN_USE,
                                });
}

void
ags_opencode_put_part (const AgsOpencodePlace *place, JsonObject *part)
{
  if (is_prose (part) && !ags_json_boolean (part, "synthetic"))
    put_prose (place, part);
  else if (ags_json_is (part, "type", "tool"))
    ags_opencode_put_tool (place, part);
  else if (ags_json_is (part, "type", "file"))
    ags_opencode_put_file (place, part);
}

void
ags_opencode_put_request (const AgsOpencodePlace *place, JsonObject *request, JsonObject *arguments,
                          const char *link, gint64 time)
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
    ags_opencode_put_approval (place, request, arguments, record);
}

gboolean
ags_opencode_part_is_streaming (JsonObject *part)
{
  return is_prose (part) && !ags_json_has (part, "time.end")
         && ags_is_empty (ags_json_string (part, "text"));
}

const char *
ags_opencode_describe_prompt_part (JsonObject *part)
{
  if (ags_json_is (part, "type", "text") && !ags_json_boolean (part, "synthetic"))
    return ags_json_string (part, "text");
  return ags_json_is (part, "type", "subtask") ? ags_json_string (part, "prompt") : NULL;
}

AgsPhase
ags_opencode_error_get_phase (JsonObject *error)
{
  if (error == NULL)
    return AGS_PHASE_UNKNOWN;

  return ags_json_is (error, "name", "MessageAbortedError") ? AGS_PHASE_CANCELLED
                                                            : AGS_PHASE_FAILED;
}

char *
ags_opencode_describe_error (JsonObject *error)
{
  g_autofree char *words = quote (ags_json_string (error, "data.message") ?: "");

  return g_strconcat (explain_error (error), *words != '\0' ? "\n" : NULL, words, NULL);
}

char *
ags_opencode_describe_retry (JsonObject *status)
{
  return quote (ags_json_string (status, "message") ?: _ ("The model could not answer."));
}

gboolean
ags_opencode_message_continues (JsonObject *info)
{
  return !ags_json_has (info, "error")
         && (ags_json_is (info, "finish", "tool-calls") || ags_json_is (info, "finish", "unknown"));
}

gint64
ags_opencode_message_count_input (JsonObject *info)
{
  return count_tokens (info, "tokens.input") + count_tokens (info, "tokens.cache.read")
         + count_tokens (info, "tokens.cache.write");
}

gint64
ags_opencode_message_count_output (JsonObject *info)
{
  return count_tokens (info, "tokens.output") + count_tokens (info, "tokens.reasoning");
}
