/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <locale.h>

#include "ags-test-markdown.h"

static void
assert_writes (const char *source, guint first, guint n_blocks, gsize start, gsize end,
               const char *expected)
{
  g_autoptr (AgsMarkdown) markdown = ags_test_parse (source);
  g_autofree char *written = NULL;

  ags_markdown_fold (markdown);
  written = ags_test_write (markdown, first, n_blocks, start, end);
  g_assert_cmpstr (written, ==, expected);
}

static void
test_as_written (void)
{
  static const char *const sources[] = {
    "# Title\n\n**a *b* c** ~~d~~ `e` `` ` `` [f **g**](https://h \"i\") https://j.org $k_1$",
    "See `src/a.c:3`, [b](src/b.c#L4) and ![Plot](out/c%20d.png) in C:\\Users\\_e, a*b and 5 < 6",
    "- a\n  - [x] b\n\n    c\n- d\n\n***\n\n9. e\n10. f\n    ````c\n    ```\n\n    g\n    ````",
    "> [!WARNING]\n> a\n>\n> > b\n\n> c",
    "| a | b |\n| --- | --: |\n| `c\\|d` | e<br>**f** |\n|  | $|x|$ |",
    "$$\na\n- b\n$$",
    "<details open>\n<summary>a</summary>\n\nb\n\n</details>\n\nc",
    "\\# a \\*b\\* \\`c\\`",
    "شغل `a` و C++",
  };

  for (gsize i = 0; i < G_N_ELEMENTS (sources); i++)
    {
      assert_writes (sources[i], 0, G_MAXUINT, 0, G_MAXSIZE, sources[i]);
      ags_test_assert_writes_back (sources[i]);
    }
}

static void
test_ranges (void)
{
  const char *table = "a|b\n-|-\n**cd**|e\nf|gh";

  assert_writes ("- a **bold text** b", 0, 1, 4, 7, "**ld**");
  assert_writes ("a **b c** [d e](https://f) g", 0, 1, 3, 7, "**c** [d](https://f)");
  assert_writes ("a - b", 0, 1, 2, 5, "\\- b");
  assert_writes ("$a*b$ c", 0, 1, 1, 7, "a*b$ c");
  assert_writes ("שלום `ab` ג", 0, 1, 10, 14, "`b` ג");
  assert_writes ("```c\nab\ncd\n```", 0, 1, 1, 4, "```c\nb\nc\n```");
  assert_writes ("## ab\n\ncd\n\nef", 0, 3, 1, 0, "## b\n\ncd");
  assert_writes ("3. a\n\n   bc\n4. de", 1, 2, 1, 1, "3. c\n4. d");
  assert_writes ("> [!TIP]\n> a\n>\n> b", 1, 1, 0, 1, "> [!TIP]\n> b");
  assert_writes (table, 0, 1, 5, 6, "**d**");
  assert_writes (table, 0, 1, 7, 12, "|  |  |\n| --- | --- |\n|  | e |\n| f | g |");
  assert_writes ("<details open><summary>a</summary>b</details>c", 1, 2, 0, 1, "b\n\nc");
}

static void
test_folded (void)
{
  const char *source = "<details>\n<summary>ab</summary>\n\nc\n\n</details>";

  assert_writes (source, 0, 1, 0, 2, source);
  assert_writes (source, 0, 1, 0, 1, "a");
}

static void
test_runs (void)
{
  static const char *const shapes[][3] = {
    { "a", " some **more** words.", "" },
    { "> ```c\n> a", "\n> b", "\n> ```" },
    { "| a |\n| --- |", "\n| *b* |", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    {
      g_autoptr (GString) source = g_string_new (shapes[i][0]);

      for (int j = 0; j < 300; j++)
        g_string_append (source, shapes[i][1]);
      g_string_append (source, shapes[i][2]);
      assert_writes (source->str, 0, G_MAXUINT, 0, G_MAXSIZE, source->str);
    }
}

int
main (int argc, char **argv)
{
  setlocale (LC_ALL, "");
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  g_test_add_func ("/markdown/writing/as-written", test_as_written);
  g_test_add_func ("/markdown/writing/ranges", test_ranges);
  g_test_add_func ("/markdown/writing/folded", test_folded);
  g_test_add_func ("/markdown/writing/runs", test_runs);

  return g_test_run ();
}
