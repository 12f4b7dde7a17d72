/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-chunk.h"

G_BEGIN_DECLS

/* Adds a new AgsBlock to @blocks for each leaf of @tree, the parse of @chunk. */
/* Returns what the next chunk starts with. */
AgsCarried ags_flatten (const AgsChunk *chunk, AgsChunkTree *tree, GPtrArray *blocks);

G_END_DECLS
