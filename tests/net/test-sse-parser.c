/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "net/ags-error.h"
#include "net/ags-sse-parser.h"

#include <string.h>

#define LIMIT ((gsize) AGS_SSE_MAX_EVENT_MIB * 1024 * 1024)

/* Events are logged as "[type|id|data]", with "*" after an id of their own and "␀" for U+0000. */
typedef struct
{
  GString *events;
  guint retry;
  gboolean mark_own_ids;
} Log;

static void
log_event (Log *log, const AgsSseEvent *event)
{
  g_string_append_printf (log->events, "[%s|%s%s|", event->type, event->id,
                          log->mark_own_ids && event->has_id ? "*" : "");
  for (gsize i = 0; i < event->length; i++)
    if (event->data[i] == '\0')
      g_string_append (log->events, "␀");
    else
      g_string_append_c (log->events, event->data[i]);
  g_string_append_c (log->events, ']');
}

static void
feed (AgsSseParser *parser, const char *bytes, const char *end, Log *log)
{
  AgsSseResult result;

  while ((result = ags_sse_parser_feed (parser, &bytes, end, NULL)) != AGS_SSE_NEED_MORE)
    {
      g_assert_cmpint (result, !=, AGS_SSE_FAILED);
      if (result == AGS_SSE_EVENT)
        log_event (log, ags_sse_parser_get_event (parser));
      else
        log->retry = ags_sse_parser_get_retry (parser);
    }
}

/* Cuts @input in two at every byte, and lastly into single bytes. A @retry of -1 is not checked. */
static void
check (const char *input, gsize length, const char *expected, gint64 retry, gboolean mark_own_ids)
{
  for (gsize cut = 0; cut <= length + 1; cut++)
    {
      g_autoptr (AgsSseParser) parser = ags_sse_parser_new ();
      g_autoptr (GString) events = g_string_new (NULL);
      Log log = { .events = events, .mark_own_ids = mark_own_ids };

      if (cut <= length)
        {
          feed (parser, input, input + cut, &log);
          feed (parser, input + cut, input + length, &log);
        }
      else
        for (gsize i = 0; i < length; i++)
          feed (parser, input + i, input + i + 1, &log);

      g_assert_cmpstr (events->str, ==, expected);
      if (retry >= 0)
        g_assert_cmpuint (log.retry, ==, retry);
    }
}

#define CHECK(input, expected, retry) check (input, sizeof (input) - 1, expected, retry, TRUE)

static void
test_fields (void)
{
  CHECK ("event: turn\ndata: a\ndata:  b\n\ndata\n\n", "[turn||a\n b][message||]", 0);
  CHECK (": heartbeat\n\nevent: unused\n\ndatum: 1\ndata: x\n\n", "[message||x]", 0);
  CHECK ("data: whole\n\ndata: unfinished\n", "[message||whole]", 0);
}

static void
test_line_ends (void)
{
  CHECK ("data: a\r\n\r\ndata: b\r\rdata: c\n\rdata: d\r\ndata: e\n\n",
         "[message||a][message||b][message||c][message||d\ne]", 0);
}

static void
test_ids (void)
{
  CHECK ("id: 7\ndata: a\n\ndata: b\n\nid: 8\n\ndata: c\n\nid\ndata: d\n\n",
         "[message|7*|a][message|7|b][message|8|c][message|*|d]", 0);
  CHECK ("id: 1\0x\ndata: a\n\n", "[message||a]", 0);
}

static void
test_retry (void)
{
  CHECK ("retry: 3000\nretry: -1\nretry: 5s\nretry:\nretry: 1\0\n", "", 3000);
  CHECK ("retry: 99999999999999999999999\n", "", G_MAXUINT);
}

static void
test_encoding (void)
{
  CHECK ("\xef\xbb\xbf"
         "data: é😀\n\n",
         "[message||é😀]", 0);
  CHECK ("event: \xff\nid: \xff\ndata: \xc3\0z\xff\0\n\n", "[�|�*|�␀z�␀]", 0);
}

