/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "model/ags-transcript.h"

#include "base/ags-property.h"

/* The positions left free for the executions that a hole in the history may turn out to hold. */
#define HOLE_SIZE (G_GINT64_CONSTANT (1) << 32)

struct _AgsTranscript
{
  GObject parent_instance;

  AgsKeyedList *executions;
  AgsExecution *vacated; /* the last to go, if all were removed: it marks our place in the store */
  gboolean more_stored;
  gboolean has_older;
  gboolean is_record;

  guint n_changes;
  AgsObserver *observer;
};

G_DEFINE_FINAL_TYPE (AgsTranscript, ags_transcript, G_TYPE_OBJECT)

static AgsKeyedList *
new_execution_list (void)
{
  return ags_keyed_list_new (AGS_TYPE_EXECUTION, (AgsKeyFunc) ags_execution_get_id);
}

static void
note_change (AgsTranscript *self, AgsExecution *execution, gboolean changed)
{
  self->n_changes += changed;
  if (changed && self->observer != NULL)
    self->observer->execution_changed (self->observer, execution);
}

static void
note_arrival (AgsTranscript *self, AgsExecution *execution)
{
  self->n_changes++;
  if (self->observer != NULL)
    self->observer->part_changed (self->observer, execution, NULL);
}

static void
note_removal (AgsTranscript *self, AgsExecution *execution, const char *id)
{
  self->n_changes += execution != NULL;
  if (self->observer != NULL)
    self->observer->execution_removed (self->observer, execution, id);
}

static void
note_stale (AgsTranscript *self, gint64 from, gint64 until)
{
  if (self->observer != NULL)
    self->observer->range_dropped (self->observer, from, until);
}

static void
refresh_has_older (AgsTranscript *self)
{
  gboolean has_older = self->more_stored || ags_transcript_get_older (self) != NULL;

  if (has_older == self->has_older)
    return;

  self->has_older = has_older;
  g_object_notify (G_OBJECT (self), "has-older");
}

/* Applies a change within an execution that @list holds, and returns that if it changed. */
static AgsExecution *
change_execution (AgsKeyedList *list, const AgsChange *change, AgsObserver *observer)
{
  const AgsPartRecord *part = &change->part;
  AgsExecution *execution;

  switch (change->kind)
    {
    case AGS_CHANGE_PUT_EXECUTION:
      execution = ags_keyed_list_lookup (list, change->execution.id);
      return execution && ags_execution_update (execution, &change->execution, observer) ? execution
                                                                                         : NULL;
    case AGS_CHANGE_PUT_PART:
      execution = ags_keyed_list_lookup (list, part->execution_id);
      return execution && ags_execution_put_part (execution, part, observer) ? execution : NULL;
    case AGS_CHANGE_APPEND_TEXT:
      execution = ags_keyed_list_lookup (list, part->execution_id);
      return execution && ags_execution_append_text (execution, part->id, part->text, observer)
                 ? execution
                 : NULL;
    case AGS_CHANGE_REMOVE_PART:
      execution = ags_keyed_list_lookup (list, part->execution_id);
      return execution && ags_execution_remove_part (execution, part->id, observer) ? execution
                                                                                    : NULL;
    default:
      return NULL;
    }
}

static gboolean
is_new_execution (AgsKeyedList *list, const AgsChange *change)
{
  return change->kind == AGS_CHANGE_PUT_EXECUTION
         && ags_keyed_list_lookup (list, change->execution.id) == NULL;
}

static AgsKeyedList *
read_executions (AgsBatch *batch)
{
  AgsKeyedList *list = new_execution_list ();

  for (guint i = 0; i < batch->changes->len; i++)
    {
      const AgsChange *change = ags_batch_get_change (batch, i);

      if (is_new_execution (list, change))
        {
          g_autoptr (AgsExecution) execution = ags_execution_new (&change->execution);

          ags_keyed_list_append (list, execution);
        }
      else
        change_execution (list, change, NULL);
    }

  return list;
}

static gint64
get_next_position (AgsTranscript *self)
{
  AgsExecution *last = ags_keyed_list_get_last (self->executions) ?: self->vacated;

  return last != NULL ? ags_execution_get_position (last) + 1 : 0;
}

