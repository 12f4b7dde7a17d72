/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-chunk.h"

G_BEGIN_DECLS

typedef struct
{
  GString *markup;
  GString *text;
  /* Bytes to leave out at the start of the next text, such as a task’s box. */
  gsize skip;
  /* Bytes of addresses still allowed: a short reference can repeat a long one without end. */
  gsize link_budget;
} AgsInlines;

/* Adds the inline children of @parent as markup and as plain text. */
void ags_inlines_add_children (AgsInlines *self, cmark_node *parent);
void ags_inlines_add_text (AgsInlines *self, const char *text);

G_END_DECLS
