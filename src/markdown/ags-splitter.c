/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

/* cmark-gfm expects this from its own config.h, in whose place it gets ours. */
#include <stdbool.h>

#include <cmark-gfm-core-extensions.h>

#include "markdown/ags-display-maths.h"
#include "markdown/ags-splitter.h"

/* At checkpoints that the text fixes, the open chunk is parsed and cut before its last block, which
 * changes nothing about how it reads. A single block that outgrows these limits is cut inside. */
#define MAX_BYTES 4096
#define MAX_LINES 64
#define MAX_LINE_BYTES 2048
/* Cells are dear to lay out. Only a table's first piece, which sets its widths, is of full size. */
#define MAX_LATER_TABLE_LINES 16

#define MIN_CHECK_INTERVAL 64
#define MAX_CONTEXT_DEPTH 48
#define MAX_OPENING_BYTES 128

/* The length of a line’s start up to where the content of the quote or item it opens begins. */
static gsize
measure_opening (const char *line, cmark_node *container, gboolean *needs_space)
{
  gsize marker_end =
      MIN ((gsize) cmark_node_get_start_column (container) - 1, strcspn (line, "\n"));
  gsize content;
  guint column = 0;
  guint marker_column = 0;

  marker_end += strspn (line + marker_end, "0123456789");
  if (line[marker_end] != '\0' && line[marker_end] != '\n')
    marker_end++;
  content = marker_end + strspn (line + marker_end, " \t");

  for (gsize i = 0; i < content; i++)
    {
      column += line[i] == '\t' ? 4 - column % 4 : 1;
      if (i < marker_end)
        marker_column = column;
    }

  *needs_space = cmark_node_get_type (container) == CMARK_NODE_BLOCK_QUOTE
                 || column - marker_column > 4 || line[content] == '\n' || line[content] == '\0';

  return *needs_space ? marker_end : content;
}

/* Starts the context of @next with the containers around @node, and sets @indent to what a line
 * needs to stay inside them. Absurdly deep ones are left to close. */
static void
reopen_containers (AgsChunkTree *tree, cmark_node *node, AgsChunk *next, GString *context,
                   GString *indent)
{
  g_autoptr (GPtrArray) path = g_ptr_array_new ();
  guint depth = 0;
  int previous_line = 0;
  gsize previous_length = 0;

  for (cmark_node *step = node; step != NULL; step = cmark_node_parent (step))
    g_ptr_array_add (path, step);
  if (path->len > MAX_CONTEXT_DEPTH)
    return;

  for (guint i = path->len; i-- > 0;)
    {
      cmark_node *step = path->pdata[i];
      int line = cmark_node_get_start_line (step);
      const char *text = ags_chunk_tree_get_line (tree, line);
      gboolean needs_space;
      gsize length;

      if (cmark_node_get_type (step) != CMARK_NODE_ITEM
          && cmark_node_get_type (step) != CMARK_NODE_BLOCK_QUOTE)
        continue;

      depth++;
      if (step == node)
        {
          next->continued_list = cmark_node_get_type (step) == CMARK_NODE_ITEM ? depth : 0;
          break;
        }

      length = measure_opening (text, step, &needs_space);
      if (length > MAX_OPENING_BYTES)
        break;

      /* The opening of an inner container includes any that open on the same line. */
      if (line == previous_line)
        g_string_truncate (context, previous_length);
      else
        next->n_container_lines++;
      previous_line = line;
      previous_length = context->len;

      g_string_truncate (indent, 0);
      g_string_append_len (indent, text, length);
      if (needs_space)
        g_string_append_c (indent, ' ');
      g_string_append_printf (context, "%s#\n", indent->str);
    }

  g_strcanon (indent->str, ">\t", ' ');
}

static gboolean
reopen_code (AgsChunkTree *tree, cmark_node *code, const char *indent, GString *context)
{
  int last_line = tree->line_offsets->len;
  const char *info = cmark_node_get_fence_info (code);
  const char *opener = ags_display_maths_get_opener (code);
  int length;
  int offset;
  char fence;

  if (opener != NULL)
    {
      if (!ags_chunk_tree_ends_in_open_code (tree))
        return FALSE;

      g_string_append_printf (context, "%s%s\n%s", indent, opener, indent);
      return TRUE;
    }

  if (!cmark_node_get_fenced (code, &length, &offset, &fence))
    {
      if (ags_chunk_tree_is_blank_line (tree, last_line))
        return FALSE;

      g_string_append_printf (context, "%s    ", indent);
      return TRUE;
    }

  if (!ags_chunk_tree_ends_in_open_code (tree))
    return FALSE;

  g_string_append_printf (context, "%s%*s", indent, offset, "");
  for (int i = 0; i < length; i++)
    g_string_append_c (context, fence);
  g_string_append_printf (context, " %.*s\n%s", (int) strcspn (info, " \t\r\n`"), info, indent);

  return TRUE;
}

