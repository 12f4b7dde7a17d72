/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-checkpoints.h"

#include "base/ags-fiber.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "host/ags-programs.h"
#include "workspace/ags-evidence.h"

#define PATIENCE_MS 5000

typedef enum
{
  STEP_NONE,
  STEP_BEGIN,
  STEP_BEGIN_LATE,
  STEP_MARK,
  STEP_END,
} Step;

typedef struct
{
  gboolean is_whole;
  gboolean is_over;
  AgsTally tally;
} Known;

struct _AgsCheckpoints
{
  GObject parent_instance;

  AgsSession *session;
  AgsTranscript *transcript;
  AgsWorkplace *workplace;
  GSignalGroup *execution_signals;

  gboolean is_current;
  gboolean awaits_turn;
  gboolean has_ended;
  gconstpointer live; /* only to compare */

  gboolean is_running;
  gboolean is_cut_off; /* a step has met with a lost link, and is still due */
  GPtrArray *waiters;
  gboolean has_resumed;
  gboolean has_read_journal;
  GHashTable *known; /* an execution’s id → Known */

  gboolean wants_turn;
  char *after;      /* the last execution before the prompt */
  char *last_tried; /* the last execution that a turn was begun for */
  AgsOpenTurn *turn;
  gboolean is_resumed; /* an earlier run of the app began that */
  AgsPart *answered;
  guint n_written; /* calls that had written by the last checkpoint */
};

G_DEFINE_FINAL_TYPE (AgsCheckpoints, ags_checkpoints, G_TYPE_OBJECT)

static AgsKeyedList *
get_executions (AgsCheckpoints *self)
{
  return ags_transcript_get_executions (self->transcript);
}

static guint
count_writers (AgsExecution *execution, gboolean only_ended)
{
  AgsKeyedList *parts = ags_execution_get_parts (execution);
  guint count = 0;

  for (guint i = 0; i < ags_keyed_list_get_size (parts); i++)
    count +=
        ags_part_may_write (ags_keyed_list_get (parts, i))
        && (!only_ended
            || ags_part_get_record (ags_keyed_list_get (parts, i))->state > AGS_PART_STATE_ACTIVE);
  return count;
}

static void
show_tallies (AgsCheckpoints *self, guint position, guint n_removed, guint n_added)
{
  for (guint i = position; i < position + n_added && g_hash_table_size (self->known) > 0; i++)
    {
      AgsExecution *execution = ags_keyed_list_get (get_executions (self), i);
      const Known *known = g_hash_table_lookup (self->known, ags_execution_get_id (execution));

      if (known != NULL && known->is_whole && known->is_over)
        ags_execution_set_tally (execution, &known->tally);
    }
}

static void
learn (AgsCheckpoints *self, const AgsTurnRecord *turn, const char *execution_id)
{
  Known known = { !turn->is_late, !turn->is_open, turn->tally };

  if (execution_id != NULL)
    g_hash_table_insert (self->known, g_strdup (execution_id), g_memdup2 (&known, sizeof known));
}

static void
read_journal (AgsCheckpoints *self, AgsCheckout *checkout)
{
  const AgsGit *git = ags_checkout_get_git (checkout);
  g_autoptr (AgsJournal) journal =
      ags_journal_read (ags_checkout_get_store (checkout), ags_host_get_machine (git->host),
                        git->folder, FALSE, NULL);

  self->has_read_journal = TRUE;
  for (guint i = 0; journal != NULL && i < journal->turns->len; i++)
    if (ags_turn_record_is_of (journal->turns->pdata[i], self->session))
      learn (self, journal->turns->pdata[i],
             ((AgsTurnRecord *) journal->turns->pdata[i])->execution_id);
  show_tallies (self, 0, 0, ags_keyed_list_get_size (get_executions (self)));
}

static AgsRecorder *
get_recorder (AgsCheckpoints *self)
{
  return ags_checkout_get_recorder (ags_workplace_get_checkout (self->workplace));
}

