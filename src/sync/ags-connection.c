/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "sync/ags-connection.h"

#include "backends/ags-protocols.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "store/ags-write.h"
#include "sync/ags-catalog.h"
#include "sync/ags-local-server.h"

/* Working sessions are followed unasked, so that opening one shows its reply whole. */
#define MAX_FOLLOWED 16

struct _AgsConnection
{
  GObject parent_instance;

  AgsServer *server;
  AgsStore *store;
  AgsSupervisor *supervisor;
  AgsSubscription *list;
  gboolean list_is_current;
  AgsOwnAgent *agent; /* NULL if somebody else runs it */

  AgsCredentials *credentials;
  AgsFuture *prepared;
  gboolean was_asked;  /* at its present address, so its generation is known if it can be */
  GHashTable *deleted; /* ids, which a list that was under way may still hold */

  GHashTable *conversations; /* by AgsSession */
  AgsTimer sweep_timer;

  AgsOutageLog *outages;
  gint64 life_at; /* of the conversations that were let go */
  AgsCheck *check;
};

G_DEFINE_FINAL_TYPE (AgsConnection, ags_connection, G_TYPE_OBJECT)

static GList *
get_conversations (AgsConnection *self)
{
  return g_hash_table_get_values (self->conversations);
}

static void
save_record (AgsConnection *self, const AgsServerRecord *record)
{
  ags_server_set_record (self->server, record);
  ags_write_commit_server (self->server, self->store);
}

static void
show_status (AgsConnection *self, AgsSession *session)
{
  AgsConversation *conversation = g_hash_table_lookup (self->conversations, session);
  AgsNoticeKind notice =
      conversation != NULL ? ags_conversation_get_notice (conversation)->kind : AGS_NOTICE_NONE;
  AgsStatus status =
      self->list_is_current ? ags_session_get_record (session)->status : AGS_STATUS_UNKNOWN;

  if (conversation != NULL && ags_conversation_is_current (conversation))
    {
      status = ags_transcript_get_status (ags_conversation_get_transcript (conversation));
      /* The list may lag, and is all we will have once this conversation is let go. */
      ags_session_update (session, &(AgsSessionRecord){ .status = status });
    }
  else if (notice != AGS_NOTICE_NONE && notice != AGS_NOTICE_UNTRUSTED)
    status = AGS_STATUS_UNKNOWN;

  ags_session_set_status (session, status);
}

static void
status_changed (AgsSession *session, gpointer user_data)
{
  AgsConnection *self = user_data;
  const AgsSessionRecord *record = ags_session_get_record (session);
  AgsConversation *conversation = g_hash_table_lookup (self->conversations, session);
  gboolean is_live = record->status == AGS_STATUS_WORKING || record->status == AGS_STATUS_NEEDS_YOU;

  if (conversation != NULL && is_live)
    ags_conversation_expect_execution (conversation);
  else if (record->status == AGS_STATUS_WORKING && !ags_session_is_log (session)
           && g_hash_table_size (self->conversations) < MAX_FOLLOWED)
    ags_connection_follow (self, session);

  show_status (self, session);
}

static gboolean
is_in_use (gpointer session, gpointer user_data)
{
  return g_hash_table_contains (AGS_CONNECTION (user_data)->conversations, session);
}

static gboolean
was_deleted (const char *id, gpointer user_data)
{
  return g_hash_table_contains (AGS_CONNECTION (user_data)->deleted, id);
}

static gboolean
apply_to_list (AgsBatch *batch, gpointer user_data)
{
  AgsConnection *self = user_data;
  const AgsTraits *traits = ags_backend_get_traits (ags_connection_get_backend (self));
  AgsCatalogCallbacks callbacks = { is_in_use, was_deleted, status_changed,
                                    traits->keeps_no_history };

  return batch->changes->len + (batch->kind == AGS_BATCH_SNAPSHOT) > 0
         && ags_catalog_apply (self->server, batch, self->store, &callbacks, self);
}

static AgsServerState
get_server_state (AgsConnection *self, const AgsNotice *notice)
{
  switch (notice->kind)
    {
    case AGS_NOTICE_SIGN_IN:
    case AGS_NOTICE_MACHINE_SIGN_IN:
      return AGS_SERVER_SIGNED_OUT;
    case AGS_NOTICE_UNTRUSTED:
      return AGS_SERVER_UNTRUSTED;
    case AGS_NOTICE_GAVE_UP:
      return AGS_SERVER_FAILED;
    case AGS_NOTICE_RECONNECTING:
      return AGS_SERVER_RECONNECTING;
    default:
      return self->list_is_current ? AGS_SERVER_ONLINE : AGS_SERVER_CONNECTING;
    }
}

