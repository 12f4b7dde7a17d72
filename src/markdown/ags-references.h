/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "markdown/ags-chunk.h"

G_BEGIN_DECLS

/* Carries link definitions between chunks, in both directions. */
typedef struct _AgsReferences AgsReferences;

AgsReferences *ags_references_new (void);
void ags_references_free (AgsReferences *self);

/* Both add to the set @stale the indexes of finished chunks whose links now read differently. */
void ags_references_add_chunk (AgsReferences *self, const AgsChunk *chunk, guint index,
                               const char *source, GHashTable *stale);
void ags_references_set_open_chunk (AgsReferences *self, const AgsChunk *chunk, const char *source,
                                    GHashTable *stale);

/* The definitions that @chunk may use, as a preamble for ags_chunk_parse(). */
char *ags_references_dup_preamble (AgsReferences *self, const AgsChunk *chunk, const char *source);

G_END_DECLS
