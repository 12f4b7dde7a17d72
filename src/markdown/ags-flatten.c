/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

/* cmark-gfm expects this from its own config.h, in whose place it gets ours. */
#include <stdbool.h>

#include <cmark-gfm-core-extensions.h>

#include "markdown/ags-display-maths.h"
#include "markdown/ags-flatten.h"
#include "markdown/ags-inlines.h"
#include "markdown/ags-nesting.h"

typedef struct
{
  const AgsChunk *chunk;
  GPtrArray *blocks;
  AgsNesting nesting;
  AgsInlines inlines;
  /* The next leaf is the one that the context reopens. */
  gboolean resuming;

  /* Of the leaf at hand. */
  int line;
  const char *joint;
} Flattener;

static AgsBlock *
append_block (Flattener *self, AgsBlockContent content)
{
  AgsBlock *block = g_object_new (AGS_TYPE_BLOCK, NULL);

  block->content = content;
  ags_nesting_place (&self->nesting, self->line, &block->content);
  g_ptr_array_add (self->blocks, block);

  return block;
}

/* Details that have no summary get an empty one. */
static void
ensure_summary (Flattener *self)
{
  if (ags_nesting_lacks_summary (&self->nesting))
    append_block (self, (AgsBlockContent){ .kind = AGS_BLOCK_PARAGRAPH });
}

/* Takes what @content has. */
static void
add_block (Flattener *self, AgsBlockContent content)
{
  gboolean is_prose = content.kind == AGS_BLOCK_PARAGRAPH || content.kind == AGS_BLOCK_HEADING;

  if (!is_prose || self->nesting.carried->stage != AGS_STAGE_IN_SUMMARY)
    ensure_summary (self);

  if (content.kind == self->chunk->resumed)
    content.joint = self->joint;
  content.pictures = ags_inlines_take_pictures (&self->inlines);
  append_block (self, content);
}

static void
add_row (Flattener *self, cmark_node *row, AgsBlockContent *content)
{
  cmark_node *cell = cmark_node_first_child (row);

  for (guint i = 0; i < content->n_columns; i++)
    {
      if (content->cells->len > 0)
        g_string_append_c (self->inlines.text, i > 0 ? '\t' : '\n');

      /* Columns past the limit share the last one. */
      while (cell != NULL)
        {
          for (cmark_node *child = cmark_node_first_child (cell); child != NULL;
               child = cmark_node_next (child))
            ags_inlines_add_node (&self->inlines, child);
          cell = cmark_node_next (cell);
          if (i + 1 < content->n_columns)
            break;
          if (cmark_node_first_child (cell) != NULL)
            ags_inlines_add_text (&self->inlines, " | ");
        }
      g_ptr_array_add (content->cells, ags_inlines_take_markup (&self->inlines));
    }
}

static void
add_table (Flattener *self, cmark_node *table)
{
  const guint8 *aligns = cmark_gfm_extensions_get_table_alignments (table);
  cmark_node *row = cmark_node_first_child (table);
  AgsBlockContent content = { .kind = AGS_BLOCK_TABLE };

  /* The context has an empty header, and a row with the placeholder. */
  if (self->joint != NULL && self->chunk->resumed == AGS_BLOCK_TABLE)
    {
      row = cmark_node_next (row);
      if (*self->chunk->joint == '\n')
        {
          row = cmark_node_next (row);
          self->inlines.skip = 0;
        }
    }
  if (row == NULL)
    return;

  content.cells = g_ptr_array_new_with_free_func (g_free);
  content.n_columns = MIN (cmark_gfm_extensions_get_table_columns (table), AGS_BLOCK_MAX_COLUMNS);
  for (guint i = 0; i < content.n_columns; i++)
    content.aligns[i] = aligns[i] == 'c'   ? AGS_ALIGN_CENTER
                        : aligns[i] == 'r' ? AGS_ALIGN_END
                                           : AGS_ALIGN_START;

  self->inlines.is_cell = TRUE;
  for (; row != NULL; row = cmark_node_next (row))
    add_row (self, row, &content);
  self->inlines.is_cell = FALSE;

  content.text = ags_inlines_take_text (&self->inlines);
  add_block (self, content);
}

/* The text of a code or HTML block, from @start and without the newline that ends it. */
static char *
dup_literal (cmark_node *node, gsize start)
{
  g_autofree char *literal = ags_dialect_dup_literal (node);
  gsize length = strlen (literal) - g_str_has_suffix (literal, "\n");

  start = MIN (start, length);

  return g_utf8_make_valid (literal + start, length - start);
}

/* Makes a block of the text so far. One that is cut or resumed may have nothing to show. */
static void
end_prose (Flattener *self, cmark_node *node)
{
  AgsBlockContent content = { .heading_level = cmark_node_get_heading_level (node) };

  if (self->inlines.text->len > 0 || (self->joint == NULL && !self->inlines.trims))
    {
      content.kind = content.heading_level > 0 ? AGS_BLOCK_HEADING : AGS_BLOCK_PARAGRAPH;
      content.markup = ags_inlines_take_markup (&self->inlines);
      content.text = ags_inlines_take_text (&self->inlines);
      add_block (self, content);
    }

  g_string_truncate (self->inlines.markup, 0);
  self->joint = NULL;
}

