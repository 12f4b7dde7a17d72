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
/* A line break in a cell, in its markup and in the text of its table. */
#define AGS_CELL_BREAK "\u2028"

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
  /* What a summary folds away. The summary itself is outside it, and it never opens. */
  AGS_LEVEL_DETAILS,
} AgsLevelKind;

typedef enum
{
  AGS_ALERT_NONE,
  AGS_ALERT_NOTE,
  AGS_ALERT_TIP,
  AGS_ALERT_IMPORTANT,
  AGS_ALERT_WARNING,
  AGS_ALERT_CAUTION,
} AgsAlert;

/* As in “[!NOTE]”. */
const char *ags_alert_get_keyword (AgsAlert alert);

/* A quote, a list item or details that hold the block. */
typedef struct
{
  AgsLevelKind kind;
  int number;
  /* The block is the first in it, so an item shows its marker here. */
  gboolean opens;
  /* Of a quote. */
  AgsAlert alert;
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
/* Markup for a GtkLabel. Empty unless this is a paragraph or a heading. Amid right-to-left letters
 * it has directional marks that the text has not. */
const char *ags_block_get_markup (AgsBlock *self);
guint ags_block_get_heading_level (AgsBlock *self);
/* The first word after the opening fence, or an empty string. */
const char *ags_block_get_language (AgsBlock *self);
/* Whether the text so far ends inside this code or formula, or the run that it is part of. */
gboolean ags_block_is_open (AgsBlock *self);
/* The paths of the images in it that are not on the web, or NULL. */
const char *const *ags_block_get_pictures (AgsBlock *self);

/* The paragraph or heading that details start with. Its text may be empty. */
gboolean ags_block_is_summary (AgsBlock *self);
gboolean ags_block_get_expanded (AgsBlock *self);
/* Emits “toggled”, and then “changed”. */
void ags_block_set_expanded (AgsBlock *self, gboolean expanded);
/* The blocks that this summary hid at the last ags_markdown_fold(), or NULL. */
GPtrArray *ags_block_get_folded (AgsBlock *self);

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