static void
finish_preparing (AgsConnection *self, const GError *error)
{
  g_autoptr (AgsFuture) prepared = self->prepared;

  self->prepared = ags_future_new (NULL, NULL);
  ags_future_settle (prepared, NULL, error != NULL ? g_error_copy (error) : NULL);
}

static void
server_asked (AgsConnection *self)
{
  self->was_asked = TRUE;
  finish_preparing (self, NULL);
}

static void
note_failure (AgsConnection *self, const GError *error)
{
  if (ags_error_is_of_host (error))
    finish_preparing (self, error);
  else
    server_asked (self);
}

static void
list_changed (AgsConnection *self)
{
  AgsKeyedList *sessions = ags_server_get_sessions (self->server);
  AgsServerState state;
  AgsNotice notice;

  if (self->list_is_current != ags_subscription_is_current (self->list))
    {
      self->list_is_current = !self->list_is_current;
      for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
        show_status (self, ags_keyed_list_get (sessions, i));
    }

  ags_outage_log_note (self->outages, NULL, self->list);
  ags_subscription_get_notice (self->list, &notice);
  state = get_server_state (self, &notice);
  ags_server_set_offered_certificate (
      self->server, ags_error_get_certificate (ags_subscription_get_error (self->list)));
  ags_server_set_state (self->server, state, state != AGS_SERVER_ONLINE ? notice.cause : NULL);

  if (self->agent != NULL && state != AGS_SERVER_ONLINE && self->was_asked)
    ags_own_agent_look_again (self->agent);
  if (state == AGS_SERVER_FAILED && !self->was_asked)
    note_failure (self, ags_subscription_get_error (self->list));
}

static gint64
get_life_time (AgsConversation *conversation)
{
  return ags_subscription_get_life_time (ags_conversation_get_subscription (conversation));
}

static void
drop_conversation (AgsConnection *self, AgsConversation *conversation, gboolean save)
{
  g_signal_handlers_disconnect_by_data (conversation, self);
  self->life_at = MAX (self->life_at, get_life_time (conversation));
  ags_outage_log_forget (self->outages, conversation);
  ags_conversation_end (conversation, save);
  g_hash_table_remove (self->conversations, ags_conversation_get_session (conversation));
}

static void
let_go (AgsConnection *self, AgsConversation *conversation)
{
  g_autoptr (AgsSession) session = g_object_ref (ags_conversation_get_session (conversation));
  AgsKeyedList *prompts = ags_outbox_get_prompts (ags_conversation_get_outbox (conversation));
  gboolean has_unsent_text =
      ags_session_get_has_draft (session) || ags_keyed_list_get_size (prompts) > 0;

  drop_conversation (self, conversation, TRUE);
  ags_session_set_has_draft (session, has_unsent_text);
  if (ags_session_get_presence (session) != AGS_SESSION_ON_SERVER
      && !ags_session_is_worth_keeping (session))
    ags_catalog_remove (self->server, session, FALSE, self->store);
  else
    show_status (self, session);
}

static void
sweep (gpointer user_data)
{
  AgsConnection *self = user_data;
  g_autoptr (GList) conversations = get_conversations (self);
  gboolean is_busy = FALSE;

  for (GList *l = conversations; l != NULL; l = l->next)
    if (ags_conversation_is_finished (l->data))
      let_go (self, l->data);
    else
      is_busy |= ags_conversation_is_busy (l->data);

  ags_subscription_set_activity (self->list, is_busy ? AGS_ACTIVITY_WAITING : AGS_ACTIVITY_IDLE);
  if (self->agent != NULL)
    ags_own_agent_set_busy (self->agent, is_busy);
}

/* Not from within a conversation's own signal. */
static void
sweep_soon (AgsConnection *self)
{
  ags_timer_start (&self->sweep_timer, 0);
}

static void
conversation_changed (AgsConnection *self, AgsConversation *conversation)
{
  AgsSubscription *own = ags_conversation_get_subscription (conversation);

  /* The list speaks for a session that the server does not have yet. */
  ags_outage_log_note (self->outages, conversation,
                       ags_subscription_get_state (own) != AGS_SUBSCRIPTION_IDLE ? own
                                                                                 : self->list);
  show_status (self, ags_conversation_get_session (conversation));
  sweep_soon (self);
}

