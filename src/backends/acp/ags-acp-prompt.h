/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-peer.h"
#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* A prompt as an agent takes it. */

/* For fibers. Sends it, and returns the answer that is to come. */
AgsFuture *ags_acp_prompt_start (AgsAcpPeer *peer, const char *session_id,
                                 const AgsPromptRecord *prompt);

gboolean ags_acp_accepts_text (const char *media_type);
gboolean ags_acp_accepts_text_and_images (const char *media_type);

G_END_DECLS
