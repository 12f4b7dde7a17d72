/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-edit-series.h"
#include "diff/ags-unified-diff.h"

static void
test_diff (void)
{
  static const char *const cases[][3] = {
    { "same\n", "same\n", "" },
    { "", "a", "@@ -0,0 +1,1 @@\n+a\n\\ No newline at end of file\n" },
    { "a\nb\n", "", "@@ -1,2 +0,0 @@\n-a\n-b\n" },
    { "a\nb\nc\n", "A\nb\nC\n", "@@ -1,3 +1,3 @@\n-a\n+A\n b\n-c\n+C\n" },
    { "1\n2\n3\n4\n5\n6\n7\n8\n", "0\n1\n2\n3\n4\n5\n6\n7\n",
      "@@ -1,3 +1,4 @@\n+0\n 1\n 2\n 3\n@@ -5,4 +6,3 @@\n 5\n 6\n 7\n-8\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (GString) diff = g_string_new (NULL);
      g_autofree char *expected = g_strconcat ("--- f\n+++ f\n", cases[i][2], NULL);

      ags_append_unified_diff (diff, "f", cases[i][0], cases[i][1]);
      g_assert_cmpstr (diff->str, ==, expected);
    }
}

static void
test_diff_of_a_long_file (void)
{
  g_autoptr (GString) before = g_string_new (NULL);
  g_autoptr (GString) after = g_string_new (NULL);
  g_autoptr (GString) diff = g_string_new (NULL);
  guint n_changed = 0;

  for (guint i = 0; i < 50000; i++)
    {
      g_string_append_printf (before, "%u\n}\n", i);
      g_string_append_printf (after, i % 10000 == 7 ? "new %u\n}\n" : "%u\n}\n", i);
    }

  ags_append_diff_hunks (diff, before->str, 0, after->str, 0);
  for (const char *next = diff->str; *next != '\0'; next++)
    n_changed += next[0] == '\n' && (next[1] == '+' || next[1] == '-');
  g_assert_cmpuint (n_changed, ==, 10);
}

static void
test_edit_series (void)
{
#define SECTION(hunks) ("diff --git a/f b/f\n--- a/f\n+++ b/f\n" hunks)
  /* The diff; then two edits, each a patch or the texts before and after. */
  static const char *const cases[][5] = {
    { "", "@@ -9,1 +9,1 @@\n-a\n+b\n", NULL, "@@ -9,1 +9,1 @@\n-b\n+a\n" },
    { SECTION ("@@ -2,1 +2,2 @@\n a\n+b\n@@ -9,1 +10,1 @@\n-x\n+y\n"), "@@ -9,1 +9,1 @@\n-x\n+y\n",
      NULL, "@@ -2,1 +2,2 @@\n a\n+b\n" },
    { SECTION ("@@ -1,2 +1,1 @@\n-a\n-b\n+c\n"), "@@ -2,1 +1,0 @@\n-b\n", NULL, "a\n", "c\n" },
    { SECTION ("@@ -1,1 +1,1 @@\n-a\n+c\n\\ No newline at end of file\n"), "a\n", "b\n",
      "@@ -1,1 +1,1 @@\n-b\n+c\n\\ No newline at end of file\n" },
    /* Something else changed the line in between. */
    { SECTION ("@@ -9,1 +9,1 @@\n-a\n+b\n@@ -9,1 +9,1 @@\n-c\n+d\n"), "@@ -9,1 +9,1 @@\n-a\n+b\n",
      NULL, "@@ -9,1 +9,1 @@\n-c\n+d\n" },
    { SECTION (""), "@@ -99999999999999999999,1 +1,1 @@\n-a\n+b\n", NULL, "no patch" },
    { "diff --git a/f b/f\nnew file mode 100644\n--- /dev/null\n+++ b/f\n@@ -0,0 +1,1 @@\n+b\n",
      NULL, "a\n", "a\n", "b\n" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (AgsEditSeries) change = ags_edit_series_new ("f");
      g_autoptr (GString) diff = g_string_new (NULL);

      for (gsize j = 1; j < G_N_ELEMENTS (cases[i]); j += 2)
        if (cases[i][j + 1] != NULL)
          ags_edit_series_add_texts (change, cases[i][j], cases[i][j + 1]);
        else
          ags_edit_series_add_patch (change, cases[i][j]);

      ags_edit_series_finish (change, diff);
      g_assert_cmpstr (diff->str, ==, cases[i][0]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/diff/making/texts", test_diff);
  g_test_add_func ("/diff/making/long-file", test_diff_of_a_long_file);
  g_test_add_func ("/diff/making/edit-series", test_edit_series);

  return g_test_run ();
}