static void
add_live_execution (AgsTranscript *self, const AgsExecutionRecord *record)
{
  AgsExecution *last = ags_keyed_list_get_last (self->executions);
  g_autoptr (AgsExecution) execution = NULL;

  /* Anything else is news of an execution from before this window. */
  if (record->phase == AGS_PHASE_UNKNOWN || ags_phase_is_terminal (record->phase))
    return;

  execution = ags_execution_new (record);
  ags_execution_set_position (execution, get_next_position (self));
  if (last == NULL && self->vacated != NULL)
    ags_execution_set_older (execution, ags_execution_get_older (self->vacated));
  ags_keyed_list_append (self->executions, execution);
  note_arrival (self, execution);
}

static void
remove_execution (AgsTranscript *self, const char *id)
{
  AgsExecution *execution = ags_keyed_list_lookup (self->executions, id);
  AgsExecution *second = ags_keyed_list_get (self->executions, 1);

  note_removal (self, execution, id);
  if (execution == NULL)
    return;

  if (ags_execution_get_older (execution) != NULL && second != NULL)
    note_change (self, second,
                 ags_execution_set_older (second, ags_execution_get_older (execution)));
  if (second == NULL)
    g_set_object (&self->vacated, execution);
  ags_keyed_list_remove (self->executions, execution);
}

static void
apply_live (AgsTranscript *self, AgsBatch *batch)
{
  for (guint i = 0; i < batch->changes->len; i++)
    {
      const AgsChange *change = ags_batch_get_change (batch, i);
      AgsExecution *execution;

      if (is_new_execution (self->executions, change))
        add_live_execution (self, &change->execution);
      else if (change->kind == AGS_CHANGE_REMOVE_EXECUTION)
        remove_execution (self, change->execution.id);
      else if ((execution = change_execution (self->executions, change, self->observer)) != NULL)
        note_change (self, execution, TRUE);
    }
}

/* A snapshot cannot say by omission that a turn was undone, so it begins by naming those. */
static void
remove_undone (AgsTranscript *self, AgsBatch *batch)
{
  for (guint i = 0; i < batch->changes->len
                    && ags_batch_get_change (batch, i)->kind == AGS_CHANGE_REMOVE_EXECUTION;
       i++)
    remove_execution (self, ags_batch_get_change (batch, i)->execution.id);
}

static void
remove_all (AgsTranscript *self)
{
  AgsExecution *last;

  note_stale (self, G_MININT64, get_next_position (self));
  while ((last = ags_keyed_list_get_last (self->executions)) != NULL)
    {
      ags_execution_set_older (last, NULL);
      remove_execution (self, ags_execution_get_id (last));
    }

  self->more_stored = FALSE;
}

static void
interrupt (AgsTranscript *self, AgsExecution *execution)
{
  if (ags_execution_is_live (execution))
    note_change (self, execution,
                 ags_execution_update (execution,
                                       &(AgsExecutionRecord){ .phase = AGS_PHASE_INTERRUPTED },
                                       self->observer));
}

/* Asked about each execution that we hold and a snapshot lacks. */
static gboolean
outlives_snapshot (gpointer item, gpointer user_data)
{
  interrupt (user_data, item);
  if (AGS_TRANSCRIPT (user_data)->is_record
      || ags_execution_get_phase (item) == AGS_PHASE_INTERRUPTED)
    return TRUE;

  note_removal (user_data, item, ags_execution_get_id (item));
  return FALSE;
}

/* Numbers the executions from @start on, and gives the hole before them, if any, to the first. */
static void
place_from (AgsTranscript *self, guint start, gint64 position, const char *older)
{
  for (guint i = start; i < ags_keyed_list_get_size (self->executions); i++)
    {
      AgsExecution *execution = ags_keyed_list_get (self->executions, i);

      note_change (self, execution, ags_execution_set_position (execution, position++));
      /* A hole that a reader was taken across, while no server could fill it, is still one. */
      if (i == 0 || i > start)
        note_change (self, execution, ags_execution_set_older (execution, i == 0 ? older : NULL));
    }
}

/* The snapshot's executions from @skip on, as our own objects where we hold them. */
static GPtrArray *
reconcile_each (AgsTranscript *self, AgsKeyedList *copies, guint skip)
{
  GPtrArray *wanted = g_ptr_array_new ();

  for (guint i = skip; i < ags_keyed_list_get_size (copies); i++)
    {
      AgsExecution *copy = ags_keyed_list_get (copies, i);
      AgsExecution *ours = ags_keyed_list_lookup (self->executions, ags_execution_get_id (copy));

      if (ours != NULL)
        note_change (self, ours, ags_execution_reconcile (ours, copy, self->observer));
      else
        note_arrival (self, copy);
      g_ptr_array_add (wanted, ours != NULL ? ours : copy);
    }

  return wanted;
}

