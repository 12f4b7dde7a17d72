/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-conversation-private.h"

#include "net/ags-error.h"
#include "sync/ags-local-server.h"
#include "sync/link/ags-timing.h"

G_DEFINE_FINAL_TYPE (AgsConversation, ags_conversation, G_TYPE_OBJECT)

enum
{
  CHANGED,
  PROBLEM,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static gboolean
has_ended (AgsConversation *self)
{
  return g_cancellable_is_cancelled (self->cancellable);
}

static gboolean
is_empty (AgsConversation *self)
{
  return ags_keyed_list_get_size (ags_transcript_get_executions (self->transcript)) == 0;
}

static void
emit_changed (AgsConversation *self)
{
  g_signal_emit (self, signals[CHANGED], 0);
}

static void
set_presence (AgsConversation *self, AgsSessionPresence presence)
{
  if (ags_session_get_presence (self->session) == presence)
    return;

  ags_session_set_presence (self->session, presence);
  ags_write_commit_session (self->session, self->store);
  ags_outbox_set_link (self->outbox, get_link (self));
}

static AgsActivity
get_activity (AgsConversation *self)
{
  AgsExecution *live = ags_transcript_get_live (self->transcript);
  AgsOutgoing *next = ags_outbox_get_next (self->outbox);
  AgsPhase phase = live != NULL ? ags_execution_get_phase (live) : AGS_PHASE_UNKNOWN;

  if (live == NULL && next == NULL)
    return AGS_ACTIVITY_IDLE;
  if (live == NULL)
    return ags_outgoing_get_record (next)->state == AGS_OUTGOING_SENT ? AGS_ACTIVITY_STARTING
                                                                      : AGS_ACTIVITY_WAITING;
  if (ags_controls_is_stopping (self->controls))
    return AGS_ACTIVITY_RUNNING;
  if (phase == AGS_PHASE_WAITING || phase == AGS_PHASE_PAUSED)
    return AGS_ACTIVITY_WAITING;

  return ags_execution_has_started (live) ? AGS_ACTIVITY_RUNNING : AGS_ACTIVITY_STARTING;
}

/* Runs after every delta, so it is cheap when nothing but text has changed. */
static void
follow_turn (AgsConversation *self)
{
  AgsStatus status = ags_transcript_get_status (self->transcript);

  ags_subscription_set_holding (self->subscription,
                                ags_transcript_get_live (self->transcript) != NULL
                                    ? AGS_HOLDS_LIVE_EXECUTION
                                : is_empty (self) ? AGS_HOLDS_NOTHING
                                                  : AGS_HOLDS_HISTORY);
  ags_subscription_set_activity (self->subscription, get_activity (self));
  if (status == self->turn_status)
    return;

  /* Where the list is polled, it has not seen the title or the time that this turn changed. */
  if (self->turn_status == AGS_STATUS_WORKING && ags_transcript_get_live (self->transcript) == NULL
      && ags_subscription_get_state (self->list) == AGS_SUBSCRIPTION_UNSUPPORTED)
    ags_subscription_wake (self->list);

  self->turn_status = status;
  emit_changed (self);
}

static void
advance (AgsConversation *self)
{
  if (!self->restored || has_ended (self))
    return;

  if (ags_permissions_follow_turn (self->permissions))
    ags_conversation_doubt_setup (self);
  if (ags_subscription_is_caught_up (self->subscription))
    ags_permissions_apply_grants (self->permissions);
  ags_outbox_advance (self->outbox);
  follow_turn (self);
}

/* No word of its end can come any more. */
static void
interrupt_turn (AgsConversation *self)
{
  AgsExecution *live = ags_transcript_get_live (self->transcript);
  g_autoptr (AgsBatch) batch = NULL;

  if (live == NULL)
    return;

  batch = ags_batch_new (AGS_BATCH_LIVE);
  ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = ags_execution_get_id (live),
                                                         .phase = AGS_PHASE_INTERRUPTED });
  ags_history_apply (self->history, batch);
}

static void
note_gone (AgsConversation *self)
{
  /* Some servers forget a session that never had a prompt. Making it again loses nothing. */
  if (is_empty (self) && !self->recreated && (self->loaded || ags_outbox_get_next (self->outbox)))
    {
      self->recreated = TRUE;
      set_presence (self, AGS_SESSION_NOT_CREATED);
      ags_subscription_set_cursor (self->subscription, NULL);
      ags_subscription_stop (self->subscription);
    }
  else
    {
      set_presence (self, AGS_SESSION_GONE);
      interrupt_turn (self);
    }
}

