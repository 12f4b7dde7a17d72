/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ui/chat/ags-row-model.h"

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "model/ags-outgoing.h"
#include "ui/chat/ags-progress.h"
#include "ui/chat/ags-step-run.h"
#include "ui/chat/ags-turn-rows.h"

/* The rows are the head, each turn's, and the tail: the activity and the outbox. */
struct _AgsRowModel
{
  GObject parent_instance;

  AgsTranscript *newest;
  AgsTranscript *transcript; /* that, or the stretch that is shown in its place */
  AgsKeyedList *outbox;
  AgsViewState *view_state;
  gboolean is_current;
  gboolean is_stopping;
  char *older_problem;
  const char *unreported_waits;
  AgsProgress *progress;

  GPtrArray *rows;
  AgsRow *head; /* NULL while there is no turn and no prompt */
  GPtrArray *turns;
  guint n_tail_rows;
  gboolean has_newer;
  AgsRow *latest_ending; /* or NULL */
  AgsRow *activity;
  GHashTable *outgoing_rows; /* AgsOutgoing → AgsRow */

  gboolean is_stale;
  gboolean outbox_is_stale;
  GHashTable *stale_turns;
  guint n_unmoved_turns; /* from the start */
};

static void list_model_init (GListModelInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AgsRowModel, ags_row_model, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static guint stale_signal;
static guint flushed_signal;

static GType
get_item_type (GListModel *model)
{
  return AGS_TYPE_ROW;
}

static guint
get_n_items (GListModel *model)
{
  return AGS_ROW_MODEL (model)->rows->len;
}

static gpointer
get_item (GListModel *model, guint position)
{
  GPtrArray *rows = AGS_ROW_MODEL (model)->rows;

  return position < rows->len ? g_object_ref (rows->pdata[position]) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
invalidate (AgsRowModel *self)
{
  if (self->is_stale)
    return;

  self->is_stale = TRUE;
  g_signal_emit (self, stale_signal, 0);
}

static void
invalidate_turn (AgsTurnRows *turn, gpointer user_data)
{
  AgsRowModel *self = user_data;

  ags_progress_note_news (self->progress);
  g_hash_table_add (self->stale_turns, turn);
  invalidate (self);
}

static void
invalidate_outbox (AgsRowModel *self)
{
  self->outbox_is_stale = TRUE;
  invalidate (self);
}

static void
toggled_cb (AgsRowModel *self, AgsPart *part)
{
  for (guint i = 0; i < self->turns->len; i++)
    ags_turn_rows_note_toggle (self->turns->pdata[i], part);
}

static void
executions_changed_cb (AgsRowModel *self, guint position)
{
  ags_progress_note_news (self->progress);
  self->n_unmoved_turns = MIN (self->n_unmoved_turns, position);
  invalidate (self);
}

static void
show_transcript (AgsRowModel *self, AgsTranscript *transcript)
{
  if (self->transcript != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->transcript, self);
      g_signal_handlers_disconnect_by_data (ags_transcript_get_executions (self->transcript), self);
    }

  g_set_object (&self->transcript, transcript);
  AGS_WATCH (self, ags_transcript_get_executions (transcript), "items-changed",
             executions_changed_cb);
  AGS_WATCH (self, transcript, "notify::has-older", invalidate);
  executions_changed_cb (self, 0);
}

static void
replace_rows (AgsRowModel *self, guint start, guint n_old, gpointer *fresh, guint n_fresh)
{
  AgsSplice splice = { start, n_old, fresh, n_fresh };
  guint n_after;

  if (!ags_splice_narrow (&splice, self->rows->pdata))
    return;

  g_ptr_array_remove_range (self->rows, splice.start, splice.n_old);
  n_after = self->rows->len - splice.start;
  if (splice.n_fresh > 0)
    {
      g_ptr_array_set_size (self->rows, self->rows->len + splice.n_fresh);
      memmove (self->rows->pdata + splice.start + splice.n_fresh, self->rows->pdata + splice.start,
               n_after * sizeof (gpointer));
    }
  for (guint i = 0; i < splice.n_fresh; i++)
    self->rows->pdata[splice.start + i] = g_object_ref (splice.fresh[i]);

  g_list_model_items_changed (G_LIST_MODEL (self), splice.start, splice.n_old, splice.n_fresh);
}

static guint
count_rows (AgsRowModel *self, guint turn)
{
  return ags_turn_rows_get (self->turns->pdata[turn])->len;
}

static gboolean
update_turn (AgsRowModel *self, AgsTurnRows *turn, guint *n_kept)
{
  return g_hash_table_remove (self->stale_turns, turn)
         && ags_turn_rows_update (turn, self->is_current, n_kept);
}

/* Makes the turns from @first on those of the transcript. Their rows begin at @start. */
static void
replace_turns (AgsRowModel *self, guint first, guint start)
{
  AgsKeyedList *executions = ags_transcript_get_executions (self->transcript);
  g_autoptr (GHashTable) old = g_hash_table_new (NULL, NULL);
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  AgsRow *first_kept = NULL;
  guint old_index = start, new_index = 0, n_kept;
  GHashTableIter iter;
  gpointer turn;

  while (self->turns->len > first)
    {
      turn = g_ptr_array_steal_index (self->turns, self->turns->len - 1);
      g_hash_table_insert (old, ags_turn_rows_get_execution (turn), turn);
    }

  for (guint i = first; i < ags_keyed_list_get_size (executions); i++)
    {
      AgsExecution *execution = ags_keyed_list_get (executions, i);

      if (!g_hash_table_steal_extended (old, execution, NULL, &turn))
        turn = ags_turn_rows_new (execution, self->view_state, invalidate_turn, self);
      else if (first_kept == NULL && ags_turn_rows_get (turn)->len > 0)
        {
          first_kept = ags_turn_rows_get (turn)->pdata[0];
          new_index = rows->len;
          g_ptr_array_find (self->rows, first_kept, &old_index);
        }

      update_turn (self, turn, &n_kept);
      g_ptr_array_add (self->turns, turn);
      g_ptr_array_extend (rows, ags_turn_rows_get (turn), NULL, NULL);
    }

  /* In two steps, so that a view keeps the rows between when both ends have changed. */
  replace_rows (self, old_index, self->rows->len - self->n_tail_rows - old_index,
                rows->len > 0 ? rows->pdata + new_index : NULL, rows->len - new_index);
  replace_rows (self, start, old_index - start, rows->pdata, new_index);

  g_hash_table_iter_init (&iter, old);
  while (g_hash_table_iter_next (&iter, NULL, &turn))
    {
      g_hash_table_remove (self->stale_turns, turn);
      ags_turn_rows_free (turn);
    }
}

/* Works from the end, where nearly every change is, and stops after the last stale turn. */
static void
flush_turns (AgsRowModel *self)
{
  guint n_unmoved = MIN (self->n_unmoved_turns, self->turns->len);
  guint start = self->rows->len - self->n_tail_rows;

  for (guint i = n_unmoved; i < self->turns->len; i++)
    start -= count_rows (self, i);
  if (self->n_unmoved_turns != G_MAXUINT)
    replace_turns (self, n_unmoved, start);
  self->n_unmoved_turns = G_MAXUINT;

  for (guint i = n_unmoved; i > 0 && g_hash_table_size (self->stale_turns) > 0; i--)
    {
      AgsTurnRows *turn = self->turns->pdata[i - 1];
      guint n_old = count_rows (self, i - 1), n_kept;

      start -= n_old;
      if (update_turn (self, turn, &n_kept))
        {
          GPtrArray *rows = ags_turn_rows_get (turn);
          guint n_fresh = rows->len - n_kept;

          replace_rows (self, start + n_kept, n_old - n_kept,
                        n_fresh > 0 ? rows->pdata + n_kept : NULL, n_fresh);
        }
    }
}

static void
set_message (AgsRow *row, gboolean busy, const char *message)
{
  if (ags_row_is_busy (row) != busy || g_strcmp0 (ags_row_get_message (row), message) != 0)
    ags_row_update (row, busy, message);
}

/* A list view holds still around the row at its top, which must not be this one when a page of
 * history arrives below it. */
static void
remove_head (AgsRowModel *self)
{
  if (self->head != NULL)
    replace_rows (self, 0, 1, NULL, 0);
  g_clear_object (&self->head);
}

static void
flush_head (AgsRowModel *self)
{
  gboolean has_older = ags_transcript_get_has_older (self->transcript);

  if (self->turns->len == 0 && ags_keyed_list_get_size (self->outbox) == 0)
    {
      remove_head (self);
      return;
    }

  if (self->head == NULL)
    {
      AgsKeyedList *executions = ags_transcript_get_executions (self->transcript);

      self->head = ags_row_new (AGS_ROW_HEAD, ags_keyed_list_get (executions, 0), NULL);
      replace_rows (self, 0, 0, (gpointer *) &self->head, 1);
    }

  set_message (self->head, ags_row_model_wants_older (self),
               has_older ? self->older_problem : NULL);
}

static AgsTurnRows *
find_turn (AgsRowModel *self, AgsExecution *execution)
{
  for (guint i = self->turns->len; execution != NULL && i > 0; i--)
    if (ags_turn_rows_get_execution (self->turns->pdata[i - 1]) == execution)
      return self->turns->pdata[i - 1];

  return NULL;
}

static void
flush_latest_ending (AgsRowModel *self)
{
  AgsRow *ending = self->turns->len > 0 && !self->has_newer
                       ? ags_turn_rows_get_ending (self->turns->pdata[self->turns->len - 1])
                       : NULL;

  if (ending == self->latest_ending)
    return;

  if (self->latest_ending != NULL)
    ags_row_set_latest (self->latest_ending, FALSE);
  g_set_object (&self->latest_ending, ending);
  if (ending != NULL)
    ags_row_set_latest (ending, TRUE);
}

static gboolean
has_left_outbox (gpointer outgoing, gpointer row, gpointer user_data)
{
  AgsRowModel *self = user_data;

  if (ags_keyed_list_lookup (self->outbox, ags_outgoing_get_id (outgoing)) == outgoing)
    return FALSE;

  g_signal_handlers_disconnect_by_data (outgoing, self);
  return TRUE;
}

static void
add_outgoing_rows (AgsRowModel *self, GPtrArray *rows, gboolean echoed)
{
  for (guint i = 0; i < ags_keyed_list_get_size (self->outbox); i++)
    {
      AgsOutgoing *outgoing = ags_keyed_list_get (self->outbox, i);
      AgsRow *row = g_hash_table_lookup (self->outgoing_rows, outgoing);

      if (!ags_outgoing_get_echoed (outgoing) != !echoed)
        continue;

      if (row == NULL)
        {
          row = ags_row_new (AGS_ROW_OUTGOING, NULL, outgoing);
          g_hash_table_insert (self->outgoing_rows, outgoing, row);
          AGS_WATCH (self, outgoing, "notify", invalidate_outbox);
        }
      if (self->outbox_is_stale)
        ags_row_update (row, FALSE, NULL);
      g_ptr_array_add (rows, row);
    }
}

static void
flush_tail (AgsRowModel *self)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new ();
  AgsTurnRows *live =
      self->is_current ? find_turn (self, ags_transcript_get_live (self->transcript)) : NULL;
  g_autofree char *activity =
      ags_progress_follow (self->progress, live, self->is_stopping, self->unreported_waits);
  guint n_old = self->n_tail_rows;

  g_hash_table_foreach_remove (self->outgoing_rows, has_left_outbox, self);

  /* The state of a prompt that the transcript shows goes right below it. */
  add_outgoing_rows (self, rows, TRUE);
  if (activity != NULL)
    {
      ags_row_update (self->activity, TRUE, activity);
      g_ptr_array_add (rows, self->activity);
    }
  add_outgoing_rows (self, rows, FALSE);
  if (self->has_newer)
    g_ptr_array_set_size (rows, 0);

  self->outbox_is_stale = FALSE;
  self->n_tail_rows = rows->len;
  replace_rows (self, self->rows->len - n_old, n_old, rows->pdata, rows->len);
}

