/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <cmark-gfm.h>

#include "markdown/ags-block.h"
#include "markdown/ags-dialect.h"

G_BEGIN_DECLS

/* Stands in the context for the part of a block that came before the chunk. */
#define AGS_CHUNK_PLACEHOLDER "x"

typedef enum
{
  AGS_STAGE_BODY,
  AGS_STAGE_BEFORE_SUMMARY,
  AGS_STAGE_IN_SUMMARY,
  /* Its text is placed, and its closing tag is to come. */
  AGS_STAGE_AFTER_SUMMARY,
} AgsStage;

typedef struct
{
  /* Of the last item: what it shows, and what the source has. */
  int number;
  int written;
  AgsAlert alert;
} AgsCarriedLevel;

/* What a chunk must know of those before it, and cannot be told in Markdown. */
typedef struct
{
  AgsCarriedLevel levels[AGS_BLOCK_MAX_LEVELS];
  /* For each of the open details, the number of quotes and items around it. */
  guint8 details[AGS_BLOCK_MAX_LEVELS];
  guint8 n_details;
  guint8 starts_expanded;
  AgsStage stage;
} AgsCarried;

/* A stretch of the source that is parsed by itself. Its context is made-up Markdown, parsed before
 * it, that puts the parser back inside whatever was open where the chunk starts. */
typedef struct
{
  gsize start;
  gsize end;

  /* A line for each open quote or item, ending in an empty heading. Then, if @joint is set, the
   * opening of a block of kind @resumed, ending in the placeholder. */
  char *context;
  guint n_container_lines;
  const char *joint;
  AgsBlockKind resumed;
  /* If the chunk starts with a further item of a list, the level of that, counting from 1. */
  guint continued_list;
  AgsCarried carried;
  gboolean after_blank_line;
  /* The next chunk takes over in the middle of a line. */
  gboolean interrupted;

  guint first_block;
  guint n_blocks;
} AgsChunk;

typedef struct
{
  cmark_node *root;
  GString *text;
  GArray *line_offsets;
  /* The first line after the definitions and the containers’ lines. Lines count from 1. */
  int first_line;
  /* Where the chunk’s own source starts in @text. */
  gsize source_offset;
} AgsChunkTree;

void ags_chunk_clear (AgsChunk *chunk);

/* @preamble is whole lines to parse before the context, ending in a blank one, or NULL. */
AgsChunkTree *ags_chunk_parse (const AgsChunk *chunk, const char *source, const char *preamble,
                               AgsReading reading);
void ags_chunk_tree_free (AgsChunkTree *tree);
/* The line runs to a newline or the end of the text. One that does not exist is empty. */
const char *ags_chunk_tree_get_line (AgsChunkTree *tree, int line);
gboolean ags_chunk_tree_is_blank_line (AgsChunkTree *tree, int line);
/* In code or a formula that lacks its closing fence. */
gboolean ags_chunk_tree_ends_in_open_code (AgsChunkTree *tree);

cmark_node *ags_node_find_last_leaf (cmark_node *node);
gboolean ags_node_is_table (cmark_node *node);
/* The document, a quote, a list or an item. */
gboolean ags_node_is_container (cmark_node *node);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsChunkTree, ags_chunk_tree_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (cmark_iter, cmark_iter_free)

G_END_DECLS
