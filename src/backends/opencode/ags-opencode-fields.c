/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/opencode/ags-opencode-fields.h"

#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>

#define MAX_QUOTE_CHARACTERS 600
/* More than any step uses, and small enough to add up. */
#define MAX_TOKENS G_MAXINT32

#define ID_TIME_DIGITS 12
#define ID_COUNTER_BITS 12
#define ID_TIME_MASK ((G_GUINT64_CONSTANT (1) << 36) - 1)
#define LONGEST_TURN_MS (7 * G_TIME_SPAN_DAY / 1000)

static gint64
count_tokens (JsonObject *info, const char *path)
{
  gint64 count = ags_json_int (info, path, 0);

  return CLAMP (count, 0, MAX_TOKENS);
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

AgsSessionRecord
ags_opencode_read_session (JsonObject *session)
{
  const char *title = ags_json_string (session, "title") ?: "";

  return (AgsSessionRecord){
    .id = ags_json_string (session, "id"),
    .title = g_pattern_match_simple ("New session - *-*-*T*:*Z", title) ? "" : title,
    .folder =
        ags_json_string (session, "location.directory") ?: ags_json_string (session, "directory"),
    .model = ags_json_string (session, "model.id"),
    .updated_at = ags_json_int (session, "time.updated", 0),
    .shelf =
        ags_json_int (session, "time.archived", 0) != 0 ? AGS_SHELF_ARCHIVED : AGS_SHELF_IN_USE,
  };
}

void
ags_opencode_put_session (AgsBatch *batch, JsonObject *session)
{
  AgsSessionRecord record = ags_opencode_read_session (session);

  ags_batch_put_session (batch, &record);
}

char *
ags_opencode_describe_failure (AgsOpencodeFailure failure, gint64 http_status, const char *words)
{
  static const char *const sentences[] = {
    [AGS_OPENCODE_FAILURE_OF_AGENT] = N_ ("The agent could not go on."),
    [AGS_OPENCODE_FAILURE_OF_MODEL] = N_ ("The model could not answer."),
    [AGS_OPENCODE_FAILURE_OF_CONTEXT] = N_ ("The conversation is too long for the model."),
    [AGS_OPENCODE_FAILURE_OF_LENGTH] = N_ ("The reply was longer than the model allows."),
    [AGS_OPENCODE_FAILURE_TO_SIGN_IN] =
        N_ ("The model’s provider did not accept the agent’s sign-in."),
  };
  g_autofree char *quoted = quote (words ?: "");

  if (http_status == 401 || http_status == 403)
    failure = AGS_OPENCODE_FAILURE_TO_SIGN_IN;
  return g_strconcat (_ (sentences[failure]), *quoted != '\0' ? "\n" : NULL, quoted, NULL);
}

char *
ags_opencode_describe_retry (const char *words)
{
  return quote (words ?: _ ("The model could not answer."));
}

void
ags_opencode_ask_for_snapshot (GError **error)
{
  g_set_error_literal (error, AGS_ERROR, AGS_ERROR_RESYNC,
                       _ ("The conversation was changed elsewhere."));
}

gint64
ags_opencode_date (const char *id, gint64 since)
{
  const char *digits = id != NULL ? strchr (id, '_') : NULL;
  g_autofree char *stamp = digits != NULL ? g_strndup (digits + 1, ID_TIME_DIGITS) : NULL;
  guint64 value;
  gint64 later;

  if (stamp == NULL || since <= 0
      || !g_ascii_string_to_unsigned (stamp, 16, 0, G_MAXUINT64, &value, NULL))
    return 0;

  /* The id has only the low bits of its time. An id of another make fails the test of sense. */
  later = ((value >> ID_COUNTER_BITS) - since) & ID_TIME_MASK;
  return later < LONGEST_TURN_MS && since < G_MAXINT64 - later ? since + later : 0;
}

char *
ags_opencode_decode_base64 (const char *encoded)
{
  g_autofree char *padded = NULL;
  gsize length;

  if (!g_regex_match_simple ("^[A-Za-z0-9+/_-]{2,}=*$", encoded, 0, 0))
    return NULL;

  length = strcspn (encoded, "=");
  padded = g_strdup_printf ("%.*s%.*s", (int) length, encoded, (int) (-length % 4), "===");
  g_base64_decode_inplace (g_strdelimit (g_strdelimit (padded, "-", '+'), "_", '/'), &length);
  return g_utf8_validate_len (padded, length, NULL) ? g_strndup (padded, length) : NULL;
}
