/* SPDX-License-Identifier: GPL-3.0-or-later */

#pragma once

#include "backends/acp/ags-acp-peer.h"
#include "backends/ags-backend.h"

G_BEGIN_DECLS

/* A prompt as an agent takes it. */

#define AGS_ACP_PROMPT_METHOD "session/prompt"

/* One on its way, which may outlast the call that asked for that. */
typedef struct
{
  AgsPromptRecord record; /* it owns its id, text, options and attachments, and has no more */
  gboolean is_abandoned;  /* if it has not left yet, it must not */
  gboolean has_left;
  char *receipt;
} AgsAcpPrompt;

AgsAcpPrompt *ags_acp_prompt_new (const AgsPromptRecord *record);
AgsAcpPrompt *ags_acp_prompt_ref (AgsAcpPrompt *self);
void ags_acp_prompt_unref (AgsAcpPrompt *self);

/* For fibers. */
JsonObject *ags_acp_prompt_new_params (AgsAcpPrompt *self, AgsAcpPeer *peer,
                                       const char *session_id);

/* What those do not say. */
void ags_acp_prompt_save (AgsAcpPrompt *self, GVariantDict *memo);
/* NULL if the memo was not written for a prompt. */
char *ags_acp_prompt_dup_saved_id (GVariantDict *memo);
/* For fibers. Likewise. Of its attachments, only pictures have their bytes. */
AgsAcpPrompt *ags_acp_prompt_new_from_memo (GVariantDict *memo, JsonObject *params);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AgsAcpPrompt, ags_acp_prompt_unref)

gboolean ags_acp_accepts_text (const char *media_type);
gboolean ags_acp_accepts_text_and_images (const char *media_type);

G_END_DECLS
