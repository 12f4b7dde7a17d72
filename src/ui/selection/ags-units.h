/* SPDX-License-Identifier: GPL-3.0-or-later */

/* Places in a conversation’s text, and the characters, words and larger units around them. */

#pragma once

#include "ui/chat/ags-row-model.h"

G_BEGIN_DECLS

typedef struct
{
  guint row;
  gsize offset; /* in bytes of ags_row_get_text () */
} AgsSpot;

typedef enum
{
  AGS_UNIT_CHARACTER,
  AGS_UNIT_WORD,
  AGS_UNIT_PARAGRAPH,
  AGS_UNIT_MESSAGE,
  AGS_UNIT_ALL,
} AgsUnit;

int ags_spot_compare (AgsSpot a, AgsSpot b);

AgsSpot ags_units_get_row_end (AgsRowModel *rows, guint row);
/* The nearest row that has text, after or before *@row. Returns whether there is one. */
gboolean ags_units_skip_rows (AgsRowModel *rows, guint *row, gboolean forward);

/* The @unit at @spot. That of a character is empty. */
void ags_units_find (AgsRowModel *rows, AgsSpot spot, AgsUnit unit, AgsSpot *start, AgsSpot *end);
/* Where a cursor goes from @spot, by a character or a word. */
AgsSpot ags_units_step (AgsRowModel *rows, AgsSpot spot, AgsUnit unit, gboolean forward);

G_END_DECLS
