/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-outbox.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "sync/link/ags-timing.h"

struct _AgsOutbox
{
  GObject parent_instance;

  AgsSession *session;
  AgsHistory *history;
  AgsTranscript *transcript; /* the history's */
  AgsCourier *courier;
  AgsSupervisor *supervisor;
  AgsStore *store;

  AgsKeyedList *prompts;
  AgsOutgoing *delivered; /* on disk only if it has attachments, which no transcript keeps */
  GHashTable *unlisted;   /* a prompt that is reserved, or on its way to the disk → Unlisted */
  char *stopped;          /* the execution that the user last stopped */
};

typedef struct
{
  gboolean is_reserved;
  gboolean is_stopped; /* the user has pressed Stop since it was written */
  gboolean is_changed; /* since its write began */
} Unlisted;

G_DEFINE_FINAL_TYPE (AgsOutbox, ags_outbox, G_TYPE_OBJECT)

static const AgsOutgoingRecord *
record_of (AgsOutgoing *prompt)
{
  return ags_outgoing_get_record (prompt);
}

static gboolean
holds (AgsOutbox *self, AgsOutgoing *prompt)
{
  return ags_keyed_list_lookup (self->prompts, ags_outgoing_get_id (prompt)) == prompt;
}

static AgsExecution *
find_execution (AgsOutbox *self, AgsOutgoing *prompt)
{
  AgsKeyedList *executions = ags_transcript_get_executions (self->transcript);
  const AgsOutgoingRecord *record = record_of (prompt);

  for (guint i = ags_keyed_list_get_size (executions); i > 0; i--)
    {
      AgsExecution *execution = ags_keyed_list_get (executions, i - 1);
      const AgsExecutionRecord *candidate = ags_execution_get_record (execution);
      gboolean is_last_before = g_strcmp0 (candidate->id, record->after) == 0;

      /* A promise to steer a turn that was there already is no sign that it has been steered. */
      if (g_strcmp0 (candidate->prompt_id, record->id) == 0
          || (g_strcmp0 (candidate->id, record->receipt) == 0
              && !(record->steers && is_last_before)))
        return execution;
      /* Ours may overtake one that the server has only stored. */
      if (is_last_before && candidate->phase != AGS_PHASE_PENDING
          && candidate->phase != AGS_PHASE_NOT_RUN)
        break;
    }

  return NULL;
}

static void
let_go (AgsOutbox *self, AgsOutgoing *prompt)
{
  if (prompt == ags_outbox_get_next (self))
    ags_courier_start_afresh (self->courier);

  /* The turn or draft that takes its place goes first, or a crash could leave the text in neither.
   */
  ags_history_save (self->history);
  ags_courier_abandon (self->courier, prompt);
}

static void
write_removal (AgsOutbox *self, AgsOutgoing *prompt, GAsyncReadyCallback callback,
               gpointer user_data)
{
  AgsWrite *write = ags_write_new ();

  ags_write_outgoing_removal (write, self->session, prompt);
  ags_write_commit (write, self->store, NULL, callback, user_data);
}

static void
drop (AgsOutbox *self, AgsOutgoing *prompt)
{
  AgsOutgoingRecord record = *record_of (prompt);

  let_go (self, prompt);
  ags_outbox_forget_delivered (self);
  record.state = AGS_OUTGOING_DELIVERED;
  record.in_doubt = FALSE;
  self->delivered = ags_outgoing_new (&record);
  if (record.attachments != NULL)
    ags_write_commit_outgoing (self->session, self->delivered, self->store);
  else
    write_removal (self, prompt, NULL, NULL);
  ags_keyed_list_remove (self->prompts, prompt);
}

static void
hand_to_user (AgsOutbox *self, AgsOutgoing *prompt, AgsOutgoingState state, const char *problem)
{
  if (prompt == ags_outbox_get_next (self))
    ags_courier_start_afresh (self->courier);
  ags_outgoing_set_behind (prompt, NULL);
  ags_outgoing_set_state (prompt, state, problem);
  ags_write_commit_outgoing (self->session, prompt, self->store);
}