static void
ags_row_model_finalize (GObject *object)
{
  AgsRowModel *self = AGS_ROW_MODEL (object);

  g_ptr_array_unref (self->rows);
  g_ptr_array_unref (self->turns);
  g_hash_table_unref (self->stale_turns);
  g_hash_table_unref (self->outgoing_rows);
  g_clear_object (&self->head);
  g_clear_object (&self->latest_ending);
  g_object_unref (self->activity);
  g_object_unref (self->progress);
  g_object_unref (self->transcript);
  g_object_unref (self->newest);
  g_object_unref (self->outbox);
  g_object_unref (self->view_state);
  g_free (self->older_problem);

  G_OBJECT_CLASS (ags_row_model_parent_class)->finalize (object);
}

static void
ags_row_model_class_init (AgsRowModelClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_row_model_finalize;

  stale_signal = AGS_SIGNAL (klass, "stale", 0);
  flushed_signal = AGS_SIGNAL (klass, "flushed", 0);
}

static void
ags_row_model_init (AgsRowModel *self)
{
  self->rows = g_ptr_array_new_with_free_func (g_object_unref);
  self->turns = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_turn_rows_free);
  self->stale_turns = g_hash_table_new (NULL, NULL);
  self->outgoing_rows = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
  self->is_stale = TRUE;
}

