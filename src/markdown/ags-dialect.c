/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

/* cmark-gfm expects this from its own config.h, in whose place it gets ours. */
#include <stdbool.h>

#include <cmark-gfm-core-extensions.h>

#include "markdown/ags-chunk.h"
#include "markdown/ags-dialect.h"
#include "markdown/ags-display-maths.h"
#include "markdown/ags-masks.h"
#include "markdown/ags-respell.h"
#include "markdown/ags-spans.h"

typedef struct
{
  cmark_node *root;
  int first_line;
} Parse;

/* Faster than calloc(), which passes over the C library’s cache of small blocks. */
static void *
allocate (size_t count, size_t size)
{
  return memset (g_malloc_n (MAX (count, 1), MAX (size, 1)), 0, count * size);
}

/* cmark leaves the text of an empty block unterminated. */
static void *
reallocate (void *memory, size_t size)
{
  char *bytes = g_realloc (memory, size);

  if (memory == NULL)
    *bytes = '\0';

  return bytes;
}

static cmark_mem allocator = { allocate, reallocate, g_free };

/* It gets each line that starts none of CommonMark’s blocks, before the tables do. */
static cmark_node *
open_block_cb (cmark_syntax_extension *extension, int indented, cmark_parser *parser,
               cmark_node *parent, unsigned char *input, int length)
{
  Parse *parse = cmark_syntax_extension_get_private (extension);
  int column = cmark_parser_get_first_nonspace (parser);
  char *start = (char *) input + column;
  cmark_node *formula = ags_display_maths_open (parser, parent, (char *) input);

  if (parse->root == NULL)
    parse->root = parent;

  if (formula != NULL)
    {
      cmark_node_set_syntax_extension (formula, extension);
      return formula;
    }

  /* A tag is neither a row of the table above it nor a lazy line of the item. */
  if (ags_is_masked_tag (start) && !indented
      && cmark_node_get_type (parent) != CMARK_NODE_PARAGRAPH)
    return cmark_parser_add_child (parser, parent, CMARK_NODE_PARAGRAPH, column + 1);

  if (cmark_parser_get_line_number (parser) >= parse->first_line)
    {
      ags_mask_pipes (
          start, ags_node_is_table (parent) ? cmark_gfm_extensions_get_table_columns (parent) : 0);
      ags_mask_label (start);
    }

  return NULL;
}

static int
match_block_cb (cmark_syntax_extension *extension, cmark_parser *parser, unsigned char *input,
                int length, cmark_node *block)
{
  return ags_display_maths_continue (parser, block, (char *) input);
}

static cmark_node *
create_node (cmark_node_type type, const char *literal)
{
  cmark_node *node = cmark_node_new_with_mem (type, &allocator);

  cmark_node_set_literal (node, literal);

  return node;
}

static cmark_node *
create_link (const char *address)
{
  cmark_node *link = cmark_node_new_with_mem (CMARK_NODE_LINK, &allocator);
  g_autofree char *whole =
      g_strconcat (ags_is_web_address (address) ? "" : "http://", address, NULL);

  cmark_node_set_url (link, whole);
  cmark_node_append_child (link, create_node (CMARK_NODE_TEXT, address));

  return link;
}

static int
is_marked_text (int c)
{
  return c != AGS_RAW_MARK && c != AGS_ADDRESS_MARK;
}

static cmark_node *
match_inline_cb (cmark_syntax_extension *extension, cmark_parser *parser, cmark_node *parent,
                 unsigned char c, cmark_inline_parser *inlines)
{
  g_autofree char *source = NULL;

  if (c != AGS_SILENT_LETTER && c != AGS_SILENT_SPACE && is_marked_text (c))
    return NULL;

  cmark_inline_parser_advance_offset (inlines);
  if (is_marked_text (c))
    return create_node (CMARK_NODE_TEXT, "");

  source = cmark_inline_parser_take_while (inlines, is_marked_text);
  cmark_inline_parser_advance_offset (inlines);

  return c == AGS_RAW_MARK ? create_node (CMARK_NODE_HTML_INLINE, source) : create_link (source);
}

