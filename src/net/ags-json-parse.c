/* SPDX-License-Identifier: GPL-3.0-or-later */

/* json-glib overflows the stack on deep nesting, mangles some escapes and large integers, and
 * accepts more than JSON. A scan ahead of it refuses or rewrites those; the grammar stays its job.
 */

#include "config.h"

#include "net/ags-error.h"
#include "net/ags-json.h"

#include <glib/gi18n.h>
#include <string.h>

/* About two milliseconds of parsing. */
#define MAX_INLINE_SIZE (32 * 1024)

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define UNICODE_ESCAPE_LENGTH 6
/* Integers shorter than this always fit in 64 bits. */
#define LONG_INTEGER_LENGTH 19

typedef enum
{
  SCAN_OK,
  SCAN_MALFORMED,
  SCAN_UNFINISHED,
  SCAN_TOO_DEEP,
} ScanResult;

typedef struct
{
  const char *at;
  const char *end;
  /* The text before @copied with its replacements, or NULL while there are none. */
  GString *rewritten;
  const char *copied;
} Scan;

/* Replaces the @length bytes before the scan's position. */
static void
replace (Scan *scan, gsize length, const char *replacement)
{
  if (scan->rewritten == NULL)
    scan->rewritten = g_string_sized_new (scan->end - scan->copied);

  g_string_append_len (scan->rewritten, scan->copied, scan->at - length - scan->copied);
  g_string_append (scan->rewritten, replacement);
  scan->copied = scan->at;
}

/* The UTF-16 unit of the \u escape at the scan's position, or -1. */
static int
peek_unicode_escape (const Scan *scan)
{
  int unit = 0;

  if (scan->end - scan->at < UNICODE_ESCAPE_LENGTH || scan->at[0] != '\\' || scan->at[1] != 'u')
    return -1;

  for (int i = 2; i < UNICODE_ESCAPE_LENGTH; i++)
    {
      if (!g_ascii_isxdigit (scan->at[i]))
        return -1;
      unit = unit * 16 + g_ascii_xdigit_value (scan->at[i]);
    }

  return unit;
}

static gboolean
is_high_surrogate (int unit)
{
  return unit >= 0xd800 && unit <= 0xdbff;
}

static gboolean
is_low_surrogate (int unit)
{
  return unit >= 0xdc00 && unit <= 0xdfff;
}

static ScanResult
scan_escape (Scan *scan)
{
  gssize left = scan->end - scan->at;
  int unit = peek_unicode_escape (scan);

  if (left < 2 || (scan->at[1] == 'u' && left < UNICODE_ESCAPE_LENGTH))
    return SCAN_UNFINISHED;

  if (unit < 0)
    {
      scan->at += 2;
      return strchr ("\"\\/bfnrt", scan->at[-1]) != NULL ? SCAN_OK : SCAN_MALFORMED;
    }

  scan->at += UNICODE_ESCAPE_LENGTH;
  if (is_high_surrogate (unit) && is_low_surrogate (peek_unicode_escape (scan)))
    scan->at += UNICODE_ESCAPE_LENGTH;
  else if (unit == 0 || is_high_surrogate (unit) || is_low_surrogate (unit))
    replace (scan, UNICODE_ESCAPE_LENGTH, "\\ufffd");

  return SCAN_OK;
}

static ScanResult
scan_string (Scan *scan)
{
  for (scan->at++; scan->at < scan->end;)
    {
      if (*scan->at == '\\')
        {
          ScanResult result = scan_escape (scan);

          if (result != SCAN_OK)
            return result;
        }
      else if (*scan->at++ == '"')
        return SCAN_OK;
    }

  return SCAN_UNFINISHED;
}

static gboolean
is_word_character (char c)
{
  return g_ascii_isalnum (c) || c == '-' || c == '+' || c == '.';
}

static const char *
skip_digits (const char *at, const char *end)
{
  while (at < end && g_ascii_isdigit (*at))
    at++;
  return at;
}

/* A number, true, false or null. */
static ScanResult
scan_word (Scan *scan)
{
  const char *start = scan->at;
  const char *digits = *start == '-' ? start + 1 : start;

  while (scan->at < scan->end && is_word_character (*scan->at))
    scan->at++;

  if (scan->at == start)
    return SCAN_MALFORMED;

  if (scan->at - start >= LONG_INTEGER_LENGTH && skip_digits (digits, scan->at) == scan->at)
    {
      g_autofree char *integer = g_strndup (start, scan->at - start);

      /* As an integer it would wrap around. */
      if (!g_ascii_string_to_signed (integer, 10, G_MININT64, G_MAXINT64, NULL, NULL))
        replace (scan, 0, ".0");
    }

  return SCAN_OK;
}

