/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/conversation/ags-conversation.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "sync/conversation/ags-notebook.h"
#include "sync/conversation/ags-reasons.h"
#include "sync/link/ags-timing.h"

#define MAX_PROMPT_MIB 1

struct _AgsConversation
{
  GObject parent_instance;

  AgsServer *server;
  AgsSession *session;
  AgsSupervisor *supervisor;
  AgsSubscription *list;
  AgsStore *store;
  GCancellable *cancellable;
  gboolean needs_command;

  AgsHistory *history;
  AgsTranscript *transcript; /* the history's */
  AgsHistory *stretch;       /* weak */
  AgsSubscription *subscription;
  AgsDraft *draft;
  AgsCourier *courier;
  AgsOutbox *outbox;
  AgsControls *controls;
  AgsPermissions *permissions;
  AgsAgentSetup *setup;
  AgsReasons *reasons;
  AgsResumer *resumer;
  AgsWorkplace *workplace;
  AgsCheckpoints *checkpoints;
  AgsNotebook *notebook;

  guint n_viewers;
  gboolean restored;
  AgsTimer restore_timer;
  gboolean loaded;
  gboolean recreated;
  AgsStatus turn_status;
  AgsActivity activity;
  AgsNotice notice;
  char *notified_notice; /* all that it said */
};

typedef struct
{
  const char *text;
  gboolean steers;
} Prompt;

G_DEFINE_FINAL_TYPE (AgsConversation, ags_conversation, G_TYPE_OBJECT)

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

static gboolean
is_created (AgsConversation *self)
{
  return ags_session_get_presence (self->session) != AGS_SESSION_NOT_CREATED;
}

static AgsSubscription *
get_link (AgsConversation *self)
{
  return is_created (self) ? self->subscription : self->list;
}

static AgsExecution *
get_live (AgsConversation *self)
{
  return ags_transcript_get_live (self->transcript);
}

static AgsStatus
get_status (AgsConversation *self)
{
  return ags_transcript_get_status (self->transcript);
}

static AgsCapabilities
get_capabilities (AgsConversation *self)
{
  return ags_backend_get_traits (ags_supervisor_get_backend (self->supervisor))->capabilities;
}

static gboolean
can_resend (AgsConversation *self)
{
  return ags_session_get_presence (self->session) != AGS_SESSION_GONE;
}

/* Whether a prompt or an attachment is on its way to the disk. */
static gboolean
is_taking_in (AgsConversation *self)
{
  return ags_outbox_is_adding (self->outbox) || ags_draft_is_reading (self->draft);
}

/* Never for a mere delta. */
static void
notify_changes (AgsConversation *self)
{
  const AgsNotice *notice = ags_conversation_get_notice (self);
  g_autofree char *words =
      g_strdup_printf ("%u %u %" G_GINT64_FORMAT " %s\n%s", notice->kind, notice->attempt,
                       notice->retry_at, notice->cause ?: "", notice->advice ?: "");

  if (ags_set_string (&self->notified_notice, words))
    g_object_notify (G_OBJECT (self), "notice");
  ags_notify_changes (self->draft);
  ags_notify_changes (self->controls);
  ags_notify_changes (self->permissions);
  ags_notify_changes (self->setup);
  ags_resumer_follow (self->resumer);
  ags_notify_changes (self);

  if (get_status (self) == AGS_STATUS_NEEDS_YOU)
    g_signal_emit_by_name (self, "needs-user");
  if (ags_conversation_is_finished (self))
    g_signal_emit_by_name (self, "finished");
}

static void
set_presence (AgsConversation *self, AgsSessionPresence presence)
{
  if (ags_session_get_presence (self->session) == presence)
    return;

  ags_session_set_presence (self->session, presence);
  ags_write_commit_session (self->session, self->store);
  ags_courier_set_link (self->courier, get_link (self));
}

