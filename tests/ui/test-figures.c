/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-figures.h"

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
test_durations (void)
{
  assert_text (ags_format_duration (-5), "0 ms");
  assert_text (ags_format_duration (999), "999 ms");
  assert_text (ags_format_duration (59999), "59.9 s");
  assert_text (ags_format_duration (60000), "1 min 0 s");
  assert_text (ags_format_duration (G_GINT64_CONSTANT (90060000)), "25 h 1 min");
}

static void
test_costs (void)
{
  assert_text (ags_format_cost (0.0125), "$0.0125");
  assert_text (ags_format_cost (1.5), "$1.50");
}

static void
test_counts (void)
{
  assert_text (ags_format_count (999), "999");
  assert_text (ags_format_count (-999), "-999");
  assert_text (ags_format_count (161019), "161,019");
  assert_text (ags_format_count (1000000), "1,000,000");
}

static void
test_ticks (void)
{
  g_assert_cmpint (ags_choose_tick_step (0, 4), ==, 100);
  g_assert_cmpint (ags_choose_tick_step (8000, 4), ==, 2000);
  g_assert_cmpint (ags_choose_tick_step (8001, 4), ==, 5000);
  assert_text (ags_format_tick (ags_choose_tick_step (200000, 4)), "1 min");
  assert_text (ags_format_tick (1500), "1.5 s");

  for (gint64 length = 1; length < G_GINT64_CONSTANT (1) << 40; length = length * 3 + 1)
    g_assert_cmpint (ags_choose_tick_step (length, 5) * 5, >=, length);
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  g_test_add_func ("/figures/durations", test_durations);
  g_test_add_func ("/figures/costs", test_costs);
  g_test_add_func ("/figures/counts", test_counts);
  g_test_add_func ("/figures/ticks", test_ticks);

  return g_test_run ();
}
