/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-batch.h"

G_BEGIN_DECLS

/* A turn’s chunks of text as parts. They are numbered by their place in the turn, since not every
 * agent gives them ids. */

typedef struct
{
  guint n_texts;
  guint kind; /* the AgsPartKind of the text that the next chunk would continue */
} AgsAcpProse;

/* That of the latest text. */
char *ags_acp_prose_dup_id (const AgsAcpProse *self);
/* Of @part, these need the execution and the present time as its start; the last also the kind and
 * the text. That returns whether it began a new text. */
void ags_acp_prose_end (AgsAcpProse *self, AgsPartRecord part, AgsBatch *batch);
gboolean ags_acp_prose_add (AgsAcpProse *self, AgsPartRecord part, AgsBatch *batch);

G_END_DECLS