static AgsActivity
get_activity (AgsConversation *self)
{
  AgsExecution *live = get_live (self);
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
  AgsStatus status = get_status (self);
  AgsActivity activity = get_activity (self);

  ags_subscription_set_holding (self->subscription, get_live (self) != NULL
                                                        ? AGS_HOLDS_LIVE_EXECUTION
                                                    : is_empty (self) ? AGS_HOLDS_NOTHING
                                                                      : AGS_HOLDS_HISTORY);
  ags_subscription_set_activity (self->subscription, activity);
  ags_checkpoints_follow (
      self->checkpoints, ags_conversation_is_current (self),
      activity == AGS_ACTIVITY_STARTING || ags_courier_get_in_hand (self->courier) != NULL
          || (ags_outbox_get_next (self->outbox) != NULL
              && ags_outgoing_is_under_way (ags_outbox_get_next (self->outbox))));
  if (status == self->turn_status && activity == self->activity)
    return;

  /* Where the list is polled, it has not seen the title or the time that this turn changed. */
  if (self->turn_status == AGS_STATUS_WORKING && get_live (self) == NULL
      && ags_subscription_get_state (self->list) == AGS_SUBSCRIPTION_UNSUPPORTED)
    ags_subscription_wake (self->list);

  self->turn_status = status;
  self->activity = activity;
  notify_changes (self);
}

static void
advance (AgsConversation *self)
{
  if (!self->restored || has_ended (self))
    return;

  if (ags_permissions_follow_turn (self->permissions))
    ags_agent_setup_doubt (self->setup);
  if (ags_subscription_is_caught_up (self->subscription))
    ags_permissions_apply_grants (self->permissions);
  ags_outbox_advance (self->outbox);
  follow_turn (self);
}

static void
move_on (AgsConversation *self)
{
  advance (self);
  ags_agent_setup_ask (self->setup);
  notify_changes (self);
}

/* No word of its end can come any more. */
static void
interrupt_turn (AgsConversation *self)
{
  AgsExecution *live = get_live (self);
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

  move_on (self);
  g_signal_emit_by_name (self, "link-changed");
}

static void
link_caught_up (AgsConversation *self, AgsSubscription *link)
{
  if (link != get_link (self) || has_ended (self))
    return;

  ags_agent_setup_expire_failures (self->setup);
  if (self->n_viewers > 0)
    ags_workplace_refresh (self->workplace);
  if (link != self->subscription)
    return;

  self->loaded = TRUE;
  self->recreated = FALSE;
  set_presence (self, AGS_SESSION_ON_SERVER);
}

static void
update_session (AgsConversation *self, const AgsSessionRecord *record)
{
  const AgsSessionRecord *known = ags_session_get_record (self->session);

  if (!g_str_equal (record->id, known->id))
    return;

  if (record->model != NULL && g_strcmp0 (record->model, known->model) != 0)
    ags_agent_setup_doubt (self->setup);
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
      update_session (self, &ags_batch_get_change (batch, i)->session);

  if (batch->changes_setup)
    ags_agent_setup_doubt (self->setup);
  advance (self);
  ags_agent_setup_ask (self->setup);
  return changed;
}

static void
subscribe (AgsConversation *self)
{
  AgsTopic topic = ags_topic_of (self->session);

  self->subscription = ags_subscription_new (self->supervisor, &topic, apply_batch, self);
  ags_controls_set_subscription (self->controls, self->subscription);
  AGS_WATCH (self, self->subscription, "changed", link_changed);
  AGS_WATCH (self, self->subscription, "caught-up", link_caught_up);
}

static void
session_created (AgsConversation *self, const char *id)
{
  if (!g_str_equal (id, ags_session_get_id (self->session)))
    g_signal_emit_by_name (self, "named", id);

  set_presence (self, AGS_SESSION_ON_SERVER);
  self->loaded = TRUE;
  ags_subscription_start (self->subscription);
}

static void
pass_on_problem (AgsConversation *self, const char *message)
{
  g_signal_emit_by_name (self, "problem", message);
}

static void
stored_session_read (GObject *source, GAsyncResult *result, gpointer user_data)
{
  AgsConversation *self = user_data;
  g_autoptr (GError) error = NULL;
  g_autoptr (AgsStoredSession) stored = ags_store_run_finish (AGS_STORE (source), result, &error);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;

  /* Going on without it would write over the draft, and send out of turn. */
  if (stored == NULL)
    {
      pass_on_problem (self, error->message);
      ags_timer_start (&self->restore_timer, AGS_POLL_INTERVAL);
      return;
    }

  ags_history_restore (self->history, stored);
  ags_draft_restore (self->draft, stored);
  ags_outbox_restore (self->outbox, stored->outbox);
  ags_permissions_restore (self->permissions, stored->grants);
  ags_notebook_open (self->notebook, stored->notes);
  ags_subscription_set_cursor (self->subscription, stored->cursor);

  self->restored = TRUE;
  self->loaded = !is_empty (self);
  ags_courier_set_link (self->courier, get_link (self));
  if (is_created (self))
    ags_subscription_start (self->subscription);
  link_changed (self, get_link (self));
}