static gboolean
can_hold (AgsOutbox *self, AgsOutgoing *prompt)
{
  return ags_outgoing_goes_by_itself (prompt) && !ags_outgoing_is_under_way (prompt)
         && prompt != ags_courier_get_in_hand (self->courier);
}

static void
hold_all (AgsOutbox *self)
{
  for (guint i = 0; i < ags_keyed_list_get_size (self->prompts); i++)
    if (can_hold (self, ags_keyed_list_get (self->prompts, i)))
      hand_to_user (self, ags_keyed_list_get (self->prompts, i), AGS_OUTGOING_HELD, NULL);
}

/* Hands it to the user, and holds those behind it. */
static void
give_up (AgsOutbox *self, AgsOutgoing *prompt, AgsOutgoingState state, const char *problem)
{
  hand_to_user (self, prompt, state, problem);
  hold_all (self);
}

static gboolean
is_stopped (AgsOutbox *self, AgsExecution *execution)
{
  return g_strcmp0 (ags_execution_get_id (execution), self->stopped) == 0;
}

/* Notes the turn that a prompt waits for, and holds the prompt if that ends badly. */
static void
watch_turn_ahead (AgsOutbox *self, AgsOutgoing *prompt)
{
  AgsExecution *live = ags_transcript_get_live (self->transcript);
  const char *behind = ags_outgoing_get_behind (prompt);
  AgsExecution *ahead =
      ags_keyed_list_lookup (ags_transcript_get_executions (self->transcript), behind);

  if (!can_hold (self, prompt) || (ahead != NULL && ags_execution_is_live (ahead)))
    return;

  if (behind != NULL
      && (ahead == NULL || is_stopped (self, ahead) || !ags_execution_went_well (ahead)))
    hand_to_user (self, prompt, AGS_OUTGOING_HELD, NULL);
  /* What is written after a Stop is meant to follow it. */
  else if (live != NULL && !is_stopped (self, live) && live != find_execution (self, prompt))
    ags_outgoing_set_behind (prompt, ags_execution_get_id (live));
  else
    ags_outgoing_set_behind (prompt, NULL);
}

/* Whether the server's own copy can take the prompt's place. */
static gboolean
has_arrived (AgsOutbox *self, AgsOutgoing *prompt, AgsExecution *execution)
{
  const AgsOutgoingRecord *record = record_of (prompt);
  AgsExecution *last = ags_keyed_list_get_last (ags_transcript_get_executions (self->transcript));

  if (execution != NULL)
    return ags_execution_has_started (execution)
           || (record->state == AGS_OUTGOING_SENT && ags_execution_is_live (execution));

  /* The server has said that it arrived, but can no longer say which execution it is. */
  return record->state == AGS_OUTGOING_SENT && record->receipt == NULL
         && g_strcmp0 (last != NULL ? ags_execution_get_id (last) : NULL, record->after) != 0;
}

static gboolean
has_joined_a_turn (AgsOutbox *self, AgsOutgoing *prompt, AgsExecution *own)
{
  AgsKeyedList *executions = ags_transcript_get_executions (self->transcript);

  /* Any prompt may meet a turn that another client has just started. */
  if (!record_of (prompt)->steers && (own != NULL || !ags_outgoing_is_under_way (prompt)))
    return FALSE;

  for (guint i = ags_keyed_list_get_size (executions); i > 0; i--)
    if (ags_keyed_list_lookup (ags_execution_get_parts (ags_keyed_list_get (executions, i - 1)),
                               ags_outgoing_get_id (prompt)))
      return TRUE;

  return FALSE;
}

static void
drop_arrived (AgsOutbox *self)
{
  for (guint i = ags_keyed_list_get_size (self->prompts); i > 0; i--)
    {
      AgsOutgoing *prompt = ags_keyed_list_get (self->prompts, i - 1);
      AgsExecution *execution = find_execution (self, prompt);

      ags_outgoing_set_echoed (prompt, execution != NULL);
      if (!has_joined_a_turn (self, prompt, execution) && !has_arrived (self, prompt, execution))
        continue;

      /* Its turn may have come and gone unseen. */
      if (execution != NULL && !ags_execution_is_live (execution)
          && !ags_execution_went_well (execution))
        hold_all (self);
      drop (self, prompt);
    }
}

