/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-history.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "store/ags-search.h"
#include "store/ags-write.h"
#include "sync/link/ags-timing.h"

/* Describing much more than this to the store at once would delay a frame. */
#define MANY_CHANGES 500

struct _AgsHistory
{
  GObject parent_instance;

  AgsSession *session;
  AgsStore *store;
  AgsSupervisor *supervisor;
  GCancellable *cancellable;

  AgsTranscript *transcript;
  AgsUnsaved *unsaved;
  gboolean is_split_off;
  char *cursor;
  char *draft;
  GVariant *options;

  gboolean transcript_unsaved;
  gboolean draft_unsaved; /* or the options */
  guint n_unsaved_changes;
  guint n_writes;
  GQueue unreceipted;  /* AgsBatch, of those that want a receipt */
  guint n_being_saved; /* the first so many are in writes that are under way */
  AgsTimer save_timer;
  gboolean has_heard; /* from the server */
  gint64 held_until;

  AgsExecution *paging_before; /* while a page is on its way */
  char *older_problem;
};

G_DEFINE_FINAL_TYPE (AgsHistory, ags_history, G_TYPE_OBJECT)

static guint written_signal;

static void
save_soon (AgsHistory *self)
{
  if (!ags_timer_is_running (&self->save_timer))
    ags_timer_start (&self->save_timer, AGS_SAVE_DELAY);
}

/* So that a search can tell which sessions have gone on without us. */
static void
note_current (AgsHistory *self)
{
  gint64 updated_at = ags_session_get_record (self->session)->updated_at;

  if (!self->has_heard || self->held_until == updated_at || !ags_history_is_saved (self)
      || g_cancellable_is_cancelled (self->cancellable))
    return;

  self->held_until = updated_at;
  ags_search_note_current (self->store, self->session);
}

static void
give_receipts (AgsHistory *self)
{
  for (; self->n_writes == 0 && self->n_being_saved > 0; self->n_being_saved--)
    {
      g_autoptr (AgsBatch) batch = g_queue_pop_head (&self->unreceipted);

      batch->is_saved = TRUE;
    }
}

static void
saved (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsHistory *self = user_data;
  g_autoptr (GError) error = NULL;

  ags_write_commit_finish (AGS_STORE (source), result, &error);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  self->n_writes--;
  if (error != NULL)
    self->n_being_saved = 0;
  give_receipts (self);

  if (error != NULL)
    {
      ags_unsaved_add_all (self->unsaved);
      self->transcript_unsaved = self->draft_unsaved = TRUE;
      ags_timer_start (&self->save_timer, AGS_POLL_INTERVAL);
    }
  else if (self->n_writes == 0 && !ags_timer_is_running (&self->save_timer))
    ags_history_save (self);

  note_current (self);
  g_signal_emit (self, written_signal, 0);
}

static void
save_timer_fired (gpointer user_data)
{
  AgsHistory *self = user_data;

  /* While the store is behind, changes add up here rather than pile up there. */
  if (self->n_writes == 0)
    ags_history_save (self);
}

static void
store_replaced (AgsHistory *self)
{
  ags_unsaved_add_all (self->unsaved);
  self->transcript_unsaved = self->draft_unsaved = TRUE;
  save_soon (self);
}

/* For taking in what the server says. */
static AgsTranscript *
prepare_transcript (AgsHistory *self)
{
  const AgsTraits *traits = ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor));

  ags_transcript_set_is_record (self->transcript,
                                traits->keeps_no_history
                                    || ags_session_get_marks (self->session).is_inherited);
  return self->transcript;
}

/* A snapshot may have moved the window while the page was on its way. */
static gboolean
page_still_fits (AgsHistory *self)
{
  return ags_transcript_get_has_older (self->transcript)
         && ags_keyed_list_get (ags_history_get_turns (self), 0) == self->paging_before;
}