static void
read_stored_session (AgsConversation *self)
{
  ags_read_session_async (self->store, self->session, self->cancellable, stored_session_read, self);
}

static gpointer
add_prompt (gpointer source, gpointer data, GError **error)
{
  AgsConversation *self = source;
  const Prompt *prompt = data;
  g_autofree char *text = g_strdup (prompt->text);
  g_autoptr (GVariant) options = ags_agent_setup_settle_options (self->setup);
  /* The draft goes in the same transaction, so that a crash leaves the text in one place. */
  AgsWrite *write = ags_write_new ();
  g_autoptr (GVariant) attachments = ags_draft_take (self->draft, write);
  const char *title = text;

  if (!ags_outbox_add (self->outbox, text, options, attachments,
                       prompt->steers && ags_controls_can_steer (self->controls), write, error))
    {
      ags_draft_attach_again (self->draft, attachments);
      notify_changes (self);
      return NULL;
    }

  ags_draft_note_taken (self->draft, attachments);
  if (*text == '\0' && attachments != NULL)
    g_variant_get_child (attachments, 0, "(&s&s@ay)", &title, NULL, NULL);
  if (!has_ended (self))
    update_session (self, &(AgsSessionRecord){
                              .id = ags_session_get_id (self->session),
                              .title = ags_session_has_title (self->session) ? NULL : title,
                              .updated_at = ags_conversation_get_time (self),
                          });
  return self;
}

static gpointer
rename_session (gpointer source, gpointer data, GError **error)
{
  AgsConversation *self = source;
  g_autofree char *title = g_strdup (data);
  AgsTopic topic = ags_topic_of (self->session);

  if (!ags_backend_rename (ags_supervisor_get_backend (self->supervisor), &topic, title, error)
      || has_ended (self))
    return NULL;

  update_session (self,
                  &(AgsSessionRecord){ .id = ags_session_get_id (self->session), .title = title });
  return self;
}

static void
ags_conversation_finalize (GObject *object)
{
  AgsConversation *self = AGS_CONVERSATION (object);

  ags_conversation_end (self, FALSE);
  g_object_unref (self->notebook);
  g_object_unref (self->checkpoints);
  g_object_unref (self->workplace);
  g_object_unref (self->resumer);
  g_object_unref (self->reasons);
  g_object_unref (self->setup);
  g_object_unref (self->permissions);
  g_object_unref (self->controls);
  g_object_unref (self->outbox);
  g_object_unref (self->courier);
  g_object_unref (self->draft);
  g_object_unref (self->subscription);
  g_object_unref (self->list);
  g_object_unref (self->history);
  g_object_unref (self->cancellable);
  g_object_unref (self->store);
  g_object_unref (self->supervisor);
  g_object_unref (self->session);
  g_object_unref (self->server);
  g_free (self->notified_notice);

  G_OBJECT_CLASS (ags_conversation_parent_class)->finalize (object);
}

