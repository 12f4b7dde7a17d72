/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-test-markdown.h"

#define LINK(address, text) "<a href=\"" address "\" title=\"" address "\">" text "</a>"
#define FILLER "A paragraph that is long enough for the text before it to be finished with."

typedef struct
{
  const char *name;
  const char *source;
  const char *blocks;
} Case;

static const Case cases[] = {
  { "inlines", "*a* **b** ~~c~~ `<d>` ~e~\nf",
    "<i>a</i> <b>b</b> <s>c</s> <tt>&lt;d&gt;</tt> ~e~\nf\n" },
  { "headings", "# One\nTwo\n---\n***", "h1 One\nh2 Two\nrule\n" },
  { "strong-heading", "# **a** ***b***\n**c**", "h1 a <i>b</i>\n<b>c</b>\n" },
  { "code", "```c title\nint a;\n\n```\n\n    b", "title\ncode(c) int a;\n\ncode() b\n" },
  { "numbers", "3. a\n3. b\n\n   c\n\n3. d", "3. ^a\n4. ^b\n_ c\n5. d\n" },
  { "nesting", "> - a\n>   > b\n> - - c\n>\n> d", "> * ^a\n| _ > ^b\n| * * ^c\n| d\n" },
  { "empty-item", "-\n- a", "* ^\n* ^a\n" },
  { "tasks", "- [ ] a[x]\n- [X] b\n- \\[ ] c\n> - [x] d",
    "[ ] ^a[x]\n[x] ^b\n* ^[ ] c\n> [x] ^d\n" },
  { "table", "Above\na|b|c\n-|:-:|-:\n*1*|2\\|", "Above\ntable lcr / a|b|c / <i>1</i>|2||\n" },
  { "autolinks", "www.a.org b@c.org",
    LINK ("http://www.a.org", "www.a.org") " " LINK ("mailto:b@c.org", "b@c.org") "\n" },
  { "unsafe-links", "[a](javascript:b) [c](file:///d) [e](//f.c)",
    "a (javascript:b) c (file:///d) e (//f.c)\n" },
  { "images", "![a](https://b) [![c](https://d)](https://e)",
    LINK ("https://b", "a") " " LINK ("https://e", "c") "\n" },
  { "html", "<div>\n*a*\n\nb <i>", "&lt;div&gt;\n*a*\nb &lt;i&gt;\n" },
  { "late-definition", "[A  b]\n\n" FILLER "\n\nc\n\n[a b]: https://d",
    LINK ("https://d", "A  b") "\n" FILLER "\nc\n[a b]: " LINK ("https://d", "https://d") "\n" },
  { "false-definition", "[a]\n\n" FILLER "\n\n[a]: b c", "[a]\n" FILLER "\n[a]: b c\n" },
  { "first-definition", "[a]: https://b\n\n" FILLER "\n\n" FILLER "\n\n[a]\n\n[a]: https://c",
    "[a]: " LINK ("https://b", "https://b") "\n" FILLER "\n" FILLER "\n" LINK (
        "https://b", "a") "\n[a]: " LINK ("https://c", "https://c") "\n" },
  { "line-ends", "a\r\nb\r\rc", "a\nb\nc\n" },
  { "invalid-utf8", "é\xff!", "é\uFFFD!\n" },
  { "half-a-character", "a\xe2\x82", "a\n" },
  { "half-a-marker", "a\n- ", "a\n" },
  { "half-a-fence", "```\na\n``", "open code() a\n" },
};

/* A block of @head and many times @unit, whose text has @unit_text for each. */
typedef struct
{
  const char *name;
  const char *head;
  const char *unit;
  const char *head_text;
  const char *unit_text;
} LongCase;

static const LongCase long_cases[] = {
  { "line", "Go.", " Some *more* words.", "Go.", " Some more words." },
  { "word", "a", "語", "a", "語" },
  { "lines", "> a", "\n> b c", "a", "\nb c" },
  { "heading", "## a", " b", "a", " b" },
  { "html", "<div>", "\n<b>", "<div>", "\n<b>" },
  { "code", "````c\na", "\n\n```\n  # b", "a", "\n\n```\n  # b" },
  { "code-line", "```\na", " b; ", "a", " b; " },
  { "nested-code", "1. > ```\n   > a", "\n   >  b", "a", "\n b" },
  { "formula", "- $$\n  a", "\n\n  - b", "a", "\n\n- b" },
  { "indented-code", "    a", "\n     b", "a", "\n b" },
  { "table", "a|b\n-|-:", "\n1|2", "a\tb", "\n1\t2" },
  { "nested-table", "- a|b\n  -|-:", "\n  |1|2|", "a\tb", "\n1\t2" },
};

static char *
repeat (const char *head, const char *unit, guint count)
{
  GString *text = g_string_new (head);

  for (guint i = 0; i < count; i++)
    g_string_append (text, unit);

  return g_string_free (text, FALSE);
}

static guint
count_blocks (AgsMarkdown *markdown)
{
  return g_list_model_get_n_items (G_LIST_MODEL (markdown));
}

static void
count_cb (guint *count)
{
  (*count)++;
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (AgsMarkdown) markdown = ags_test_parse (test->source);
  g_autofree char *blocks = ags_test_describe (markdown);

  g_assert_cmpstr (blocks, ==, test->blocks);
  ags_test_assert_streams (test->source, 1);
}

