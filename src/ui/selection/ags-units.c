/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-units.h"

#include <pango/pango.h>

#include "ui/selection/ags-row-text.h"

/* On either side of a spot. No word is longer, and a line may have megabytes. */
#define CONTEXT_BYTES 500

typedef gboolean (*IsBoundary) (const PangoLogAttr *attribute, gboolean forward);

static const char *
get_text (AgsRowModel *rows, guint row)
{
  return ags_row_get_text (ags_row_model_get (rows, row));
}

static gboolean
is_cursor_position (const PangoLogAttr *attribute, gboolean forward)
{
  return attribute->is_cursor_position;
}

static gboolean
is_word_stop (const PangoLogAttr *attribute, gboolean forward)
{
  return forward ? attribute->is_word_end : attribute->is_word_start;
}

/* Unicode’s, within which “don’t”, “3.14” and “snake_case” are one word. */
static gboolean
is_word_boundary (const PangoLogAttr *attribute, gboolean forward)
{
  return attribute->is_word_boundary;
}

/* The first boundary beyond @offset, or the end of the text. */
static gsize
find_boundary (const char *text, gsize offset, IsBoundary is_boundary, gboolean forward)
{
  const char *at = text + offset, *start = at - MIN (offset, CONTEXT_BYTES);
  const char *end = at + strnlen (at, CONTEXT_BYTES);
  g_autofree PangoLogAttr *attributes = NULL;
  int n_chars, index;

  while ((*start & 0xC0) == 0x80)
    start++;
  while ((*end & 0xC0) == 0x80)
    end--;

  n_chars = g_utf8_pointer_to_offset (start, end);
  index = g_utf8_pointer_to_offset (start, at);
  attributes = g_new0 (PangoLogAttr, n_chars + 1);
  pango_get_log_attrs (start, end - start, -1, pango_language_get_default (), attributes,
                       n_chars + 1);

  while (at != (forward ? end : start))
    {
      at = forward ? g_utf8_next_char (at) : g_utf8_prev_char (at);
      index += forward ? 1 : -1;
      if (is_boundary (&attributes[index], forward))
        break;
    }

  return at - text;
}

static void
find_word (const char *text, gsize offset, gsize *start, gsize *end)
{
  /* Past the end of a line, its last word is meant. */
  if (offset > 0 && (text[offset] == '\0' || text[offset] == '\n' || text[offset] == '\t'))
    offset = g_utf8_prev_char (text + offset) - text;

  *end = find_boundary (text, offset, is_word_boundary, TRUE);
  *start = find_boundary (text, *end, is_word_boundary, FALSE);
}

static void
find_line (const char *text, gsize offset, gsize *start, gsize *end)
{
  const char *newline = memrchr (text, '\n', offset);

  *start = newline != NULL ? newline + 1 - text : 0;
  *end = strchrnul (text + offset, '\n') - text;
}

static gboolean
continues_message (AgsRowModel *rows, guint row)
{
  AgsRow *first = ags_row_model_get (rows, row - 1), *second = ags_row_model_get (rows, row);

  return first != NULL && second != NULL && ags_row_get_block (first) != NULL
         && ags_row_get_kind (first) == ags_row_get_kind (second);
}

int
ags_spot_compare (AgsSpot a, AgsSpot b)
{
  return a.row != b.row ? (a.row > b.row) - (a.row < b.row)
                        : (a.offset > b.offset) - (a.offset < b.offset);
}

AgsSpot
ags_units_get_row_end (AgsRowModel *rows, guint row)
{
  return (AgsSpot){ row, strlen (get_text (rows, row)) };
}

gboolean
ags_units_skip_rows (AgsRowModel *rows, guint *row, gboolean forward)
{
  int step = forward ? 1 : -1;

  for (guint next = *row + step; ags_row_model_get (rows, next) != NULL; next += step)
    if (*get_text (rows, next) != '\0')
      {
        *row = next;
        return TRUE;
      }

  return FALSE;
}

void
ags_units_find (AgsRowModel *rows, AgsSpot spot, AgsUnit unit, AgsSpot *start, AgsSpot *end)
{
  *start = *end = spot;
  switch (unit)
    {
    case AGS_UNIT_WORD:
      find_word (get_text (rows, spot.row), spot.offset, &start->offset, &end->offset);
      return;
    case AGS_UNIT_PARAGRAPH:
      find_line (get_text (rows, spot.row), spot.offset, &start->offset, &end->offset);
      return;
    case AGS_UNIT_MESSAGE:
      while (continues_message (rows, start->row))
        start->row--;
      while (continues_message (rows, end->row + 1))
        end->row++;
      break;
    case AGS_UNIT_ALL:
      start->row = G_MAXUINT;
      end->row = g_list_model_get_n_items (G_LIST_MODEL (rows));
      if (!ags_units_skip_rows (rows, &start->row, TRUE)
          || !ags_units_skip_rows (rows, &end->row, FALSE))
        start->row = end->row = spot.row;
      break;
    default:
      return;
    }

  start->offset = 0;
  *end = ags_units_get_row_end (rows, end->row);
}

AgsSpot
ags_units_step (AgsRowModel *rows, AgsSpot spot, AgsUnit unit, gboolean forward)
{
  const char *text = get_text (rows, spot.row);

  if (forward ? text[spot.offset] != '\0' : spot.offset > 0)
    spot.offset = find_boundary (
        text, spot.offset, unit == AGS_UNIT_WORD ? is_word_stop : is_cursor_position, forward);
  else if (ags_units_skip_rows (rows, &spot.row, forward))
    spot.offset = forward ? 0 : strlen (get_text (rows, spot.row));

  return spot;
}
