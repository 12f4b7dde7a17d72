/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-write-blocks.h"

#include <string.h>

#include "markdown/ags-fence.h"
#include "markdown/ags-write-prose.h"

/* What is wanted of a block. */
typedef struct
{
  AgsBlock *block;
  gsize start;
  gsize end;
} Piece;

typedef struct
{
  GString *out;
  /* What the last block is in, and after a summary its details. */
  AgsLevel levels[AGS_BLOCK_MAX_LEVELS + 1];
  guint n_levels;
  /* For each of those that are details, whether their opening tag is written. */
  gboolean needs_closing[AGS_BLOCK_MAX_LEVELS + 1];
} Writer;

static gboolean
is_whole (const Piece *piece)
{
  return piece->start == 0 && piece->end == strlen (ags_block_get_text (piece->block));
}

static void
write_prose (GString *out, const Piece *piece, AgsBlockKind kind)
{
  AgsProseSource source = { kind, ags_block_get_markup (piece->block),
                            ags_block_get_text (piece->block),
                            ags_block_get_pictures (piece->block) };

  ags_write_prose (out, &source, piece->start, piece->end);
}

static void
write_code (GString *out, const Piece *pieces, guint n_pieces)
{
  g_autoptr (GString) language = g_string_new (ags_block_get_language (pieces->block));
  g_autoptr (GString) code = g_string_new (NULL);

  for (guint i = 0; i < n_pieces; i++)
    {
      g_string_append (code, i > 0 ? ags_block_get_joint (pieces[i].block) : "");
      g_string_append_len (code, ags_block_get_text (pieces[i].block) + pieces[i].start,
                           (gssize) (pieces[i].end - pieces[i].start));
    }

  if (g_str_equal (language->str, AGS_LANGUAGE_MATH) && strstr (code->str, "$$") == NULL)
    {
      g_string_append_printf (out, "$$\n%s\n$$", code->str);
      return;
    }

  g_string_replace (language, "`", "&#96;", 0);
  g_string_append_c (code, '\n');
  ags_append_code_block (out, language->str, code->str);
  g_string_truncate (out, out->len - 1);
}

/* Writes what @piece has of the cell whose text starts at @offset. Returns where the next starts.
 */
static gsize
write_cell (GString *out, const Piece *piece, guint index, gsize offset)
{
  guint n_columns = ags_block_get_n_columns (piece->block);
  AgsProseSource source = {
    AGS_BLOCK_TABLE, ags_block_get_cell_markup (piece->block, index / n_columns, index % n_columns),
    ags_block_get_text (piece->block) + offset, ags_block_get_pictures (piece->block)
  };
  gsize end = offset + strcspn (source.text, "\t\n");

  if (piece->start < end && piece->end > offset)
    ags_write_prose (out, &source, MAX (piece->start, offset) - offset,
                     MIN (piece->end, end) - offset);

  return end + 1;
}

static void
write_delimiter_row (GString *out, AgsBlock *table)
{
  static const char *const delimiters[] = { " --- |", " :-: |", " --: |" };

  g_string_append (out, "\n|");
  for (guint i = 0; i < ags_block_get_n_columns (table); i++)
    g_string_append (out, delimiters[ags_block_get_column_align (table, i)]);
}

/* The rows that @piece touches. If the first is not the header, they get an empty one. */
static void
write_rows (GString *out, const Piece *piece)
{
  const char *text = ags_block_get_text (piece->block);
  guint n_columns = ags_block_get_n_columns (piece->block);
  gsize offset = 0;

  for (guint row = 0; row < ags_block_get_n_rows (piece->block); row++)
    {
      gsize row_end = offset + strcspn (text + offset, "\n");
      gboolean is_header = row == 0 && !ags_block_is_continuation (piece->block);

      if (!is_whole (piece) && (row_end <= piece->start || offset >= piece->end))
        {
          offset = row_end + 1;
          continue;
        }

      if (out->len == 0 && !is_header)
        {
          for (guint i = 0; i <= n_columns; i++)
            g_string_append (out, i > 0 ? "  |" : "|");
          write_delimiter_row (out, piece->block);
        }

      g_string_append (out, is_header ? "|" : "\n|");
      for (guint i = 0; i < n_columns; i++)
        {
          offset = write_cell (g_string_append_c (out, ' '), piece, row * n_columns + i, offset);
          g_string_append (out, " |");
        }
      if (is_header)
        write_delimiter_row (out, piece->block);
    }
}