static void
test_long_case (gconstpointer data)
{
  const LongCase *test = data;
  g_autofree char *source = repeat (test->head, test->unit, 5000);
  g_autofree char *expected = repeat (test->head_text, test->unit_text, 5000);
  g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);
  guint n_blocks = count_blocks (markdown);
  g_autofree char *whole = ags_block_dup_whole_text (ags_test_get_block (markdown, 1));

  for (guint i = 0; i < n_blocks; i++)
    {
      AgsBlock *block = ags_test_get_block (markdown, i);

      g_assert_cmpuint (strlen (ags_block_get_text (block)), <=, 4096);
      g_assert_cmpint (ags_block_is_continuation (block), ==, i > 0);
      g_assert_cmpint (ags_block_is_continued (block), ==, i + 1 < n_blocks);
    }

  g_assert_cmpstr (whole, ==, expected);
  ags_test_assert_streams (source, 100);
}

static void
test_table_pieces (void)
{
  g_autofree char *source = repeat ("a|b\n-|-", "\n1|2", 500);
  g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);

  g_assert_cmpuint (ags_block_get_n_rows (ags_test_get_block (markdown, 0)), ==, 63);
  for (guint i = 1; i < count_blocks (markdown); i++)
    g_assert_cmpuint (ags_block_get_n_rows (ags_test_get_block (markdown, i)), <=, 16);
}

static void
test_long_cell (void)
{
  g_autofree char *source = repeat ("a|b\n-|-\n1|2", " word", 600);
  g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);
  AgsBlock *rest = ags_test_get_block (markdown, 1);

  g_assert_cmpstr (ags_block_get_cell_markup (rest, 0, 0), ==, "");
  g_assert_true (g_str_has_prefix (ags_block_get_cell_markup (rest, 0, 1), "word word"));
}

static void
test_long_list (void)
{
  g_autofree char *source = repeat ("7. a", "\n   1. b\n      - c", 1000);
  g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);
  g_autofree char *blocks = ags_test_describe (markdown);

  g_assert_cmpuint (count_blocks (markdown), ==, 2001);
  g_assert_true (g_str_has_suffix (blocks, "_ 1000. ^b\n_ _ * ^c\n"));
  ags_test_assert_streams (source, 100);
}

static void
test_hostile (void)
{
  static const char *const units[] = {
    ">",   "- ", "1. > ", "*",           "*a **b ", "[",    "![a](",    "|a",   "\n",
    " ",   "`",  "\t",    "[a]: b\n",    "\xf0",    "$",    "$a ",      "$$\n", "\\(",
    "\\[", "\\", "__a",   "<details>\n", "<",       "www.", "[a](b/c ", "א`a`", "> [!TIP]\n"
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    {
      g_autofree char *source = repeat ("", units[i], 20000);
      g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);

      for (guint j = 0; j < count_blocks (markdown); j++)
        {
          guint n_levels;

          ags_block_get_levels (ags_test_get_block (markdown, j), &n_levels);
          g_assert_cmpuint (n_levels, <=, AGS_BLOCK_MAX_LEVELS);
        }
      ags_test_assert_streams (source, 2000);
    }
}

static void
test_grows_in_place (void)
{
  g_autoptr (AgsMarkdown) markdown = ags_test_parse ("Done.\n\nGrow");
  g_autoptr (AgsBlock) growing = g_object_ref (ags_test_get_block (markdown, 1));
  guint n_finished_changes = 0;
  guint n_growing_changes = 0;
  guint n_list_changes = 0;

  g_signal_connect_swapped (ags_test_get_block (markdown, 0), "changed", G_CALLBACK (count_cb),
                            &n_finished_changes);
  g_signal_connect_swapped (growing, "changed", G_CALLBACK (count_cb), &n_growing_changes);
  g_signal_connect_swapped (markdown, "items-changed", G_CALLBACK (count_cb), &n_list_changes);

  ags_markdown_append (markdown, "ing", -1);
  g_assert_cmpuint (n_list_changes, ==, 0);
  for (int i = 0; i < 10; i++)
    ags_markdown_append (markdown, "\n\n" FILLER, -1);

  g_assert_true (ags_test_get_block (markdown, 1) == growing);
  g_assert_cmpstr (ags_block_get_text (growing), ==, "Growing");
  g_assert_cmpuint (n_finished_changes, ==, 0);
  g_assert_cmpuint (n_growing_changes, ==, 1);
  g_assert_cmpuint (n_list_changes, ==, 10);
}

static void
test_set_text (void)
{
  g_autoptr (AgsMarkdown) markdown = ags_test_parse ("a\n\nb\n\nc");
  g_autoptr (AgsBlock) first = g_object_ref (ags_test_get_block (markdown, 0));
  g_autoptr (AgsBlock) last = g_object_ref (ags_test_get_block (markdown, 2));
  g_autofree char *blocks = NULL;

  ags_markdown_set_text (markdown, "a\n\n# d\n\ne\n\nc");
  blocks = ags_test_describe (markdown);
  g_assert_cmpstr (blocks, ==, "a\nh1 d\ne\nc\n");
  g_assert_true (ags_test_get_block (markdown, 0) == first);
  g_assert_true (ags_test_get_block (markdown, 3) == last);

  ags_markdown_set_text (markdown, "");
  g_assert_cmpuint (count_blocks (markdown), ==, 0);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/markdown/reads/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (long_cases); i++)
    {
      g_autofree char *path = g_strconcat ("/markdown/long/", long_cases[i].name, NULL);

      g_test_add_data_func (path, &long_cases[i], test_long_case);
    }
  g_test_add_func ("/markdown/long/cell", test_long_cell);
  g_test_add_func ("/markdown/long/table-pieces", test_table_pieces);
  g_test_add_func ("/markdown/long/list", test_long_list);
  g_test_add_func ("/markdown/hostile", test_hostile);
  g_test_add_func ("/markdown/grows-in-place", test_grows_in_place);
  g_test_add_func ("/markdown/set-text", test_set_text);

  return g_test_run ();
}
