/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-server.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#include <string.h>

static JsonObject *
parse (const char *text)
{
  g_autoptr (GError) error = NULL;
  JsonObject *object = ags_json_parse_object (text, -1, &error);

  g_assert_no_error (error);
  return object;
}

static void
assert_fails (const char *text, AgsError code)
{
  /* A copy without the NUL lets the sanitizer see a read past the end. */
  g_autofree char *exact = g_memdup2 (text, strlen (text));
  g_autoptr (GError) error = NULL;

  g_test_message ("%.40s", text);
  g_assert_null (ags_json_parse (exact, strlen (text), &error));
  g_assert_error (error, AGS_ERROR, (int) code);
}

static char *
nest (guint depth)
{
  char *text = g_strnfill (2 * depth, ']');

  return memset (text, '[', depth);
}

static void
test_depth (void)
{
  g_autofree char *deepest = nest (AGS_JSON_MAX_DEPTH);
  g_autofree char *too_deep = nest (AGS_JSON_MAX_DEPTH + 1);
  g_autofree char *huge = nest (200000);
  g_autofree char *quoted = g_strdup_printf ("{\"a\":\"\\\"%s\"}", huge);
  g_autofree char *hidden = g_strdup_printf ("['\"',%s,'\"']", huge);
  g_autoptr (JsonNode) root = ags_json_parse (deepest, -1, NULL);
  g_autoptr (JsonObject) object = parse (quoted);

  g_assert_nonnull (root);
  g_assert_cmpstr (ags_json_string (object, "a") + 1, ==, huge);
  assert_fails (too_deep, AGS_ERROR_LIMIT);
  assert_fails (huge, AGS_ERROR_LIMIT);
  assert_fails (hidden, AGS_ERROR_SERVER);
}

