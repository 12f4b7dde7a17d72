/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "base/ags-bidi.h"
#include "model/ags-server.h"

/* In the cases, ASCII stands for what would reorder this file. */
static char *
spell (const char *text)
{
  static const struct
  {
    char sign;
    gunichar character;
  } signs[] = {
    { '<', 0x202E }, { '(', 0x2068 }, { ')', 0x2069 }, { '>', 0x200E }, { 'R', 0x5D0 }
  };
  GString *spelled = g_string_new (NULL);

  for (; *text != '\0'; text++)
    {
      gsize i = 0;

      while (i < G_N_ELEMENTS (signs) && signs[i].sign != *text)
        i++;
      if (i < G_N_ELEMENTS (signs))
        g_string_append_unichar (spelled, signs[i].character);
      else
        g_string_append_c (spelled, *text);
    }

  return g_string_free (spelled, FALSE);
}

static void
test_sentences (void)
{
  static const char *const cases[][2] = {
    { "“plain” has been deleted", "“plain” has been deleted" },
    { "“a<b” has been deleted", "“ab” has been deleted" },
    { "“R 1” and “a” and “R)”", ">“(R 1)” and “a” and “(R)”" },
    { "„R“ und „a“ R", "„(R)“ und „a“ R" },
    { "cut “R", ">cut “(R)" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *sentence = spell (cases[i][0]), *expected = spell (cases[i][1]);
      g_autofree char *shown = ags_bidi_isolate_quoted (sentence);

      g_assert_cmpstr (shown, ==, expected);
    }
}

static void
test_joining (void)
{
  g_autofree char *first = spell ("R"), *second = spell ("1<2"), *expected = spell ("(R) · 12");
  g_autofree char *joined = AGS_BIDI_JOIN (NULL, first, NULL, second);

  g_assert_cmpstr (joined, ==, expected);
}

static void
test_names_in_the_model (void)
{
  g_autofree char *name = spell ("Fix <txt.exe"), *only_controls = spell ("<(");
  g_autoptr (AgsServer) server = ags_server_new (&(AgsServerRecord){ .name = name });
  g_autoptr (AgsSession) session = ags_session_new ("x", &(AgsSessionRecord){ "s", name });

  g_assert_cmpstr (ags_server_get_record (server)->name, ==, "Fix txt.exe");
  g_assert_cmpstr (ags_session_get_title (session), ==, "Fix txt.exe");

  g_assert_false (ags_session_update (session, &(AgsSessionRecord){ .title = name }));
  g_assert_false (ags_session_update (session, &(AgsSessionRecord){ .title = only_controls }));
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/bidi/sentences", test_sentences);
  g_test_add_func ("/bidi/joining", test_joining);
  g_test_add_func ("/bidi/names-in-the-model", test_names_in_the_model);

  return g_test_run ();
}
