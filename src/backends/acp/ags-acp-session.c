/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-session.h"

#include <glib/gi18n.h>

#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"

/* Agents go on writing for a moment after a turn. */
#define LISTING_SLACK_MS 2000

struct _AgsAcpSession
{
  GObject parent_instance;

  AgsAcpDesk desk;
  AgsAcpWorker *worker;
  AgsAcpWorker *retired; /* one that has ended, for the sake of its journal */
  AgsSetup *description; /* never of an agent that has fallen back on its own settings */
  AgsStatus status;
  GError *loss;

  char *stored_cursor;
  AgsFuture *restoring; /* until that is known */
  gboolean has_posted_ledger;
  AgsFuture *adoption; /* while that lasts */
  gint64 adopted_time;
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (AgsAcpSession, ags_acp_session, G_TYPE_OBJECT)

static gboolean
is_open (AgsAcpSession *self)
{
  return self->worker != NULL && ags_acp_worker_is_open (self->worker);
}

static AgsAcpOpening *
get_opening (AgsAcpSession *self)
{
  return ags_acp_worker_get_opening (self->worker);
}

static void
post (AgsAcpSession *self, AgsBatch *batch)
{
  self->has_posted_ledger |= batch->cursor != NULL;
  /* A spare's are about an id that may never be a session's. */
  if (!self->desk.is_spare)
    ags_acp_feed_post (self->desk.feed, batch);
}

static void
post_ledger (AgsAcpSession *self, AgsBatch *batch)
{
  batch->cursor = ags_acp_ledger_dup_cursor (self->desk.ledger);
  post (self, batch);
}

static void
describe_again (AgsAcpSession *self)
{
  AgsAcpOpening *opening = get_opening (self);

  g_clear_pointer (&self->description, ags_setup_free);
  self->description =
      ags_acp_settings_describe (opening->settings, opening->profile, opening->rules);
}

static void
batch_cb (AgsAcpSession *session, AgsBatch *batch)
{
  g_autoptr (AgsAcpSession) self = g_object_ref (session);
  AgsStatus before = self->status;
  gboolean is_adopted = self->adoption != NULL && batch->cursor != NULL;

  self->status = ags_acp_run_get_status (ags_acp_worker_get_run (self->worker));
  if (batch->changes_setup
      && (self->desk.lock == NULL || self->adoption != NULL || self->status != AGS_STATUS_IDLE))
    describe_again (self);
  if (is_adopted)
    self->adopted_time = self->desk.ledger->seen_at;

  post (self, batch);
  if (self->status != before || is_adopted)
    g_signal_emit_by_name (self, "status-changed");
}

static void
fail (AgsAcpSession *self, const GError *error)
{
  g_signal_emit_by_name (self, "failed", error);
}

static void
put_down (gpointer data)
{
  g_autoptr (AgsAcpSession) self = g_object_ref (data);
  g_autoptr (GError) error = NULL;

  ags_acp_session_put_down (self, NULL, &error);
}

static void
spent_cb (AgsAcpSession *self)
{
  ags_fiber_start (self->cancellable, put_down, self);
}

/* Takes @worker, which may be NULL. */
static gboolean
employ (AgsAcpSession *self, AgsAcpWorker *worker)
{
  self->worker = worker;
  if (worker == NULL)
    return FALSE;

  AGS_WATCH (self, worker, "batch", batch_cb);
  AGS_WATCH (self, worker, "signed-out", fail);
  AGS_WATCH (self, worker, "spent", spent_cb);
  return TRUE;
}

/* Takes @given, and returns whether it had new turns. */
static gboolean
take_replay (AgsAcpSession *self, AgsAcpReplay *given)
{
  g_autoptr (AgsAcpReplay) replay = given;
  g_autoptr (AgsBatch) batch =
      ags_fiber_run_in_thread ((GThreadFunc) ags_acp_replay_finish, replay);
  const AgsSessionRecord *listed =
      g_hash_table_lookup (ags_acp_agent_get_listed (self->desk.agent), self->desk.topic.id);
  gboolean has_news = ags_acp_replay_count_new (replay) > 0;

  /* A snapshot would interrupt a turn that the agent has begun meanwhile. */
  if (ags_acp_session_get_busy_worker (self) != NULL)
    return FALSE;

  ags_acp_replay_enter (replay, self->desk.ledger);
  /* Its machine's clock may be ahead of ours. */
  if (listed != NULL)
    self->desk.ledger->seen_at = MAX (self->desk.ledger->seen_at, listed->updated_at);
  if (has_news)
    ags_acp_receipts_note_replay (&self->desk.receipts, g_steal_pointer (&replay));
  post_ledger (self, batch);
  return has_news;
}

static void
retired_spent_cb (AgsAcpSession *self)
{
  g_clear_object (&self->retired);
}

static void
drop_process (AgsAcpSession *self)
{
  if (self->worker == NULL)
    return;

  ags_acp_peer_await_exit (get_opening (self)->peer);
  if (ags_acp_worker_is_needed (self->worker))
    {
      g_signal_handlers_disconnect_by_data (self->worker, self);
      g_set_object (&self->retired, self->worker);
      AGS_WATCH (self, self->retired, "spent", retired_spent_cb);
    }
  g_clear_object (&self->worker);
}

/* Also of a session that has been closed meanwhile. */
static gboolean
may_go_on (AgsAcpSession *self, GError **error)
{
  return !g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error)
         && !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static gboolean
ensure_process (AgsAcpSession *self, GVariant *options, GError **error)
{
  AgsAcpAgent *agent = self->desk.agent;
  g_autoptr (AgsAcpReplay) replay = NULL;
  const AgsAcpProfile *profile;
  const AgsAcpLevel *level;

  if (!ags_acp_agent_identify (agent, error))
    return FALSE;

  profile = ags_acp_agent_get_profile (agent);
  level = ags_acp_profile_get_level (profile, ags_acp_choose_level (profile, options));
  if (self->worker != NULL && ags_acp_worker_serves (self->worker, level))
    return TRUE;

  if (!ags_acp_agent_clear_folder (agent, self->desk.topic.folder, level,
                                   ags_get_chosen (options, AGS_OPTION_CONSENT), error))
    return FALSE;

  drop_process (self);
  if (!may_go_on (self, error) || !employ (self, ags_acp_worker_start (&self->desk, level, error))
      || !may_go_on (self, error) || !ags_acp_worker_open (self->worker, &replay, error))
    {
      ags_acp_session_end_process (self);
      return FALSE;
    }

  if (replay != NULL)
    take_replay (self, g_steal_pointer (&replay));
  ags_acp_agent_refresh (agent);
  return may_go_on (self, error);
}

static gboolean
make_ready (AgsAcpSession *self, GVariant *options, GError **error)
{
  g_autoptr (AgsBatch) batch = NULL;
  g_autoptr (GError) refusal = NULL;
  gboolean was_open = is_open (self);

  if (ags_acp_session_get_busy_worker (self) != NULL)
    return TRUE;
  if (!ensure_process (self, options, error))
    return FALSE;

  if (!ags_acp_worker_set_up (self->worker, options, &refusal, error))
    {
      /* Nothing may run in whatever mode it has now. */
      if (!was_open)
        ags_acp_session_end_process (self);
      return FALSE;
    }

  /* Also after a refusal, so that the user can choose another model. */
  describe_again (self);
  batch = ags_batch_new (AGS_BATCH_LIVE);
  batch->changes_setup = TRUE;
  post (self, batch);
  if (refusal != NULL)
    g_propagate_error (error, g_steal_pointer (&refusal));
  return *error == NULL && may_go_on (self, error);
}

/* Nothing has been sent, so a process that died on the way leaves no doubt. */
static gboolean
unlock (AgsAcpSession *self, gboolean result, GError **error)
{
  if (*error != NULL && g_error_matches (*error, AGS_ERROR, AGS_ERROR_SERVER))
    (*error)->code = AGS_ERROR_BUSY;
  ags_fiber_unlock (&self->desk.lock);
  return result;
}

/* Returns FALSE. */
static gboolean
note_loss (AgsAcpSession *self, const GError *error)
{
  if (self->loss == NULL && g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    {
      self->loss = g_error_copy (error);
      fail (self, self->loss);
    }
  return FALSE;
}

static gboolean
read_again (AgsAcpSession *self, GError **error)
{
  AgsAcpReplay *replay;

  if (ags_acp_session_get_busy_worker (self) != NULL)
    return TRUE;

  replay = ags_acp_agent_read (self->desk.agent, &self->desk.topic, self->desk.ledger, error);
  if (replay == NULL && ags_acp_error_get_code (*error) == AGS_ACP_NOT_FOUND)
    (*error)->code = AGS_ERROR_GONE;

  if (replay != NULL)
    {
      /* It would go on from where it left the session, and lose what was added elsewhere. */
      if (take_replay (self, replay))
        drop_process (self);
      return TRUE;
    }

  if (!ags_error_excuse (error, AGS_ERROR_UNSUPPORTED))
    return FALSE;

  /* Only opening it tells, and that takes a new process. */
  if (is_open (self) && !ags_acp_run_is_idle (ags_acp_worker_get_run (self->worker)))
    return TRUE;
  drop_process (self);
  if (!ensure_process (self, NULL, error))
    return FALSE;
  /* It is in whatever mode it fell back on. */
  drop_process (self);
  return TRUE;
}

static const char *
await_cursor (gpointer data)
{
  AgsAcpSession *self = data;

  /* A session that is at work gets followed. */
  if (self->restoring != NULL)
    {
      self->status = AGS_STATUS_WORKING;
      g_signal_emit_by_name (self, "status-changed");
    }
  if (self->restoring != NULL)
    ags_future_await (self->restoring, NULL, NULL);
  return self->stored_cursor;
}

/* Until we have changed it, the store's ledger is the one that fits the store's turns. */
static void
load_stored_ledger (AgsAcpSession *self)
{
  if (self->stored_cursor != NULL && !self->has_posted_ledger && self->desk.lock == NULL)
    ags_acp_ledger_load (self->desk.ledger, self->stored_cursor);
}

static void
read_past (gpointer data)
{
  AgsAcpPast past = *(AgsAcpPast *) data;
  g_autoptr (AgsAcpSession) self = g_object_ref (past.data);
  g_autoptr (AgsFuture) adoption = self->adoption = ags_future_new (NULL, NULL);

  ags_fiber_lock (&self->desk.lock, NULL);
  ags_acp_worker_read_past (self->worker, past);
  self->adoption = NULL;
  ags_fiber_unlock (&self->desk.lock);
  load_stored_ledger (self);
  ags_future_settle (adoption, NULL, NULL);
}

static void
ags_acp_session_finalize (GObject *object)
{
  AgsAcpSession *self = AGS_ACP_SESSION (object);

  ags_acp_session_close (self, FALSE);
  g_clear_object (&self->worker);
  g_clear_object (&self->retired);
  g_clear_pointer (&self->desk.unsaved, ags_batch_unref);
  g_object_unref (self->desk.agent);
  ags_topic_clear (&self->desk.topic);
  ags_acp_ledger_free (self->desk.ledger);
  ags_acp_receipts_clear (&self->desk.receipts);
  g_object_unref (self->desk.feed);
  g_clear_pointer (&self->description, ags_setup_free);
  g_clear_error (&self->loss);
  g_free (self->stored_cursor);
  g_clear_pointer (&self->restoring, ags_future_unref);
  g_object_unref (self->cancellable);

  G_OBJECT_CLASS (ags_acp_session_parent_class)->finalize (object);
}

static void
ags_acp_session_class_init (AgsAcpSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_session_finalize;

  AGS_SIGNAL (klass, "failed", 1, G_TYPE_ERROR);
  AGS_SIGNAL (klass, "status-changed", 0);
}

static void
ags_acp_session_init (AgsAcpSession *self)
{
  self->desk.ledger = ags_acp_ledger_new (NULL);
  self->desk.feed = ags_acp_feed_new ();
  self->status = AGS_STATUS_IDLE;
  self->restoring = ags_future_new (NULL, NULL);
  self->cancellable = g_cancellable_new ();
}

AgsAcpSession *
ags_acp_session_new (AgsAcpAgent *agent, const AgsTopic *topic)
{
  AgsAcpSession *self = g_object_new (AGS_TYPE_ACP_SESSION, NULL);

  self->desk.agent = g_object_ref (agent);
  self->desk.topic = ags_topic_copy (&(AgsTopic){ topic->id, topic->folder });
  self->desk.is_spare = topic->id == NULL;
  return self;
}

void
ags_acp_session_claim (AgsAcpSession *self)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  self->desk.is_spare = FALSE;
  ags_acp_ledger_set_tail (self->desk.ledger, NULL, 0, FALSE, g_get_real_time () / 1000);
  post_ledger (self, batch);
}

void
ags_acp_session_adopt (AgsAcpSession *self, const AgsKept *kept, GVariantDict *memo)
{
  g_autofree char *prompt_id = ags_acp_prompt_dup_saved_id (memo);

  employ (self, ags_acp_worker_adopt (&self->desk, kept, memo));
  if (prompt_id != NULL)
    self->status = AGS_STATUS_UNKNOWN;
  ags_fiber_start (self->cancellable, read_past,
                   &(AgsAcpPast){ memo, kept->is_running, await_cursor, self });
}

void
ags_acp_session_end_process (AgsAcpSession *self)
{
  if (self->worker != NULL)
    ags_acp_peer_end (get_opening (self)->peer, NULL);
}

void
ags_acp_session_close (AgsAcpSession *self, gboolean may_go_on)
{
  g_cancellable_cancel (self->cancellable);
  if (self->worker != NULL)
    ags_acp_worker_close (self->worker, may_go_on);
  if (self->retired != NULL)
    ags_acp_worker_close (self->retired, FALSE);
}

const AgsTopic *
ags_acp_session_get_topic (AgsAcpSession *self)
{
  return &self->desk.topic;
}

const AgsAcpLedger *
ags_acp_session_get_ledger (AgsAcpSession *self)
{
  return self->desk.ledger;
}

AgsAcpFeed *
ags_acp_session_get_feed (AgsAcpSession *self)
{
  return self->desk.feed;
}

AgsAcpReceipts *
ags_acp_session_get_receipts (AgsAcpSession *self)
{
  return &self->desk.receipts;
}

AgsStatus
ags_acp_session_get_status (AgsAcpSession *self)
{
  return self->status;
}

gint64
ags_acp_session_get_adopted_time (AgsAcpSession *self)
{
  return self->adopted_time;
}

gboolean
ags_acp_session_is_ready (AgsAcpSession *self)
{
  return is_open (self) && self->desk.lock == NULL;
}

AgsAcpWorker *
ags_acp_session_get_busy_worker (AgsAcpSession *self)
{
  return is_open (self) && ags_acp_run_get_turn (ags_acp_worker_get_run (self->worker)) != NULL
             ? self->worker
             : NULL;
}

const GError *
ags_acp_session_get_loss (AgsAcpSession *self)
{
  return self->loss;
}

void
ags_acp_session_forget_loss (AgsAcpSession *self)
{
  g_clear_error (&self->loss);
}

AgsSetup *
ags_acp_session_describe (AgsAcpSession *self)
{
  g_autoptr (AgsAcpSettings) none = ags_acp_settings_new ();
  AgsSetup *setup =
      self->description != NULL
          ? ags_setup_copy (self->description)
          : ags_acp_settings_describe (none, ags_acp_agent_get_profile (self->desk.agent), NULL);

  if (setup->model == NULL)
    setup->model = g_strdup (self->desk.ledger->model ?: _ ("Default model"));
  return setup;
}

void
ags_acp_session_restore (AgsAcpSession *self, const char *cursor)
{
  g_autoptr (AgsFuture) restoring = g_steal_pointer (&self->restoring);

  ags_set_string (&self->stored_cursor, cursor);
  load_stored_ledger (self);
  if (restoring != NULL)
    ags_future_settle (restoring, NULL, NULL);
}

gboolean
ags_acp_session_is_unseen (AgsAcpSession *self)
{
  return self->desk.ledger->seen_at == 0;
}

gboolean
ags_acp_session_is_behind (AgsAcpSession *self)
{
  const AgsAcpLedger *ledger = self->desk.ledger;
  const AgsSessionRecord *listed =
      g_hash_table_lookup (ags_acp_agent_get_listed (self->desk.agent), self->desk.topic.id);

  return self->desk.lock == NULL && self->status == AGS_STATUS_IDLE
         && (ledger->was_running
             || (listed != NULL && listed->updated_at > ledger->seen_at + LISTING_SLACK_MS));
}

gboolean
ags_acp_session_is_adopting (AgsAcpSession *self)
{
  return self->adoption != NULL;
}

gboolean
ags_acp_session_await_adoption (AgsAcpSession *self, gpointer nothing, GError **error)
{
  return self->adoption == NULL || ags_future_await (self->adoption, NULL, error);
}

gboolean
ags_acp_session_await_link (AgsAcpSession *self, gpointer nothing, GError **error)
{
  return ags_acp_session_await_adoption (self, NULL, error)
         && (!is_open (self)
             || ags_acp_link_await (ags_acp_peer_get_link (get_opening (self)->peer), error));
}

gboolean
ags_acp_session_await_flush (AgsAcpSession *self, gpointer nothing, GError **error)
{
  return ags_acp_session_await_link (self, NULL, error)
         && ags_acp_feed_await_release (self->desk.feed, error);
}

gboolean
ags_acp_session_catch_up (AgsAcpSession *self, gpointer nothing, GError **error)
{
  return ags_fiber_lock (&self->desk.lock, error) && unlock (self, read_again (self, error), error);
}

gboolean
ags_acp_session_put_down (AgsAcpSession *self, gpointer nothing, GError **error)
{
  if (!ags_fiber_lock (&self->desk.lock, error))
    return FALSE;

  drop_process (self);
  g_clear_object (&self->retired);
  return unlock (self, TRUE, error);
}

gboolean
ags_acp_session_await_rest (AgsAcpSession *self, gpointer nothing, GError **error)
{
  return ags_fiber_lock (&self->desk.lock, error) && unlock (self, TRUE, error);
}

gboolean
ags_acp_session_prepare (AgsAcpSession *self, GVariant *options, GError **error)
{
  return ags_fiber_lock (&self->desk.lock, error)
         && (unlock (self, make_ready (self, options, error), error) || note_loss (self, *error));
}

gboolean
ags_acp_session_send (AgsAcpSession *self, AgsAcpPrompt *prompt, GError **error)
{
  GVariant *options = prompt->record.options;

  if (!ags_fiber_lock (&self->desk.lock, error))
    return FALSE;

  if ((self->worker == NULL || !ags_acp_worker_is_set_up (self->worker, options))
      && !make_ready (self, options, error))
    return unlock (self, FALSE, error) || note_loss (self, *error);

  ags_acp_worker_send (self->worker, prompt, error);
  ags_fiber_unlock (&self->desk.lock);
  return *error == NULL;
}

gboolean
ags_acp_session_set_asking (AgsAcpSession *self, const char *value, GError **error)
{
  const AgsAcpProfile *profile = ags_acp_agent_get_profile (self->desk.agent);

  if (!ags_fiber_lock (&self->desk.lock, error))
    return FALSE;

  if (self->worker == NULL
      || !ags_acp_worker_serves (self->worker, ags_acp_profile_get_level (profile, value)))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("The agent takes this level from the next message on."));
  else if (ags_acp_opening_set_level (get_opening (self), self->desk.topic.id, value, error))
    {
      g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

      /* Whoever asked may have been told only that the link was lost. */
      describe_again (self);
      batch->changes_setup = TRUE;
      post (self, batch);
    }
  return unlock (self, *error == NULL, error);
}