static void
turn_changed (AgsConnection *self, GParamSpec *pspec, AgsConversation *conversation)
{
  show_status (self, ags_conversation_get_session (conversation));
}

static void
move_session (AgsConnection *self, AgsSession *session, const char *id, AgsSessionPresence presence)
{
  AgsConversation *conversation = g_hash_table_lookup (self->conversations, session);

  ags_catalog_move (self->server, session, id, presence, self->store);
  if (conversation != NULL)
    ags_conversation_follow_id (conversation);
}

/* A list may have told of the new id first. What the user did in that row stays, under another. */
static void
session_named (AgsConnection *self, const char *id, AgsConversation *conversation)
{
  AgsSession *twin = ags_keyed_list_lookup (ags_server_get_sessions (self->server), id);

  if (twin != NULL && (is_in_use (twin, self) || ags_session_is_worth_keeping (twin)))
    {
      g_autofree char *spare = ags_backend_new_session_id (ags_connection_get_backend (self));

      move_session (self, twin, spare, AGS_SESSION_GONE);
    }
  else if (twin != NULL)
    ags_catalog_remove (self->server, twin, FALSE, self->store);

  move_session (self, ags_conversation_get_session (conversation), id, AGS_SESSION_ON_SERVER);
}

static void
for_each_link (AgsConnection *self, void (*func) (AgsSubscription *link))
{
  g_autoptr (GList) conversations = get_conversations (self);

  func (self->list);
  for (GList *l = conversations; l != NULL; l = l->next)
    func (ags_conversation_get_subscription (l->data));
}

static void
retry_if_untrusted (AgsSubscription *link)
{
  if (g_error_matches (ags_subscription_get_error (link), AGS_ERROR, AGS_ERROR_UNASKED))
    ags_subscription_retry (link);
}

static void
retry_untrusted (AgsConnection *self)
{
  for_each_link (self, retry_if_untrusted);
}

/* An agent hands its own password to the commands that it runs. */
static void
conceal_secrets (AgsConnection *self)
{
  g_auto (GStrv) secrets = ags_backend_dup_secrets (ags_connection_get_backend (self));

  for (char **secret = secrets; *secret != NULL; secret++)
    if (g_utf8_validate (*secret, -1, NULL) && ags_store_conceal (self->store, *secret))
      {
        AgsWrite *write = ags_write_new ();

        ags_write_concealment (write, *secret);
        ags_write_commit (write, self->store, NULL, NULL, NULL);
      }
}

/* Whether its address and its secret come from a server that we start. */
static gboolean
runs_server (AgsConnection *self)
{
  return self->agent != NULL
         && !ags_backend_get_protocol (ags_connection_get_backend (self))->uses_pipes;
}

static void
use_credentials (AgsConnection *self)
{
  gboolean must_wait = ags_credentials_are_awaited (self->credentials)
                       || (self->agent != NULL && !ags_own_agent_is_ready (self->agent));
  AgsEndpoint endpoint = { ags_server_get_record (self->server)->address };

  ags_credentials_get (self->credentials, &endpoint.access);
  if (self->agent != NULL)
    ags_own_agent_describe (self->agent, &endpoint);
  ags_backend_set_endpoint (ags_connection_get_backend (self), &endpoint);
  ags_access_clear (&endpoint.access);
  conceal_secrets (self);
  ags_supervisor_set_held (self->supervisor, must_wait);
  self->was_asked = FALSE;
  /* With no secret to be had, the server's refusal is what asks the user for one. */
  if (!must_wait)
    for_each_link (self, ags_subscription_retry);
}

/* Our agent listens before it can serve, and until then does not show its generation. */
static void
attempt_failed (AgsConnection *self, const GError *error)
{
  if (!runs_server (self) || !ags_error_is_transient (error) || ags_error_is_of_host (error))
    note_failure (self, error);
}

static void
agent_ready (AgsConnection *self, const char *secret)
{
  ags_connection_set_secret (self, secret, FALSE);
}

static void
agent_failed (AgsConnection *connection, const GError *error)
{
  /* Whoever waits may hold the only reference. */
  g_autoptr (AgsConnection) self = g_object_ref (connection);

  finish_preparing (self, error);
  ags_supervisor_fail (self->supervisor, error);
  ags_supervisor_set_held (self->supervisor, TRUE);
}

