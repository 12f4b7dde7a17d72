/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/widgets/ags-figures.h"

#include <glib/gi18n.h>
#include <langinfo.h>

#define SECOND G_GINT64_CONSTANT (1000)
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)
#define DAY (24 * HOUR)

char *
ags_format_duration (gint64 length)
{
  if (length < SECOND)
    /* Translators: milliseconds. */
    return g_strdup_printf (_ ("%d ms"), (int) MAX (length, 0));
  if (length < MINUTE)
    /* Translators: seconds. */
    return g_strdup_printf (_ ("%.1f s"), (int) (length / 100) / 10.0);
  if (length < HOUR)
    return g_strdup_printf (_ ("%d min %d s"), (int) (length / MINUTE),
                            (int) (length % MINUTE / SECOND));

  return g_strdup_printf (_ ("%d h %d min"), (int) (length / HOUR), (int) (length % HOUR / MINUTE));
}

char *
ags_format_tick (gint64 offset)
{
  if (offset == 0)
    return g_strdup ("0");
  if (offset % HOUR == 0)
    /* Translators: hours. */
    return g_strdup_printf (_ ("%d h"), (int) (offset / HOUR));
  if (offset % MINUTE == 0)
    return g_strdup_printf (_ ("%d min"), (int) (offset / MINUTE));

  /* Translators: seconds. */
  return g_strdup_printf (_ ("%g s"), offset / 1000.0);
}

char *
ags_format_cost (double dollars)
{
  /* Translators: an amount in US dollars. */
  return g_strdup_printf (_ ("$%'.*f"), dollars < 0.1 ? 4 : 2, dollars);
}

char *
ags_format_count (gint64 count)
{
  GString *text = g_string_new (NULL);

  g_string_printf (text, "%'" G_GINT64_FORMAT, count);

  /* Some locales, C among them, leave even long numbers in one piece. */
  if (*nl_langinfo (THOUSEP) == '\0')
    for (gssize at = (gssize) text->len - 3; at > (count < 0); at -= 3)
      g_string_insert (text, at, *nl_langinfo (RADIXCHAR) == '.' ? "," : "\u202f");

  return g_string_free (text, FALSE);
}

gint64
ags_choose_tick_step (gint64 length, guint max_intervals)
{
  static const gint64 steps[] = { 100,        200,         500,         SECOND,      2 * SECOND,
                                  5 * SECOND, 10 * SECOND, 15 * SECOND, 30 * SECOND, MINUTE,
                                  2 * MINUTE, 5 * MINUTE,  10 * MINUTE, 15 * MINUTE, 30 * MINUTE,
                                  HOUR,       2 * HOUR,    6 * HOUR,    12 * HOUR };
  gint64 least = (length + max_intervals - 1) / max_intervals;

  for (gsize i = 0; i < G_N_ELEMENTS (steps); i++)
    if (steps[i] >= least)
      return steps[i];

  return (least + DAY - 1) / DAY * DAY;
}