static ScanResult
scan_document (Scan *scan)
{
  gboolean started = FALSE;
  int depth = 0;

  while (scan->at < scan->end)
    {
      ScanResult result = SCAN_OK;

      if (g_ascii_isspace (*scan->at))
        {
          scan->at++;
          continue;
        }

      if (started && depth <= 0)
        return SCAN_MALFORMED;
      started = TRUE;

      switch (*scan->at)
        {
        case '[':
        case '{':
          if (++depth > AGS_JSON_MAX_DEPTH)
            return SCAN_TOO_DEEP;
          scan->at++;
          break;
        case ']':
        case '}':
          depth--;
          scan->at++;
          break;
        case ',':
        case ':':
          scan->at++;
          break;
        case '"':
          result = scan_string (scan);
          break;
        default:
          /* This refuses comments and single quotes, which could hide brackets from the count. */
          result = scan_word (scan);
        }

      if (result != SCAN_OK)
        return result;
    }

  if (!started || depth < 0)
    return SCAN_MALFORMED;
  return depth > 0 ? SCAN_UNFINISHED : SCAN_OK;
}

static void
set_error (GError **error, ScanResult result)
{
  if (result == SCAN_TOO_DEEP)
    g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
                 _ ("The agent sent data nested more than %d levels deep."), AGS_JSON_MAX_DEPTH);
  else if (result == SCAN_UNFINISHED)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_DROPPED,
                         _ ("The agent’s answer was cut short."));
  else
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_SERVER,
                         _ ("The agent sent data that could not be read."));
}

static JsonNode *
parse_utf8 (const char *text, gsize length, GError **error)
{
  Scan scan = { .at = text, .end = text + length, .copied = text };
  ScanResult result = scan_document (&scan);
  g_autoptr (GString) rewritten = scan.rewritten;
  g_autoptr (JsonParser) parser = NULL;

  if (result != SCAN_OK)
    {
      set_error (error, result);
      return NULL;
    }

  if (rewritten != NULL)
    {
      replace (&scan, 0, "");
      text = rewritten->str;
      length = rewritten->len;
    }

  parser = json_parser_new ();
  if (!json_parser_load_from_data (parser, text, length, NULL)
      || json_parser_get_root (parser) == NULL)
    {
      set_error (error, SCAN_MALFORMED);
      return NULL;
    }

  return json_parser_steal_root (parser);
}

static void
parse_in_task (GTask *task, gpointer source_object, gpointer text, GCancellable *cancellable)
{
  GError *error = NULL;
  JsonNode *root = ags_json_parse (g_bytes_get_data (text, NULL), g_bytes_get_size (text), &error);

  if (root != NULL)
    g_task_return_pointer (task, root, (GDestroyNotify) json_node_unref);
  else
    g_task_return_error (task, error);
}

JsonNode *
ags_json_parse (const char *text, gssize length, GError **error)
{
  const gsize mark_length = strlen (BYTE_ORDER_MARK);
  g_autofree char *repaired = NULL;
  gsize size;

  if (text == NULL)
    return parse_utf8 ("", 0, error);

  size = length < 0 ? strlen (text) : (gsize) length;
  if (size >= mark_length && memcmp (text, BYTE_ORDER_MARK, mark_length) == 0)
    {
      text += mark_length;
      size -= mark_length;
    }

  if (g_utf8_validate_len (text, size, NULL))
    return parse_utf8 (text, size, error);

  repaired = g_utf8_make_valid (text, size);
  return parse_utf8 (repaired, strlen (repaired), error);
}

JsonObject *
ags_json_parse_object (const char *text, gssize length, GError **error)
{
  g_autoptr (JsonNode) root = ags_json_parse (text, length, error);

  if (root == NULL)
    return NULL;

  if (!JSON_NODE_HOLDS_OBJECT (root))
    {
      set_error (error, SCAN_MALFORMED);
      return NULL;
    }

  return json_node_dup_object (root);
}

void
ags_json_parse_async (GBytes *text, GCancellable *cancellable, GAsyncReadyCallback callback,
                      gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (NULL, cancellable, callback, user_data);

  g_task_set_source_tag (task, ags_json_parse_async);
  g_task_set_task_data (task, g_bytes_ref (text), (GDestroyNotify) g_bytes_unref);

  if (g_bytes_get_size (text) <= MAX_INLINE_SIZE)
    parse_in_task (task, NULL, text, cancellable);
  else
    g_task_run_in_thread (task, parse_in_task);
}

JsonNode *
ags_json_parse_finish (GAsyncResult *result, GError **error)
{
  g_return_val_if_fail (g_async_result_is_tagged (result, ags_json_parse_async), NULL);

  return g_task_propagate_pointer (G_TASK (result), error);
}