static gboolean
is_overdue (AgsOutbox *self, AgsOutgoing *prompt)
{
  gint64 now = ags_clock_get_date (ags_supervisor_get_clock (self->supervisor));

  return record_of (prompt)->state == AGS_OUTGOING_WAITING && !ags_outgoing_is_under_way (prompt)
         && now - record_of (prompt)->written_at > AGS_OVERDUE_AFTER;
}

static gboolean
is_behind_a_turn (AgsOutbox *self, AgsOutgoing *prompt)
{
  AgsExecution *live = ags_transcript_get_live (self->transcript);

  return live != NULL && !record_of (prompt)->steers && live != find_execution (self, prompt);
}

/* Says why each prompt that is not on its way has to wait. */
static void
label_waiting (AgsOutbox *self, AgsSubscription *link)
{
  gboolean is_reachable = ags_subscription_is_current (link);
  gboolean is_connecting = ags_subscription_get_state (link) == AGS_SUBSCRIPTION_CONNECTING;
  gboolean is_gone = ags_session_get_presence (self->session) == AGS_SESSION_GONE;

  for (guint i = 0; i < ags_keyed_list_get_size (self->prompts); i++)
    {
      AgsOutgoing *prompt = ags_keyed_list_get (self->prompts, i);
      const AgsOutgoingRecord *record = record_of (prompt);
      gboolean is_next = prompt == ags_outbox_get_next (self);

      if (!is_gone)
        watch_turn_ahead (self, prompt);
      if (!ags_outgoing_goes_by_itself (prompt)
          || prompt == ags_courier_get_in_hand (self->courier))
        continue;

      if (is_gone)
        hand_to_user (self, prompt,
                      ags_outgoing_is_under_way (prompt) ? AGS_OUTGOING_UNCONFIRMED
                                                         : AGS_OUTGOING_FAILED,
                      _ ("The agent no longer has this session."));
      else if (record->state == AGS_OUTGOING_SENT)
        continue;
      else if (is_reachable && is_overdue (self, prompt))
        hand_to_user (self, prompt, AGS_OUTGOING_OVERDUE, NULL);
      else if (!is_reachable && !(is_connecting && record->state == AGS_OUTGOING_SENDING))
        ags_outgoing_set_state (prompt, AGS_OUTGOING_WAITING, record->problem);
      else if (record->in_doubt)
        ags_outgoing_set_state (prompt, AGS_OUTGOING_SENDING, record->problem);
      else if (!is_next || is_behind_a_turn (self, prompt))
        ags_outgoing_set_state (prompt, AGS_OUTGOING_QUEUED, NULL);
    }
}

static void
write_whole (AgsOutbox *self, AgsWrite *write, AgsOutgoing *prompt)
{
  ags_write_outgoing (write, self->session, prompt);
  ags_write_attachments (write, self->session, prompt, record_of (prompt)->attachments);
}

static void
keep_unlisted (AgsOutbox *self, AgsOutgoing *prompt, gboolean is_reserved)
{
  Unlisted *unlisted = g_new0 (Unlisted, 1);

  unlisted->is_reserved = is_reserved;
  g_hash_table_insert (self->unlisted, g_object_ref (prompt), unlisted);
}

static Unlisted
get_unlisted (AgsOutbox *self, AgsOutgoing *prompt)
{
  return *(Unlisted *) g_hash_table_lookup (self->unlisted, prompt);
}

static void
store_replaced (AgsOutbox *self)
{
  for (guint i = 0; i < ags_keyed_list_get_size (self->prompts); i++)
    {
      AgsOutgoing *prompt = ags_keyed_list_get (self->prompts, i);
      AgsWrite *write;

      if (record_of (prompt)->state == AGS_OUTGOING_LEAVING)
        continue;

      write = ags_write_new ();
      ags_write_session (write, self->session);
      write_whole (self, write, prompt);
      ags_write_commit (write, self->store, NULL, NULL, NULL);
    }
}

static void
server_answered (AgsOutbox *self)
{
  ags_courier_note_answer (self->courier, ags_outbox_get_next (self));
}

