/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include <glib-object.h>

G_BEGIN_DECLS

#define AGS_BLOCK_MAX_LEVELS 8
#define AGS_BLOCK_MAX_COLUMNS 32

/* The language of a code block that is a formula. Its text is TeX, without delimiters. */
#define AGS_LANGUAGE_MATH "math"
/* In markup, opens the span around the source of a formula, delimiters included. */
#define AGS_FORMULA_TAG "<span lang=\"x-tex\">"

typedef enum
{
  AGS_BLOCK_PARAGRAPH,
  AGS_BLOCK_HEADING,
  AGS_BLOCK_CODE,
  AGS_BLOCK_TABLE,
  AGS_BLOCK_RULE,
} AgsBlockKind;

typedef enum
{
  AGS_LEVEL_QUOTE,
  AGS_LEVEL_BULLET,
  AGS_LEVEL_NUMBER,
  AGS_LEVEL_TASK,
  AGS_LEVEL_TASK_DONE,
} AgsLevelKind;

/* A quote or a list item that holds the block. */
typedef struct
{
  AgsLevelKind kind;
  int number;
  /* The block is the first in it, so an item shows its marker here. */
  gboolean opens;
} AgsLevel;

typedef enum
{
  AGS_ALIGN_START,
  AGS_ALIGN_CENTER,
  AGS_ALIGN_END,
} AgsAlign;

/* A leaf of a Markdown document. It emits “changed” when anything about it does, even its kind. */
#define AGS_TYPE_BLOCK (ags_block_get_type ())
G_DECLARE_FINAL_TYPE (AgsBlock, ags_block, AGS, BLOCK, GObject)

AgsBlockKind ags_block_get_kind (AgsBlock *self);
/* A table’s text has tabs between cells and a line for each row. */
const char *ags_block_get_text (AgsBlock *self);
/* Markup for a GtkLabel. Empty unless this is a paragraph or a heading. */
const char *ags_block_get_markup (AgsBlock *self);
guint ags_block_get_heading_level (AgsBlock *self);
/* The first word after the opening fence, or an empty string. */
const char *ags_block_get_language (AgsBlock *self);
/* Whether the text so far ends inside this code or formula, or the run that it is part of. */
gboolean ags_block_is_open (AgsBlock *self);

/* Outermost first. */
const AgsLevel *ags_block_get_levels (AgsBlock *self, guint *n_levels);
/* Whether the block is in a list with no blank line above it. */
gboolean ags_block_is_tight (AgsBlock *self);

/* Row 0 is the header, unless the block continues another. */
guint ags_block_get_n_rows (AgsBlock *self);
guint ags_block_get_n_columns (AgsBlock *self);
AgsAlign ags_block_get_column_align (AgsBlock *self, guint column);
const char *ags_block_get_cell_markup (AgsBlock *self, guint row, guint column);

/* A very long paragraph, code block or table comes as a run of blocks. */
gboolean ags_block_is_continuation (AgsBlock *self);
gboolean ags_block_is_continued (AgsBlock *self);
/* What stands between a continuation and the block before it, or NULL. */
const char *ags_block_get_joint (AgsBlock *self);
AgsBlock *ags_block_get_first_of_run (AgsBlock *self);
char *ags_block_dup_whole_text (AgsBlock *self);

G_END_DECLS