static void
check_public_case (JsonArray *cases, guint index, JsonNode *node, gpointer user_data)
{
  JsonObject *item = json_node_get_object (node);
  JsonArray *events = json_object_get_array_member (item, "events");
  g_autoptr (GString) expected = g_string_new (NULL);
  gsize length;
  g_autofree guchar *input =
      g_base64_decode (json_object_get_string_member (item, "input_base64"), &length);

  for (guint i = 0; i < json_array_get_length (events); i++)
    {
      JsonObject *event = json_array_get_object_element (events, i);

      g_string_append_printf (expected, "[%s|%s|%s]", json_object_get_string_member (event, "type"),
                              json_object_get_string_member (event, "last_event_id"),
                              json_object_get_string_member (event, "data"));
    }

  g_test_message ("%s", json_object_get_string_member (item, "name"));
  check ((char *) input, length, expected->str,
         json_object_get_int_member_with_default (item, "retry_ms", -1), FALSE);
}

static void
test_public_cases (void)
{
  const char *folder = g_getenv ("AGS_TEST_DATA");
  g_autofree char *path = folder != NULL ? g_build_filename (folder, "sse-cases.json", NULL) : NULL;
  g_autofree char *contents = NULL;
  g_autoptr (GString) text = NULL;
  g_autoptr (JsonNode) cases = NULL;

  if (path == NULL || !g_file_get_contents (path, &contents, NULL, NULL))
    {
      g_test_skip ("AGS_TEST_DATA does not name a folder with sse-cases.json");
      return;
    }

  text = g_string_new (contents);
  g_string_replace (text, "\\u0000", "␀", 0);
  cases = json_from_string (text->str, NULL);
  g_assert_cmpuint (json_array_get_length (json_node_get_array (cases)), >, 0);
  json_array_foreach_element (json_node_get_array (cases), check_public_case, NULL);
}

static AgsSseResult
feed_text (AgsSseParser *parser, const char *text, GError **error)
{
  return ags_sse_parser_feed (parser, &text, text + strlen (text), error);
}

static void
test_largest_event (void)
{
  g_autoptr (AgsSseParser) parser = ags_sse_parser_new ();
  g_autofree char *data = g_strnfill (LIMIT, 'x');
  g_autoptr (GError) error = NULL;

  feed_text (parser, "data: ", NULL);
  feed_text (parser, data, NULL);
  g_assert_cmpint (feed_text (parser, "\n\n", NULL), ==, AGS_SSE_EVENT);
  g_assert_cmpuint (ags_sse_parser_get_event (parser)->length, ==, LIMIT);

  feed_text (parser, "data: ", NULL);
  g_assert_cmpint (feed_text (parser, data, NULL), ==, AGS_SSE_NEED_MORE);
  g_assert_cmpint (feed_text (parser, "x\n\n", &error), ==, AGS_SSE_FAILED);
  g_assert_error (error, AGS_ERROR, AGS_ERROR_LIMIT);
  g_assert_nonnull (strstr (error->message, "32 MiB"));
  g_assert_true (g_str_equal (ags_sse_parser_get_unfinished (parser), data));
}

static void
check_endless (const char *before, const char *after)
{
  g_autoptr (AgsSseParser) parser = ags_sse_parser_new ();
  g_autofree char *filler = g_strnfill (1024, 'x');
  g_autofree char *piece = g_strconcat (before, filler, after, NULL);
  g_autoptr (GError) error = NULL;

  for (gsize size = 0; error == NULL && size <= LIMIT; size += 1024)
    feed_text (parser, piece, &error);

  g_assert_error (error, AGS_ERROR, AGS_ERROR_LIMIT);
}

static void
test_endless (void)
{
  check_endless (":", "");
  check_endless ("data: ", "\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/sse-parser/fields", test_fields);
  g_test_add_func ("/sse-parser/line-ends", test_line_ends);
  g_test_add_func ("/sse-parser/ids", test_ids);
  g_test_add_func ("/sse-parser/retry", test_retry);
  g_test_add_func ("/sse-parser/encoding", test_encoding);
  g_test_add_func ("/sse-parser/public-cases", test_public_cases);
  g_test_add_func ("/sse-parser/largest-event", test_largest_event);
  g_test_add_func ("/sse-parser/endless-line-or-event", test_endless);

  return g_test_run ();
}