/* @page is what the server gave, if it was asked. */
static void
take_older (AgsHistory *self, AgsBatch *page, AgsStoredSession *stored, GError **error)
{
  if (page != NULL)
    {
      ags_history_save (self);
      ags_transcript_prepend_page (prepare_transcript (self), page,
                                   stored ? stored->executions : NULL);
      self->transcript_unsaved = TRUE;
      ags_history_save (self);
      g_clear_error (error);
    }
  else if (stored != NULL && stored->executions->len == 0
           && ags_transcript_get_older (self->transcript) != NULL)
    g_set_error_literal (error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                         _ ("The agent no longer has this session."));
  else if (stored != NULL)
    ags_transcript_prepend_stored (self->transcript, stored->executions, stored->more);
}

static void
load_older (gpointer data)
{
  AgsHistory *self = data;
  AgsStore *store = self->store;
  AgsTopic topic = ags_topic_of (self->session);
  const char *older = ags_transcript_get_older (self->transcript);
  g_autoptr (AgsBatch) page = NULL;
  g_autoptr (AgsStoredSession) stored = NULL;
  g_autoptr (GError) error = NULL;

  /* No server will fill the holes of a session that is gone, so we read on across them. */
  if (older != NULL && ags_session_get_presence (self->session) != AGS_SESSION_GONE)
    page = ags_backend_fetch (ags_supervisor_get_backend (self->supervisor), &topic, older, &error);
  else
    stored = ags_store_run_finish (store,
                                   AGS_AWAIT (ags_read_older_async, store, self->session,
                                              ags_execution_get_position (self->paging_before)),
                                   &error);

  if (page != NULL && !ags_fiber_is_cancelled ())
    stored = ags_store_run_finish (
        store, AGS_AWAIT (ags_read_copies_async, store, self->session, page), &error);
  if (ags_fiber_is_cancelled ())
    return;

  if (page_still_fits (self))
    take_older (self, page, stored, &error);

  AGS_NOTIFY_ON_RETURN (self);
  g_clear_object (&self->paging_before);
  ags_set_string (&self->older_problem, error != NULL ? error->message : NULL);
}

/* Puts the oldest @n turns of @source before ours. */
static void
prepend_from (AgsHistory *self, AgsHistory *source, guint n)
{
  g_autoptr (GPtrArray) turns = g_ptr_array_sized_new (n);

  for (guint i = 0; i < n; i++)
    g_ptr_array_add (turns, ags_keyed_list_get (ags_history_get_turns (source), i));
  ags_transcript_prepend_stored (self->transcript, turns,
                                 ags_transcript_get_has_older (source->transcript));
}

static gboolean
holds (AgsHistory *self, AgsExecution *turn)
{
  return ags_keyed_list_lookup (ags_history_get_turns (self), ags_execution_get_id (turn)) != NULL;
}

static void
ags_history_finalize (GObject *object)
{
  AgsHistory *self = AGS_HISTORY (object);

  g_cancellable_cancel (self->cancellable);
  ags_timer_stop (&self->save_timer);
  g_object_unref (self->cancellable);
  g_object_unref (self->session);
  g_object_unref (self->store);
  g_object_unref (self->supervisor);
  ags_unsaved_free (self->unsaved);
  g_object_unref (self->transcript);
  g_clear_object (&self->paging_before);
  g_queue_clear_full (&self->unreceipted, (GDestroyNotify) ags_batch_unref);
  g_free (self->cursor);
  g_free (self->draft);
  g_clear_pointer (&self->options, g_variant_unref);
  g_free (self->older_problem);

  G_OBJECT_CLASS (ags_history_parent_class)->finalize (object);
}

static void
ags_history_class_init (AgsHistoryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_history_finalize;

  AGS_PROPERTY (klass, "loading-older", G_TYPE_BOOLEAN, ags_history_is_loading_older);
  AGS_PROPERTY (klass, "older-problem", G_TYPE_STRING, ags_history_get_older_problem);
  written_signal = AGS_SIGNAL (klass, "written", 0);
}

