/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-chunk.h"

G_BEGIN_DECLS

/* Gathers text, as markup and plain. */
typedef struct
{
  GString *markup;
  GString *text;
  /* The paths of the pictures in it, or NULL. */
  GPtrArray *pictures;
  /* Bytes to leave out at the start of the next text, such as a task’s box. */
  gsize skip;
  /* Blank space is left out at the start, too. */
  gboolean trims;
  gboolean is_cell;
  /* A heading is strong already, and may be heavier than bold. */
  gboolean is_strong;
  /* Bytes of addresses still allowed: a short reference can repeat a long one without end. */
  gsize link_budget;
} AgsInlines;

void ags_inlines_add_node (AgsInlines *self, cmark_node *node);
void ags_inlines_add_text (AgsInlines *self, const char *text);
/* Removes blank space from the end, and sets @trims. */
void ags_inlines_trim (AgsInlines *self);

/* Each starts over. */
char *ags_inlines_take_markup (AgsInlines *self);
char *ags_inlines_take_text (AgsInlines *self);
GStrv ags_inlines_take_pictures (AgsInlines *self);

G_END_DECLS