static void
bind_execution (AgsCheckpoints *self, AgsExecution *execution)
{
  g_set_object (&self->turn->execution, execution);
  g_signal_group_set_target (self->execution_signals, execution);
  if (execution != NULL)
    {
      ags_set_string (&self->last_tried, ags_execution_get_id (execution));
      learn (self, self->turn->record, self->last_tried);
      ags_recorder_write_turn (get_recorder (self), self->turn);
    }
}

/* One that we did not send: it runs now, or has run since the last checkpoint. */
static AgsExecution *
find_stray (AgsCheckpoints *self)
{
  AgsExecution *live = ags_transcript_get_live (self->transcript);
  AgsExecution *stray = live ?: ags_keyed_list_get_last (get_executions (self));
  gint64 marked_at =
      ags_recorder_get_time (get_recorder (self), ags_workplace_has_host_time (self->workplace));

  if (!self->is_current || stray == NULL
      || g_strcmp0 (ags_execution_get_id (stray), self->last_tried) == 0)
    return NULL;
  if (live == NULL
      && (marked_at == 0 || ags_execution_get_record (stray)->ended_at <= marked_at
          || g_hash_table_contains (self->known, ags_execution_get_id (stray))))
    return NULL;
  return stray;
}

/* The one that our prompt has caused, which may be over already. */
static AgsExecution *
find_execution (AgsCheckpoints *self)
{
  AgsKeyedList *executions = get_executions (self);
  AgsExecution *own = self->turn->execution;
  guint position;

  if (own != NULL && (own = ags_keyed_list_lookup (executions, ags_execution_get_id (own))) != NULL)
    return own;
  if (self->turn->execution == NULL && self->is_resumed)
    return self->turn->record->execution_id != NULL
               ? ags_keyed_list_lookup (executions, self->turn->record->execution_id)
               : find_stray (self);
  if (ags_transcript_get_live (self->transcript) != NULL)
    return ags_transcript_get_live (self->transcript);
  if (self->after == NULL)
    return ags_keyed_list_get_last (executions);
  if (ags_keyed_list_find (executions, ags_keyed_list_lookup (executions, self->after), &position)
      && position + 1 < ags_keyed_list_get_size (executions))
    return ags_keyed_list_get (executions, position + 1);
  return self->turn->execution != NULL && !ags_execution_is_live (self->turn->execution)
             ? self->turn->execution
             : NULL;
}

/* Not while what the user has just allowed is still at work. */
static gboolean
is_waiting (AgsCheckpoints *self)
{
  AgsExecution *execution = self->turn->execution;
  AgsPart *call = self->answered != NULL
                      ? ags_keyed_list_lookup (ags_execution_get_parts (execution),
                                               ags_part_get_record (self->answered)->link)
                      : NULL;

  if (self->answered != NULL && ags_part_get_answering (self->answered))
    return FALSE;
  if (call != NULL && !ags_part_is_open_request (self->answered)
      && ags_part_get_record (call)->state == AGS_PART_STATE_ACTIVE
      && ags_part_get_record (call)->tool != AGS_TOOL_AGENT)
    return FALSE;
  return ags_execution_get_phase (execution) == AGS_PHASE_WAITING;
}

static Step
choose_step (AgsCheckpoints *self)
{
  AgsExecution *execution;

  if (self->turn == NULL)
    return self->has_ended             ? STEP_NONE
           : find_stray (self) != NULL ? STEP_BEGIN_LATE
           : self->wants_turn          ? STEP_BEGIN
                                       : STEP_NONE;

  /* What the store holds of it may be only its beginning. */
  if (self->turn->is_resumed && !self->is_current && !self->has_ended)
    return STEP_NONE;

  execution = find_execution (self);
  if (execution != self->turn->execution)
    bind_execution (self, execution);
  /* All that it did has been told by the time that it is over, unless it died unwatched. */
  self->turn->is_unseen =
      (!self->is_current && (execution == NULL || ags_execution_is_live (execution)))
      || (self->turn->is_resumed && execution != NULL
          && ags_execution_get_phase (execution) == AGS_PHASE_INTERRUPTED);
  self->turn->was_unseen |= !self->is_current;

  if (self->has_ended
      || (execution != NULL ? !ags_execution_is_live (execution)
                            : !self->awaits_turn || self->is_resumed))
    return STEP_END;
  if (execution != NULL && self->is_current
      && (is_waiting (self) != self->turn->is_waiting
          || count_writers (execution, TRUE) > self->n_written))
    return STEP_MARK;
  return STEP_NONE;
}

