/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

/* cmark-gfm expects this from its own config.h, in whose place it gets ours. */
#include <stdbool.h>

#include <cmark-gfm-core-extensions.h>

#include "markdown/ags-chunk.h"

static cmark_node *
parse (GString *text)
{
  /* Not “tasklist”: it misses tasks in quotes, and ticks any whose line has an “[x]” further on. */
  static const char *const extensions[] = { "table", "strikethrough", "autolink" };
  /* Agents write “~” for “about” and for the home folder, so one alone strikes nothing out. */
  cmark_parser *parser =
      cmark_parser_new (CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE);
  cmark_node *root;

  cmark_gfm_core_extensions_ensure_registered ();
  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    cmark_parser_attach_syntax_extension (parser, cmark_find_syntax_extension (extensions[i]));

  cmark_parser_feed (parser, text->str, text->len);
  root = cmark_parser_finish (parser);
  cmark_parser_free (parser);

  return root;
}

static void
restore_numbers (cmark_node *root, GArray *numbers)
{
  g_autoptr (cmark_iter) iter = cmark_iter_new (root);
  cmark_event_type event;
  guint n_restored = 0;

  while (n_restored < numbers->len && (event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    {
      cmark_node *node = cmark_iter_get_node (iter);

      if (event == CMARK_EVENT_ENTER && cmark_node_get_type (node) == CMARK_NODE_LIST)
        cmark_node_set_list_start (node, g_array_index (numbers, int, n_restored++));
    }
}

void
ags_chunk_clear (AgsChunk *chunk)
{
  g_clear_pointer (&chunk->context, g_free);
  g_clear_pointer (&chunk->numbers, g_array_unref);
}

AgsChunkTree *
ags_chunk_parse (const AgsChunk *chunk, const char *source, const char *preamble)
{
  AgsChunkTree *tree = g_new0 (AgsChunkTree, 1);
  gsize preamble_length;

  tree->text = g_string_new (preamble);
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

  tree->root = parse (tree->text);
  if (chunk->numbers != NULL)
    restore_numbers (tree->root, chunk->numbers);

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
