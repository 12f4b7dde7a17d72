/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-file-link.h"

/* Takes @link. "path line", or "" for none. */
static const char *
describe (char *link)
{
  g_autofree char *address = link;
  guint number = 0;
  g_autofree char *path = address != NULL ? ags_file_link_read (address, &number) : NULL;
  g_autofree char *text = path != NULL ? g_strdup_printf ("%s %u", path, number) : NULL;

  return g_intern_string (text ?: "");
}

static void
test_destinations (void)
{
  static const char *const cases[][2] = {
    { "src/parse.c#L40", "src/parse.c 40" },
    { "src/parse.c#L40-L44", "src/parse.c 40" },
    { "/home/a/b.py:7:2", "/home/a/b.py 7" },
    { "file:///home/a/b%20c.py#L3", "/home/a/b c.py 3" },
    { "資料/größe.md", "資料/größe.md 0" },
    { "Makefile#L9", "Makefile 9" },
    { "https://example.org/a.c#L1", "" },
    { "file://elsewhere/a.c", "" },
    { "//example.org/a.c", "" },
    { "www.example.org", "" },
    { "javascript:a.b", "" },
    { "#heading", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (describe (ags_file_link_from_destination (cases[i][0])), ==, cases[i][1]);
}

static void
test_code (void)
{
  static const char *const cases[][2] = {
    { "src/main.c:11", "src/main.c 11" },
    { "main.c:11-14", "main.c 11" },
    { "src/main.c", "src/main.c 0" },
    { "self.name", "" },
    { "a / b.c", "" },
    { "127.0.0.1:8080", "" },
    { "https://example.org/a.c", "" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    g_assert_cmpstr (describe (ags_file_link_from_code (cases[i][0])), ==, cases[i][1]);
}

static void
test_running_text (void)
{
  gsize start, end;

  g_assert_cmpstr (describe (ags_file_link_find ("See (src/main.c:11).", &start, &end)), ==,
                   "src/main.c 11");
  g_assert_cmpuint (start, ==, 5);
  g_assert_cmpuint (end, ==, 18);
  g_assert_null (ags_file_link_find ("At 10:30, and/or.so on http://a.b/c.d:80", &start, &end));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_add_func ("/file-links/destinations", test_destinations);
  g_test_add_func ("/file-links/code", test_code);
  g_test_add_func ("/file-links/running-text", test_running_text);
  return g_test_run ();
}