static gboolean
release (gpointer future)
{
  ags_future_settle (future, NULL, NULL);
  return G_SOURCE_CONTINUE;
}

static void
release_waiters (AgsCheckpoints *self)
{
  for (g_autoptr (GPtrArray) waiters =
           g_ptr_array_copy (self->waiters, (GCopyFunc) (GCallback) ags_future_ref, NULL);
       waiters->len > 0; g_ptr_array_remove_index (waiters, 0))
    if (g_ptr_array_find (self->waiters, waiters->pdata[0], NULL))
      release (waiters->pdata[0]);
}

static AgsSnapshot *
take_checkpoint (AgsCheckpoints *self, AgsCheckout *checkout)
{
  g_autoptr (GError) error = NULL;
  AgsSnapshot *snapshot = ags_checkout_mark (checkout, NULL, &error);

  self->is_cut_off = ags_error_is_of_link (error);
  return snapshot;
}

static void
take_turn (AgsCheckpoints *self, AgsOpenTurn *turn)
{
  self->turn = turn;
  self->is_resumed = turn->is_resumed;
  turn->has_host_time = ags_workplace_has_host_time (self->workplace);
}

static void
begin (AgsCheckpoints *self, AgsCheckout *checkout)
{
  AgsRecorder *recorder = ags_checkout_get_recorder (checkout);
  g_autoptr (AgsSnapshot) snapshot = take_checkpoint (self, checkout);
  gboolean is_in_time = self->wants_turn;

  self->wants_turn = FALSE;
  if (snapshot == NULL || !is_in_time)
    return;

  take_turn (self, ags_recorder_begin_turn (recorder, self->session,
                                            ags_workplace_get_prefix (self->workplace), FALSE));
  self->n_written = 0;
  /* The trees are in the repository, so the prompt need not wait for their refs. */
  release_waiters (self);
  ags_recorder_save (recorder, snapshot, NULL);
}

/* The checkpoint comes with the next step, which it has due. */
static void
begin_late (AgsCheckpoints *self, AgsCheckout *checkout)
{
  take_turn (self, ags_recorder_begin_turn (ags_checkout_get_recorder (checkout), self->session,
                                            ags_workplace_get_prefix (self->workplace), TRUE));
  bind_execution (self, find_stray (self));
}

static void
mark (AgsCheckpoints *self, AgsCheckout *checkout)
{
  gboolean will_wait = is_waiting (self);
  guint n_written = count_writers (self->turn->execution, TRUE);
  g_autoptr (AgsSnapshot) snapshot = take_checkpoint (self, checkout);

  if (self->is_cut_off)
    return;

  self->n_written = n_written;
  self->turn->is_waiting = will_wait;
  self->turn->lacks_checkpoint |= snapshot == NULL;
}

static void
end (AgsCheckpoints *self, AgsCheckout *checkout)
{
  AgsRecorder *recorder = ags_checkout_get_recorder (checkout);
  g_autoptr (AgsSnapshot) snapshot = take_checkpoint (self, checkout);
  AgsOpenTurn *turn = g_steal_pointer (&self->turn);
  gboolean is_over =
      snapshot != NULL && (turn->execution == NULL || !ags_execution_is_live (turn->execution));

  if (is_over)
    self->is_cut_off = !ags_recorder_end_turn (recorder, turn);
  if (self->is_cut_off && !self->has_ended)
    {
      self->turn = turn;
      return;
    }

  if (!is_over || self->is_cut_off)
    ags_recorder_leave_turn (recorder, turn);
  g_signal_group_set_target (self->execution_signals, NULL);
  g_clear_object (&self->answered);
  read_journal (self, checkout);
}