/* @pieces are a run. */
static void
write_leaf (GString *out, const Piece *pieces, guint n_pieces)
{
  AgsBlock *first = pieces->block;
  AgsBlockKind kind = ags_block_get_kind (first);
  gboolean is_summary = ags_block_is_summary (first);

  if (kind == AGS_BLOCK_CODE)
    {
      write_code (out, pieces, n_pieces);
      return;
    }

  if (is_summary)
    g_string_append_printf (out, "<details%s>\n<summary>%s",
                            ags_block_get_expanded (first) ? " open" : "",
                            kind == AGS_BLOCK_HEADING ? "\n\n" : "");
  if (kind == AGS_BLOCK_HEADING)
    g_string_append_printf (out, "%.*s ", (int) ags_block_get_heading_level (first), "######");

  for (guint i = 0; i < n_pieces; i++)
    if (kind == AGS_BLOCK_TABLE)
      write_rows (out, &pieces[i]);
    else if (kind == AGS_BLOCK_RULE)
      g_string_append (out, "***");
    else
      write_prose (g_string_append (out, i > 0 ? ags_block_get_joint (pieces[i].block) : ""),
                   &pieces[i], kind);

  if (is_summary)
    g_string_append (out, kind == AGS_BLOCK_HEADING ? "\n\n</summary>" : "</summary>");
}

static void
write_marker (GString *out, const AgsLevel *level, gboolean opens)
{
  gboolean is_numbered = level->kind == AGS_LEVEL_NUMBER || level->number > 0;
  g_autofree char *marker = is_numbered ? g_strdup_printf ("%d. ", level->number) : g_strdup ("- ");

  if (level->kind == AGS_LEVEL_QUOTE)
    g_string_append (out, "> ");
  else if (level->kind != AGS_LEVEL_DETAILS)
    g_string_append_printf (out, "%*s", (int) strlen (marker), opens ? marker : "");

  if (opens && (level->kind == AGS_LEVEL_TASK || level->kind == AGS_LEVEL_TASK_DONE))
    g_string_append (out, level->kind == AGS_LEVEL_TASK ? "[ ] " : "[x] ");
}

/* Inside the first @n_levels. */
static void
break_line (Writer *self, guint n_levels, gboolean after_blank_line)
{
  for (int i = 0; i <= after_blank_line; i++)
    {
      gsize start = g_string_append_c (self->out, '\n')->len;

      for (guint j = 0; j < n_levels; j++)
        write_marker (self->out, &self->levels[j], FALSE);
      while (i < after_blank_line && self->out->len > start
             && self->out->str[self->out->len - 1] == ' ')
        g_string_truncate (self->out, self->out->len - 1);
    }
}

static void
close_levels (Writer *self, guint n_kept)
{
  while (self->n_levels > n_kept)
    if (self->needs_closing[--self->n_levels])
      {
        break_line (self, self->n_levels, TRUE);
        g_string_append (self->out, "</details>");
      }
}

static void
open_levels (Writer *self, AgsBlock *block, gboolean is_empty)
{
  guint n_levels, n_kept = 0;
  const AgsLevel *levels = ags_block_get_levels (block, &n_levels);
  gboolean follows_tag;

  while (n_kept < MIN (n_levels, self->n_levels) && !levels[n_kept].opens
         && (levels[n_kept].kind == AGS_LEVEL_DETAILS)
                == (self->levels[n_kept].kind == AGS_LEVEL_DETAILS))
    n_kept++;

  follows_tag = n_kept < self->n_levels && self->needs_closing[n_kept];
  close_levels (self, n_kept);
  if (self->out->len > 0)
    break_line (self, n_kept, follows_tag || !ags_block_is_tight (block));

  for (; self->n_levels < n_levels; self->n_levels++)
    {
      const AgsLevel *level = &levels[self->n_levels];

      self->levels[self->n_levels] = *level;
      self->needs_closing[self->n_levels] = FALSE;
      write_marker (self->out, level, TRUE);
      if (level->alert == AGS_ALERT_NONE)
        continue;

      g_string_append_printf (self->out, "[!%s]", ags_alert_get_keyword (level->alert));
      if (!is_empty || self->n_levels + 1 < n_levels)
        break_line (self, self->n_levels + 1, FALSE);
    }
}