static void
removed (GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GTask) task = user_data;
  AgsOutbox *self = g_task_get_source_object (task);

  if (holds (self, g_task_get_task_data (task)))
    ags_keyed_list_remove (self->prompts, g_task_get_task_data (task));
  g_signal_emit_by_name (self, "advanced");
  g_task_return_boolean (task, TRUE);
}

static void
ags_outbox_finalize (GObject *object)
{
  AgsOutbox *self = AGS_OUTBOX (object);

  g_object_unref (self->prompts);
  g_hash_table_unref (self->unlisted);
  g_clear_object (&self->delivered);
  g_free (self->stopped);
  g_object_unref (self->session);
  g_object_unref (self->history);
  g_object_unref (self->courier);
  g_object_unref (self->supervisor);
  g_object_unref (self->store);

  G_OBJECT_CLASS (ags_outbox_parent_class)->finalize (object);
}

static void
ags_outbox_class_init (AgsOutboxClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_outbox_finalize;

  AGS_PROPERTY (klass, "prompts", AGS_TYPE_KEYED_LIST, ags_outbox_get_prompts);
  AGS_SIGNAL (klass, "advanced", 0);
}

static void
ags_outbox_init (AgsOutbox *self)
{
  self->prompts = ags_keyed_list_new (AGS_TYPE_OUTGOING, (AgsKeyFunc) ags_outgoing_get_id);
  self->unlisted = g_hash_table_new_full (NULL, NULL, g_object_unref, g_free);
}

AgsOutbox *
ags_outbox_new (AgsSession *session, AgsHistory *history, AgsCourier *courier,
                AgsSupervisor *supervisor, AgsStore *store)
{
  AgsOutbox *self = g_object_new (AGS_TYPE_OUTBOX, NULL);

  self->session = g_object_ref (session);
  self->history = g_object_ref (history);
  self->transcript = ags_history_get_transcript (history);
  self->courier = g_object_ref (courier);
  self->supervisor = g_object_ref (supervisor);
  self->store = g_object_ref (store);
  AGS_WATCH (self, courier, "arrived", drop);
  AGS_WATCH (self, courier, "gave-up", give_up);
  AGS_WATCH (self, courier, "ready", ags_outbox_advance);
  AGS_WATCH (self, store, "replaced", store_replaced);
  AGS_WATCH (self, supervisor, "answered", server_answered);
  return self;
}

AgsKeyedList *
ags_outbox_get_prompts (AgsOutbox *self)
{
  return self->prompts;
}

AgsOutgoing *
ags_outbox_get_next (AgsOutbox *self)
{
  AgsOutgoing *first = NULL;

  for (guint i = 0; i < ags_keyed_list_get_size (self->prompts); i++)
    {
      AgsOutgoing *prompt = ags_keyed_list_get (self->prompts, i);

      if (!ags_outgoing_goes_by_itself (prompt))
        continue;
      if (ags_outgoing_is_under_way (prompt))
        return prompt;
      if (first == NULL || (record_of (prompt)->steers && !record_of (first)->steers))
        first = prompt;
    }

  return first;
}

AgsOutgoing *
ags_outbox_get_delivered (AgsOutbox *self, AgsExecution *execution)
{
  AgsPart *first = ags_keyed_list_get (ags_execution_get_parts (execution), 0);

  if (self->delivered == NULL || find_execution (self, self->delivered) == execution)
    return self->delivered;

  /* Not every server can still say which execution it is. */
  return first != NULL && ags_part_get_record (first)->kind == AGS_PART_PROMPT
                 && g_str_equal (ags_part_get_record (first)->text,
                                 record_of (self->delivered)->text)
                 && g_strcmp0 (ags_execution_get_id (execution), record_of (self->delivered)->after)
                        != 0
             ? self->delivered
             : NULL;
}

void
ags_outbox_forget_delivered (AgsOutbox *self)
{
  if (self->delivered != NULL && record_of (self->delivered)->attachments != NULL)
    write_removal (self, self->delivered, NULL, NULL);
  g_clear_object (&self->delivered);
}

