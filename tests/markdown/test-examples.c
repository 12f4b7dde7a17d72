/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <json-glib/json-glib.h>
#include <pango/pango.h>

#include "ags-test-markdown.h"
#include "markdown/ags-block-private.h"
#include "markdown/ags-flatten.h"
#include "markdown/ags-references.h"

/* The examples that read differently here on purpose. docs/markdown.md has the rules. */
typedef struct
{
  const char *reason;
  /* The signs pair up otherwise, so that some which GitHub shows are markup here. */
  gboolean shows_less;
  guint examples[24];
} Departure;

static const Departure departures[] = {
  { "A definition shows", FALSE, { 162, 165, 167, 177, 549 } },
  { "A definition is a line of text, which can be underlined", TRUE, { 185 } },
  { "Only what can be opened is defined", FALSE, { 163, 169, 172, 173, 175, 186, 319, 329 } },
  { "A link that cannot be opened shows its address", FALSE, { 328, 508, 509 } },
  { "What has no address is no link",
    FALSE,
    { 318, 495, 496, 504, 505, 506, 510, 511, 512, 515, 575 } },
  { "What has no address does not shield emphasis", TRUE, { 530 } },
  { "An address and its title are on one line", FALSE, { 518 } },
  { "What follows the language of a fence shows", FALSE, { 113, 116 } },
  { "Extra cells are kept", FALSE, { 204 } },
  { "Python’s prompt is no quote", FALSE, { 229 } },
  { "Backslashes that look like a path or a pattern are kept", FALSE, { 308, 311 } },
  { "An asterisk inside a word or beside an underscore is text",
    FALSE,
    { 364, 365, 379, 438, 447, 470, 472 } },
  { "A name between double underscores is text", FALSE, { 398, 408, 411, 415, 434, 467, 471 } },
};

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
replace_matches (const char *pattern, const char *text, const char *replacement)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);

  return g_regex_replace_literal (regex, text, -1, 0, replacement, 0, NULL);
}

/* The specification’s “/url” would open nothing, and so be no link here. */
static char *
dup_with_web_addresses (guint index, const char *member)
{
  return replace_matches ("(?<=[ (\\n])/(?=ur[il])", get_example (index, member), "https://");
}

/* Without blank space, and without definitions of one line, which show here but not on GitHub. */
static char *
dup_comparable (const char *text)
{
  return replace_matches ("^\\[.+\\]: \\S+( \".*\")?$|\\s", text, "");
}

static const Departure *
find_departure (guint number)
{
  for (gsize i = 0; i < G_N_ELEMENTS (departures); i++)
    for (const guint *example = departures[i].examples; *example != 0; example++)
      if (*example == number)
        return &departures[i];

  return NULL;
}

static gboolean
is_subsequence (const char *part, const char *whole)
{
  for (; *whole != '\0'; whole++)
    part += *part == *whole;

  return *part == '\0';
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
      g_autofree char *source = dup_with_web_addresses (i, "markdown");
      g_autofree char *html = dup_with_web_addresses (i, "html");
      g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);
      g_autoptr (GString) text = g_string_new (NULL);
      g_autofree char *escaped = replace_matches ("<[^>]*>", html, "");
      g_autofree char *theirs = NULL;
      g_autofree char *expected = NULL;
      g_autofree char *actual = NULL;
      const Departure *departure = find_departure (i + 1);

      /* Raw HTML and images show as text here. */
      if (g_regex_match_simple ("<[a-zA-Z/!?]", source, 0, 0) || strstr (html, "<img") != NULL)
        continue;

      for (guint j = 0; j < g_list_model_get_n_items (G_LIST_MODEL (markdown)); j++)
        g_string_append_printf (text, "%s\n",
                                ags_block_get_text (ags_test_get_block (markdown, j)));

      g_assert_true (pango_parse_markup (escaped, -1, 0, NULL, &theirs, NULL, NULL));
      expected = dup_comparable (theirs);
      actual = dup_comparable (text->str);
      n_compared += departure == NULL;

      if (departure == NULL
              ? !g_str_equal (actual, expected)
              : g_str_equal (actual, expected)
                    || (!departure->shows_less && !is_subsequence (expected, text->str)))
        {
          g_test_message ("Example %u (%s) shows %s for %s", i + 1,
                          departure != NULL ? departure->reason : "no departure", actual, expected);
          g_test_fail ();
        }
    }

  g_test_message ("Compared %u examples", n_compared);
  g_assert_cmpuint (n_compared, >, 400);
}

static void
test_written_back (void)
{
  /* A picture in a link, a style just inside one rather than just outside, and brackets that only
   * an escape kept from their definition. */
  const char *unwritable = "\\[!\\[|\\[\\*bar\\*\\]\\(|\\\\\\[foo\\]\\n\\n|foo\\\\!";

  if (skip_without_examples ())
    return;

  for (guint i = 0; i < json_array_get_length (examples); i++)
    {
      g_autofree char *source = dup_with_web_addresses (i, "markdown");

      if (!g_regex_match_simple (unwritable, source, 0, 0))
        ags_test_assert_writes_back (source);
    }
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
      g_autofree char *preamble = NULL;
      AgsReferences *references = ags_references_new ();
      AgsChunk chunk = { 0 };

      for (int i = 0; i < 6; i++)
        {
          guint index = g_rand_int_range (rand, 0, json_array_get_length (examples) / (1 + i % 2));

          g_string_append (source, get_example (index, "markdown"));
          g_string_append (source, g_rand_boolean (rand) ? "\n" : "");
        }

      chunk.end = source->len;
      ags_references_set_open_chunk (references, &chunk, source->str, NULL);
      preamble = ags_references_dup_preamble (references, &chunk, source->str);
      ags_references_free (references);
      tree = ags_chunk_parse (&chunk, source->str, preamble, AGS_READ_ALL);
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
  g_test_add_func ("/markdown/examples/written-back", test_written_back);
  g_test_add_func ("/markdown/examples/concatenated", test_concatenated);
  g_test_add_func ("/markdown/examples/same-as-uncut", test_same_as_uncut);

  return g_test_run ();
}
