/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "diff/ags-diff.h"

#define HUNK "@@ -1,2 +1,2 @@\n a\n-b\n+c\n"

typedef struct
{
  const char *name;
  const char *diff;
  const char *files;
} Case;

static const Case cases[] = {
  { "empty", "", "" },
  { "index", "Index: /p/f\n=======\n--- /p/f\tCurrent\n+++ /p/f\tProposed\n" HUNK,
    "/p/f +1 -1\n" HUNK },
  { "git",
    "diff --git a/f b/f\nindex 1..2\n--- a/f\n+++ b/f\n" HUNK
    "diff --git a/g b/h\nsimilarity index 100%\nrename from g\nrename to h\n"
    "diff --git a/i b/i\nBinary files differ\n",
    "f +1 -1\n" HUNK "h +0 -0\ni +0 -0\nBinary files differ\n" },
  { "created-and-deleted",
    "--- /dev/null\n+++ b/f\n@@ -0,0 +1 @@\n+a\n--- a/g\n+++ /dev/null\n@@ -1 +0,0 @@\n-b\n",
    "f +1 -0\n@@ -0,0 +1 @@\n+a\ng +0 -1\n@@ -1 +0,0 @@\n-b\n" },
  { "folder-named-b", "--- b/f\r\n+++ b/f\r\n", "b/f +0 -0\n" },
  { "quoted-name", "--- \"a/\\303\\251\"\n+++ \"b/\\303\\251\"\n", "é +0 -0\n" },
  { "lines-like-headers", "@@ -1 +1 @@\n--- a\n+++ b\n" HUNK,
    "? +2 -2\n@@ -1 +1 @@\n--- a\n+++ b\n" HUNK },
  { "short-hunk", "@@ -1,9 +1,9 @@\n-a\n--- f\n+++ f\n" HUNK,
    "? +0 -1\n@@ -1,9 +1,9 @@\n-a\nf +1 -1\n" HUNK },
  { "no-headers", "-a\n\\ No newline\n+b\n+c", "? +2 -1\n-a\n\\ No newline\n+b\n+c" },
  { "absurd-range", "@@ -1,99999999999999999999999 +\n+a",
    "? +1 -0\n@@ -1,99999999999999999999999 +\n+a" },
};

static void
test_case (gconstpointer data)
{
  const Case *test = data;
  g_autoptr (GArray) files = ags_diff_parse (test->diff);
  g_autoptr (GString) actual = g_string_new (NULL);
  gsize covered = 0;

  for (guint i = 0; i < files->len; i++)
    {
      AgsDiffFile *file = &g_array_index (files, AgsDiffFile, i);

      g_assert_cmpuint (file->start, ==, covered);
      covered = file->end;
      g_string_append_printf (actual, "%s +%u -%u\n", file->name != NULL ? file->name : "?",
                              file->added, file->removed);
      g_string_append_len (actual, test->diff + file->hunks_start, file->end - file->hunks_start);
    }

  g_assert_cmpstr (actual->str, ==, test->files);
  g_assert_cmpuint (covered, ==, strlen (test->diff));
}

static void
test_count (void)
{
  guint added;
  guint removed;

  ags_diff_count ("--- f\n+++ f\n" HUNK "--- g\n+++ g\n@@ -0,0 +1 @@\n+a\n", &added, &removed);
  g_assert_cmpuint (added, ==, 2);
  g_assert_cmpuint (removed, ==, 1);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/diff/reads/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }
  g_test_add_func ("/diff/count", test_count);

  return g_test_run ();
}
