/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-terminal-text.h"

static void
test_replay (void)
{
  static const char *const cases[][2] = {
    { "\033[1;38;2;1;2;3ma\033[0m\033[4:3mb\033[m\tc", "ab\tc" },
    { "\033]0;title\aa\033]8;;https://x\033\\b\033]8;;\033\\", "ab" },
    { "\033Pq#0;2\033\\a\033_Gi=1;AAAA\033\\b", "ab" },
    { "\033(B\033=\0337a\033[?25l\033[?2004h\033[2 q\a\016\177", "a" },
    { "\xC2\x9B"
      "31mé\xC2\x9D"
      "0;t\xC2\x9C",
      "é" },
    { "a\r\nb\r\r\nc\r", "a\nb\nc" },
    { "Loading 10%\rLoading 90%\rDone\n", "Done\n" },
    { "wait\r\033[K\nwait\033[2K\033[1Gok\033[K", "\nok" },
    { "|\b/\b-\bé\bok _\bx y\by", "ok x y" },
    { "12%\033[3D99%\nlong\033[1000Dx", "99%\nx" },
    { "a: 1\nb: 1\n\033[2A\033[2Ka: 2\r\033[2B\033[1Ab: 2\r\033[1Bend", "a: 2\nb: 2\nend" },
    { "keep\nx\ny\n\033[2F\033[Jz", "keep\nz" },
    { "a\033[2Cb\033[2J\033[Hc", "a  b\nc" },
    { "a\033[9A\033[99999999999B\033[3", "a\n" },
    { "a\033]0;cut off\nb\033", "a\nb" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *text = ags_replay_output (cases[i][0]);

      g_assert_cmpstr (text, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);
  g_test_set_nonfatal_assertions ();

  g_test_add_func ("/markdown/terminal-text/replay", test_replay);

  return g_test_run ();
}
