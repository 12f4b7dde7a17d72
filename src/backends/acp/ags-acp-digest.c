/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-digest.h"

#include "model/ags-transcript.h"

struct _AgsAcpDigest
{
  AgsBatch *batch;
  AgsTranscript *turns; /* for a snapshot; nobody else sees it */

  /* Appended text that is not in the batch yet. */
  AgsPartRecord growing;
  GString *text;
};

static void
end_growth (AgsAcpDigest *self)
{
  ags_batch_append_text (self->batch, self->growing.execution_id, self->growing.id,
                         self->text->str);
  g_string_truncate (self->text, 0);
}

static void
grow (AgsAcpDigest *self, const AgsPartRecord *part)
{
  if (g_strcmp0 (part->id, self->growing.id) != 0
      || g_strcmp0 (part->execution_id, self->growing.execution_id) != 0)
    {
      end_growth (self);
      ags_part_record_update (
          &self->growing, &(AgsPartRecord){ .id = part->id, .execution_id = part->execution_id });
    }
  g_string_append (self->text, part->text);
}

static void
copy_change (AgsAcpDigest *self, const AgsChange *change)
{
  if (change->kind == AGS_CHANGE_APPEND_TEXT)
    {
      grow (self, &change->part);
      return;
    }

  end_growth (self);
  if (change->kind == AGS_CHANGE_PUT_SESSION)
    ags_batch_put_session (self->batch, &change->session);
  else if (change->kind == AGS_CHANGE_PUT_EXECUTION)
    ags_batch_put_execution (self->batch, &change->execution);
  else if (change->kind == AGS_CHANGE_PUT_PART)
    ags_batch_put_part (self->batch, &change->part);
  else if (change->kind == AGS_CHANGE_REMOVE_PART)
    ags_batch_remove_part (self->batch, change->part.execution_id, change->part.id);
}

static void
put_turn (AgsBatch *batch, AgsExecution *turn)
{
  AgsKeyedList *parts = ags_execution_get_parts (turn);

  ags_batch_put_execution (batch, ags_execution_get_record (turn));
  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    ags_batch_put_part (batch, ags_part_get_record (ags_keyed_list_get (parts, i)));
}

AgsAcpDigest *
ags_acp_digest_new (AgsBatchKind kind)
{
  AgsAcpDigest *self = g_new0 (AgsAcpDigest, 1);

  self->batch = ags_batch_new (kind);
  self->turns = kind == AGS_BATCH_SNAPSHOT ? ags_transcript_new () : NULL;
  self->text = g_string_new (NULL);
  return self;
}

void
ags_acp_digest_free (AgsAcpDigest *self)
{
  ags_batch_unref (self->batch);
  g_clear_object (&self->turns);
  ags_part_record_clear (&self->growing);
  g_string_free (self->text, TRUE);
  g_free (self);
}

void
ags_acp_digest_add (AgsAcpDigest *self, AgsBatch *batch)
{
  if (self->turns != NULL)
    ags_transcript_apply (self->turns, batch);

  for (guint i = 0; i < batch->changes->len; i++)
    if (self->turns == NULL || ags_batch_get_change (batch, i)->kind == AGS_CHANGE_PUT_SESSION)
      copy_change (self, ags_batch_get_change (batch, i));
}

AgsBatch *
ags_acp_digest_finish (AgsAcpDigest *self)
{
  AgsKeyedList *turns = self->turns != NULL ? ags_transcript_get_executions (self->turns) : NULL;

  end_growth (self);
  for (guint i = 0; turns != NULL && i < ags_keyed_list_get_size (turns); i++)
    put_turn (self->batch, ags_keyed_list_get (turns, i));
  return ags_batch_ref (self->batch);
}