/* @row is what the chunk that ends has of the row being cut. */
static gboolean
reopen_table (cmark_node *table, const char *row, gsize row_length, const char *indent,
              GString *context)
{
  guint n_columns = cmark_gfm_extensions_get_table_columns (table);
  const guint8 *aligns = cmark_gfm_extensions_get_table_alignments (table);

  /* Short rows are padded, so a few bytes could cost thousands of cells. */
  if (n_columns > AGS_BLOCK_MAX_COLUMNS)
    return FALSE;

  g_string_append (context, indent);
  for (guint i = 0; i < n_columns; i++)
    g_string_append (context, "| ");
  g_string_append_printf (context, "|\n%s", indent);
  for (guint i = 0; i < n_columns; i++)
    g_string_append (context, aligns[i] == 'c' ? "|:-:" : aligns[i] == 'r' ? "|-:" : "|-");
  g_string_append_printf (context, "|\n%s|", indent);

  for (gsize i = strspn (row, " \t>") + 1; i < row_length; i++)
    if (row[i] == '|' && row[i - 1] != '\\' && --n_columns > 0)
      g_string_append (context, " |");
    else if (n_columns == 0)
      break;

  return TRUE;
}

/* Adds the opening of a block like @leaf to @context, if it is still open at the end of @tree. */
static gboolean
reopen_leaf (AgsChunkTree *tree, cmark_node *leaf, gsize row_length, const char *indent,
             AgsChunk *next, GString *context)
{
  int last_line = tree->line_offsets->len;

  if (cmark_node_get_end_line (leaf) != last_line)
    return FALSE;

  if (ags_node_is_table (leaf))
    {
      next->resumed = AGS_BLOCK_TABLE;
      return reopen_table (leaf, ags_chunk_tree_get_line (tree, last_line), row_length, indent,
                           context);
    }

  switch (cmark_node_get_type (leaf))
    {
    case CMARK_NODE_CODE_BLOCK:
      next->resumed = AGS_BLOCK_CODE;
      return reopen_code (tree, leaf, indent, context);

    case CMARK_NODE_HEADING:
      next->resumed = AGS_BLOCK_HEADING;
      g_string_append_printf (context, "%s%.*s ", indent, cmark_node_get_heading_level (leaf),
                              "######");
      return TRUE;

    case CMARK_NODE_HTML_BLOCK:
      g_string_append_printf (context, "%s<p>\n%s", indent, indent);
      return TRUE;

    case CMARK_NODE_PARAGRAPH:
      g_string_append (context, indent);
      return TRUE;

    default:
      return FALSE;
    }
}

static void
cut (AgsSplitter *self, const char *source, AgsChunk *next, GArray *chunks)
{
  self->open.end = next->start;
  g_array_append_val (chunks, self->open);
  self->open = *next;

  self->line_start = MAX (self->line_start, next->start);
  self->n_lines = 0;
  for (gsize i = next->start; i < self->scanned; i++)
    self->n_lines += source[i] == '\n';
}

static gboolean
cut_before_last_block (AgsSplitter *self, const char *source, AgsChunkTree *tree, GArray *chunks)
{
  g_autoptr (GString) context = g_string_new (NULL);
  g_autoptr (GString) indent = g_string_new (NULL);
  cmark_node *node = ags_node_find_last_leaf (tree->root);
  cmark_node *previous = cmark_node_previous (node);
  AgsChunk next = { 0 };
  gsize offset;
  int line;

  /* A table that interrupts a paragraph takes over its position, and the paragraph has none. */
  if (previous != NULL && cmark_node_get_start_line (previous) == 0)
    previous = cmark_node_previous (previous);

  while (previous == NULL && node != tree->root)
    {
      node = cmark_node_parent (node);
      previous = cmark_node_previous (node);
    }

  line = cmark_node_get_start_line (node);
  if (previous == NULL || line < 1 || line > (int) tree->line_offsets->len)
    return FALSE;

  /* Text may follow a formula on the line that closes it. */
  if (ags_display_maths_get_opener (previous) != NULL && ags_display_maths_is_closed (previous)
      && cmark_node_get_end_line (previous) == line)
    return FALSE;

  offset = ags_chunk_tree_get_line (tree, line) - tree->text->str;
  if (offset <= tree->source_offset)
    return FALSE;

  reopen_containers (tree, node, &next, context, indent);
  next.start = self->open.start + offset - tree->source_offset;
  next.after_blank_line = ags_chunk_tree_is_blank_line (tree, line - 1);
  next.context = g_strdup (context->str);
  cut (self, source, &next, chunks);

  return TRUE;
}

