/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

/* cmark-gfm expects this from its own config.h, in whose place it gets ours. */
#include <stdbool.h>

#include <cmark-gfm-core-extensions.h>

#include "markdown/ags-chunk.h"
#include "markdown/ags-dialect.h"
#include "markdown/ags-display-maths.h"
#include "markdown/ags-spans.h"

#define TOKEN '\1'

/* cmark leaves the text of an empty block unterminated. */
static void *
reallocate (void *memory, size_t size)
{
  return memory != NULL ? g_realloc (memory, size) : g_malloc0 (size);
}

static cmark_mem allocator = { g_malloc0_n, reallocate, g_free };

static cmark_node *
open_block_cb (cmark_syntax_extension *extension, int indented, cmark_parser *parser,
               cmark_node *parent, unsigned char *input, int length)
{
  cmark_node **root = cmark_syntax_extension_get_private (extension);
  cmark_node *block = ags_display_maths_open (parser, parent, (char *) input);

  if (*root == NULL)
    *root = parent;
  if (block != NULL)
    cmark_node_set_syntax_extension (block, extension);

  return block;
}

static int
match_block_cb (cmark_syntax_extension *extension, cmark_parser *parser, unsigned char *input,
                int length, cmark_node *block)
{
  return ags_display_maths_continue (parser, block, (char *) input);
}

static int
is_not_token (int c)
{
  return c != TOKEN;
}

static cmark_node *
match_inline_cb (cmark_syntax_extension *extension, cmark_parser *parser, cmark_node *parent,
                 unsigned char c, cmark_inline_parser *inlines)
{
  g_autofree char *token = NULL;
  cmark_node *node;

  if (c != TOKEN)
    return NULL;

  cmark_inline_parser_advance_offset (inlines);
  token = cmark_inline_parser_take_while (inlines, is_not_token);
  cmark_inline_parser_advance_offset (inlines);
  node = cmark_node_new_with_mem (CMARK_NODE_HTML_INLINE, &allocator);
  cmark_node_set_literal (node, token);

  return node;
}

static cmark_syntax_extension *
get_extension (void)
{
  static cmark_syntax_extension *extension;

  if (extension != NULL)
    return extension;

  cmark_gfm_core_extensions_ensure_registered ();
  extension = cmark_syntax_extension_new ("models");
  cmark_syntax_extension_set_open_block_func (extension, open_block_cb);
  cmark_syntax_extension_set_match_block_func (extension, match_block_cb);
  cmark_syntax_extension_set_match_inline_func (extension, match_inline_cb);
  cmark_syntax_extension_set_special_inline_chars (
      extension,
      cmark_llist_append (cmark_get_default_mem_allocator (), NULL, GINT_TO_POINTER (TOKEN)));

  return extension;
}

static void
respell_leaves (cmark_node *root)
{
  g_autoptr (cmark_iter) iter = cmark_iter_new (root);
  cmark_event_type event;

  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    {
      cmark_node *node = cmark_iter_get_node (iter);
      const char *text = cmark_node_get_string_content (node);
      g_autoptr (GString) out = NULL;
      gsize length;

      if (event != CMARK_EVENT_EXIT || strpbrk (text, "$\\") == NULL)
        continue;

      out = g_string_new (NULL);
      for (const char *at = text; *at != '\0'; at += length)
        if ((length = ags_measure_formula (text, at)) > 0)
          g_string_append_printf (out, "%c%.*s%c", TOKEN, (int) length, at, TOKEN);
        else
          {
            length = *at == '\\' && at[1] != '\0' ? 2 : MAX (1, ags_measure_code_span (at));
            g_string_append_len (out, at, length);
          }
      cmark_node_set_string_content (node, out->str);
    }
}

cmark_node *
ags_dialect_parse (const char *text, gsize length)
{
  /* Not “tasklist”: it misses tasks in quotes, and ticks any whose line has an “[x]” further on. */
  static const char *const extensions[] = { "table", "strikethrough", "autolink" };
  /* Agents write “~” for “about” and for the home folder, so one alone strikes nothing out. */
  cmark_parser *parser = cmark_parser_new_with_mem (
      CMARK_OPT_VALIDATE_UTF8 | CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE, &allocator);
  cmark_node *root = NULL;

  cmark_syntax_extension_set_private (get_extension (), &root, NULL);
  cmark_parser_attach_syntax_extension (parser, get_extension ());
  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    cmark_parser_attach_syntax_extension (parser, cmark_find_syntax_extension (extensions[i]));

  cmark_parser_feed (parser, text, length);
  if (text[length - 1] != '\n')
    cmark_parser_feed (parser, "\n", 1);

  /* The blocks are known by now, and their text is not yet read. */
  respell_leaves (root);
  root = cmark_parser_finish (parser);
  cmark_parser_free (parser);
  cmark_syntax_extension_set_private (get_extension (), NULL, NULL);

  return root;
}