static cmark_syntax_extension *
get_extension (void)
{
  static const char marks[] = { AGS_RAW_MARK, AGS_ADDRESS_MARK, AGS_SILENT_LETTER,
                                AGS_SILENT_SPACE };
  static cmark_syntax_extension *extension;
  cmark_llist *list = NULL;

  if (extension != NULL)
    return extension;

  for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
    list = cmark_llist_append (&allocator, list, GINT_TO_POINTER (marks[i]));

  cmark_gfm_core_extensions_ensure_registered ();
  extension = cmark_syntax_extension_new ("models");
  cmark_syntax_extension_set_open_block_func (extension, open_block_cb);
  cmark_syntax_extension_set_match_block_func (extension, match_block_cb);
  cmark_syntax_extension_set_match_inline_func (extension, match_inline_cb);
  cmark_syntax_extension_set_special_inline_chars (extension, list);

  return extension;
}

/* Between finding the blocks and reading their text. */
static void
prepare_text (cmark_node *node, AgsReading reading)
{
  cmark_node_type type = cmark_node_get_type (node);
  gboolean is_cell = g_str_equal (cmark_node_get_type_string (node), "table_cell");
  const char *text = cmark_node_get_string_content (node);
  g_autofree char *unmasked = NULL;
  g_autofree char *respelled = NULL;

  if (type != CMARK_NODE_PARAGRAPH && type != CMARK_NODE_HEADING && !is_cell)
    return;

  unmasked = ags_unmask (text);
  if (reading == AGS_READ_ALL)
    respelled = ags_respell (unmasked ?: text, is_cell);

  /* cmark would remove a paragraph with nothing in it. */
  if (reading == AGS_READ_BLOCKS)
    cmark_node_set_string_content (node, "x");
  else if (respelled != NULL || unmasked != NULL)
    cmark_node_set_string_content (node, respelled ?: unmasked);
}

/* A line of a formula may start as an item or an underline does. Indented, it can be neither. */
static void
feed (cmark_parser *parser, Parse *parse, const char *lines)
{
  static const char indent[] = "                ";

  for (const char *end; *lines != '\0'; lines = end)
    {
      gsize margin = strspn (lines, " \t>");

      end = strchr (lines, '\n') + 1;
      cmark_parser_feed (parser, lines, margin);
      if (ags_is_one_of (lines[margin], "+-*=") && parse->root != NULL
          && ags_display_maths_get_awaited (parse->root, cmark_parser_get_line_number (parser) + 1))
        cmark_parser_feed (parser, indent, strlen (indent));
      cmark_parser_feed (parser, lines + margin, end - lines - margin);
    }
}

cmark_node *
ags_dialect_parse (const char *text, int first_line, AgsReading reading)
{
  /* Not “tasklist”: it misses tasks in quotes, and ticks any whose line has an “[x]” further on. */
  static const char *const extensions[][2] = {
    /* Each slows the parser, so it is left out unless the text has a sign that it needs. */
    { "table", "|-" },
    { "strikethrough", "~" },
    { "autolink", "@" },
  };
  cmark_parser *parser = cmark_parser_new_with_mem (CMARK_OPT_VALIDATE_UTF8, &allocator);
  g_autofree char *lines = g_strconcat (text, g_str_has_suffix (text, "\n") ? "" : "\n", NULL);
  Parse parse = { NULL, reading == AGS_READ_DEFINITIONS ? G_MAXINT : first_line };
  g_autoptr (cmark_iter) iter = NULL;
  cmark_event_type event;

  cmark_syntax_extension_set_private (get_extension (), &parse, NULL);
  cmark_parser_attach_syntax_extension (parser, get_extension ());
  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    if (strpbrk (text, extensions[i][1]) != NULL)
      cmark_parser_attach_syntax_extension (parser, cmark_find_syntax_extension (extensions[i][0]));

  ags_mask_line_starts (lines);
  if (strstr (lines, "$$") != NULL || strstr (lines, "\\[") != NULL)
    feed (parser, &parse, lines);
  else
    cmark_parser_feed (parser, lines, strlen (lines));
  cmark_syntax_extension_set_private (get_extension (), NULL, NULL);

  iter = cmark_iter_new (parse.root);
  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    if (event == CMARK_EVENT_EXIT)
      prepare_text (cmark_iter_get_node (iter), reading);

  parse.root = cmark_parser_finish (parser);
  cmark_parser_free (parser);

  return parse.root;
}

char *
ags_dialect_dup_literal (cmark_node *node)
{
  return ags_unmask (cmark_node_get_literal (node)) ?: g_strdup (cmark_node_get_literal (node));
}
