/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "demo/ags-demo-bulk.h"

#define SENTENCE " says that **green tea** wants cooler water and a shorter `steep` than black."

static const struct
{
  const char *name;
  const char *head;
  /* Each unit is numbered, so that a lost or doubled one shows. */
  const char *before_number;
  const char *after_number;
  const char *tail;
} shapes[] = {
  { "prose", "", "Paragraph ",
    SENTENCE " Leaves that are left in too long turn bitter, and no amount of milk will undo it."
             " Warm the pot, watch the clock and pour it all out at once.\n\n",
    "" },
  { "paragraph", "", "Sentence ", SENTENCE " ", "" },
  { "code", "```c\n", "total += steep (pot, \"sencha\", ", "); /* seconds */\n", "```\n\n" },
  { "table", "| Row | Tea | Water |\n|--:|---|---|\n", "| ", " | Sencha | 80 °C |\n", "\n" },
};

char *
ags_demo_make_bulk (const char *shape, gsize size)
{
  for (gsize i = 0; i < G_N_ELEMENTS (shapes); i++)
    if (g_strcmp0 (shapes[i].name, shape) == 0)
      {
        GString *text = g_string_new (shapes[i].head);

        for (guint number = 0; text->len < size; number++)
          g_string_append_printf (text, "%s%u%s", shapes[i].before_number, number,
                                  shapes[i].after_number);

        g_string_append_printf (text, "%sFinis.", shapes[i].tail);
        return g_string_free (text, FALSE);
      }

  return NULL;
}
