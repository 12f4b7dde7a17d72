/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-block.h"

G_BEGIN_DECLS

typedef struct
{
  AgsBlockKind kind;
  char *text;
  char *markup;
  char *language;
  GStrv pictures;
  guint heading_level;
  /* Around it, even past the limit of levels. */
  guint8 n_details;
  guint8 is_summary;
  guint8 starts_expanded;
  gboolean tight;
  guint n_levels;
  AgsLevel levels[AGS_BLOCK_MAX_LEVELS];
  guint n_columns;
  guint8 aligns[AGS_BLOCK_MAX_COLUMNS];
  GPtrArray *cells;
  /* The static text between the block that this one continues and its own, or NULL. */
  const char *joint;
  gboolean continued;
} AgsBlockContent;

struct _AgsBlock
{
  GObject parent_instance;
  AgsBlockContent content;
  gboolean open;
  gboolean toggled;
  GPtrArray *folded;
  /* Neighbours in a run, not owned. */
  AgsBlock *previous;
  AgsBlock *next;
};

gboolean ags_block_equal (AgsBlock *self, AgsBlock *other);
/* Links @self to the block above it if it continues that one, and unlinks it otherwise. */
void ags_block_follow (AgsBlock *self, AgsBlock *above);
void ags_block_swap_content (AgsBlock *self, AgsBlock *other);
void ags_block_emit_changed (AgsBlock *self);

G_END_DECLS
