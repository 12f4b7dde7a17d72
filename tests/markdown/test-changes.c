/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include <cmark-gfm.h>

#include "diff/ags-changed-words.h"
#include "diff/ags-diff-quote.h"

#define NAMES "--- a/f\n+++ b/f\n"

typedef struct
{
  const char *name;
  const char *diff;
  const char *files;
} Case;

/* A file is its path, status and counts; then each of its pairs as the old and the new line. */
static const Case cases[] = {
  { "nothing", "", "" },
  { "numbers", NAMES "@@ -9,3 +19,4 @@ main\n a\n-b\n+c\n+d\n\n e\n\n",
    "f M +2 -1 @ 9a|19a 10b|20c |21d 11|22 12e|23e\n" },
  { "no-newline", NAMES "@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+a\n",
    "f M +1 -1 @ 1a!|1a\n" },
  { "added-before-removed", NAMES "@@ -1 +1 @@\n+a\n-b\n", "f M +1 -1 @ |1a 1b|\n" },
  { "new-and-deleted",
    "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n--- a/g\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n",
    "f A +1 -0 @ |1a\ng D +0 -1 @ 1b|\n" },
  { "empty-files",
    "diff --git a/x b/y b/x b/y\nnew file mode 100644\n"
    "diff --git \"a/\\303\\251\" \"b/\\303\\251\"\ndeleted file mode 100644\n",
    "x b/y A +0 -0\né D +0 -0\n" },
  { "renamed", "diff --git a/o b/n b/m\nsimilarity index 100%\nrename from o\nrename to n b/m\n",
    "n b/m R(o) +0 -0\n" },
  { "binary",
    "diff --git a/f b/f\nBinary files a/f and b/f differ\n"
    "diff --git a/g b/g\nnew file mode 100644\nGIT binary patch\nliteral 1\nIc$@<O0\n",
    "f M binary +0 -0\ng A binary +0 -0\n" },
  { "edited-twice", NAMES "@@ -1 +1 @@\n-a\n+b\n" NAMES "@@ -1 +1 @@\n-b\n+c\n",
    "f M +2 -2 @ 1a|1b @ 1b|1c\n" },
  { "no-headers", "-a\n+\xFF", " M +1 -1 0a|0\uFFFD\n" },
  { "absurd-range", NAMES "@@ -99999999999999999999999 +\n-a", "f M +0 -1 @ 0a|\n" },
};

static GPtrArray *
read_files (const char *diff)
{
  GPtrArray *files = g_ptr_array_new_with_free_func (g_object_unref);

  ags_changed_files_read (files, diff, NULL);
  return files;
}

static void
describe_line (GString *text, AgsChangedFile *file, guint index, gboolean is_new)
{
  const AgsDiffLine *line = index != AGS_NO_LINE ? ags_changed_file_get_line (file, index) : NULL;

  if (line != NULL && line->kind == AGS_LINE_HUNK)
    {
      g_string_append (text, is_new ? "" : " @");
      return;
    }

  g_string_append_c (text, is_new ? '|' : ' ');
  if (line != NULL)
    g_string_append_printf (text, "%u%s%s", is_new ? line->new_number : line->old_number,
                            line->text, line->lacks_newline ? "!" : "");
}

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (GPtrArray) files = read_files (test->diff);
  g_autoptr (GString) actual = g_string_new (NULL);

  for (guint i = 0; i < files->len; i++)
    {
      AgsChangedFile *file = files->pdata[i];

      g_string_append_printf (actual, "%s %c", file->path, "MADR"[file->status]);
      if (file->old_path != NULL)
        g_string_append_printf (actual, "(%s)", file->old_path);
      g_string_append_printf (actual, "%s +%u -%u", file->is_binary ? " binary" : "", file->added,
                              file->removed);
      for (guint j = 0; j < file->pairs->len; j++)
        {
          describe_line (actual, file, g_array_index (file->pairs, AgsLinePair, j).old_line, FALSE);
          describe_line (actual, file, g_array_index (file->pairs, AgsLinePair, j).new_line, TRUE);
        }
      g_string_append_c (actual, '\n');
    }

  g_assert_cmpstr (actual->str, ==, test->files);
}

static void
assert_marks (const char *before, const char *after, gboolean in_after, const char *expected)
{
  g_autoptr (GArray) ranges = ags_find_changed_words (before, after, in_after);
  g_autoptr (GString) marked = g_string_new (in_after ? after : before);

  for (guint i = ranges->len; i > 0; i--)
    {
      g_string_insert_c (marked, g_array_index (ranges, AgsTextRange, i - 1).end, ']');
      g_string_insert_c (marked, g_array_index (ranges, AgsTextRange, i - 1).start, '[');
    }

  g_assert_cmpstr (marked->str, ==, expected);
}

static void
test_words (void)
{
  assert_marks ("call (one, two, three)", "call (uno, two, tres)", TRUE,
                "call ([uno], two, [tres])");
  assert_marks ("return a + b;", "return a;", FALSE, "return a[ + b];");
  assert_marks ("return a + b;", "return a;", TRUE, "return a;");
  assert_marks ("keep these old red words", "keep these new blue words", TRUE,
                "keep these [new blue] words");
  assert_marks ("  x = 1", "\tx = 1", TRUE, "[\t]x = 1");
  assert_marks ("今日は晴れです", "今日は雨です", TRUE, "今日は[雨]です");
  assert_marks ("a nice cafe", "a nice cafe\u0301", TRUE, "a nice [cafe\u0301]");
  assert_marks ("nothing alike", "wholly different", TRUE, "wholly different");
  assert_marks ("", "", TRUE, "");
}

static char *
quote (const char *diff, const char *path, const char *indices)
{
  g_autoptr (GPtrArray) files = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (guint));

  ags_changed_files_read (files, diff, path);
  for (; *indices != '\0'; indices++)
    g_array_append_vals (lines, &(guint){ *indices - '0' }, 1);
  return ags_diff_quote (files->pdata[0], lines);
}

static void
test_quote (void)
{
  static const char *const quotes[][2] = {
    { "0", "" },
    { "0123", "`f:7-8`\n```diff\n a\n-b\n+c\n```\n" },
    { "2", "`f:6`, before the change\n```diff\n-b\n```\n" },
    { "13", "`f:7`\n```\na\n```\n\n`f:8`\n```diff\n+c\n```\n" },
    { "345", "`f:8`\n```diff\n+c\n```\n\n`f:40`\n```\nd\n```\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (quotes); i++)
    {
      g_autofree char *text =
          quote (NAMES "@@ -5,2 +7,2 @@\n a\r\n-b\n+c\n@@ -38 +40 @@\n d\n", NULL, quotes[i][0]);

      g_assert_cmpstr (text, ==, quotes[i][1]);
    }
}

static void
test_fence (void)
{
  g_autofree char *text = quote ("@@ -1,3 +1,3 @@\n ```\n `````\n # a\n", "`a\n```\n*b*", "123");
  g_autofree char *html = cmark_markdown_to_html (text, strlen (text), CMARK_OPT_DEFAULT);

  g_assert_cmpstr (html, ==,
                   "<p><code>`a\\n```\\n*b*:1-3</code></p>\n"
                   "<pre><code>```\n`````\n# a\n</code></pre>\n");
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/changes/reads/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/changes/words", test_words);
  g_test_add_func ("/changes/quote", test_quote);
  g_test_add_func ("/changes/fence", test_fence);

  return g_test_run ();
}
