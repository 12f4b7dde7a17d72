/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-session.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-opening.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"

#define IDLE_SECONDS 300
#define UNWATCHED_IDLE_SECONDS 30
/* Agents go on writing for a moment after a turn. */
#define LISTING_SLACK_MS 2000

struct _AgsAcpSession
{
  GObject parent_instance;

  AgsAcpAgent *agent;
  AgsTopic topic;
  gboolean is_spare;
  AgsAcpLedger *ledger;
  AgsAcpReplay *replay; /* the last that brought news */
  char *sent_id;        /* of the last prompt that began a turn */
  GError *loss;

  AgsFuture *lock; /* over all that changes the following */
  AgsAcpOpening opening;
  AgsAcpRun *run;
  gboolean was_trusted;
  AgsSetup *description; /* never of an agent that has fallen back on its own settings */
  guint idle_id;

  GQueue undelivered; /* AgsBatch */
  gboolean is_delivering;
  guint n_watchers;
  AgsStatus status;
};

G_DEFINE_FINAL_TYPE (AgsAcpSession, ags_acp_session, G_TYPE_OBJECT)

static guint batch_signal;

static gboolean
is_open (AgsAcpSession *self)
{
  return self->run != NULL && !ags_acp_peer_has_ended (self->opening.peer);
}

static gboolean
idle_cb (gpointer data)
{
  AgsAcpSession *self = data;

  if (is_open (self) && (self->lock != NULL || !ags_acp_run_is_idle (self->run)))
    return G_SOURCE_CONTINUE;

  self->idle_id = 0;
  if (is_open (self))
    ags_acp_peer_end (self->opening.peer, NULL);
  return G_SOURCE_REMOVE;
}

static void
plan_idle (AgsAcpSession *self)
{
  g_clear_handle_id (&self->idle_id, g_source_remove);
  if (is_open (self))
    self->idle_id = g_timeout_add_seconds (
        self->n_watchers > 0 || self->is_spare ? IDLE_SECONDS : UNWATCHED_IDLE_SECONDS, idle_cb,
        self);
}

static void
deliver (AgsAcpSession *session)
{
  g_autoptr (AgsAcpSession) self = g_object_ref (session);

  if (self->is_delivering)
    return;

  self->is_delivering = TRUE;
  while (self->n_watchers > 0 && self->undelivered.length > 0)
    {
      g_autoptr (AgsBatch) batch = g_queue_pop_head (&self->undelivered);

      g_signal_emit (self, batch_signal, 0, batch);
    }
  self->is_delivering = FALSE;
}

static void
post (AgsAcpSession *self, AgsBatch *batch)
{
  /* A spare's are about an id that may never be a session's. */
  if (!self->is_spare)
    g_queue_push_tail (&self->undelivered, ags_batch_ref (batch));
  deliver (self);
}

static void
post_ledger (AgsAcpSession *self, AgsBatch *batch)
{
  batch->cursor = ags_acp_ledger_dup_cursor (self->ledger);
  post (self, batch);
}

static void
describe_again (AgsAcpSession *self)
{
  g_clear_pointer (&self->description, ags_setup_free);
  self->description = ags_acp_settings_describe (self->opening.settings, self->opening.profile,
                                                 self->opening.rules);
}

static void
batch_cb (AgsAcpSession *session, AgsBatch *batch)
{
  g_autoptr (AgsAcpSession) self = g_object_ref (session);
  AgsStatus before = self->status;

  if (batch->changes_setup && (self->lock == NULL || ags_acp_run_get_turn (self->run) != NULL))
    describe_again (self);

  self->status = ags_acp_run_get_status (self->run);
  post (self, batch);
  if (self->status == before)
    return;

  plan_idle (self);
  g_signal_emit_by_name (self, "status-changed");
}

static void
fail (AgsAcpSession *self, const GError *error)
{
  g_signal_emit_by_name (self, "failed", error);
}

/* Takes @given, and returns whether it had new turns. */
static gboolean
take_replay (AgsAcpSession *self, AgsAcpReplay *given)
{
  g_autoptr (AgsAcpReplay) replay = given;
  g_autoptr (AgsBatch) batch =
      ags_fiber_run_in_thread ((GThreadFunc) ags_acp_replay_finish, replay);
  gboolean has_news = ags_acp_replay_count_new (replay) > 0;

  /* A snapshot would interrupt a turn that the agent has begun meanwhile. */
  if (ags_acp_session_get_working_run (self) != NULL)
    return FALSE;

  ags_acp_replay_enter (replay, self->ledger);
  if (has_news)
    {
      g_clear_pointer (&self->replay, ags_acp_replay_free);
      self->replay = g_steal_pointer (&replay);
    }
  post_ledger (self, batch);
  return has_news;
}