static void
link_changed (AgsConversation *self, AgsSubscription *link)
{
  if (link != get_link (self) || has_ended (self))
    return;

  if (link == self->subscription
      && g_error_matches (ags_subscription_get_error (link), AGS_ERROR, AGS_ERROR_GONE))
    note_gone (self);

  advance (self);
  ags_conversation_ask (self);
  emit_changed (self);
}

static void
link_caught_up (AgsConversation *self, AgsSubscription *link)
{
  if (link != get_link (self) || has_ended (self))
    return;

  self->setup_asked &= self->setup != NULL;
  self->usage_asked &= self->usage != NULL;
  if (link != self->subscription)
    return;

  self->loaded = TRUE;
  self->recreated = FALSE;
  set_presence (self, AGS_SESSION_ON_SERVER);
}

void
ags_conversation_update_session (AgsConversation *self, const AgsSessionRecord *record)
{
  const AgsSessionRecord *known = ags_session_get_record (self->session);

  if (!g_str_equal (record->id, known->id))
    return;

  if (record->model != NULL && g_strcmp0 (record->model, known->model) != 0)
    self->setup_asked = FALSE;
  if (ags_session_update (self->session, record))
    ags_write_commit_session (self->session, self->store);
}

static gboolean
apply_batch (AgsBatch *batch, gpointer user_data)
{
  AgsConversation *self = user_data;
  gboolean changed = ags_history_apply (self->history, batch);

  for (guint i = 0; i < batch->changes->len; i++)
    if (ags_batch_get_change (batch, i)->kind == AGS_CHANGE_PUT_SESSION)
      ags_conversation_update_session (self, &ags_batch_get_change (batch, i)->session);

  if (batch->changes_setup)
    ags_conversation_doubt_setup (self);
  advance (self);
  ags_conversation_ask (self);
  return changed;
}

static void
session_created (AgsConversation *self)
{
  set_presence (self, AGS_SESSION_ON_SERVER);
  self->loaded = TRUE;
  ags_subscription_start (self->subscription);
}

void
ags_conversation_move_on (AgsConversation *self)
{
  advance (self);
  ags_conversation_ask (self);
  emit_changed (self);
}

static void
outbox_changed (AgsConversation *self)
{
  follow_turn (self);
  if (self->n_viewers == 0)
    emit_changed (self);
}

static void
pass_on_problem (AgsConversation *self, const char *message)
{
  g_signal_emit (self, signals[PROBLEM], 0, message);
}

static void
stored_session_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsConversation *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsStoredSession) stored = ags_store_run_finish (AGS_STORE (source), result, &error);
  gboolean has_early_attachments;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  /* Going on without it would write over the draft, and send out of turn. */
  if (stored == NULL)
    {
      pass_on_problem (self, error->message);
      ags_timer_start (&self->restore_timer, AGS_POLL_INTERVAL);
      return;
    }

  has_early_attachments = self->attachments->len > 0;
  ags_history_restore (self->history, stored);
  ags_conversation_prepend_attachments (self, stored->attachments);
  if (has_early_attachments)
    ags_conversation_save_attachments (self);
  ags_outbox_restore (self->outbox, stored->outbox);
  ags_permissions_restore (self->permissions, stored->grants);
  ags_subscription_set_cursor (self->subscription, stored->cursor);

  self->restored = TRUE;
  self->loaded = !is_empty (self);
  ags_outbox_set_link (self->outbox, get_link (self));
  if (is_created (self))
    ags_subscription_start (self->subscription);
  link_changed (self, get_link (self));
}

static void
read_stored_session (AgsConversation *self)
{
  ags_read_session_async (self->store, self->session, self->cancellable, stored_session_read, self);
}

static void
ags_conversation_finalize (GObject *object)
{
  AgsConversation *self = AGS_CONVERSATION (object);

  ags_conversation_end (self, FALSE);
  g_object_unref (self->permissions);
  g_object_unref (self->controls);
  g_object_unref (self->outbox);
  g_object_unref (self->subscription);
  g_object_unref (self->list);
  g_object_unref (self->history);
  g_object_unref (self->cancellable);
  g_object_unref (self->store);
  g_object_unref (self->supervisor);
  g_object_unref (self->session);
  g_object_unref (self->server);
  g_clear_pointer (&self->setup, ags_setup_free);
  g_clear_pointer (&self->agreed, g_variant_unref);
  g_free (self->usage);
  g_free (self->last_ended);
  g_ptr_array_unref (self->attachments);

  G_OBJECT_CLASS (ags_conversation_parent_class)->finalize (object);
}