void
ags_outbox_restore (AgsOutbox *self, GPtrArray *prompts)
{
  for (guint i = prompts->len; i > 0; i--)
    {
      AgsOutgoing *prompt = prompts->pdata[i - 1];

      if (record_of (prompt)->state == AGS_OUTGOING_DELIVERED)
        {
          ags_outbox_forget_delivered (self);
          self->delivered = g_ptr_array_steal_index (prompts, i - 1);
        }
      else if (!ags_outgoing_needs_choice (prompt)
               && record_of (prompt)->state != AGS_OUTGOING_SENT)
        ags_outgoing_set_state (prompt, AGS_OUTGOING_WAITING, NULL);
    }

  ags_keyed_list_splice (self->prompts, 0, 0, prompts->pdata, prompts->len);

  /* A request of the run before may still be on its way to the server. */
  if (ags_outbox_get_next (self) != NULL && record_of (ags_outbox_get_next (self))->in_doubt)
    ags_courier_let_doubt_settle (self->courier);
}

void
ags_outbox_advance (AgsOutbox *self)
{
  AgsSubscription *link = ags_courier_get_link (self->courier);
  AgsOutgoing *next;

  if (link == NULL || ags_keyed_list_get_size (self->prompts) == 0)
    return;

  drop_arrived (self);
  label_waiting (self, link);
  next = ags_outbox_get_next (self);
  if (next != NULL)
    ags_courier_carry (self->courier, next, is_behind_a_turn (self, next));

  g_signal_emit_by_name (self, "advanced");
}

gboolean
ags_outbox_add (AgsOutbox *self, const char *text, GVariant *options, GVariant *attachments,
                gboolean steers, AgsWrite *write, GError **error)
{
  g_autofree char *id = ags_backend_new_prompt_id (ags_supervisor_get_backend (self->supervisor));
  g_autoptr (AgsOutgoing) prompt = ags_outgoing_new (&(AgsOutgoingRecord){
      .id = id,
      .text = (char *) text,
      .options = options,
      .attachments = attachments,
      .steers = steers,
      .written_at = ags_clock_get_date (ags_supervisor_get_clock (self->supervisor)),
  });
  Unlisted meanwhile;
  gboolean is_saved;

  keep_unlisted (self, prompt, FALSE);
  write_whole (self, write, prompt);
  is_saved = ags_write_commit_finish (self->store,
                                      AGS_AWAIT (ags_write_commit_once, write, self->store), error);
  meanwhile = get_unlisted (self, prompt);
  g_hash_table_remove (self->unlisted, prompt);
  if (!is_saved)
    return FALSE;

  if (meanwhile.is_stopped)
    ags_outgoing_set_state (prompt, AGS_OUTGOING_HELD, NULL);
  if (meanwhile.is_stopped || meanwhile.is_changed)
    ags_write_commit_outgoing (self->session, prompt, self->store);
  ags_keyed_list_append (self->prompts, prompt);
  ags_outbox_advance (self);
  return TRUE;
}

AgsOutgoing *
ags_outbox_reserve (AgsOutbox *self, const char *text, GVariant *options, AgsOutgoingState state)
{
  g_autofree char *id = ags_backend_new_prompt_id (ags_supervisor_get_backend (self->supervisor));
  AgsOutgoing *prompt = ags_outgoing_new (&(AgsOutgoingRecord){
      .id = id,
      .text = (char *) text,
      .options = options,
      .state = state,
      .written_at = ags_clock_get_date (ags_supervisor_get_clock (self->supervisor)),
  });

  keep_unlisted (self, prompt, TRUE);
  ags_write_commit_outgoing (self->session, prompt, self->store);
  return prompt;
}

void
ags_outbox_end_reservation (AgsOutbox *self, AgsOutgoing *prompt, AgsReservationEnd end)
{
  if (end == AGS_RESERVATION_SEND && get_unlisted (self, prompt).is_stopped)
    end = AGS_RESERVATION_SHOW;

  /* The conversation must not look finished before the prompt is on its way. */
  if (end == AGS_RESERVATION_SEND)
    {
      hold_all (self);
      ags_keyed_list_append (self->prompts, prompt);
      ags_outbox_resend (self, prompt);
    }

  g_hash_table_remove (self->unlisted, prompt);
  if (end == AGS_RESERVATION_SHOW)
    ags_keyed_list_append (self->prompts, prompt);
  else if (end == AGS_RESERVATION_DROP)
    write_removal (self, prompt, NULL, NULL);
}