static void
ags_conversation_class_init (AgsConversationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_conversation_finalize;

  AGS_PROPERTY (klass, "server", AGS_TYPE_SERVER, ags_conversation_get_server);
  AGS_PROPERTY (klass, "session", AGS_TYPE_SESSION, ags_conversation_get_session);
  AGS_PROPERTY (klass, "draft", AGS_TYPE_DRAFT, ags_conversation_get_draft);
  AGS_PROPERTY (klass, "setup", AGS_TYPE_AGENT_SETUP, ags_conversation_get_setup);
  AGS_PROPERTY (klass, "outbox", AGS_TYPE_OUTBOX, ags_conversation_get_outbox);
  AGS_PROPERTY (klass, "controls", AGS_TYPE_CONTROLS, ags_conversation_get_controls);
  AGS_PROPERTY (klass, "permissions", AGS_TYPE_PERMISSIONS, ags_conversation_get_permissions);
  AGS_PROPERTY (klass, "notice", G_TYPE_POINTER, ags_conversation_get_notice);
  AGS_DERIVED_PROPERTY (klass, "restored", G_TYPE_BOOLEAN, ags_conversation_is_restored);
  AGS_DERIVED_PROPERTY (klass, "loaded", G_TYPE_BOOLEAN, ags_conversation_is_loaded);
  AGS_DERIVED_PROPERTY (klass, "current", G_TYPE_BOOLEAN, ags_conversation_is_current);
  AGS_DERIVED_PROPERTY (klass, "feed", G_TYPE_UINT, ags_conversation_get_feed);
  AGS_DERIVED_PROPERTY (klass, "capabilities", G_TYPE_UINT, get_capabilities);
  AGS_DERIVED_PROPERTY (klass, "live", AGS_TYPE_EXECUTION, get_live);
  AGS_DERIVED_PROPERTY (klass, "status", G_TYPE_UINT, get_status);
  AGS_DERIVED_PROPERTY (klass, "busy", G_TYPE_BOOLEAN, ags_conversation_is_busy);
  AGS_DERIVED_PROPERTY (klass, "can-resend", G_TYPE_BOOLEAN, can_resend);
  AGS_SIGNAL (klass, "problem", 1, G_TYPE_STRING);
  AGS_SIGNAL (klass, "needs-user", 0);
  AGS_SIGNAL (klass, "link-changed", 0);
  AGS_SIGNAL (klass, "named", 1, G_TYPE_STRING);
  AGS_SIGNAL (klass, "finished", 0);
}

static void
ags_conversation_init (AgsConversation *self)
{
  self->cancellable = g_cancellable_new ();
}