/* Finds the oldest execution that we hold and @copies has too. */
static gboolean
find_overlap (AgsTranscript *self, AgsKeyedList *copies, guint *ours, guint *theirs)
{
  for (guint i = 0; i < ags_keyed_list_get_size (self->executions); i++)
    {
      const char *id = ags_execution_get_id (ags_keyed_list_get (self->executions, i));
      AgsExecution *copy = ags_keyed_list_lookup (copies, id);

      if (copy != NULL)
        {
          *ours = i;
          return ags_keyed_list_find (copies, copy, theirs);
        }
    }

  return FALSE;
}

static void
apply_snapshot (AgsTranscript *self, AgsBatch *batch)
{
  g_autoptr (AgsKeyedList) copies = read_executions (batch);
  g_autoptr (GPtrArray) wanted = NULL;
  g_autofree char *older = g_strdup (ags_transcript_get_older (self));
  AgsExecution *last = ags_keyed_list_get_last (self->executions);
  guint start = 0, theirs = 0, skip = 0;
  gboolean overlaps = find_overlap (self, copies, &start, &theirs);
  gint64 position;

  if (ags_keyed_list_get_size (copies) == 0)
    {
      for (guint i = 0; i < ags_keyed_list_get_size (self->executions); i++)
        interrupt (self, ags_keyed_list_get (self->executions, i));
      return;
    }

  if (!overlaps && (last != NULL || self->vacated != NULL) && batch->older != NULL)
    {
      /* So much has happened that we start afresh. What we held stays stored, beyond a hole. */
      position = get_next_position (self) + HOLE_SIZE;
      wanted = reconcile_each (self, copies, 0);
      ags_keyed_list_merge (self->executions, 0, wanted, NULL, NULL);
      self->more_stored = FALSE;
      place_from (self, 0, position, batch->older);
      return;
    }

  if (overlaps && start == 0 && theirs > 0 && self->has_older)
    skip = theirs; /* scrolling back brings those */
  else if (batch->older == NULL)
    start = 0;

  position = last ? ags_execution_get_position (ags_keyed_list_get (self->executions, start))
                  : get_next_position (self);
  if (skip == 0 && batch->older == NULL && self->has_older && !self->is_record)
    {
      note_stale (self, G_MININT64, position);
      self->more_stored = FALSE;
    }
  if (skip == 0 && start == 0 && !self->more_stored && (batch->older != NULL || !self->is_record))
    {
      g_free (older);
      older = g_strdup (batch->older);
    }

  wanted = reconcile_each (self, copies, skip);
  ags_keyed_list_merge (self->executions, start, wanted, outlives_snapshot, self);
  place_from (self, start, position, older);
}

static AgsExecution *
find_by_id (GPtrArray *executions, const char *id)
{
  for (guint i = 0; executions != NULL && i < executions->len; i++)
    if (g_str_equal (ags_execution_get_id (executions->pdata[i]), id))
      return executions->pdata[i];

  return NULL;
}

static void
ags_transcript_finalize (GObject *object)
{
  AgsTranscript *self = AGS_TRANSCRIPT (object);

  g_object_unref (self->executions);
  g_clear_object (&self->vacated);

  G_OBJECT_CLASS (ags_transcript_parent_class)->finalize (object);
}

static void
ags_transcript_class_init (AgsTranscriptClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_transcript_finalize;

  AGS_FIELD_PROPERTY (klass, "has-older", G_TYPE_BOOLEAN, AgsTranscript, has_older);
}

static void
ags_transcript_init (AgsTranscript *self)
{
  self->executions = new_execution_list ();
}

AgsTranscript *
ags_transcript_new (void)
{
  return g_object_new (AGS_TYPE_TRANSCRIPT, NULL);
}

void
ags_transcript_set_observer (AgsTranscript *self, AgsObserver *observer)
{
  self->observer = observer;
}

void
ags_transcript_set_is_record (AgsTranscript *self, gboolean is_record)
{
  self->is_record = is_record;
}

AgsKeyedList *
ags_transcript_get_executions (AgsTranscript *self)
{
  return self->executions;
}

AgsExecution *
ags_transcript_get_live (AgsTranscript *self)
{
  AgsExecution *live = NULL;

  for (guint i = ags_keyed_list_get_size (self->executions); i > 0; i--)
    {
      AgsExecution *execution = ags_keyed_list_get (self->executions, i - 1);

      if (!ags_execution_is_live (execution))
        break;
      live = execution;
    }

  return live;
}