/* Following them starts the connection, and shows how they went on without us. */
static void
follow_unfinished (AgsConnection *self, AgsSession *session)
{
  if (g_hash_table_size (self->conversations) < MAX_FOLLOWED)
    ags_connection_follow (self, session);
}

static void
save_all (AgsConnection *self)
{
  AgsKeyedList *sessions = ags_server_get_sessions (self->server);
  AgsWrite *write = ags_write_new ();

  ags_write_server (write, self->server);
  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    ags_write_session (write, ags_keyed_list_get (sessions, i));
  ags_write_commit (write, self->store, NULL, NULL, NULL);
}

static void
backend_replaced (AgsConnection *self)
{
  AgsKeyedList *sessions = ags_server_get_sessions (self->server);
  AgsServerRecord record = *ags_server_get_record (self->server);

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);
      AgsSessionMarks marks = ags_session_get_marks (session);

      marks.is_inherited = TRUE;
      ags_session_set_marks (session, marks);
    }

  record.generation = ags_protocols_get_generation (ags_connection_get_backend (self));
  ags_server_set_record (self->server, &record);
  save_all (self);
  conceal_secrets (self);
}

/* One that is followed already, as a server may have to load any other; else the latest. */
static const AgsSessionRecord *
choose_session_to_check (AgsConnection *self)
{
  AgsKeyedList *sessions = ags_server_get_sessions (self->server);
  const AgsSessionRecord *latest = NULL;

  for (guint i = 0; i < ags_keyed_list_get_size (sessions); i++)
    {
      AgsSession *session = ags_keyed_list_get (sessions, i);
      const AgsSessionRecord *record = ags_session_get_record (session);

      if (ags_session_get_presence (session) != AGS_SESSION_ON_SERVER
          || ags_session_is_log (session))
        continue;
      if (is_in_use (session, self))
        return record;
      if (latest == NULL || record->updated_at > latest->updated_at)
        latest = record;
    }

  return latest;
}

/* Once the check has found the server back, there is nothing left to wait for. */
static void
check_changed (AgsConnection *self, GParamSpec *property, AgsCheck *check)
{
  if (ags_check_get_finding (check, AGS_CHECK_PROTOCOL)->verdict == AGS_VERDICT_PASSED
      && ags_outage_log_is_out (self->outages))
    ags_connection_wake (self);
}

static void
drop_check (AgsConnection *self)
{
  if (self->check == NULL)
    return;

  g_signal_handlers_disconnect_by_data (self->check, self);
  ags_check_cancel (self->check);
  g_clear_object (&self->check);
}

static void
ags_connection_finalize (GObject *object)
{
  AgsConnection *self = AGS_CONNECTION (object);

  ags_connection_end (self, FALSE);
  g_hash_table_unref (self->conversations);
  ags_future_unref (self->prepared);
  g_hash_table_unref (self->deleted);
  g_clear_object (&self->agent);
  g_object_unref (self->credentials);
  g_object_unref (self->outages);
  g_object_unref (self->list);
  g_object_unref (self->supervisor);
  g_object_unref (self->store);
  g_object_unref (self->server);

  G_OBJECT_CLASS (ags_connection_parent_class)->finalize (object);
}

static void
ags_connection_class_init (AgsConnectionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_connection_finalize;
}

static void
ags_connection_init (AgsConnection *self)
{
  self->prepared = ags_future_new (NULL, NULL);
  self->deleted = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  self->conversations = g_hash_table_new_full (NULL, NULL, NULL, g_object_unref);
}