AgsRowModel *
ags_row_model_new (AgsTranscript *transcript, AgsKeyedList *outbox, AgsViewState *view_state)
{
  AgsRowModel *self = g_object_new (AGS_TYPE_ROW_MODEL, NULL);

  self->newest = g_object_ref (transcript);
  self->outbox = g_object_ref (outbox);
  self->view_state = g_object_ref (view_state);
  self->progress = ags_progress_new (view_state);
  self->activity = ags_row_new (AGS_ROW_ACTIVITY, NULL, self->progress);

  show_transcript (self, transcript);
  AGS_WATCH (self, self->progress, "quiet", invalidate);
  AGS_WATCH (self, view_state, "toggled", toggled_cb);
  AGS_WATCH (self, outbox, "items-changed", invalidate);
  return self;
}

void
ags_row_model_set_state (AgsRowModel *self, const AgsRowModelState *state)
{
  gboolean changed = ags_set_string (&self->older_problem, state->older_problem);

  if (self->transcript != (state->stretch ?: self->newest))
    show_transcript (self, state->stretch ?: self->newest);

  changed |= self->is_stopping != state->is_stopping;
  self->is_stopping = state->is_stopping;
  self->unreported_waits = state->unreported_waits;

  if (self->is_current != state->is_current)
    {
      self->is_current = state->is_current;
      changed = TRUE;
      for (guint i = 0; i < self->turns->len; i++)
        if (ags_execution_is_live (ags_turn_rows_get_execution (self->turns->pdata[i])))
          g_hash_table_add (self->stale_turns, self->turns->pdata[i]);
    }

  if (changed)
    invalidate (self);
}