static void
end_process (AgsAcpSession *self)
{
  if (self->opening.peer != NULL)
    ags_acp_peer_await_exit (self->opening.peer);
  g_clear_object (&self->run);
  ags_acp_opening_clear (&self->opening);
}

static gboolean
start_process (AgsAcpSession *self, const AgsAcpLevel *level, GError **error)
{
  AgsTopic topic = { self->is_spare ? NULL : self->topic.id, self->topic.folder };
  const char *rules = level != NULL ? level->rules : NULL;
  AgsAcpPeer *peer = ags_acp_agent_start (self->agent, topic.folder, rules, error);
  const AgsAcpProfile *profile = ags_acp_agent_get_profile (self->agent);
  g_autoptr (AgsAcpReplay) replay = NULL;
  char *id;

  if (peer == NULL)
    return FALSE;

  self->opening = (AgsAcpOpening){ peer, profile, rules, ags_acp_settings_new () };
  self->was_trusted = ags_acp_agent_is_trusted (self->agent, topic.folder);
  if (!ags_acp_agent_check_sign_in (self->agent, peer, error))
    return FALSE;

  if (topic.id != NULL)
    replay = ags_acp_replay_new (profile, self->ledger, ags_acp_peer_is_v2 (peer), topic.folder);
  id = ags_acp_opening_open (&self->opening, &topic, replay, error);
  if (id == NULL)
    return FALSE;

  g_free ((char *) self->topic.id);
  self->topic.id = id;
  self->run = ags_acp_run_new (peer, profile, &self->topic, self->ledger, self->opening.settings);
  AGS_WATCH (self, self->run, "batch", batch_cb);
  AGS_WATCH (self, self->run, "signed-out", fail);
  if (replay != NULL)
    take_replay (self, g_steal_pointer (&replay));
  ags_acp_agent_refresh (self->agent);
  return TRUE;
}

static gboolean
serves (AgsAcpSession *self, const AgsAcpLevel *level)
{
  return is_open (self) && self->opening.rules == (level != NULL ? level->rules : NULL)
         && (level == NULL || !level->needs_trust || self->was_trusted);
}

static gboolean
ensure_process (AgsAcpSession *self, GVariant *options, GError **error)
{
  const AgsAcpProfile *profile;
  const AgsAcpLevel *level;

  if (!ags_acp_agent_identify (self->agent, error))
    return FALSE;

  profile = ags_acp_agent_get_profile (self->agent);
  level = ags_acp_profile_get_level (profile, ags_acp_choose_level (profile, options));
  if (serves (self, level))
    return TRUE;

  if (!ags_acp_agent_clear_folder (self->agent, self->topic.folder, level,
                                   ags_get_chosen (options, AGS_OPTION_CONSENT), error))
    return FALSE;

  end_process (self);
  if (!g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error)
      && start_process (self, level, error))
    return TRUE;

  if (self->opening.peer != NULL)
    ags_acp_peer_end (self->opening.peer, NULL);
  return FALSE;
}

static gboolean
make_ready (AgsAcpSession *self, GVariant *options, GError **error)
{
  g_autoptr (AgsBatch) batch = NULL;
  g_autoptr (GError) refusal = NULL;
  gboolean was_open = is_open (self);

  if (ags_acp_session_get_working_run (self) != NULL)
    return TRUE;
  if (!ensure_process (self, options, error))
    return FALSE;

  plan_idle (self);
  ags_acp_opening_apply (&self->opening, self->topic.id, options, &refusal);
  /* Last, since a change of anything may change the mode. */
  if (!ags_acp_opening_apply_level (&self->opening, self->topic.id, options, error))
    {
      /* Nothing may run in whatever mode it has now. */
      if (!was_open)
        ags_acp_peer_end (self->opening.peer, NULL);
      return FALSE;
    }

  /* Also after a refusal, so that the user can choose another model. */
  describe_again (self);
  batch = ags_batch_new (AGS_BATCH_LIVE);
  batch->changes_setup = TRUE;
  post (self, batch);
  if (refusal != NULL)
    g_propagate_error (error, g_steal_pointer (&refusal));
  return *error == NULL;
}

/* Nothing has been sent, so a process that died on the way leaves no doubt. */
static gboolean
unlock (AgsAcpSession *self, gboolean result, GError **error)
{
  if (*error != NULL && g_error_matches (*error, AGS_ERROR, AGS_ERROR_SERVER))
    (*error)->code = AGS_ERROR_BUSY;
  ags_fiber_unlock (&self->lock);
  return result;
}

static void
note_loss (AgsAcpSession *self, const GError *error)
{
  if (self->loss != NULL || !g_error_matches (error, AGS_ERROR, AGS_ERROR_GONE))
    return;

  self->loss = g_error_copy (error);
  fail (self, self->loss);
}