AgsStatus
ags_transcript_get_status (AgsTranscript *self)
{
  AgsExecution *live = ags_transcript_get_live (self);
  AgsExecution *last = ags_keyed_list_get_last (self->executions);

  if (live != NULL)
    return ags_execution_get_phase (live) == AGS_PHASE_WAITING ? AGS_STATUS_NEEDS_YOU
                                                               : AGS_STATUS_WORKING;

  return last != NULL && ags_execution_get_phase (last) == AGS_PHASE_FAILED ? AGS_STATUS_FAILED
                                                                            : AGS_STATUS_IDLE;
}

gboolean
ags_transcript_get_has_older (AgsTranscript *self)
{
  return self->has_older;
}

const char *
ags_transcript_get_older (AgsTranscript *self)
{
  AgsExecution *first = ags_keyed_list_get (self->executions, 0);

  return first != NULL ? ags_execution_get_older (first) : NULL;
}

gboolean
ags_transcript_apply (AgsTranscript *self, AgsBatch *batch)
{
  guint n_before = self->n_changes;

  g_return_val_if_fail (batch->kind != AGS_BATCH_PAGE, FALSE);

  if (batch->undoes_all)
    remove_all (self);

  if (batch->kind == AGS_BATCH_LIVE)
    apply_live (self, batch);
  else
    {
      remove_undone (self, batch);
      apply_snapshot (self, batch);
    }

  refresh_has_older (self);
  return self->n_changes != n_before;
}

void
ags_transcript_prepend_stored (AgsTranscript *self, GPtrArray *executions, gboolean more)
{
  ags_keyed_list_splice (self->executions, 0, 0, executions->pdata, executions->len);
  self->more_stored = more && ags_transcript_get_older (self) == NULL;
  refresh_has_older (self);
}

void
ags_transcript_append_stored (AgsTranscript *self, GPtrArray *executions)
{
  ags_keyed_list_splice (self->executions, ags_keyed_list_get_size (self->executions), 0,
                         executions->pdata, executions->len);
}

void
ags_transcript_forget (AgsTranscript *self, guint first, guint n)
{
  self->more_stored |= first == 0 && n > 0;
  ags_keyed_list_splice (self->executions, first, n, NULL, 0);
  refresh_has_older (self);
}

void
ags_transcript_prepend_page (AgsTranscript *self, AgsBatch *page, GPtrArray *stored)
{
  g_autoptr (AgsKeyedList) copies = read_executions (page);
  g_autoptr (GPtrArray) added = g_ptr_array_new ();
  g_autofree char *older = g_strdup (page->older);
  AgsExecution *anchor = ags_keyed_list_get (self->executions, 0);
  gint64 end, stale_from;

  g_return_if_fail (anchor != NULL);

  stale_from = end = ags_execution_get_position (anchor);
  for (guint i = 0; i < ags_keyed_list_get_size (copies); i++)
    {
      AgsExecution *copy = ags_keyed_list_get (copies, i);
      AgsExecution *ours = find_by_id (stored, ags_execution_get_id (copy));

      if (ags_keyed_list_lookup (self->executions, ags_execution_get_id (copy)) != NULL)
        continue;

      if (ours != NULL)
        {
          ags_execution_reconcile (ours, copy, NULL);
          stale_from = MIN (stale_from, ags_execution_get_position (ours));
        }
      /* The page reaches into a stored stretch, which closes the hole. */
      if (ours != NULL && added->len == 0 && older != NULL)
        {
          g_free (older);
          older = g_strdup (ags_execution_get_older (ours));
          self->more_stored = older == NULL;
        }
      g_ptr_array_add (added, ours != NULL ? ours : copy);
    }

  if (!self->is_record)
    note_stale (self, page->older != NULL ? stale_from : G_MININT64, end);
  else if (page->older == NULL)
    self->more_stored = TRUE;
  for (guint i = 0; i < added->len; i++)
    note_arrival (self, added->pdata[i]);

  ags_keyed_list_splice (self->executions, 0, 0, added->pdata, added->len);
  for (guint i = 0; i <= added->len; i++)
    {
      AgsExecution *execution = ags_keyed_list_get (self->executions, i);

      ags_execution_set_position (execution, end - added->len + i);
      note_change (self, execution, ags_execution_set_older (execution, i == 0 ? older : NULL));
    }
  refresh_has_older (self);
}
