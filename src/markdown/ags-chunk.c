/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "markdown/ags-chunk.h"

#include "markdown/ags-display-maths.h"

void
ags_chunk_clear (AgsChunk *chunk)
{
  g_clear_pointer (&chunk->context, g_free);
}

AgsChunkTree *
ags_chunk_parse (const AgsChunk *chunk, const char *source, const char *preamble,
                 AgsReading reading)
{
  AgsChunkTree *tree = g_new0 (AgsChunkTree, 1);
  gsize preamble_length;

  tree->text = g_string_new ("\n");
  g_string_append (tree->text, preamble != NULL ? preamble : "");
  preamble_length = tree->text->len;
  if (chunk->context != NULL)
    g_string_append (tree->text, chunk->context);
  tree->source_offset = tree->text->len;
  g_string_append_len (tree->text, source + chunk->start, chunk->end - chunk->start);
  if (chunk->interrupted)
    g_string_append_c (tree->text, '\n');

  tree->first_line = 1 + chunk->n_container_lines;
  tree->line_offsets = g_array_new (FALSE, FALSE, sizeof (gsize));
  for (gsize offset = 0; offset < tree->text->len;)
    {
      g_array_append_val (tree->line_offsets, offset);
      if (offset < preamble_length)
        tree->first_line++;
      offset += strcspn (tree->text->str + offset, "\n") + 1;
    }

  tree->root =
      ags_dialect_parse (tree->text->str, tree->first_line - chunk->n_container_lines, reading);

  return tree;
}

void
ags_chunk_tree_free (AgsChunkTree *tree)
{
  cmark_node_free (tree->root);
  g_string_free (tree->text, TRUE);
  g_array_unref (tree->line_offsets);
  g_free (tree);
}

const char *
ags_chunk_tree_get_line (AgsChunkTree *tree, int line)
{
  if (line < 1 || line > (int) tree->line_offsets->len)
    return "";

  return tree->text->str + g_array_index (tree->line_offsets, gsize, line - 1);
}

gboolean
ags_chunk_tree_is_blank_line (AgsChunkTree *tree, int line)
{
  const char *text = ags_chunk_tree_get_line (tree, line);

  return text[strspn (text, " \t>")] == '\n';
}

gboolean
ags_chunk_tree_ends_in_open_code (AgsChunkTree *tree)
{
  cmark_node *code = ags_node_find_last_leaf (tree->root);
  int last_line = tree->line_offsets->len;
  int n_lines = 0;
  int length;
  int offset;
  char fence;

  if (ags_display_maths_get_opener (code) != NULL)
    return !ags_display_maths_is_closed (code) && cmark_node_get_end_line (code) == last_line;
  if (!cmark_node_get_fenced (code, &length, &offset, &fence))
    return FALSE;

  /* The last line is the closing fence, unless it is part of the code. */
  for (const char *c = cmark_node_get_literal (code); (c = strchr (c, '\n')) != NULL; c++)
    n_lines++;

  return cmark_node_get_start_line (code) + n_lines == last_line;
}

cmark_node *
ags_node_find_last_leaf (cmark_node *node)
{
  while (ags_node_is_container (node) && cmark_node_last_child (node) != NULL)
    node = cmark_node_last_child (node);

  return node;
}

gboolean
ags_node_is_table (cmark_node *node)
{
  return g_str_equal (cmark_node_get_type_string (node), "table");
}

gboolean
ags_node_is_container (cmark_node *node)
{
  cmark_node_type type = cmark_node_get_type (node);

  return type == CMARK_NODE_DOCUMENT || type == CMARK_NODE_BLOCK_QUOTE || type == CMARK_NODE_LIST
         || type == CMARK_NODE_ITEM;
}