static gboolean
read_again (AgsAcpSession *self, GError **error)
{
  AgsAcpReplay *replay;

  if (ags_acp_session_get_working_run (self) != NULL)
    return TRUE;

  replay = ags_acp_agent_read (self->agent, &self->topic, self->ledger, error);
  if (replay == NULL && ags_acp_error_get_code (*error) == AGS_ACP_NOT_FOUND)
    (*error)->code = AGS_ERROR_GONE;

  if (replay != NULL)
    {
      /* It would go on from where it left the session, and lose what was added elsewhere. */
      if (take_replay (self, replay) && is_open (self))
        end_process (self);
      return TRUE;
    }

  if (!ags_error_excuse (error, AGS_ERROR_UNSUPPORTED))
    return FALSE;

  /* Only opening it tells, and that takes a new process. */
  if (is_open (self) && !ags_acp_run_is_idle (self->run))
    return TRUE;
  end_process (self);
  if (!ensure_process (self, NULL, error))
    return FALSE;
  /* It is in whatever mode it fell back on. */
  end_process (self);
  return TRUE;
}

static void
ags_acp_session_finalize (GObject *object)
{
  AgsAcpSession *self = AGS_ACP_SESSION (object);

  ags_acp_session_close (self);
  g_clear_object (&self->run);
  ags_acp_opening_clear (&self->opening);
  g_object_unref (self->agent);
  ags_topic_clear (&self->topic);
  ags_acp_ledger_free (self->ledger);
  g_clear_pointer (&self->replay, ags_acp_replay_free);
  g_free (self->sent_id);
  g_clear_error (&self->loss);
  g_clear_pointer (&self->description, ags_setup_free);
  g_queue_clear_full (&self->undelivered, (GDestroyNotify) ags_batch_unref);

  G_OBJECT_CLASS (ags_acp_session_parent_class)->finalize (object);
}

static void
ags_acp_session_class_init (AgsAcpSessionClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ags_acp_session_finalize;

  batch_signal = AGS_SIGNAL (klass, "batch", 1, AGS_TYPE_BATCH | G_SIGNAL_TYPE_STATIC_SCOPE);
  AGS_SIGNAL (klass, "failed", 1, G_TYPE_ERROR);
  AGS_SIGNAL (klass, "status-changed", 0);
}

static void
ags_acp_session_init (AgsAcpSession *self)
{
  self->ledger = ags_acp_ledger_new (NULL);
  self->status = AGS_STATUS_IDLE;
}

AgsAcpSession *
ags_acp_session_new (AgsAcpAgent *agent, const AgsTopic *topic)
{
  AgsAcpSession *self = g_object_new (AGS_TYPE_ACP_SESSION, NULL);

  self->agent = g_object_ref (agent);
  self->topic = ags_topic_copy (&(AgsTopic){ topic->id, topic->folder });
  self->is_spare = topic->id == NULL;
  return self;
}

void
ags_acp_session_claim (AgsAcpSession *self)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  self->is_spare = FALSE;
  ags_acp_ledger_set_tail (self->ledger, NULL, 0, FALSE);
  post_ledger (self, batch);
}

void
ags_acp_session_close (AgsAcpSession *self)
{
  g_clear_handle_id (&self->idle_id, g_source_remove);
  if (self->opening.peer != NULL)
    ags_acp_peer_end (self->opening.peer, NULL);
}

const AgsTopic *
ags_acp_session_get_topic (AgsAcpSession *self)
{
  return &self->topic;
}

const AgsUsage *
ags_acp_session_get_usage (AgsAcpSession *self)
{
  return &self->ledger->usage;
}

AgsStatus
ags_acp_session_get_status (AgsAcpSession *self)
{
  return self->status;
}

gboolean
ags_acp_session_is_ready (AgsAcpSession *self)
{
  return is_open (self) && self->lock == NULL;
}

AgsAcpRun *
ags_acp_session_get_working_run (AgsAcpSession *self)
{
  return self->run != NULL && ags_acp_run_get_turn (self->run) != NULL ? self->run : NULL;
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
          : ags_acp_settings_describe (none, ags_acp_agent_get_profile (self->agent), NULL);

  if (setup->model == NULL)
    setup->model = g_strdup (self->ledger->model ?: _ ("Default model"));
  return setup;
}

void
ags_acp_session_restore (AgsAcpSession *self, const char *cursor)
{
  if (cursor == NULL || !ags_acp_session_is_unseen (self) || self->lock != NULL
      || self->run != NULL)
    return;

  ags_acp_ledger_free (self->ledger);
  self->ledger = ags_acp_ledger_new (cursor);
}