static void
ags_history_init (AgsHistory *self)
{
  self->cancellable = g_cancellable_new ();
  self->transcript = ags_transcript_new ();
  self->unsaved = ags_unsaved_new (self->transcript);
  self->draft = g_strdup ("");
  self->held_until = -1;
}

AgsHistory *
ags_history_new (AgsSession *session, AgsStore *store, AgsSupervisor *supervisor)
{
  AgsHistory *self = g_object_new (AGS_TYPE_HISTORY, NULL);

  self->session = g_object_ref (session);
  self->store = g_object_ref (store);
  self->supervisor = g_object_ref (supervisor);
  ags_timer_init (&self->save_timer, ags_supervisor_get_clock (supervisor), save_timer_fired, self);
  AGS_WATCH (self, store, "replaced", store_replaced);
  AGS_WATCH (self, session, "notify::updated-at", note_current);
  return self;
}

AgsTranscript *
ags_history_get_transcript (AgsHistory *self)
{
  return self->transcript;
}

AgsKeyedList *
ags_history_get_turns (AgsHistory *self)
{
  return ags_transcript_get_executions (self->transcript);
}

void
ags_history_restore (AgsHistory *self, AgsStoredSession *stored)
{
  /* What was typed during the read goes after what was typed before it. */
  char *draft = g_strconcat (stored->draft != NULL ? stored->draft : "", self->draft, NULL);

  g_free (self->draft);
  self->draft = draft;
  if (self->options == NULL)
    self->options = g_steal_pointer (&stored->options);
  ags_set_string (&self->cursor, stored->cursor);
  ags_transcript_prepend_stored (self->transcript, stored->executions, stored->more);
}

static gboolean
ends_a_turn (AgsBatch *batch)
{
  for (guint i = 0; i < batch->changes->len; i++)
    if (ags_batch_get_change (batch, i)->kind == AGS_CHANGE_PUT_EXECUTION
        && ags_phase_is_terminal (ags_batch_get_change (batch, i)->execution.phase))
      return TRUE;

  return FALSE;
}

gboolean
ags_history_apply (AgsHistory *self, AgsBatch *batch)
{
  gboolean changed = ags_transcript_apply (prepare_transcript (self), batch);
  gboolean moved = batch->cursor != NULL && ags_set_string (&self->cursor, batch->cursor);

  if (batch->wants_receipt)
    g_queue_push_tail (&self->unreceipted, ags_batch_ref (batch));
  if (changed || moved || batch->wants_receipt)
    {
      self->transcript_unsaved = TRUE;
      self->n_unsaved_changes += batch->changes->len;
      save_soon (self);
    }
  /* Where we are the record, nobody could tell later how that turn ended. */
  if ((self->n_unsaved_changes >= MANY_CHANGES && self->n_writes == 0)
      || (ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor))->keeps_no_history
          && ends_a_turn (batch)))
    ags_history_save (self);

  self->has_heard = TRUE;
  note_current (self);
  return changed;
}

const char *
ags_history_get_draft (AgsHistory *self)
{
  return self->draft;
}

void
ags_history_set_draft (AgsHistory *self, const char *draft)
{
  if (!ags_set_string (&self->draft, draft != NULL ? draft : ""))
    return;

  ags_session_set_has_draft (self->session, *self->draft != '\0');
  self->draft_unsaved = TRUE;
  save_soon (self);
}

GVariant *
ags_history_get_options (AgsHistory *self)
{
  return self->options;
}

void
ags_history_set_option (AgsHistory *self, const char *key, const char *value)
{
  if (!ags_set_chosen (&self->options, key, value))
    return;

  self->draft_unsaved = TRUE;
  save_soon (self);
}