AgsConnection *
ags_connection_new (AgsServer *server, AgsBackend *backend, AgsStore *store, AgsClock *clock,
                    AgsPolicy *policy)
{
  AgsConnection *self = g_object_new (AGS_TYPE_CONNECTION, NULL);

  self->server = g_object_ref (server);
  self->store = g_object_ref (store);
  ags_backend_set_endpoint (backend, &(AgsEndpoint){ ags_server_get_record (server)->address });
  self->supervisor = ags_supervisor_new (backend, clock, policy);
  self->list = ags_subscription_new (self->supervisor, NULL, apply_to_list, self);
  self->credentials = ags_credentials_new (server, store, clock);
  self->outages = ags_outage_log_new (clock);
  ags_timer_init (&self->sweep_timer, clock, sweep, self);

  if (ags_server_get_record (server)->origin != AGS_ORIGIN_REMOTE)
    {
      self->agent = ags_own_agent_new (server, self->supervisor, self->list, store);
      g_signal_connect_swapped (self->agent, "ready", G_CALLBACK (agent_ready), self);
      g_signal_connect_swapped (self->agent, "failed", G_CALLBACK (agent_failed), self);
      g_signal_connect_swapped (self->agent, "admitted", G_CALLBACK (retry_untrusted), self);
      g_signal_connect_swapped (self->agent, "unfinished", G_CALLBACK (follow_unfinished), self);
    }

  AGS_WATCH (self, self->list, "changed", list_changed);
  AGS_WATCH (self, self->supervisor, "replaced", backend_replaced);
  AGS_WATCH (self, self->supervisor, "answered", server_asked);
  g_signal_connect_object (self->supervisor, "failed", G_CALLBACK (attempt_failed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->credentials, "read", G_CALLBACK (use_credentials), self);
  AGS_WATCH (self, store, "replaced", save_all);
  AGS_WATCH (self, store, "notify::problem", sweep_soon);
  return self;
}

AgsServer *
ags_connection_get_server (AgsConnection *self)
{
  return self->server;
}

AgsBackend *
ags_connection_get_backend (AgsConnection *self)
{
  return ags_supervisor_get_backend (self->supervisor);
}

AgsStore *
ags_connection_get_store (AgsConnection *self)
{
  return self->store;
}

AgsCredentials *
ags_connection_get_credentials (AgsConnection *self)
{
  return self->credentials;
}

void
ags_connection_start (AgsConnection *self)
{
  if (ags_subscription_get_state (self->list) != AGS_SUBSCRIPTION_IDLE)
    return;

  if (self->agent != NULL)
    ags_own_agent_start (self->agent);
  if (!runs_server (self))
    {
      ags_credentials_read (self->credentials);
      use_credentials (self);
    }

  ags_subscription_start (self->list);
}

gboolean
ags_connection_prepare (AgsConnection *self, GError **error)
{
  g_autoptr (AgsFuture) prepared = ags_future_ref (self->prepared);

  ags_connection_start (self);
  if (self->agent != NULL && !ags_own_agent_is_ready (self->agent))
    for_each_link (self, ags_subscription_retry);
  else if (self->was_asked && !ags_error_is_of_host (ags_subscription_get_error (self->list)))
    finish_preparing (self, NULL);
  else
    ags_supervisor_connect (self->supervisor);

  return ags_future_await (prepared, NULL, error);
}

void
ags_connection_end (AgsConnection *self, gboolean save)
{
  g_autoptr (GList) conversations = get_conversations (self);
  g_autoptr (GError) error = g_error_new_literal (G_IO_ERROR, G_IO_ERROR_CANCELLED, "Ended");

  for (GList *l = conversations; l != NULL; l = l->next)
    {
      g_signal_handlers_disconnect_by_data (l->data, self);
      ags_conversation_end (l->data, save);
    }

  g_signal_handlers_disconnect_by_data (self->list, self);
  g_signal_handlers_disconnect_by_data (self->store, self);
  g_signal_handlers_disconnect_by_data (self->credentials, self);
  ags_subscription_stop (self->list);
  if (self->agent != NULL)
    {
      g_signal_handlers_disconnect_by_data (self->agent, self);
      ags_own_agent_end (self->agent);
    }
  ags_supervisor_set_held (self->supervisor, TRUE);
  ags_timer_stop (&self->sweep_timer);
  drop_check (self);
  g_hash_table_remove_all (self->conversations);
  finish_preparing (self, error);
}

void
ags_connection_set_secret (AgsConnection *self, const char *secret, gboolean remember)
{
  ags_credentials_set_secret (self->credentials, secret, remember);
  use_credentials (self);
}

void
ags_connection_rename (AgsConnection *self, const char *name)
{
  AgsServerRecord record = *ags_server_get_record (self->server);

  record.name = (char *) name;
  save_record (self, &record);
}

void
ags_connection_update (AgsConnection *self, const AgsServerRecord *record)
{
  save_record (self, record);
  drop_check (self);
  use_credentials (self);
}

void
ags_connection_trust (AgsConnection *self, const char *certificate)
{
  AgsServerRecord record = *ags_server_get_record (self->server);

  record.certificate = (char *) certificate;
  ags_connection_update (self, &record);
}

AgsFolderGate *
ags_connection_get_gate (AgsConnection *self)
{
  return self->agent != NULL ? ags_own_agent_get_gate (self->agent) : NULL;
}

AgsOwnAgent *
ags_connection_get_own_agent (AgsConnection *self)
{
  return self->agent;
}

AgsConversation *
ags_connection_follow (AgsConnection *self, AgsSession *session)
{
  AgsConversation *conversation = g_hash_table_lookup (self->conversations, session);

  if (conversation != NULL)
    return conversation;

  ags_connection_start (self);
  conversation =
      ags_conversation_new (self->server, session, self->supervisor, self->list, self->store,
                            ags_local_server_waits_for_user (ags_server_get_record (self->server)));
  g_hash_table_insert (self->conversations, session, conversation);
  g_signal_connect_swapped (conversation, "link-changed", G_CALLBACK (conversation_changed), self);
  g_signal_connect_swapped (conversation, "notify::status", G_CALLBACK (turn_changed), self);
  g_signal_connect_swapped (conversation, "notify::busy", G_CALLBACK (sweep_soon), self);
  g_signal_connect_swapped (conversation, "named", G_CALLBACK (session_named), self);
  g_signal_connect_swapped (conversation, "finished", G_CALLBACK (sweep_soon), self);
  return conversation;
}

AgsConversation *
ags_connection_open (AgsConnection *self, AgsSession *session)
{
  AgsConversation *conversation = ags_connection_follow (self, session);

  ags_conversation_add_viewer (conversation);
  return g_object_ref (conversation);
}

void
ags_connection_close (AgsConnection *self, AgsConversation *conversation)
{
  ags_conversation_remove_viewer (conversation);
  g_object_unref (conversation);
  sweep_soon (self);
}

void
ags_connection_forget (AgsConnection *self, AgsSession *session)
{
  g_autoptr (AgsSession) held = g_object_ref (session);
  AgsConversation *conversation = g_hash_table_lookup (self->conversations, held);

  if (conversation != NULL)
    drop_conversation (self, conversation, FALSE);
  g_hash_table_add (self->deleted, g_strdup (ags_session_get_id (held)));
  ags_session_set_presence (held, AGS_SESSION_GONE);
  ags_catalog_remove (self->server, held, TRUE, self->store);
}

void
ags_connection_wake (AgsConnection *self)
{
  g_autoptr (GList) conversations = get_conversations (self);

  if (self->agent != NULL)
    ags_own_agent_wake (self->agent);
  ags_supervisor_wake (self->supervisor);
  for (GList *l = conversations; l != NULL; l = l->next)
    ags_conversation_wake (l->data);
  ags_subscription_wake (self->list);
}

static void
look_for_sessions (gpointer data)
{
  g_autoptr (GError) error = NULL;

  ags_backend_prepare (data, NULL, NULL, &error);
}

void
ags_connection_retry (AgsConnection *self)
{
  ags_credentials_read (self->credentials);
  for_each_link (self, ags_subscription_retry);
  ags_connection_start (self);
  ags_fiber_start (NULL, look_for_sessions, ags_connection_get_backend (self));
}

AgsOutageLog *
ags_connection_get_outages (AgsConnection *self)
{
  return self->outages;
}

gint64
ags_connection_get_silence (AgsConnection *self)
{
  g_autoptr (GList) conversations = get_conversations (self);
  gint64 life_at = MAX (self->life_at, ags_subscription_get_life_time (self->list));

  for (GList *l = conversations; l != NULL; l = l->next)
    life_at = MAX (life_at, get_life_time (l->data));

  return life_at > 0 ? ags_clock_get_time (ags_supervisor_get_clock (self->supervisor)) - life_at
                     : -1;
}

AgsCheck *
ags_connection_check (AgsConnection *self)
{
  const AgsSessionRecord *session = choose_session_to_check (self);

  drop_check (self);
  self->check =
      ags_check_new (ags_connection_get_backend (self), ags_supervisor_get_clock (self->supervisor),
                     session != NULL ? &(AgsTopic){ session->id, session->folder } : NULL,
                     ags_server_get_record (self->server)->origin != AGS_ORIGIN_REMOTE);
  g_signal_connect_swapped (self->check, "notify::progress", G_CALLBACK (check_changed), self);
  return self->check;
}

AgsCheck *
ags_connection_get_check (AgsConnection *self)
{
  return self->check;
}
