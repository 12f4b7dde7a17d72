/* SPDX-License-Identifier: GPL-3.0-or-later */

/* The quotes, lists and details that are open at a place in a document. */

#pragma once

#include "markdown/ags-block-private.h"
#include "markdown/ags-chunk.h"
#include "markdown/ags-spans.h"

G_BEGIN_DECLS

typedef struct
{
  const AgsChunk *chunk;
  AgsChunkTree *tree;
  /* An AgsLevel for each quote and item. */
  GArray *levels;
  AgsCarried *carried;
} AgsNesting;

/* Returns how many bytes of the text in @container are a task’s box or an alert’s marker. */
gsize ags_nesting_enter (AgsNesting *self, cmark_node *container);
void ags_nesting_leave (AgsNesting *self);

/* Gives a block that starts on @line its levels. One that follows an opening tag is the summary. */
void ags_nesting_place (AgsNesting *self, int line, AgsBlockContent *content);
/* In place of that, for a block that the chunk’s context made up. */
void ags_nesting_pass (AgsNesting *self);

/* Whether @tag opens or closes anything here. If not, it is only text. */
gboolean ags_nesting_takes_tag (AgsNesting *self, AgsTag tag);
void ags_nesting_apply_tag (AgsNesting *self, AgsTag tag);
/* Whether details have begun, and their summary is not yet placed. */
gboolean ags_nesting_lacks_summary (AgsNesting *self);

G_END_DECLS