gboolean
ags_row_model_contains (AgsRowModel *self, AgsRow *row)
{
  return g_ptr_array_find (self->rows, row, NULL);
}

gboolean
ags_row_model_find (AgsRowModel *self, AgsRow *row, guint *position)
{
  return g_ptr_array_find (self->rows, row, position);
}

AgsRow *
ags_row_model_get (AgsRowModel *self, guint position)
{
  return position < self->rows->len ? self->rows->pdata[position] : NULL;
}

GPtrArray *
ags_row_model_get_turn_rows (AgsRowModel *self, AgsExecution *execution)
{
  AgsTurnRows *turn = find_turn (self, execution);

  return turn != NULL ? ags_turn_rows_get (turn) : NULL;
}

GPtrArray *
ags_row_model_list_unfolded (AgsRowModel *self, AgsExecution *execution)
{
  GPtrArray *shown = execution != NULL ? ags_row_model_get_turn_rows (self, execution) : self->rows;
  GPtrArray *rows = g_ptr_array_new ();

  for (guint i = 0; shown != NULL && i < shown->len; i++)
    {
      AgsRow *row = shown->pdata[i];

      g_ptr_array_add (rows, row);
      if (ags_row_get_kind (row) == AGS_ROW_RUN && !ags_row_get_expanded (row))
        g_ptr_array_extend (rows, ags_step_run_get_steps (ags_row_get_subject (row)), NULL, NULL);
    }

  return rows;
}

void
ags_row_model_uncover (AgsRowModel *self, AgsRow *row)
{
  AgsTurnRows *turn = find_turn (self, ags_row_get_execution (row));
  AgsRow *run = turn != NULL ? ags_turn_rows_get_run (turn, ags_row_get_subject (row)) : NULL;

  if (run == NULL || ags_row_get_expanded (run))
    return;

  ags_row_set_expanded (run, TRUE);
  ags_row_model_flush (self);
}

gboolean
ags_row_model_lacks_first_turn (AgsRowModel *self)
{
  return self->n_unmoved_turns == 0;
}

gboolean
ags_row_model_is_stale (AgsRowModel *self)
{
  return self->is_stale;
}

void
ags_row_model_flush (AgsRowModel *self)
{
  if (self->n_unmoved_turns == 0)
    remove_head (self);

  self->has_newer = self->transcript != self->newest;
  flush_turns (self);
  flush_head (self);
  flush_latest_ending (self);
  flush_tail (self);

  /* A very long text takes several flushes. */
  self->is_stale = FALSE;
  if (g_hash_table_size (self->stale_turns) > 0)
    invalidate (self);

  g_signal_emit (self, flushed_signal, 0);
}

gboolean
ags_row_model_wants_older (AgsRowModel *self)
{
  return ags_transcript_get_has_older (self->transcript) && self->older_problem == NULL
         && self->n_unmoved_turns > 0;
}

gboolean
ags_row_model_has_newer (AgsRowModel *self)
{
  return self->has_newer;
}