void
ags_history_load_older (AgsHistory *self)
{
  AgsExecution *first = ags_keyed_list_get (ags_history_get_turns (self), 0);

  if (self->paging_before != NULL || first == NULL
      || !ags_transcript_get_has_older (self->transcript))
    return;

  AGS_NOTIFY_ON_RETURN (self);
  self->paging_before = g_object_ref (first);
  g_clear_pointer (&self->older_problem, g_free);
  ags_fiber_start (self->cancellable, load_older, self);
}

gboolean
ags_history_is_loading_older (AgsHistory *self)
{
  return self->paging_before != NULL;
}

const char *
ags_history_get_older_problem (AgsHistory *self)
{
  return self->older_problem;
}

gboolean
ags_history_can_forget (AgsHistory *self)
{
  return !self->transcript_unsaved && self->n_writes == 0;
}

void
ags_history_forget_oldest (AgsHistory *self, guint n)
{
  AGS_NOTIFY_ON_RETURN (self);

  if (n == 0 || !ags_history_can_forget (self))
    return;

  g_clear_pointer (&self->older_problem, g_free);
  ags_transcript_forget (self->transcript, 0, n);
}

void
ags_history_forget_newest (AgsHistory *self, guint n)
{
  if (ags_history_can_forget (self))
    ags_transcript_forget (self->transcript,
                           ags_keyed_list_get_size (ags_history_get_turns (self)) - n, n);
}

AgsHistory *
ags_history_split (AgsHistory *self, guint n)
{
  AgsHistory *stretch = ags_history_new (self->session, self->store, self->supervisor);

  stretch->is_split_off = TRUE;
  g_signal_connect_object (self->cancellable, "cancelled", G_CALLBACK (g_cancellable_cancel),
                           stretch->cancellable, G_CONNECT_SWAPPED);
  prepend_from (stretch, self, n);
  ags_history_forget_oldest (self, n);
  return stretch;
}

gboolean
ags_history_join (AgsHistory *self, AgsHistory *stretch)
{
  guint n_turns = ags_keyed_list_get_size (ags_history_get_turns (stretch));
  guint n_older = 0;

  while (n_older < n_turns
         && !holds (self, ags_keyed_list_get (ags_history_get_turns (stretch), n_older)))
    n_older++;
  if (n_older == n_turns)
    return FALSE;

  if (n_older > 0)
    prepend_from (self, stretch, n_older);
  /* It will not be there to write again if a write fails. */
  if (!ags_history_can_forget (stretch))
    {
      ags_unsaved_add_all (self->unsaved);
      self->transcript_unsaved = TRUE;
      save_soon (self);
    }
  return TRUE;
}

gboolean
ags_history_is_writing (AgsHistory *self)
{
  return self->n_writes > 0;
}

gboolean
ags_history_is_saved (AgsHistory *self)
{
  return !self->transcript_unsaved && !self->draft_unsaved && self->n_writes == 0;
}

void
ags_history_save (AgsHistory *self)
{
  AgsWrite *write;

  ags_timer_stop (&self->save_timer);
  if (g_cancellable_is_cancelled (self->cancellable)
      || (!self->transcript_unsaved && !self->draft_unsaved))
    return;

  write = ags_write_new ();
  ags_write_session (write, self->session);
  if (self->draft_unsaved && !self->is_split_off)
    {
      ags_write_draft (write, self->session, self->draft);
      ags_write_options (write, self->session, self->options);
    }
  if (self->is_split_off)
    ags_write_executions (write, self->session, self->unsaved);
  else if (self->transcript_unsaved)
    ags_write_transcript (write, self->session, self->unsaved, self->cursor);

  if (self->n_being_saved < self->unreceipted.length)
    ags_write_make_durable (write);
  self->n_being_saved = self->unreceipted.length;

  self->transcript_unsaved = self->draft_unsaved = FALSE;
  self->n_unsaved_changes = 0;
  self->n_writes++;
  ags_write_commit (write, self->store, self->cancellable, saved, self);
}

void
ags_history_close (AgsHistory *self, gboolean save)
{
  if (save)
    ags_history_save (self);
  g_cancellable_cancel (self->cancellable);
}