gboolean
ags_outbox_is_adding (AgsOutbox *self)
{
  return g_hash_table_size (self->unlisted) > 0;
}

void
ags_outbox_resend (AgsOutbox *self, AgsOutgoing *prompt)
{
  if (!holds (self, prompt) || !ags_outgoing_needs_choice (prompt))
    return;

  if (record_of (prompt)->state == AGS_OUTGOING_UNASKED)
    ags_outgoing_set_option (prompt, AGS_OPTION_CONSENT, record_of (prompt)->problem);
  ags_outgoing_set_written_at (prompt,
                               ags_clock_get_date (ags_supervisor_get_clock (self->supervisor)));
  ags_outgoing_set_in_doubt (prompt, FALSE);
  ags_outgoing_set_state (prompt, AGS_OUTGOING_WAITING, NULL);
  ags_write_commit_outgoing (self->session, prompt, self->store);
  ags_outbox_advance (self);
}

static gboolean
change_option (AgsOutgoing *prompt, const char *key, const char *from, const char *to)
{
  return record_of (prompt)->state != AGS_OUTGOING_LEAVING
         && g_strcmp0 (ags_get_chosen (record_of (prompt)->options, key), from) == 0
         && ags_outgoing_set_option (prompt, key, to);
}

void
ags_outbox_change_option (AgsOutbox *self, const char *key, const char *from, const char *to)
{
  GHashTableIter iter;
  AgsOutgoing *prompt;
  Unlisted *unlisted;

  for (guint i = 0; (prompt = ags_keyed_list_get (self->prompts, i)) != NULL; i++)
    if (change_option (prompt, key, from, to))
      ags_write_commit_outgoing (self->session, prompt, self->store);

  g_hash_table_iter_init (&iter, self->unlisted);
  while (g_hash_table_iter_next (&iter, (gpointer *) &prompt, (gpointer *) &unlisted))
    {
      if (!change_option (prompt, key, from, to))
        continue;

      /* A second write must not save a prompt whose first one fails. */
      if (unlisted->is_reserved)
        ags_write_commit_outgoing (self->session, prompt, self->store);
      else
        unlisted->is_changed = TRUE;
    }
}

void
ags_outbox_steer (AgsOutbox *self, AgsOutgoing *prompt)
{
  if (!holds (self, prompt) || record_of (prompt)->state != AGS_OUTGOING_QUEUED)
    return;

  ags_outgoing_set_steers (prompt, TRUE);
  ags_write_commit_outgoing (self->session, prompt, self->store);
  ags_outbox_advance (self);
}

void
ags_outbox_remove (AgsOutbox *self, AgsOutgoing *prompt)
{
  GTask *task;

  if (!holds (self, prompt)
      || !(ags_outgoing_needs_choice (prompt) || ags_outgoing_can_withdraw (prompt)))
    return;

  task = g_task_new (self, NULL, NULL, NULL);
  g_task_set_source_tag (task, ags_outbox_remove);
  g_task_set_task_data (task, g_object_ref (prompt), g_object_unref);
  let_go (self, prompt);
  write_removal (self, prompt, removed, task);
  ags_outgoing_set_state (prompt, AGS_OUTGOING_LEAVING, NULL);
  ags_outbox_advance (self);
}

void
ags_outbox_note_own_stop (AgsOutbox *self)
{
  AgsExecution *live = ags_transcript_get_live (self->transcript);

  if (live == NULL)
    return;

  ags_set_string (&self->stopped, ags_execution_get_id (live));
  hold_all (self);
  ags_outbox_advance (self);
}

void
ags_outbox_note_stop (AgsOutbox *self)
{
  GHashTableIter iter;
  Unlisted *unlisted;

  g_hash_table_iter_init (&iter, self->unlisted);
  while (g_hash_table_iter_next (&iter, NULL, (gpointer *) &unlisted))
    unlisted->is_stopped = TRUE;

  ags_outbox_note_own_stop (self);
}
