/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-batch.h"

#include "base/ags-util.h"

G_DEFINE_BOXED_TYPE (AgsBatch, ags_batch, ags_batch_ref, ags_batch_unref)

static void
clear_change (gpointer data)
{
  AgsChange *change = data;

  switch (change->kind)
    {
    case AGS_CHANGE_PUT_SESSION:
    case AGS_CHANGE_REMOVE_SESSION:
      ags_session_record_clear (&change->session);
      break;
    case AGS_CHANGE_PUT_EXECUTION:
    case AGS_CHANGE_REMOVE_EXECUTION:
      ags_execution_record_clear (&change->execution);
      break;
    case AGS_CHANGE_PUT_PART:
    case AGS_CHANGE_APPEND_TEXT:
    case AGS_CHANGE_REMOVE_PART:
      ags_part_record_clear (&change->part);
      break;
    }
}

static void
clear_batch (gpointer data)
{
  AgsBatch *self = data;

  g_array_unref (self->changes);
  g_free (self->cursor);
  g_free (self->older);
}

static AgsChange *
add_change (AgsBatch *self, AgsChangeKind kind)
{
  AgsChange *change;

  g_array_set_size (self->changes, self->changes->len + 1);
  change = &g_array_index (self->changes, AgsChange, self->changes->len - 1);
  change->kind = kind;
  return change;
}

static void
add_session (AgsBatch *self, AgsChangeKind kind, const AgsSessionRecord *record)
{
  if (record->id != NULL)
    ags_session_record_update (&add_change (self, kind)->session, record);
}

static void
add_execution (AgsBatch *self, AgsChangeKind kind, const AgsExecutionRecord *record)
{
  if (record->id != NULL)
    ags_execution_record_update (&add_change (self, kind)->execution, record);
}

static void
add_part (AgsBatch *self, AgsChangeKind kind, const AgsPartRecord *record)
{
  if (record->id != NULL && record->execution_id != NULL)
    ags_part_record_update (&add_change (self, kind)->part, record);
  else if (record->details != NULL)
    g_variant_unref (g_variant_ref_sink (record->details));
}

AgsBatch *
ags_batch_new (AgsBatchKind kind)
{
  AgsBatch *self = g_atomic_rc_box_new0 (AgsBatch);

  self->kind = kind;
  self->changes = g_array_new (FALSE, TRUE, sizeof (AgsChange));
  g_array_set_clear_func (self->changes, clear_change);
  return self;
}

AgsBatch *
ags_batch_ref (AgsBatch *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
ags_batch_unref (AgsBatch *self)
{
  g_atomic_rc_box_release_full (self, clear_batch);
}

void
ags_batch_set_cursor (AgsBatch *self, const char *cursor)
{
  ags_set_string (&self->cursor, cursor);
}

void
ags_batch_set_older (AgsBatch *self, const char *older)
{
  ags_set_string (&self->older, older);
}

void
ags_batch_put_session (AgsBatch *self, const AgsSessionRecord *record)
{
  add_session (self, AGS_CHANGE_PUT_SESSION, record);
}

void
ags_batch_remove_session (AgsBatch *self, const char *id)
{
  add_session (self, AGS_CHANGE_REMOVE_SESSION, &(AgsSessionRecord){ .id = id });
}

void
ags_batch_put_execution (AgsBatch *self, const AgsExecutionRecord *record)
{
  add_execution (self, AGS_CHANGE_PUT_EXECUTION, record);
}

void
ags_batch_remove_execution (AgsBatch *self, const char *id)
{
  add_execution (self, AGS_CHANGE_REMOVE_EXECUTION, &(AgsExecutionRecord){ .id = id });
}

void
ags_batch_put_part (AgsBatch *self, const AgsPartRecord *record)
{
  add_part (self, AGS_CHANGE_PUT_PART, record);
}

void
ags_batch_append_text (AgsBatch *self, const char *execution_id, const char *part_id,
                       const char *text)
{
  if (text != NULL && *text != '\0')
    add_part (self, AGS_CHANGE_APPEND_TEXT,
              &(AgsPartRecord){ .id = part_id, .execution_id = execution_id, .text = text });
}

void
ags_batch_remove_part (AgsBatch *self, const char *execution_id, const char *part_id)
{
  add_part (self, AGS_CHANGE_REMOVE_PART,
            &(AgsPartRecord){ .id = part_id, .execution_id = execution_id });
}