void
ags_acp_session_add_watcher (AgsAcpSession *self)
{
  /* It interrupts whatever the last process left open. */
  g_autoptr (AgsBatch) nothing_runs = ags_batch_new (AGS_BATCH_SNAPSHOT);

  self->n_watchers++;
  plan_idle (self);
  if (ags_acp_session_get_working_run (self) == NULL)
    post (self, nothing_runs);
  deliver (self);
}

void
ags_acp_session_remove_watcher (AgsAcpSession *self)
{
  self->n_watchers--;
  plan_idle (self);
}

gboolean
ags_acp_session_is_unseen (AgsAcpSession *self)
{
  return self->ledger->seen_at == 0;
}

gboolean
ags_acp_session_is_behind (AgsAcpSession *self)
{
  const AgsSessionRecord *listed =
      g_hash_table_lookup (ags_acp_agent_get_listed (self->agent), self->topic.id);

  return self->lock == NULL && self->status == AGS_STATUS_IDLE
         && (self->ledger->was_running
             || (listed != NULL && listed->updated_at > self->ledger->seen_at + LISTING_SLACK_MS));
}

gboolean
ags_acp_session_catch_up (AgsAcpSession *self, GError **error)
{
  if (!ags_fiber_lock (&self->lock, error))
    return FALSE;

  return unlock (self, read_again (self, error), error);
}

gboolean
ags_acp_session_prepare (AgsAcpSession *self, GVariant *options, GError **error)
{
  if (!ags_fiber_lock (&self->lock, error))
    return FALSE;

  if (unlock (self, make_ready (self, options, error), error))
    return TRUE;

  note_loss (self, *error);
  return FALSE;
}

char *
ags_acp_session_send (AgsAcpSession *self, const AgsPromptRecord *prompt, GError **error)
{
  char *receipt;

  if (!ags_fiber_lock (&self->lock, error))
    return NULL;

  /* A second prompt would interrupt some agents. */
  if (make_ready (self, prompt->options, error) && ags_acp_session_get_working_run (self) != NULL)
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BUSY, _ ("The agent is still working."));
  if (*error != NULL)
    {
      unlock (self, FALSE, error);
      note_loss (self, *error);
      return NULL;
    }

  /* No turn that it told before can be this prompt’s. */
  g_clear_pointer (&self->replay, ags_acp_replay_free);
  receipt = ags_acp_run_send (self->run, prompt, error);
  if (receipt != NULL)
    ags_set_string (&self->sent_id, prompt->id);
  else if (g_error_matches (*error, AGS_ERROR, AGS_ERROR_AUTH))
    ags_acp_peer_end (self->opening.peer, NULL);
  ags_fiber_unlock (&self->lock);
  return receipt;
}

gboolean
ags_acp_session_find_prompt (AgsAcpSession *self, const AgsPromptRecord *prompt,
                             AgsArrival *arrival, GError **error)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  g_autoptr (GError) failure = NULL;
  const char *id = NULL;
  gboolean is_answered;

  *arrival = AGS_ARRIVAL_YES;
  if (g_strcmp0 (prompt->id, self->sent_id) == 0)
    return TRUE;

  if (!ags_acp_session_catch_up (self, &failure) && ags_error_is_transient (failure))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  if (self->replay != NULL)
    id = ags_acp_replay_find_prompt (self->replay, prompt, &is_answered);
  /* An agent asks its model before it stores the prompt, so its absence proves nothing. */
  if (id == NULL)
    {
      *arrival = AGS_ARRIVAL_UNKNOWN;
      return TRUE;
    }

  ags_set_string (&self->sent_id, prompt->id);
  ags_batch_put_execution (
      batch,
      &(AgsExecutionRecord){ .id = id,
                             .prompt_id = prompt->id,
                             .phase = is_answered ? AGS_PHASE_UNKNOWN : AGS_PHASE_INTERRUPTED });
  post (self, batch);
  return TRUE;
}

gboolean
ags_acp_session_set_asking (AgsAcpSession *self, const char *value, GError **error)
{
  if (!ags_fiber_lock (&self->lock, error))
    return FALSE;

  if (!serves (self, ags_acp_profile_get_level (ags_acp_agent_get_profile (self->agent), value)))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_REFUSED,
                         _ ("The agent takes this level from the next message on."));
  else if (ags_acp_opening_set_level (&self->opening, self->topic.id, value, error))
    describe_again (self);
  return unlock (self, *error == NULL, error);
}

gboolean
ags_acp_session_put_down (AgsAcpSession *self, GError **error)
{
  if (!ags_fiber_lock (&self->lock, error))
    return FALSE;

  end_process (self);
  return unlock (self, TRUE, error);
}