static void
add_code (Flattener *self, cmark_node *node)
{
  const char *info = ags_display_maths_get_opener (node) != NULL ? AGS_LANGUAGE_MATH
                                                                 : cmark_node_get_fence_info (node);
  const char *remark = info + strcspn (info, " \t");

  if (self->joint != NULL
      && strlen (cmark_node_get_literal (node)) <= strlen (AGS_CHUNK_PLACEHOLDER "\n"))
    return;

  /* What follows the language, such as the name of a file, stands above the code. */
  if (*remark != '\0')
    {
      ags_inlines_add_text (&self->inlines, remark + strspn (remark, " \t"));
      end_prose (self, node);
    }

  add_block (self, (AgsBlockContent){
                       .kind = AGS_BLOCK_CODE,
                       .language = g_utf8_make_valid (info, strcspn (info, " \t")),
                       .text = dup_literal (node, self->inlines.skip),
                   });
}

/* Returns the length of the tag at @at if that divides the text of @node, and 0 otherwise. */
static gsize
take_tag (Flattener *self, cmark_node *node, const char *text, const char *at)
{
  gsize length = 0;
  AgsTag tag = ags_read_tag (text, at, &length);

  if (!ags_nesting_takes_tag (&self->nesting, tag)
      || (tag == AGS_TAG_SUMMARY && self->inlines.text->len > 0))
    return 0;

  ags_inlines_trim (&self->inlines);
  end_prose (self, node);
  if (tag != AGS_TAG_SUMMARY)
    ensure_summary (self);
  ags_nesting_apply_tag (&self->nesting, tag);

  return length;
}

static void
add_html (Flattener *self, cmark_node *node)
{
  g_autofree char *html = dup_literal (node, self->joint != NULL ? strlen ("<p>\n") : 0);

  for (const char *at = html; *at != '\0';)
    {
      gsize length = take_tag (self, node, html, at);

      if (length == 0)
        {
          g_autofree char *text = g_strndup (at, length = 1 + strcspn (at + 1, "<"));

          ags_inlines_add_text (&self->inlines, text);
        }
      at += length;
    }

  end_prose (self, node);
}

static void
add_prose (Flattener *self, cmark_node *node)
{
  gboolean is_heading = cmark_node_get_type (node) == CMARK_NODE_HEADING;
  gboolean underlines_tag;

  self->inlines.is_strong = is_heading;
  for (cmark_node *child = cmark_node_first_child (node); child != NULL;
       child = cmark_node_next (child))
    {
      const char *raw = cmark_node_get_literal (child);

      if (cmark_node_get_type (child) != CMARK_NODE_HTML_INLINE
          || take_tag (self, node, raw, raw) == 0)
        ags_inlines_add_node (&self->inlines, child);
    }
  self->inlines.is_strong = FALSE;

  underlines_tag = is_heading && self->inlines.trims && self->inlines.text->len == 0
                   && cmark_node_get_end_line (node) > self->line;
  end_prose (self, node);
  if (underlines_tag)
    add_block (self, (AgsBlockContent){ .kind = AGS_BLOCK_RULE });
}

static void
add_leaf (Flattener *self, cmark_node *node)
{
  AgsChunkTree *tree = self->nesting.tree;

  /* A table that interrupts a paragraph takes over its position. */
  self->line =
      cmark_node_get_start_line (node) ?: cmark_node_get_start_line (cmark_node_next (node));
  if (self->line < tree->first_line)
    {
      ags_nesting_pass (&self->nesting);
      return;
    }

  self->joint = self->resuming ? self->chunk->joint : NULL;
  if (self->joint != NULL)
    {
      /* The space at which prose was broken goes between the blocks. */
      if (self->chunk->resumed != AGS_BLOCK_CODE && tree->text->str[tree->source_offset] == ' ')
        self->joint = " ";
      self->inlines.skip = strlen (AGS_CHUNK_PLACEHOLDER) + strlen (self->joint);
    }

  if (cmark_node_get_type (node) == CMARK_NODE_CODE_BLOCK)
    add_code (self, node);
  else if (cmark_node_get_type (node) == CMARK_NODE_THEMATIC_BREAK)
    add_block (self, (AgsBlockContent){ .kind = AGS_BLOCK_RULE });
  else if (cmark_node_get_type (node) == CMARK_NODE_HTML_BLOCK)
    add_html (self, node);
  else if (ags_node_is_table (node))
    add_table (self, node);
  else
    add_prose (self, node);

  self->resuming = FALSE;
  self->inlines.skip = 0;
  self->inlines.trims = FALSE;
}

AgsCarried
ags_flatten (const AgsChunk *chunk, AgsChunkTree *tree, GPtrArray *blocks)
{
  g_autoptr (cmark_iter) iter = cmark_iter_new (tree->root);
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (AgsLevel));
  g_autoptr (GString) markup = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  AgsCarried carried = chunk->carried;
  Flattener self = {
    .chunk = chunk,
    .blocks = blocks,
    .nesting = { chunk, tree, levels, &carried },
    .inlines = { markup, text, .link_budget = 2048 + 16 * (chunk->end - chunk->start) },
    .resuming = chunk->joint != NULL,
  };
  cmark_event_type event;

  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    {
      cmark_node *node = cmark_iter_get_node (iter);
      cmark_node_type type = cmark_node_get_type (node);

      if (!ags_node_is_container (node))
        {
          add_leaf (&self, node);
          cmark_iter_reset (iter, node, CMARK_EVENT_EXIT);
        }
      else if (type == CMARK_NODE_DOCUMENT || type == CMARK_NODE_LIST)
        continue;
      else if (event == CMARK_EVENT_EXIT)
        ags_nesting_leave (&self.nesting);
      else
        {
          self.inlines.skip = ags_nesting_enter (&self.nesting, node);
          if (cmark_node_first_child (node) == NULL)
            add_leaf (&self, node);
        }
    }

  return carried;
}
