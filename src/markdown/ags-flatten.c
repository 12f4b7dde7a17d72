/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

/* cmark-gfm expects this from its own config.h, in whose place it gets ours. */
#include <stdbool.h>

#include <cmark-gfm-core-extensions.h>

#include "markdown/ags-block-private.h"
#include "markdown/ags-display-maths.h"
#include "markdown/ags-flatten.h"
#include "markdown/ags-inlines.h"

#define TASK_BOX_LENGTH 4

typedef struct
{
  const AgsChunk *chunk;
  AgsChunkTree *tree;
  GPtrArray *blocks;
  GArray *levels;
  /* The number of the item that ended last. */
  int last_number;
  /* The next leaf is the one that the context reopens. */
  gboolean resuming;
  AgsInlines inlines;
} Flattener;

static char *
take_string (GString *string)
{
  char *text = g_strdup (string->str);

  g_string_truncate (string, 0);

  return text;
}

/* The box at the start of @item, read from the source, where an escaped bracket is not one. */
static gboolean
read_task_box (Flattener *self, cmark_node *item, AgsLevelKind *kind)
{
  cmark_node *paragraph = cmark_node_first_child (item);
  const char *text = cmark_node_get_literal (cmark_node_first_child (paragraph));
  const char *line = ags_chunk_tree_get_line (self->tree, cmark_node_get_start_line (item));

  if (cmark_node_get_type (paragraph) != CMARK_NODE_PARAGRAPH || text == NULL
      || line[strspn (line, " \t>-+*.)0123456789")] != '[')
    return FALSE;

  if (text[0] != '[' || text[1] == '\0' || strchr (" xX", text[1]) == NULL || text[2] != ']'
      || (text[3] != ' ' && text[3] != '\t'))
    return FALSE;

  *kind = text[1] == ' ' ? AGS_LEVEL_TASK : AGS_LEVEL_TASK_DONE;

  return TRUE;
}

static void
push_level (Flattener *self, cmark_node *node)
{
  cmark_node *list = cmark_node_parent (node);
  AgsLevel level = { .kind = AGS_LEVEL_QUOTE, .opens = TRUE };

  if (cmark_node_get_type (node) == CMARK_NODE_ITEM)
    {
      level.kind = AGS_LEVEL_BULLET;
      if (cmark_node_get_list_type (list) == CMARK_ORDERED_LIST)
        {
          level.kind = AGS_LEVEL_NUMBER;
          level.number = cmark_node_previous (node) != NULL ? self->last_number + 1
                                                            : cmark_node_get_list_start (list);
        }
      if (read_task_box (self, node, &level.kind))
        self->inlines.skip = TASK_BOX_LENGTH;
    }

  g_array_append_val (self->levels, level);
}

static void
pop_level (Flattener *self)
{
  self->last_number = g_array_index (self->levels, AgsLevel, self->levels->len - 1).number;
  g_array_set_size (self->levels, self->levels->len - 1);
}

static void
place (Flattener *self, int line, AgsBlockContent *content)
{
  gboolean after_blank_line = line == self->tree->first_line
                                  ? self->chunk->after_blank_line
                                  : ags_chunk_tree_is_blank_line (self->tree, line - 1);

  for (guint i = 0; i < self->levels->len; i++)
    {
      AgsLevel *level = &g_array_index (self->levels, AgsLevel, i);

      /* Past the limit, the innermost level takes the last place. */
      content->n_levels = MIN (i + 1, AGS_BLOCK_MAX_LEVELS);
      content->levels[content->n_levels - 1] = *level;
      content->tight |= level->kind != AGS_LEVEL_QUOTE && !after_blank_line;
      level->opens = FALSE;

      /* A task’s box shows once. Its other blocks read the same in any chunk. */
      if (level->kind == AGS_LEVEL_TASK || level->kind == AGS_LEVEL_TASK_DONE)
        level->kind = level->number > 0 ? AGS_LEVEL_NUMBER : AGS_LEVEL_BULLET;
    }
}

static void
fill_table (Flattener *self, cmark_node *table, AgsBlockContent *content)
{
  const guint8 *aligns = cmark_gfm_extensions_get_table_alignments (table);
  cmark_node *row = cmark_node_first_child (table);
  GString *text = self->inlines.text;

  content->kind = AGS_BLOCK_TABLE;
  content->cells = g_ptr_array_new_with_free_func (g_free);
  content->n_columns = MIN (cmark_gfm_extensions_get_table_columns (table), AGS_BLOCK_MAX_COLUMNS);
  for (guint i = 0; i < content->n_columns; i++)
    content->aligns[i] = aligns[i] == 'c'   ? AGS_ALIGN_CENTER
                         : aligns[i] == 'r' ? AGS_ALIGN_END
                                            : AGS_ALIGN_START;

  /* The context has an empty header, and a row with the placeholder. */
  if (self->resuming && self->chunk->resumed == AGS_BLOCK_TABLE)
    {
      row = cmark_node_next (row);
      if (*self->chunk->joint == '\n')
        {
          row = cmark_node_next (row);
          self->inlines.skip = 0;
        }
    }

  for (; row != NULL; row = cmark_node_next (row))
    {
      cmark_node *cell = cmark_node_first_child (row);

      if (content->cells->len > 0)
        g_string_append_c (text, '\n');

      for (guint i = 0; i < content->n_columns; i++)
        {
          if (i > 0)
            g_string_append_c (text, '\t');

          /* Columns past the limit share the last one. */
          while (cell != NULL)
            {
              ags_inlines_add_children (&self->inlines, cell);
              cell = cmark_node_next (cell);
              if (i + 1 < content->n_columns)
                break;
              if (cmark_node_first_child (cell) != NULL)
                ags_inlines_add_text (&self->inlines, " | ");
            }
          g_ptr_array_add (content->cells, take_string (self->inlines.markup));
        }
    }
}