static void
write_run (Writer *self, const Piece *pieces, guint n_pieces)
{
  g_autoptr (GString) leaf = g_string_new (NULL);
  const char *line;

  write_leaf (leaf, pieces, n_pieces);
  if (leaf->len == 0 && !is_whole (pieces))
    return;

  open_levels (self, pieces->block, leaf->len == 0);
  for (line = leaf->str; strchr (line, '\n') != NULL;)
    {
      gsize length = strcspn (line, "\n");
      gboolean is_last_before_blank = line[length + 1] == '\n';

      g_string_append_len (self->out, line, (gssize) length);
      break_line (self, self->n_levels, is_last_before_blank);
      line += length + 1 + is_last_before_blank;
    }
  g_string_append (self->out, line);

  if (ags_block_is_summary (pieces->block))
    {
      self->levels[self->n_levels] = (AgsLevel){ .kind = AGS_LEVEL_DETAILS };
      self->needs_closing[self->n_levels++] = TRUE;
    }
}

/* Returns FALSE unless @piece is part of one paragraph, heading or cell. */
static gboolean
write_phrase (GString *out, const Piece *piece)
{
  AgsBlockKind kind = ags_block_get_kind (piece->block);
  const char *text = ags_block_get_text (piece->block);
  guint n_cells = ags_block_get_n_rows (piece->block) * ags_block_get_n_columns (piece->block);
  gsize offset = 0;

  if (is_whole (piece) || kind == AGS_BLOCK_CODE
      || (kind == AGS_BLOCK_TABLE
          && piece->start + strcspn (text + piece->start, "\t\n") < piece->end))
    return FALSE;

  if (kind != AGS_BLOCK_TABLE)
    write_prose (out, piece, AGS_BLOCK_PARAGRAPH);
  for (guint i = 0; i < n_cells; i++)
    offset = write_cell (out, piece, i, offset);

  return TRUE;
}

static void
add_piece (GArray *pieces, AgsBlock *block, gsize start, gsize end)
{
  gsize length = strlen (ags_block_get_text (block));
  Piece piece = { block, MIN (start, MIN (end, length)), MIN (end, length) };

  if (piece.start < piece.end || length == 0)
    g_array_append_val (pieces, piece);
}

char *
ags_blocks_to_markdown (AgsBlock *const *blocks, guint n_blocks, gsize start, gsize end)
{
  g_autoptr (GArray) array = g_array_new (FALSE, FALSE, sizeof (Piece));
  Writer self = { g_string_new (NULL) };
  const Piece *pieces;

  for (guint i = 0; i < n_blocks; i++)
    {
      GPtrArray *folded = ags_block_get_folded (blocks[i]);
      gsize own_end = i + 1 == n_blocks ? end : G_MAXSIZE;

      add_piece (array, blocks[i], i == 0 ? start : 0, own_end);
      if (folded == NULL || own_end < strlen (ags_block_get_text (blocks[i])))
        continue;

      for (guint j = 0; j < folded->len; j++)
        add_piece (array, folded->pdata[j], 0, G_MAXSIZE);
    }

  pieces = (Piece *) (gpointer) array->data;
  if (array->len == 1 && write_phrase (self.out, pieces))
    return g_string_free (self.out, FALSE);

  for (guint first = 0, next; first < array->len; first = next)
    {
      for (next = first + 1; next < array->len && ags_block_is_continuation (pieces[next].block);)
        next++;
      write_run (&self, pieces + first, next - first);
    }
  close_levels (&self, 0);

  return g_string_free (self.out, FALSE);
}