static void
take_step (AgsCheckpoints *self, AgsCheckout *checkout)
{
  G_GNUC_UNUSED g_autoptr (AgsHold) hold = ags_checkout_hold (checkout, NULL);
  Step step = choose_step (self);

  if (step == STEP_BEGIN_LATE)
    begin_late (self, checkout);

  if (step == STEP_BEGIN)
    begin (self, checkout);
  else if (step == STEP_END
           || (step == STEP_BEGIN_LATE && !ags_execution_is_live (self->turn->execution)))
    end (self, checkout);
  else if (step != STEP_NONE)
    mark (self, checkout);

  if (step != STEP_NONE && step != STEP_MARK && !self->is_cut_off)
    ags_checkout_note_journal (checkout);
}

static void
run (gpointer data)
{
  g_autoptr (AgsCheckpoints) self = g_object_ref (data);
  AgsCheckout *checkout;

  self->is_running = TRUE;
  /* Not in the middle of a batch. */
  ags_fiber_leave_starter ();
  checkout = self->wants_turn || self->live != NULL ? ags_workplace_locate (self->workplace)
                                                    : ags_workplace_get_checkout (self->workplace);
  self->is_cut_off =
      checkout == NULL && ags_error_is_of_link (ags_workplace_get_problem (self->workplace));
  if (checkout != NULL && !self->has_read_journal)
    read_journal (self, checkout);
  while (checkout != NULL && !self->is_cut_off && choose_step (self) != STEP_NONE)
    take_step (self, checkout);

  self->is_running = FALSE;
  release_waiters (self);
}

static void
wake (AgsCheckpoints *self)
{
  if (!self->is_running && ags_workplace_may_be_here (self->workplace))
    ags_fiber_start (NULL, run, self);
}

/* It has its hold before the first look, which would end the turn as nobody’s. */
static void
resume (gpointer data)
{
  g_autoptr (AgsCheckpoints) self = g_object_ref (data);
  G_GNUC_UNUSED g_autoptr (AgsHold) hold =
      ags_checkout_hold (ags_workplace_get_checkout (self->workplace), NULL);
  AgsOpenTurn *turn = ags_recorder_resume_turn (get_recorder (self), self->session,
                                                ags_workplace_get_prefix (self->workplace));

  if (turn != NULL)
    take_turn (self, turn);
  wake (self);
}

static void
wake_if_located (AgsCheckpoints *self)
{
  if (ags_workplace_get_checkout (self->workplace) == NULL)
    return;

  if (self->has_resumed)
    wake (self);
  else
    {
      self->has_resumed = TRUE;
      ags_fiber_start (NULL, resume, self);
    }
}

static void
ags_checkpoints_finalize (GObject *object)
{
  AgsCheckpoints *self = AGS_CHECKPOINTS (object);

  g_object_unref (self->execution_signals);
  g_object_unref (self->session);
  g_object_unref (self->transcript);
  g_object_unref (self->workplace);
  g_ptr_array_unref (self->waiters);
  g_hash_table_unref (self->known);
  g_free (self->after);
  g_free (self->last_tried);
  g_clear_object (&self->answered);

  G_OBJECT_CLASS (ags_checkpoints_parent_class)->finalize (object);
}

static void
ags_checkpoints_class_init (AgsCheckpointsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_checkpoints_finalize;
}

static void
ags_checkpoints_init (AgsCheckpoints *self)
{
  self->waiters = g_ptr_array_new_with_free_func ((GDestroyNotify) ags_future_unref);
  self->known = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  self->execution_signals = g_signal_group_new (AGS_TYPE_EXECUTION);
  g_signal_group_connect_swapped (self->execution_signals, "notify::phase", G_CALLBACK (wake),
                                  self);
  g_signal_group_connect_swapped (self->execution_signals, "part-changed", G_CALLBACK (wake), self);
}