/* The text of a code or HTML block, from @start and without the newline that ends it. */
static char *
dup_literal (cmark_node *node, gsize start)
{
  const char *literal = cmark_node_get_literal (node);
  gsize length = strlen (literal) - g_str_has_suffix (literal, "\n");

  start = MIN (start, length);

  return g_utf8_make_valid (literal + start, length - start);
}

/* Returns whether there is anything to show of a resumed block. */
static gboolean
fill (Flattener *self, cmark_node *node, AgsBlockContent *content)
{
  AgsInlines *inlines = &self->inlines;
  g_autofree char *html = NULL;
  const char *info;

  switch (cmark_node_get_type (node))
    {
    case CMARK_NODE_CODE_BLOCK:
      content->kind = AGS_BLOCK_CODE;
      info = ags_display_maths_get_opener (node) != NULL ? AGS_LANGUAGE_MATH
                                                         : cmark_node_get_fence_info (node);
      content->language = g_utf8_make_valid (info, strcspn (info, " \t"));
      content->text = dup_literal (node, inlines->skip);
      return strlen (cmark_node_get_literal (node)) > strlen (AGS_CHUNK_PLACEHOLDER "\n");

    case CMARK_NODE_THEMATIC_BREAK:
      content->kind = AGS_BLOCK_RULE;
      return TRUE;

    case CMARK_NODE_HTML_BLOCK:
      html = dup_literal (node, self->resuming ? strlen ("<p>\n") : 0);
      ags_inlines_add_text (inlines, html);
      break;

    case CMARK_NODE_HEADING:
      content->kind = AGS_BLOCK_HEADING;
      content->heading_level = cmark_node_get_heading_level (node);
      ags_inlines_add_children (inlines, node);
      break;

    default:
      if (ags_node_is_table (node))
        fill_table (self, node, content);
      else
        ags_inlines_add_children (inlines, node);
      break;
    }

  content->text = take_string (inlines->text);
  content->markup = take_string (inlines->markup);

  return *content->text != '\0';
}

static void
add_leaf (Flattener *self, cmark_node *node)
{
  g_autoptr (AgsBlock) block = g_object_new (AGS_TYPE_BLOCK, NULL);
  AgsBlockContent *content = &block->content;
  const char *joint = self->resuming ? self->chunk->joint : NULL;
  int line = cmark_node_get_start_line (node);
  gboolean shows;

  /* A table that interrupts a paragraph takes over its position. */
  if (line == 0)
    line = cmark_node_get_start_line (cmark_node_next (node));

  place (self, line, content);
  if (line < self->tree->first_line)
    return;

  if (joint != NULL)
    {
      /* The space at which prose was broken goes between the blocks. */
      if (self->chunk->resumed != AGS_BLOCK_CODE
          && self->tree->text->str[self->tree->source_offset] == ' ')
        joint = " ";
      self->inlines.skip = strlen (AGS_CHUNK_PLACEHOLDER) + strlen (joint);
    }

  shows = fill (self, node, content) || joint == NULL;
  if (content->kind == self->chunk->resumed)
    content->joint = joint;

  self->resuming = FALSE;
  self->inlines.skip = 0;
  if (shows)
    g_ptr_array_add (self->blocks, g_steal_pointer (&block));
}

void
ags_flatten (const AgsChunk *chunk, AgsChunkTree *tree, GPtrArray *blocks)
{
  g_autoptr (cmark_iter) iter = cmark_iter_new (tree->root);
  g_autoptr (GArray) levels = g_array_new (FALSE, FALSE, sizeof (AgsLevel));
  g_autoptr (GString) markup = g_string_new (NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  Flattener self = {
    .chunk = chunk,
    .tree = tree,
    .blocks = blocks,
    .levels = levels,
    .resuming = chunk->joint != NULL,
    .inlines = { markup, text, .link_budget = 2048 + 16 * (chunk->end - chunk->start) },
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
        pop_level (&self);
      else
        {
          push_level (&self, node);
          if (cmark_node_first_child (node) == NULL)
            add_leaf (&self, node);
        }
    }
}