static void
test_strings (void)
{
  static const char *const cases[][2] = {
    { "\"\\ud83d\\ude00\"", "😀" },
    { "\"a\\ud83db\"", "a�b" },
    { "\"\\ud83d\"", "�" },
    { "\"\\ude00\\ud83d\\u0041\"", "��A" },
    { "\"\\ud83d\\ud83d\\ude00\\n\"", "�😀\n" },
    { "\"\\udbff\\udfff\\uffff\"", "\xf4\x8f\xbf\xbf\xef\xbf\xbf" },
    { "\"a\\u0000b\"", "a�b" },
    { "\"\\\\u0000\\\\ud83d\"", "\\u0000\\ud83d" },
    { "\"a\xffz\"", "a�z" },
    { "\xef\xbb\xbf \"\\/\" ", "/" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (JsonNode) root = ags_json_parse (cases[i][0], -1, NULL);

      g_assert_cmpstr (ags_json_as_string (root), ==, cases[i][1]);
    }
}

static void
test_malformed (void)
{
  static const char *const cases[] = {
    "",        " \n",     "{}{}",  "[1] 2",     "]",           "[1,]",       "[}",  "{\"a\"}",
    "{'a':1}", "[/**/1]", "[nul]", "[\"\\0\"]", "\"\\uZZZZ\"", "var a = {}", "Bad", "<html>",
    ",",       "-",       "[1 2]", "{a:1}",     "{\"a\":}",    "[-]",        ":",   "[-true]",
  };
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    assert_fails (cases[i], AGS_ERROR_SERVER);

  g_assert_null (ags_json_parse_object ("[]", -1, &error));
  g_assert_error (error, AGS_ERROR, AGS_ERROR_SERVER);
}

static void
test_cut_anywhere (void)
{
  const char *whole = "{\"a\":[1.5,true,\"\\ud83d\\ude00\\n\"],\"b\":{}}";

  for (gsize length = 1; length < strlen (whole); length++)
    {
      g_autofree char *part = g_strndup (whole, length);

      assert_fails (part, AGS_ERROR_DROPPED);
    }
}

/* Whatever damage a document takes, it is read as valid text or refused, and nothing is logged. */
static void
test_damage (void)
{
  const char *whole = "{\"a\":[-1.5e3,true,null,\"é\\ud83d\\ude00\\n\"],\"b\":{\"c\":10}}";
  const char *alphabet = "{}[]\",:\\u0d8-+.ex' \xff";
  g_autoptr (GRand) random = g_rand_new_with_seed (1);

  for (guint round = 0; round < 20000; round++)
    {
      g_autofree char *text = g_strdup (whole);
      g_autofree char *written = NULL;
      g_autoptr (JsonNode) root = NULL;
      g_autoptr (GError) error = NULL;

      for (guint i = 0; i <= round % 3; i++)
        text[g_rand_int (random) % strlen (whole)] =
            alphabet[g_rand_int (random) % strlen (alphabet)];

      root = ags_json_parse (text, -1, &error);
      written = ags_json_to_string (root, FALSE);
      g_assert_true (root != NULL ? g_utf8_validate (written, -1, NULL) : error != NULL);
    }
}

static void
test_numbers (void)
{
  g_autoptr (JsonObject) object =
      parse ("{\"max\":9223372036854775807,\"over\":9223372036854775808,\"whole\":-3,"
             "\"long\":-123456789012345678901234567890,\"infinite\":1e400,\"real\":2.5,"
             "\"text\":\"9007199254740993\",\"price\":\"0.25\",\"word\":\"inf\",\"empty\":\"\"}");

  g_assert_cmpint (ags_json_int (object, "max", 7), ==, G_MAXINT64);
  g_assert_cmpint (ags_json_int (object, "over", 7), ==, 7);
  g_assert_cmpint (ags_json_int (object, "long", 7), ==, 7);
  g_assert_cmpint (ags_json_int (object, "infinite", 7), ==, 7);
  g_assert_cmpint (ags_json_int (object, "real", 7), ==, 2);
  g_assert_cmpint (ags_json_int (object, "text", 7), ==, 9007199254740993);
  g_assert_cmpint (ags_json_int (object, "empty", 7), ==, 7);
  g_assert_cmpfloat (ags_json_double (object, "whole", 7), ==, -3);
  g_assert_cmpfloat (ags_json_double (object, "price", 7), ==, 0.25);
  g_assert_cmpfloat (ags_json_double (object, "infinite", 7), ==, 7);
  g_assert_cmpfloat (ags_json_double (object, "word", 7), ==, 7);
}

static void
test_paths (void)
{
  g_autoptr (JsonObject) object =
      parse ("{\"a\":{\"b\":{\"c\":\"deep\"},\"x.y\":true},\"list\":[{\"n\":1},\"two\"]}");
  JsonArray *list = ags_json_array (object, "list");

  g_assert_true (ags_json_is (object, "a.b.c", "deep"));
  g_assert_false (ags_json_is (object, "a.b.c", "other"));
  g_assert_true (ags_json_boolean (object, "a.x.y"));
  g_assert_true (ags_json_has (object, "a.b"));
  g_assert_cmpuint (ags_json_length (list), ==, 2);
  g_assert_cmpint (ags_json_int (ags_json_object_at (list, 0), "n", 0), ==, 1);
  g_assert_cmpstr (ags_json_string_at (list, 1), ==, "two");
  g_assert_null (ags_json_string_at (list, 0));
  g_assert_null (ags_json_object_at (list, 1));
  g_assert_null (ags_json_object_at (list, 2));
  g_assert_null (ags_json_object_at (NULL, 0));
}

static void
test_wrong_types (void)
{
  g_autoptr (JsonObject) object = parse ("{\"n\":1,\"s\":\"x\",\"null\":null,\"list\":[]}");
  static const char *const absent[] = { "missing", "null", "null.a", "s.a", "list.0", "", "." };

  for (gsize i = 0; i < G_N_ELEMENTS (absent); i++)
    {
      g_assert_false (ags_json_has (object, absent[i]));
      g_assert_null (ags_json_string (object, absent[i]));
      g_assert_null (ags_json_object (object, absent[i]));
      g_assert_null (ags_json_array (object, absent[i]));
      g_assert_cmpint (ags_json_int (object, absent[i], -1), ==, -1);
    }

  g_assert_null (ags_json_string (NULL, "s"));
  g_assert_null (ags_json_string (object, "n"));
  g_assert_null (ags_json_object (object, "list"));
  g_assert_false (ags_json_boolean (object, "n"));
  g_assert_cmpint (ags_json_int (object, "s", -1), ==, -1);
}

static void
test_build (void)
{
  g_autoptr (JsonObject) body = json_object_new ();
  g_autofree char *compact = NULL;
  g_autofree char *pretty = NULL;

  ags_json_set_string (body, "model.id", "m");
  ags_json_set_int (body, "model.size", 3);
  ags_json_set_string (body, "unset.name", NULL);
  ags_json_set_boolean (body, "quiet", TRUE);
  ags_json_set_string (ags_json_append_object (body, "parts"), "text", "\x1f\x01\"\xff");
  ags_json_append_object (body, "parts");
  ags_json_ensure_array (body, "none");

  compact = ags_json_object_to_string (body, FALSE);
  g_assert_cmpstr (compact, ==,
                   "{\"model\":{\"id\":\"m\",\"size\":3},\"quiet\":true,"
                   "\"parts\":[{\"text\":\"\\u001f\\u0001\\\"�\"},{}],\"none\":[]}");
  pretty = ags_json_object_to_string (body, TRUE);
  g_assert_true (g_str_has_prefix (pretty, "{\n  \"model\""));
}

static void
test_large_document (void)
{
  g_autofree char *filler = g_strnfill (1024 * 1024, 'x');
  g_autofree char *text = g_strdup_printf ("[\"%s\"]", filler);
  g_autoptr (GBytes) bytes = g_bytes_new (text, strlen (text));
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (JsonNode) root = NULL;

  ags_json_parse_async (bytes, NULL, ags_test_store_result, &result);
  ags_test_wait_until (result != NULL);
  root = ags_json_parse_finish (result, NULL);
  g_assert_cmpstr (ags_json_string_at (ags_json_as_array (root), 0), ==, filler);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/json/depth", test_depth);
  g_test_add_func ("/json/strings", test_strings);
  g_test_add_func ("/json/malformed", test_malformed);
  g_test_add_func ("/json/cut-anywhere", test_cut_anywhere);
  g_test_add_func ("/json/damage", test_damage);
  g_test_add_func ("/json/numbers", test_numbers);
  g_test_add_func ("/json/paths", test_paths);
  g_test_add_func ("/json/wrong-types", test_wrong_types);
  g_test_add_func ("/json/build", test_build);
  g_test_add_func ("/json/large-document", test_large_document);

  return g_test_run ();
}