static void
ags_conversation_class_init (AgsConversationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_conversation_finalize;

  signals[CHANGED] = g_signal_new ("changed", AGS_TYPE_CONVERSATION, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new ("draft-changed", AGS_TYPE_CONVERSATION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                G_TYPE_NONE, 0);
  signals[PROBLEM] = g_signal_new ("problem", AGS_TYPE_CONVERSATION, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ags_conversation_init (AgsConversation *self)
{
  self->cancellable = g_cancellable_new ();
  self->attachments = g_ptr_array_new_with_free_func ((GDestroyNotify) g_variant_unref);
}

static void
watch (AgsConversation *self, gpointer source, const char *signal, GCallback handler)
{
  g_signal_connect_object (source, signal, handler, self, G_CONNECT_SWAPPED);
}

AgsConversation *
ags_conversation_new (AgsServer *server, AgsSession *session, AgsSupervisor *supervisor,
                      AgsSubscription *list, AgsStore *store)
{
  AgsConversation *self = g_object_new (AGS_TYPE_CONVERSATION, NULL);
  AgsTopic topic = ags_topic_of (session);

  self->server = g_object_ref (server);
  self->session = g_object_ref (session);
  self->supervisor = g_object_ref (supervisor);
  self->list = g_object_ref (list);
  self->store = g_object_ref (store);
  self->waits_for_user = ags_local_server_waits_for_user (ags_server_get_record (server));

  self->history = ags_history_new (session, store, supervisor);
  self->transcript = ags_history_get_transcript (self->history);
  self->subscription = ags_subscription_new (supervisor, &topic, apply_batch, self);
  self->outbox = ags_outbox_new (session, self->history, supervisor, store);
  self->controls = ags_controls_new (session, self->history, self->subscription, supervisor);
  self->permissions = ags_permissions_new (session, self->history, self->controls,
                                           ags_supervisor_get_backend (supervisor), store);
  ags_timer_init (&self->setup_timer, ags_supervisor_get_clock (supervisor),
                  (AgsTimerFunc) ags_conversation_ask_again, self);

  watch (self, store, "replaced", G_CALLBACK (ags_conversation_save_attachments));
  watch (self, self->history, "changed", G_CALLBACK (emit_changed));
  watch (self, self->subscription, "changed", G_CALLBACK (link_changed));
  watch (self, self->subscription, "caught-up", G_CALLBACK (link_caught_up));
  watch (self, list, "changed", G_CALLBACK (link_changed));
  watch (self, list, "caught-up", G_CALLBACK (link_caught_up));
  watch (self, self->outbox, "changed", G_CALLBACK (outbox_changed));
  watch (self, self->outbox, "created", G_CALLBACK (session_created));
  watch (self, self->controls, "changed", G_CALLBACK (ags_conversation_move_on));
  watch (self, self->controls, "problem", G_CALLBACK (pass_on_problem));
  watch (self, self->outbox, "sending", G_CALLBACK (ags_conversation_note_sending));
  watch (self, self->permissions, "changed", G_CALLBACK (ags_conversation_move_on));
  watch (self, self->permissions, "problem", G_CALLBACK (pass_on_problem));

  ags_timer_init (&self->restore_timer, ags_supervisor_get_clock (supervisor),
                  (AgsTimerFunc) read_stored_session, self);
  read_stored_session (self);
  return self;
}

void
ags_conversation_add_viewer (AgsConversation *self)
{
  self->n_viewers++;
  ags_conversation_ask_again (self);
}

void
ags_conversation_remove_viewer (AgsConversation *self)
{
  self->n_viewers--;
}

AgsSubscription *
ags_conversation_get_subscription (AgsConversation *self)
{
  return self->subscription;
}

gboolean
ags_conversation_is_busy (AgsConversation *self)
{
  return get_activity (self) != AGS_ACTIVITY_IDLE;
}

gboolean
ags_conversation_is_finished (AgsConversation *self)
{
  gboolean is_gone = ags_session_get_presence (self->session) == AGS_SESSION_GONE;
  gboolean is_expected_to_work =
      ags_subscription_get_state (self->subscription) == AGS_SUBSCRIPTION_CONNECTING
      && ags_session_get_record (self->session)->status == AGS_STATUS_WORKING;

  return self->restored && self->n_viewers == 0 && self->n_sends == 0 && !is_expected_to_work
         && (is_gone || !ags_conversation_is_busy (self)) && ags_history_is_saved (self->history)
         && !ags_store_is_behind (self->store);
}

void
ags_conversation_wake (AgsConversation *self)
{
  /* The user may have been away signing in to a provider, or changing the model. */
  self->setup_asked = self->usage_asked = FALSE;
  ags_subscription_wake (self->subscription);
  ags_conversation_ask (self);
}

void
ags_conversation_expect_execution (AgsConversation *self)
{
  AgsSubscriptionState state = ags_subscription_get_state (self->subscription);

  if (ags_transcript_get_live (self->transcript) == NULL
      && (state == AGS_SUBSCRIPTION_COMPLETE || state == AGS_SUBSCRIPTION_UNSUPPORTED))
    ags_subscription_wake (self->subscription);
}

void
ags_conversation_end (AgsConversation *self, gboolean save)
{
  if (has_ended (self))
    return;

  g_cancellable_cancel (self->cancellable);
  ags_timer_stop (&self->setup_timer);
  ags_timer_stop (&self->restore_timer);
  ags_subscription_stop (self->subscription);
  ags_outbox_set_link (self->outbox, NULL);
  ags_history_close (self->history, save);
}

AgsServer *
ags_conversation_get_server (AgsConversation *self)
{
  return self->server;
}

AgsSession *
ags_conversation_get_session (AgsConversation *self)
{
  return self->session;
}

AgsTranscript *
ags_conversation_get_transcript (AgsConversation *self)
{
  return self->transcript;
}

AgsKeyedList *
ags_conversation_get_outbox (AgsConversation *self)
{
  return ags_outbox_get_prompts (self->outbox);
}

gboolean
ags_conversation_offers (AgsConversation *self, AgsCapabilities capability)
{
  AgsBackend *backend = ags_supervisor_get_backend (self->supervisor);

  return ags_backend_can (backend, capability);
}

gboolean
ags_conversation_is_restored (AgsConversation *self)
{
  return self->restored;
}

gboolean
ags_conversation_is_loaded (AgsConversation *self)
{
  return self->restored && (self->loaded || !is_created (self) || !is_empty (self));
}

gboolean
ags_conversation_is_current (AgsConversation *self)
{
  return ags_subscription_is_current (get_link (self));
}

const AgsNotice *
ags_conversation_get_notice (AgsConversation *self)
{
  ags_subscription_get_notice (get_link (self), &self->notice);
  if (self->notice.kind != AGS_NOTICE_GAVE_UP && self->waits_for_user
      && !ags_supervisor_is_connected (self->supervisor))
    self->notice = (AgsNotice){ AGS_NOTICE_NEEDS_COMMAND };
  return &self->notice;
}

AgsFeed
ags_conversation_get_feed (AgsConversation *self)
{
  switch (ags_subscription_get_state (self->subscription))
    {
    case AGS_SUBSCRIPTION_UNSUPPORTED:
      return AGS_FEED_POLLED;
    case AGS_SUBSCRIPTION_FAILED:
      return AGS_FEED_FAILED;
    case AGS_SUBSCRIPTION_CONNECTING:
      return AGS_FEED_LOADING;
    default:
      return AGS_FEED_LIVE;
    }
}

gint64
ags_conversation_get_time (AgsConversation *self)
{
  return ags_clock_get_date (ags_supervisor_get_clock (self->supervisor))
         + ags_backend_get_clock_offset (ags_supervisor_get_backend (self->supervisor));
}

AgsExecution *
ags_conversation_find_execution (AgsConversation *self, const char *id)
{
  AgsExecution *found =
      ags_keyed_list_lookup (ags_transcript_get_executions (self->transcript), id);

  if (found != NULL || self->stretch == NULL)
    return found;

  return ags_keyed_list_lookup (ags_history_get_turns (self->stretch), id);
}

void
ags_conversation_load_older (AgsConversation *self)
{
  ags_history_load_older (self->history);
}

const char *
ags_conversation_get_older_problem (AgsConversation *self)
{
  return ags_history_get_older_problem (self->history);
}
