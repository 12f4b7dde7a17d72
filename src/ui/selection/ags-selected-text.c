/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/selection/ags-selected-text.h"

#include "markdown/ags-fence.h"
#include "markdown/ags-write-blocks.h"
#include "ui/selection/ags-row-text.h"

#define INDENT "  "

/* What is selected of one row. */
typedef struct
{
  AgsRow *row;
  AgsBlock *block; /* or NULL */
  const char *text;
  gsize start;
  gsize end;
} Piece;

static GArray *
list_pieces (AgsRowModel *rows, AgsSpot start, AgsSpot end)
{
  GArray *pieces = g_array_new (FALSE, FALSE, sizeof (Piece));

  for (guint i = start.row; i <= end.row; i++)
    {
      AgsRow *row = ags_row_model_get (rows, i);
      Piece piece = { row, ags_row_get_block (row), ags_row_get_text (row) };

      piece.start = i == start.row ? start.offset : 0;
      piece.end = i == end.row ? end.offset : strlen (piece.text);
      /* A rule has no text, and is selected by passing over it. */
      if (piece.start < piece.end || (piece.block != NULL && i != start.row && i != end.row))
        g_array_append_val (pieces, piece);
    }

  return pieces;
}

static void
add_markers (GString *out, AgsBlock *block)
{
  guint n_levels;
  const AgsLevel *levels = ags_block_get_levels (block, &n_levels);

  for (const AgsLevel *level = levels; level < levels + n_levels; level++)
    if (level->kind == AGS_LEVEL_QUOTE)
      continue;
    else if (!level->opens)
      g_string_append (out, ags_block_get_kind (block) == AGS_BLOCK_PARAGRAPH ? INDENT : "");
    else if (level->kind == AGS_LEVEL_NUMBER)
      g_string_append_printf (out, "%d. ", level->number);
    else if (level->kind == AGS_LEVEL_BULLET)
      g_string_append (out, "• ");
    else if (level->kind == AGS_LEVEL_TASK || level->kind == AGS_LEVEL_TASK_DONE)
      g_string_append (out, level->kind == AGS_LEVEL_TASK ? "☐ " : "☑ ");
}

static const char *
get_joint (AgsBlock *block)
{
  if (block != NULL && ags_block_is_continuation (block))
    return ags_block_get_joint (block);

  return block != NULL && ags_block_is_tight (block) ? "\n" : "\n\n";
}

char *
ags_selected_text_dup_plain (AgsRowModel *rows, AgsSpot start, AgsSpot end)
{
  g_autoptr (GArray) pieces = list_pieces (rows, start, end);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < pieces->len; i++)
    {
      const Piece *piece = &g_array_index (pieces, Piece, i);

      if (piece->start == piece->end)
        continue;

      if (out->len > 0)
        g_string_append (out, get_joint (piece->block));
      /* One item alone is wanted for its words. */
      if (piece->block != NULL && piece->start == 0 && pieces->len > 1
          && !ags_block_is_continuation (piece->block))
        add_markers (out, piece->block);
      g_string_append_len (out, piece->text + piece->start, piece->end - piece->start);
    }

  g_string_replace (out, AGS_CELL_BREAK, " ", 0);
  return g_string_free (out, FALSE);
}

/* Returns how many of the @pieces it has used. */
static guint
add_blocks (GString *out, const Piece *pieces, guint n_pieces)
{
  g_autoptr (GPtrArray) blocks = g_ptr_array_new ();
  g_autofree char *markdown = NULL;

  while (blocks->len < n_pieces && pieces[blocks->len].block != NULL)
    g_ptr_array_add (blocks, pieces[blocks->len].block);

  markdown = ags_blocks_to_markdown ((AgsBlock **) blocks->pdata, blocks->len, pieces[0].start,
                                     pieces[blocks->len - 1].end);
  g_string_append (out, markdown);
  return blocks->len;
}

static void
add_source (GString *out, const Piece *piece)
{
  g_autofree char *text = g_strndup (piece->text + piece->start, piece->end - piece->start);

  if (ags_row_get_kind (piece->row) != AGS_ROW_STEP)
    {
      g_string_append (out, text);
      return;
    }

  ags_append_code_block (out, "", text);
  g_string_truncate (out, out->len - 1);
}

char *
ags_selected_text_dup_markdown (AgsRowModel *rows, AgsSpot start, AgsSpot end)
{
  g_autoptr (GArray) pieces = list_pieces (rows, start, end);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < pieces->len; i++)
    {
      const Piece *piece = &g_array_index (pieces, Piece, i);

      if (out->len > 0)
        g_string_append (out, "\n\n");
      if (piece->block != NULL)
        i += add_blocks (out, piece, pieces->len - i) - 1;
      else
        add_source (out, piece);
    }

  return g_string_free (out, FALSE);
}
