/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-chunk.h"

G_BEGIN_DECLS

/* Cuts a growing text into chunks, at places that depend on the text alone. Starts zeroed. */
typedef struct
{
  /* What follows the last cut. */
  AgsChunk open;
  gsize scanned;
  gsize line_start;
  guint n_lines;
  gsize next_check;
} AgsSplitter;

void ags_splitter_reset (AgsSplitter *self);
/* Reads what @source has gained since the last call, and adds finished chunks to @chunks. */
void ags_splitter_advance (AgsSplitter *self, GString *source, GArray *chunks);

G_END_DECLS
