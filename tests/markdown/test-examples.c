/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <json-glib/json-glib.h>
#include <pango/pango.h>

#include "ags-test-markdown.h"
#include "markdown/ags-block-private.h"
#include "markdown/ags-flatten.h"

static JsonArray *examples;

static gboolean
skip_without_examples (void)
{
  if (examples == NULL)
    g_test_skip ("gfm-examples.json is not in the folder named by AGS_TEST_DATA");

  return examples == NULL;
}

static const char *
get_example (guint index, const char *member)
{
  return json_object_get_string_member (json_array_get_object_element (examples, index), member);
}

static char *
remove_matches (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, 0, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, "", 0, NULL);
}

static void
test_streamed (void)
{
  if (skip_without_examples ())
    return;

  for (guint i = 0; i < json_array_get_length (examples); i++)
    {
      ags_test_assert_streams (get_example (i, "markdown"), 1);
      ags_test_assert_streams (get_example (i, "markdown"), 12);
    }
}

static void
test_text (void)
{
  guint n_compared = 0;

  if (skip_without_examples ())
    return;

  for (guint i = 0; i < json_array_get_length (examples); i++)
    {
      const char *source = get_example (i, "markdown");
      const char *html = get_example (i, "html");
      g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree char *escaped = remove_matches ("<[^>]*>|\\s", html);
      g_autofree char *expected = NULL;
      g_autofree char *actual = NULL;

      /* Raw HTML and images show as text here. */
      if (g_regex_match_simple ("<[a-zA-Z/!?]", source, 0, 0) || strstr (html, "<img") != NULL)
        continue;

      for (guint j = 0; j < g_list_model_get_n_items (G_LIST_MODEL (markdown)); j++)
        g_string_append (text, ags_block_get_text (ags_test_get_block (markdown, j)));

      actual = remove_matches ("\\s", text->str);
      g_assert_true (pango_parse_markup (escaped, -1, 0, NULL, &expected, NULL, NULL));
      g_assert_cmpstr (actual, ==, expected);
      n_compared++;
    }

  g_test_message ("Compared %u examples", n_compared);
  g_assert_cmpuint (n_compared, >, 400);
}

static void
test_concatenated (void)
{
  g_autoptr (GString) all = g_string_new (NULL);

  if (skip_without_examples ())
    return;

  for (guint i = 0; i < json_array_get_length (examples); i++)
    g_string_append (all, get_example (i, "markdown"));

  ags_test_assert_streams (all->str, 40);
}

/* Cutting between blocks must not change how a text reads. */
static void
test_same_as_uncut (void)
{
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  if (skip_without_examples ())
    return;

  for (int round = 0; round < 3000; round++)
    {
      g_autoptr (GString) source = g_string_new (NULL);
      g_autoptr (GPtrArray) uncut = g_ptr_array_new_with_free_func (g_object_unref);
      g_autoptr (AgsChunkTree) tree = NULL;
      g_autoptr (AgsMarkdown) markdown = NULL;
      AgsChunk chunk = { 0 };

      for (int i = 0; i < 6; i++)
        {
          guint index = g_rand_int_range (rand, 0, json_array_get_length (examples) / (1 + i % 2));

          g_string_append (source, get_example (index, "markdown"));
          g_string_append (source, g_rand_boolean (rand) ? "\n" : "");
        }

      chunk.end = source->len;
      tree = ags_chunk_parse (&chunk, source->str, NULL);
      ags_flatten (&chunk, tree, uncut);
      markdown = ags_test_parse (source->str);

      g_assert_cmpuint (g_list_model_get_n_items (G_LIST_MODEL (markdown)), ==, uncut->len);
      for (guint i = 0; i < uncut->len; i++)
        if (!ags_block_equal (ags_test_get_block (markdown, i), uncut->pdata[i]))
          g_test_fail_printf ("Block %u differs in:\n%s", i, source->str);

      ags_test_assert_streams (source->str, 30);
    }
}

int
main (int argc, char **argv)
{
  g_autoptr (JsonParser) parser = json_parser_new ();
  const char *folder = g_getenv ("AGS_TEST_DATA");
  g_autofree char *path =
      g_build_filename (folder != NULL ? folder : "", "gfm-examples.json", NULL);

  g_test_init (&argc, &argv, NULL);

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    {
      g_assert_true (json_parser_load_from_file (parser, path, NULL));
      examples = json_object_get_array_member (json_node_get_object (json_parser_get_root (parser)),
                                               "examples");
    }

  g_test_add_func ("/markdown/examples/streamed", test_streamed);
  g_test_add_func ("/markdown/examples/text", test_text);
  g_test_add_func ("/markdown/examples/concatenated", test_concatenated);
  g_test_add_func ("/markdown/examples/same-as-uncut", test_same_as_uncut);

  return g_test_run ();
}