AgsCheckpoints *
ags_checkpoints_new (AgsSession *session, AgsTranscript *transcript, AgsWorkplace *workplace)
{
  AgsCheckpoints *self = g_object_new (AGS_TYPE_CHECKPOINTS, NULL);

  self->session = g_object_ref (session);
  self->transcript = g_object_ref (transcript);
  self->workplace = g_object_ref (workplace);
  AGS_WATCH (self, get_executions (self), "items-changed", show_tallies);
  AGS_WATCH (self, get_executions (self), "items-changed", wake_if_located);
  AGS_WATCH (self, workplace, "changed", wake_if_located);
  AGS_WATCH (self, workplace, "reached", wake);
  return self;
}

void
ags_checkpoints_follow (AgsCheckpoints *self, gboolean is_current, gboolean awaits_turn)
{
  AgsExecution *live = is_current ? ags_transcript_get_live (self->transcript) : NULL;

  if (self->is_current == is_current && self->awaits_turn == awaits_turn && self->live == live)
    return;

  self->is_current = is_current;
  self->awaits_turn = awaits_turn;
  self->live = live;
  wake (self);
}

void
ags_checkpoints_end (AgsCheckpoints *self)
{
  self->has_ended = TRUE;
  if (self->turn != NULL)
    wake (self);
}

gboolean
ags_checkpoints_precede_prompt (AgsCheckpoints *given, GError **error)
{
  g_autoptr (AgsCheckpoints) self = g_object_ref (given);
  AgsExecution *last = ags_keyed_list_get_last (get_executions (self));

  /* One that steers goes into a turn that has begun. */
  self->wants_turn = ags_transcript_get_live (self->transcript) == NULL;
  self->awaits_turn = TRUE;
  if (self->wants_turn && self->turn != NULL)
    choose_step (self);
  if (self->wants_turn)
    ags_set_string (&self->after, last != NULL ? ags_execution_get_id (last) : NULL);

  self->is_cut_off = FALSE;
  ags_checkpoints_catch_up (self);
  self->wants_turn = FALSE;
  return !self->is_cut_off
         || ags_host_fail_as_unreached (ags_workplace_get_host (self->workplace), error);
}

void
ags_checkpoints_precede_answer (AgsCheckpoints *self, AgsPart *request)
{
  if (self->turn == NULL)
    return;
  g_set_object (&self->answered, request);
  ags_checkpoints_catch_up (self);
}

void
ags_checkpoints_catch_up (AgsCheckpoints *given)
{
  g_autoptr (AgsCheckpoints) self = g_object_ref (given);
  AgsFuture *done;
  guint deadline;

  wake (self);
  if (!self->is_running)
    return;

  done = ags_future_new (NULL, NULL);
  deadline = g_timeout_add (PATIENCE_MS, release, done);
  g_ptr_array_add (self->waiters, done);
  ags_future_await (done, NULL, NULL);
  g_source_remove (deadline);
  g_ptr_array_remove (self->waiters, done);
}

gboolean
ags_checkpoints_cover (AgsCheckpoints *self, const char *execution_id, gboolean and_later)
{
  AgsKeyedList *executions = get_executions (self);
  const Known *known =
      execution_id != NULL ? g_hash_table_lookup (self->known, execution_id) : NULL;
  guint start = 0, end = ags_keyed_list_get_size (executions);

  if (ags_workplace_get_checkout (self->workplace) == NULL)
    return FALSE;
  if (execution_id != NULL
      && !ags_keyed_list_find (executions, ags_keyed_list_lookup (executions, execution_id),
                               &start))
    return known != NULL && known->is_whole
           && (!and_later || ags_checkpoints_cover (self, NULL, TRUE));

  for (guint i = start; i < (execution_id == NULL || and_later ? end : start + 1); i++)
    {
      AgsExecution *execution = ags_keyed_list_get (executions, i);
      gboolean stands_for_older =
          i == 0 && execution_id == NULL && ags_transcript_get_has_older (self->transcript);

      known = g_hash_table_lookup (self->known, ags_execution_get_id (execution));
      if ((known == NULL || !known->is_whole)
          && (stands_for_older || count_writers (execution, FALSE) > 0
              || (and_later && i == start && execution_id != NULL && known == NULL)))
        return FALSE;
    }
  return TRUE;
}