AgsConversation *
ags_conversation_new (AgsServer *server, AgsSession *session, AgsSupervisor *supervisor,
                      AgsSubscription *list, AgsStore *store, gboolean needs_command)
{
  AgsConversation *self = g_object_new (AGS_TYPE_CONVERSATION, NULL);

  self->server = g_object_ref (server);
  self->session = g_object_ref (session);
  self->supervisor = g_object_ref (supervisor);
  self->list = g_object_ref (list);
  self->store = g_object_ref (store);
  self->needs_command = needs_command;

  self->history = ags_history_new (session, store, supervisor);
  self->transcript = ags_history_get_transcript (self->history);
  self->workplace = ags_workplace_new (server, session, supervisor, store);
  self->checkpoints = ags_checkpoints_new (session, self->transcript, self->workplace);
  self->notebook = ags_notebook_new (session, store, ags_supervisor_get_clock (supervisor));
  self->controls = ags_controls_new (session, self->history, self->checkpoints, supervisor);
  subscribe (self);
  self->draft = ags_draft_new (session, self->history, supervisor, store, self->cancellable);
  self->courier = ags_courier_new (session, self->transcript, self->checkpoints, supervisor, store,
                                   self->cancellable);
  self->outbox = ags_outbox_new (session, self->history, self->courier, supervisor, store);
  self->permissions =
      ags_permissions_new (session, self->history, self->controls, supervisor, store);
  self->setup = ags_agent_setup_new (session, self->history, self->outbox, self->courier,
                                     self->permissions, supervisor, self->cancellable);
  self->resumer =
      ags_resumer_new (session, self->transcript, self->outbox, self->courier, self->setup);
  self->reasons = ags_reasons_new (self->history, self->controls, self->outbox, self->setup);
  notify_changes (self);

  AGS_WATCH (self, list, "changed", link_changed);
  AGS_WATCH (self, list, "caught-up", link_caught_up);
  /* Another generation has other options, and an answer may tell of other capabilities. */
  AGS_WATCH (self->setup, supervisor, "replaced", ags_agent_setup_expire);
  AGS_WATCH (self, supervisor, "answered", notify_changes);
  AGS_WATCH (self, self->history, "notify", notify_changes);
  AGS_WATCH (self, self->history, "written", notify_changes);
  AGS_WATCH (self, self->draft, "notify::reading", notify_changes);
  AGS_WATCH (self, self->courier, "created", session_created);
  AGS_WATCH (self, self->courier, "sending", notify_changes);
  AGS_WATCH (self, self->courier, "ready", notify_changes);
  AGS_WATCH (self, self->outbox, "advanced", follow_turn);
  AGS_WATCH (self, ags_outbox_get_prompts (self->outbox), "items-changed", notify_changes);
  AGS_WATCH (self, self->controls, "acted", move_on);
  AGS_WATCH (self, self->controls, "problem", pass_on_problem);
  AGS_WATCH (self, self->permissions, "notify::grants", move_on);
  AGS_WATCH (self, self->permissions, "asking-answered", move_on);
  AGS_WATCH (self, self->permissions, "problem", pass_on_problem);
  AGS_WATCH (self, self->setup, "notify::chosen", notify_changes);
  AGS_WATCH (self, self->setup, "described", move_on);
  AGS_WATCH (self, self->setup, "problem", pass_on_problem);
  AGS_WATCH (self, self->resumer, "acted", notify_changes);
  AGS_WATCH (self, self->resumer, "problem", pass_on_problem);

  ags_timer_init (&self->restore_timer, ags_supervisor_get_clock (supervisor),
                  (AgsTimerFunc) read_stored_session, self);
  read_stored_session (self);
  return self;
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

AgsHistory *
ags_conversation_get_history (AgsConversation *self)
{
  return self->history;
}

AgsTranscript *
ags_conversation_get_transcript (AgsConversation *self)
{
  return self->transcript;
}

AgsDraft *
ags_conversation_get_draft (AgsConversation *self)
{
  return self->draft;
}

AgsAgentSetup *
ags_conversation_get_setup (AgsConversation *self)
{
  return self->setup;
}

AgsOutbox *
ags_conversation_get_outbox (AgsConversation *self)
{
  return self->outbox;
}

AgsControls *
ags_conversation_get_controls (AgsConversation *self)
{
  return self->controls;
}

AgsPermissions *
ags_conversation_get_permissions (AgsConversation *self)
{
  return self->permissions;
}

AgsResumer *
ags_conversation_get_resumer (AgsConversation *self)
{
  return self->resumer;
}

AgsWorkplace *
ags_conversation_get_workplace (AgsConversation *self)
{
  return self->workplace;
}

AgsCheckpoints *
ags_conversation_get_checkpoints (AgsConversation *self)
{
  return self->checkpoints;
}

AgsReviewNotes *
ags_conversation_get_notes (AgsConversation *self)
{
  return ags_notebook_get_notes (self->notebook);
}

AgsSubscription *
ags_conversation_get_subscription (AgsConversation *self)
{
  return self->subscription;
}

AgsSupervisor *
ags_conversation_get_supervisor (AgsConversation *self)
{
  return self->supervisor;
}

AgsStore *
ags_conversation_get_store (AgsConversation *self)
{
  return self->store;
}

GCancellable *
ags_conversation_get_cancellable (AgsConversation *self)
{
  return self->cancellable;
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

gboolean
ags_conversation_is_busy (AgsConversation *self)
{
  return get_activity (self) != AGS_ACTIVITY_IDLE;
}

const AgsNotice *
ags_conversation_get_notice (AgsConversation *self)
{
  /* A server that may not start holds up every session, also one that has not tried it yet. */
  ags_subscription_get_notice (self->list, &self->notice);
  if (self->notice.kind != AGS_NOTICE_UNTRUSTED)
    ags_subscription_get_notice (get_link (self), &self->notice);
  if (self->notice.kind != AGS_NOTICE_GAVE_UP && self->needs_command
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

gboolean
ags_conversation_offers (AgsConversation *self, AgsCapabilities capability)
{
  return (get_capabilities (self) & capability) != 0;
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

gboolean
ags_conversation_check_length (const char *text, GError **error)
{
  if (strlen (text) <= MAX_PROMPT_MIB << 20)
    return TRUE;

  g_set_error (error, AGS_ERROR, AGS_ERROR_LIMIT,
               _ ("This message is longer than the limit of %d MiB."), MAX_PROMPT_MIB);
  return FALSE;
}

void
ags_conversation_send_async (AgsConversation *self, const char *text, gboolean steers,
                             GAsyncReadyCallback callback, gpointer user_data)
{
  GError *error = NULL;

  if (ags_conversation_check_length (text, &error))
    ags_fiber_run_async (self, add_prompt, &(Prompt){ text, steers }, NULL, NULL, callback,
                         user_data);
  else
    g_task_report_error (self, callback, user_data, NULL, error);
}

gboolean
ags_conversation_send_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (self, result, error) != NULL;
}

gboolean
ags_conversation_say (AgsConversation *self, const char *text, AgsWrite *write, GError **error)
{
  g_autoptr (GVariant) options = ags_agent_setup_settle_options (self->setup);
  gboolean is_added =
      ags_outbox_add (self->outbox, text, options, NULL, FALSE, write ?: ags_write_new (), error);

  notify_changes (self);
  return is_added;
}

void
ags_conversation_stop (AgsConversation *self)
{
  ags_outbox_note_stop (self->outbox);
  ags_controls_stop (self->controls);
}

void
ags_conversation_retry (AgsConversation *self)
{
  ags_subscription_retry (self->list);
  ags_subscription_retry (self->subscription);
}

void
ags_conversation_rename_async (AgsConversation *self, const char *title,
                               GAsyncReadyCallback callback, gpointer user_data)
{
  ags_fiber_run_async (self, rename_session, title, NULL, self->cancellable, callback, user_data);
}

gboolean
ags_conversation_rename_finish (AgsConversation *self, GAsyncResult *result, GError **error)
{
  return ags_fiber_run_finish (self, result, error) != NULL;
}

void
ags_conversation_add_viewer (AgsConversation *self)
{
  self->n_viewers++;
  ags_workplace_refresh (self->workplace);
  ags_agent_setup_set_shown (self->setup, TRUE);
  ags_agent_setup_ask_again (self->setup);
}

void
ags_conversation_remove_viewer (AgsConversation *self)
{
  ags_agent_setup_set_shown (self->setup, --self->n_viewers > 0);
  notify_changes (self);
}

guint
ags_conversation_count_viewers (AgsConversation *self)
{
  return self->n_viewers;
}

void
ags_conversation_set_stretch (AgsConversation *self, AgsHistory *stretch)
{
  g_set_weak_pointer (&self->stretch, stretch);
}

/* A subscription is to one id. */
void
ags_conversation_follow_id (AgsConversation *self)
{
  g_autoptr (AgsSubscription) old = self->subscription;
  gboolean was_started = ags_subscription_get_state (old) != AGS_SUBSCRIPTION_IDLE;

  g_signal_handlers_disconnect_by_data (old, self);
  ags_subscription_stop (old);
  subscribe (self);
  if (!self->restored || has_ended (self))
    return;

  ags_courier_set_link (self->courier, get_link (self));
  follow_turn (self);
  if (was_started)
    ags_subscription_start (self->subscription);
}

void
ags_conversation_wake (AgsConversation *self)
{
  /* The user may have been away signing in to a provider, or changing the model. */
  ags_agent_setup_expire (self->setup);
  ags_subscription_wake (self->subscription);
  ags_agent_setup_ask (self->setup);
  if (self->n_viewers > 0)
    ags_workplace_refresh (self->workplace);
}

void
ags_conversation_expect_execution (AgsConversation *self)
{
  AgsSubscriptionState state = ags_subscription_get_state (self->subscription);

  if (get_live (self) == NULL
      && (state == AGS_SUBSCRIPTION_COMPLETE || state == AGS_SUBSCRIPTION_UNSUPPORTED))
    ags_subscription_wake (self->subscription);
}

gboolean
ags_conversation_is_finished (AgsConversation *self)
{
  gboolean is_gone = ags_session_get_presence (self->session) == AGS_SESSION_GONE;
  gboolean is_expected_to_work =
      ags_subscription_get_state (self->subscription) == AGS_SUBSCRIPTION_CONNECTING
      && ags_session_get_record (self->session)->status == AGS_STATUS_WORKING;

  return self->restored && self->n_viewers == 0 && !is_taking_in (self) && !is_expected_to_work
         && (is_gone || !ags_conversation_is_busy (self)) && ags_history_is_saved (self->history)
         && !ags_store_is_behind (self->store);
}

void
ags_conversation_end (AgsConversation *self, gboolean save)
{
  if (has_ended (self))
    return;

  g_cancellable_cancel (self->cancellable);
  ags_timer_stop (&self->restore_timer);
  ags_subscription_stop (self->subscription);
  ags_courier_set_link (self->courier, NULL);
  ags_checkpoints_end (self->checkpoints);
  ags_history_close (self->history, save);
  ags_notebook_close (self->notebook, save);
}