/* Where to break an overlong line: after a sentence, else after a word, else between characters. */
static gsize
find_break (const char *source, gsize end)
{
  static const char *const stops[] = { ". ", "。", " " };
  const char *window = source + end - MAX_LINE_BYTES / 2;

  for (gsize i = 0; i < G_N_ELEMENTS (stops); i++)
    {
      const char *stop = g_strrstr_len (window, MAX_LINE_BYTES / 2, stops[i]);

      if (stop != NULL)
        return stop - source + strlen (stops[i]) - g_str_has_suffix (stops[i], " ");
    }

  end--;
  for (int i = 0; i < 3 && (source[end] & 0xC0) == 0x80; i++)
    end--;

  return end;
}

static void
cut_inside_last_block (AgsSplitter *self, const char *source, AgsChunkTree *tree, GArray *chunks)
{
  g_autoptr (GString) context = g_string_new (NULL);
  g_autoptr (GString) indent = g_string_new (NULL);
  cmark_node *leaf = ags_node_find_last_leaf (tree->root);
  gboolean at_line_end = source[self->scanned - 1] == '\n';
  gsize position = at_line_end ? self->scanned - 1 : find_break (source, self->scanned);
  AgsChunk next = { .start = at_line_end ? self->scanned : position };

  reopen_containers (tree, leaf, &next, context, indent);
  if (reopen_leaf (tree, leaf, at_line_end ? 0 : position - self->line_start, indent->str, &next,
                   context))
    {
      g_string_append (context, AGS_CHUNK_PLACEHOLDER);
      next.start = position;
      next.joint = at_line_end ? "\n" : "";
      self->open.interrupted = TRUE;
    }

  next.context = g_strdup (context->str);
  cut (self, source, &next, chunks);
}

static gboolean
is_too_long (AgsSplitter *self, gboolean at_line_end)
{
  gboolean resumes_table = self->open.joint != NULL && self->open.resumed == AGS_BLOCK_TABLE;

  if (!at_line_end)
    return self->scanned - self->line_start >= MAX_LINE_BYTES;

  return self->n_lines >= (resumes_table ? MAX_LATER_TABLE_LINES : MAX_LINES)
         || self->scanned - self->open.start >= MAX_BYTES;
}

static void
check (AgsSplitter *self, const char *source, gboolean at_line_end, GArray *chunks)
{
  gboolean was_cut;

  do
    {
      g_autoptr (AgsChunkTree) tree = NULL;

      self->open.end = self->scanned;
      tree = ags_chunk_parse (&self->open, source, NULL, AGS_READ_BLOCKS);
      was_cut = cut_before_last_block (self, source, tree, chunks);
      if (!was_cut && is_too_long (self, at_line_end))
        cut_inside_last_block (self, source, tree, chunks);
    }
  while (was_cut && is_too_long (self, at_line_end));

  /* Checks grow apart inside a long block, so that together they cost a multiple of its length. */
  self->next_check =
      self->scanned + MAX (MIN_CHECK_INTERVAL, was_cut ? 0 : self->scanned - self->open.start);
}

void
ags_splitter_reset (AgsSplitter *self)
{
  ags_chunk_clear (&self->open);
  *self = (AgsSplitter){ 0 };
}

void
ags_splitter_advance (AgsSplitter *self, GString *source, GArray *chunks)
{
  while (self->scanned < source->len)
    {
      gboolean at_line_end = source->str[self->scanned++] == '\n';

      if (at_line_end)
        {
          self->line_start = self->scanned;
          self->n_lines++;
        }

      if (is_too_long (self, at_line_end) || (at_line_end && self->scanned >= self->next_check))
        check (self, source->str, at_line_end, chunks);
    }

  self->open.end = source->len;
}
