/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "model/ags-batch.h"

G_BEGIN_DECLS

/* Many live batches as one, which is quick to apply. It does no I/O. */

typedef struct _AgsAcpDigest AgsAcpDigest;

/* A snapshot needs each turn from its start, and may be applied over any part of them. A live batch
 * has to follow on exactly. */
AgsAcpDigest *ags_acp_digest_new (AgsBatchKind kind);
void ags_acp_digest_free (AgsAcpDigest *self);

void ags_acp_digest_add (AgsAcpDigest *self, AgsBatch *batch);
/* Once. It has no cursor. */
AgsBatch *ags_acp_digest_finish (AgsAcpDigest *self);

G_END_DECLS
