/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-prose.h"

#include "base/ags-util.h"

char *
ags_acp_prose_dup_id (const AgsAcpProse *self)
{
  const char *name = self->kind == AGS_PART_PROMPT      ? "prompt"
                     : self->kind == AGS_PART_REASONING ? "thought"
                                                        : "text";

  return g_strdup_printf ("%s-%u", name, self->n_texts);
}

void
ags_acp_prose_end (AgsAcpProse *self, AgsPartRecord part, AgsBatch *batch)
{
  if (self->kind == AGS_PART_TEXT || self->kind == AGS_PART_REASONING)
    {
      g_autofree char *id = ags_acp_prose_dup_id (self);

      ags_batch_put_part (batch, &(AgsPartRecord){ .id = id,
                                                   .execution_id = part.execution_id,
                                                   .state = AGS_PART_STATE_DONE,
                                                   .ended_at = part.started_at });
    }

  self->kind = AGS_PART_UNKNOWN;
}

gboolean
ags_acp_prose_add (AgsAcpProse *self, AgsPartRecord part, AgsBatch *batch)
{
  gboolean is_new = self->kind != part.kind;
  g_autofree char *id = NULL;

  /* Blank lines that models put around a tool call are no text of their own. */
  if (ags_is_empty (part.text) || (is_new && part.text[strspn (part.text, "\r\n")] == '\0'))
    return FALSE;

  if (is_new)
    {
      ags_acp_prose_end (self, part, batch);
      *self = (AgsAcpProse){ self->n_texts + 1, part.kind };
    }

  part.id = id = ags_acp_prose_dup_id (self);
  part.state = AGS_PART_STATE_ACTIVE;
  if (is_new)
    ags_batch_put_part (batch, &part);
  else
    ags_batch_append_text (batch, part.execution_id, id, part.text);
  return is_new;
}
