/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-run.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-memo.h"
#include "backends/acp/ags-acp-outcome.h"
#include "backends/acp/ags-acp-requests.h"
#include "backends/acp/ags-acp-turn.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"
#include "net/ags-json.h"

#define STOP_PATIENCE 10
#define MAX_EARLY_NOTICES 4

/* What lasts as long as a turn. */
typedef struct
{
  AgsAcpTurn *reader; /* NULL between turns */
  AgsAcpRequests *requests;
  gboolean has_prompt;
  gboolean only_asks; /* for work in the background, of whose end nothing will tell */
  gboolean is_vague;
  gboolean has_had_junk;
  JsonObject *outcome; /* the agent's, while its sub-agents work on */
  gboolean is_stopping;
  double cost;
} Turn;

struct _AgsAcpRun
{
  GObject parent_instance;

  AgsAcpPeer *peer;
  const AgsAcpProfile *profile;
  AgsTopic session;
  AgsAcpLedger *ledger;
  AgsAcpSettings *settings;
  GRegex *noise;

  Turn turn;
  const AgsPromptRecord *sending; /* until version 2 has begun a turn for it */
  char *receipt;
  JsonArray *early_notices; /* updates that came before their turn */
  JsonArray *background;
  double reported_cost;
  /* The ids that we make up follow from these. */
  char *seed;
  guint n_own_turns;
};

G_DEFINE_FINAL_TYPE (AgsAcpRun, ags_acp_run, G_TYPE_OBJECT)

static guint batch_signal;

static void
emit (AgsAcpRun *self, AgsBatch *batch)
{
  if (batch->changes->len > 0 || batch->changes_setup || batch->cursor != NULL)
    g_signal_emit (self, batch_signal, 0, batch);
}

static void
save_ledger (AgsAcpRun *self, AgsBatch *batch)
{
  g_free (batch->cursor);
  batch->cursor = ags_acp_ledger_dup_cursor (self->ledger);
}

static void
put_session (AgsAcpRun *self, const char *title, AgsBatch *batch)
{
  ags_batch_put_session (batch,
                         &(AgsSessionRecord){ .id = self->session.id,
                                              .title = ags_is_empty (title) ? NULL : title,
                                              .model = self->ledger->model,
                                              .updated_at = ags_acp_peer_get_time (self->peer) });
}

static gboolean
has_sub_agents (AgsAcpRun *self)
{
  return ags_json_find (self->background, "type", "subagent") != NULL;
}

static void
end_turn (AgsAcpRun *self, AgsPhase phase, JsonObject *outcome, AgsBatch *batch)
{
  Turn *turn = &self->turn;
  AgsExecutionRecord record = { .id = ags_acp_turn_get_id (turn->reader),
                                .phase = turn->is_stopping ? AGS_PHASE_CANCELLED : phase,
                                .ended_at = ags_acp_peer_get_time (self->peer),
                                .cost = turn->cost };

  ags_acp_requests_cancel (turn->requests, NULL, batch);
  ags_acp_outcome_count_tokens (outcome, &record);
  ags_batch_put_execution (batch, &record);
  put_session (self, NULL, batch);

  if (turn->has_prompt && !turn->is_vague && phase == AGS_PHASE_COMPLETED)
    self->ledger->n_vague = 0;
  ags_acp_ledger_set_tail (self->ledger, NULL, 0, FALSE, record.ended_at);
  save_ledger (self, batch);

  ags_acp_link_set_deadline (ags_acp_peer_get_link (self->peer), 0);
  g_clear_pointer (&turn->outcome, json_object_unref);
  ags_acp_requests_free (turn->requests);
  ags_acp_turn_free (turn->reader);
  *turn = (Turn){ 0 };
}

static void
enter_prompt (AgsAcpRun *self, const AgsPromptRecord *prompt, const char *id)
{
  gboolean is_v2 = ags_acp_peer_is_v2 (self->peer);
  guint32 key = ags_acp_make_key (is_v2 ? id : prompt->text);
  gsize n_attachments =
      prompt->attachments != NULL ? g_variant_n_children (prompt->attachments) : 0;

  self->turn.has_prompt = TRUE;
  self->turn.is_vague = !is_v2 && (n_attachments > 0 || *prompt->text == '/');
  if (self->turn.is_vague)
    self->ledger->n_vague += MAX (n_attachments, 1);
  g_array_append_val (self->ledger->keys, key);
  ags_acp_ledger_set_tail (self->ledger, id, key, TRUE, ags_acp_peer_get_time (self->peer));
}

/* For the prompt that is being sent, if there is one. @id is the agent's for that, or NULL. */
static void
begin_turn (AgsAcpRun *self, const char *id, AgsBatch *batch)
{
  const AgsPromptRecord *prompt = g_steal_pointer (&self->sending);
  g_autofree char *own_id = prompt != NULL
                                ? g_strdup (prompt->id)
                                : g_strdup_printf ("%s-%u", self->seed, ++self->n_own_turns);

  if (self->turn.reader != NULL)
    end_turn (self, AGS_PHASE_COMPLETED, NULL, batch);

  id = ags_is_empty (id) ? own_id : id;
  self->turn.reader = ags_acp_turn_new (id, self->session.folder, self->noise, TRUE);
  ags_acp_turn_set_clock (self->turn.reader, (AgsAcpClockFunc) ags_acp_peer_get_time, self->peer);
  self->turn.requests = ags_acp_requests_new (self->peer, self->turn.reader, self->seed);
  ags_set_string (&self->ledger->model, ags_acp_settings_get_model (self->settings));
  ags_batch_put_execution (
      batch, &(AgsExecutionRecord){ .id = id,
                                    .prompt_id = prompt != NULL ? prompt->id : NULL,
                                    .model = self->ledger->model,
                                    .phase = AGS_PHASE_RUNNING,
                                    .started_at = ags_acp_peer_get_time (self->peer) });

  if (prompt != NULL)
    {
      ags_set_string (&self->receipt, id);
      ags_acp_turn_put_prompt (self->turn.reader, prompt->text, prompt->attachments, batch);
      enter_prompt (self, prompt, id);
      save_ledger (self, batch);
    }

  for (; ags_json_length (self->early_notices) > 0;
       json_array_remove_element (self->early_notices, 0))
    ags_acp_turn_read (self->turn.reader, ags_json_object_at (self->early_notices, 0), batch);
}

static void
conclude (AgsAcpRun *self, JsonObject *outcome)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  g_autoptr (GError) failure = ags_rpc_new_error (ags_json_object (outcome, "error"));
  gboolean is_stopping = self->turn.is_stopping;
  AgsPhase phase = is_stopping ? AGS_PHASE_CANCELLED : ags_acp_outcome_get_phase (outcome);
  gboolean is_signed_out = ags_acp_error_get_code (failure) == AGS_ACP_NEEDS_SIGN_IN;
  gboolean has_background = ags_json_length (self->background) > 0;
  /* Codex lets a command run on after Stop. And after a failure, Claude Code's engine may be dead
   * though its adapter lives. */
  gboolean is_spent =
      is_signed_out
      || (has_background ? is_stopping && ags_acp_turn_has_running_tool (self->turn.reader)
                         : phase == AGS_PHASE_FAILED && ags_acp_peer_is_v2 (self->peer));

  if (phase == AGS_PHASE_FAILED)
    ags_acp_turn_put_remark (self->turn.reader, AGS_PART_ERROR,
                             ags_json_is (outcome, "stopReason", "refusal")
                                 ? _ ("The model refused to go on.")
                                 : failure->message,
                             NULL, batch);
  end_turn (self, phase, outcome, batch);
  emit (self, batch);

  if (is_spent)
    ags_acp_peer_end (self->peer, NULL);
  failure->code = AGS_ERROR_AUTH;
  if (is_signed_out)
    g_signal_emit_by_name (self, "signed-out", failure);
}

static void
read_state (AgsAcpRun *self, JsonObject *update, AgsBatch *batch)
{
  JsonArray *background = ags_json_array (update, "background");
  g_autoptr (JsonObject) outcome = NULL;

  g_clear_pointer (&self->background, json_array_unref);
  self->background = background != NULL ? json_array_ref (background) : NULL;

  if (!ags_json_is (update, "state", "idle"))
    {
      /* It takes up work by itself when a task ends in the background. */
      if (self->turn.reader == NULL && self->sending == NULL
          && ags_json_is (update, "state", "running"))
        begin_turn (self, NULL, batch);
      return;
    }

  if (self->turn.reader == NULL)
    return;

  if (ags_json_has (update, "stopReason") || self->turn.outcome == NULL)
    {
      g_clear_pointer (&self->turn.outcome, json_object_unref);
      self->turn.outcome = json_object_ref (update);
    }

  /* They are this prompt's work, and may still ask. */
  if (has_sub_agents (self))
    return;

  outcome = json_object_ref (self->turn.outcome);
  conclude (self, outcome);
}

static void
read_usage (AgsAcpRun *self, JsonObject *update)
{
  double cost = ags_acp_ledger_read_usage (self->ledger, update, &self->reported_cost);

  self->turn.cost += self->turn.reader != NULL ? cost : 0;
}

static void
read_update (AgsAcpRun *self, JsonObject *update, AgsBatch *batch)
{
  const char *kind = ags_json_string (update, "sessionUpdate") ?: "";

  if (ags_acp_settings_read (self->settings, update))
    batch->changes_setup = TRUE;
  else if (g_str_equal (kind, "state_update"))
    read_state (self, update, batch);
  else if (g_str_equal (kind, "usage_update"))
    read_usage (self, update);
  else if (g_str_equal (kind, "session_info_update") && ags_json_has (update, "title"))
    put_session (self, ags_json_string (update, "title"), batch);
  else if (g_str_has_prefix (kind, "user_message") && self->sending != NULL)
    begin_turn (self, ags_json_string (update, "messageId"), batch);
  else if (self->turn.reader != NULL)
    {
      batch->changes_setup =
          ags_acp_settings_notice_end_of_plan (self->settings, self->profile, update);
      ags_acp_turn_read (self->turn.reader, update, batch);
    }
  else if (g_str_equal (kind, "notice")
           && ags_json_length (self->early_notices) < MAX_EARLY_NOTICES)
    json_array_add_object_element (self->early_notices, json_object_ref (update));
}

static void
read_request (AgsAcpRun *self, JsonObject *request, AgsBatch *batch)
{
  /* Only a live execution can wait for an answer. */
  if (self->turn.reader == NULL)
    {
      begin_turn (self, NULL, batch);
      self->turn.only_asks = !self->turn.has_prompt;
    }

  ags_acp_requests_add (self->turn.requests, request, batch);
  if (self->turn.is_stopping)
    ags_acp_requests_cancel (self->turn.requests, NULL, batch);
}

static void
end_if_answered (AgsAcpRun *self, AgsBatch *batch)
{
  if (self->turn.only_asks && ags_acp_requests_count (self->turn.requests) == 0)
    end_turn (self, AGS_PHASE_COMPLETED, NULL, batch);
}

static void
message_cb (AgsAcpRun *run, JsonObject *message)
{
  g_autoptr (AgsAcpRun) self = g_object_ref (run);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  JsonObject *update = ags_json_object (message, "params.update");
  JsonNode *withdrawn = ags_json_node (message, "params.requestId");

  if (ags_json_has (message, "id"))
    read_request (self, message, batch);
  else if (update != NULL && ags_json_is (message, "params.sessionId", self->session.id))
    read_update (self, update, batch);
  else if (update != NULL && self->turn.reader != NULL)
    ags_acp_turn_overhear (self->turn.reader, update, batch);
  else if (withdrawn != NULL && self->turn.reader != NULL
           && ags_json_is (message, "method", "$/cancel_request"))
    ags_acp_requests_cancel (self->turn.requests, withdrawn, batch);

  end_if_answered (self, batch);
  emit (self, batch);
}

static void
junk_cb (AgsAcpRun *self, const GError *error)
{
  g_autoptr (AgsBatch) batch = NULL;

  if (self->turn.reader == NULL)
    return;

  /* It may be waiting for an answer to that. */
  if (g_error_matches (error, AGS_ERROR, AGS_ERROR_LIMIT))
    {
      ags_acp_peer_end (self->peer, error->message);
      return;
    }

  if (self->turn.has_had_junk)
    return;

  self->turn.has_had_junk = TRUE;
  batch = ags_batch_new (AGS_BATCH_LIVE);
  ags_acp_turn_put_remark (self->turn.reader, AGS_PART_NOTICE, error->message, NULL, batch);
  emit (self, batch);
}

static void
ended_cb (AgsAcpRun *run)
{
  g_autoptr (AgsAcpRun) self = g_object_ref (run);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  const char *problem = ags_acp_peer_get_problem (self->peer);
  g_autofree char *log = NULL;

  g_clear_pointer (&self->background, json_array_unref);
  /* It may have stored that prompt, under an id that it had no time to tell. */
  if (self->sending != NULL && ags_acp_peer_has_vanished (self->peer))
    {
      self->ledger->n_vague++;
      begin_turn (self, NULL, batch);
    }
  if (self->turn.reader == NULL)
    return;

  if (problem != NULL)
    {
      log = ags_acp_peer_dup_log (self->peer);
      ags_acp_turn_put_remark (self->turn.reader, AGS_PART_ERROR, problem, log, batch);
    }
  end_turn (self, AGS_PHASE_INTERRUPTED, NULL, batch);
  emit (self, batch);
}

static void
overdue_cb (AgsAcpRun *self)
{
  ags_acp_peer_end (self->peer, _ ("The agent did not stop, and was ended."));
}

static void
cancel_session (AgsAcpRun *self, const char *id)
{
  g_autoptr (JsonObject) params = ags_acp_new_params (id, NULL);

  if (id != NULL)
    ags_rpc_notify (ags_acp_peer_get_rpc (self->peer), "session/cancel", params);
}

typedef struct
{
  AgsAcpRun *run;
  AgsFuture *answer;
} Awaiting;

/* In version 1, the answer to a prompt is the end of its turn. */
static void
await_end (gpointer data)
{
  g_autoptr (AgsAcpRun) self = g_object_ref (((Awaiting *) data)->run);
  g_autoptr (GError) error = NULL;
  g_autoptr (JsonObject) outcome =
      ags_acp_peer_await (self->peer, ((Awaiting *) data)->answer, 0, &error);

  if (outcome == NULL)
    outcome = ags_acp_outcome_new_for_error (error);
  if (self->turn.reader != NULL)
    conclude (self, outcome);
}

static void
ags_acp_run_dispose (GObject *object)
{
  ags_acp_peer_end (AGS_ACP_RUN (object)->peer, NULL);

  G_OBJECT_CLASS (ags_acp_run_parent_class)->dispose (object);
}

static void
ags_acp_run_finalize (GObject *object)
{
  AgsAcpRun *self = AGS_ACP_RUN (object);

  g_object_unref (self->peer);
  ags_topic_clear (&self->session);
  g_clear_pointer (&self->noise, g_regex_unref);
  g_free (self->receipt);
  json_array_unref (self->early_notices);
  g_free (self->seed);

  G_OBJECT_CLASS (ags_acp_run_parent_class)->finalize (object);
}

static void
ags_acp_run_class_init (AgsAcpRunClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_acp_run_dispose;
  G_OBJECT_CLASS (klass)->finalize = ags_acp_run_finalize;

  batch_signal = AGS_SIGNAL (klass, "batch", 1, AGS_TYPE_BATCH | G_SIGNAL_TYPE_STATIC_SCOPE);
  AGS_SIGNAL (klass, "signed-out", 1, G_TYPE_ERROR);
}

static void
ags_acp_run_init (AgsAcpRun *self)
{
  self->early_notices = json_array_new ();
  self->seed = g_uuid_string_random ();
}

AgsAcpRun *
ags_acp_run_new (AgsAcpPeer *peer, const AgsAcpProfile *profile, const AgsTopic *session,
                 AgsAcpLedger *ledger, AgsAcpSettings *settings)
{
  AgsAcpRun *self = g_object_new (AGS_TYPE_ACP_RUN, NULL);

  self->peer = g_object_ref (peer);
  self->profile = profile;
  self->session = ags_topic_copy (session);
  self->ledger = ledger;
  self->settings = settings;
  self->noise = profile->live_noise != NULL ? g_regex_new (profile->live_noise, 0, 0, NULL) : NULL;
  AGS_WATCH (self, peer, "message", message_cb);
  AGS_WATCH (self, peer, "junk", junk_cb);
  AGS_WATCH (self, peer, "ended", ended_cb);
  AGS_WATCH (self, ags_acp_peer_get_link (peer), "overdue", overdue_cb);
  return self;
}

const char *
ags_acp_run_get_turn (AgsAcpRun *self)
{
  return self->turn.reader != NULL ? ags_acp_turn_get_id (self->turn.reader) : NULL;
}

AgsStatus
ags_acp_run_get_status (AgsAcpRun *self)
{
  if (self->turn.reader == NULL)
    return AGS_STATUS_IDLE;
  return ags_acp_requests_count (self->turn.requests) > 0 ? AGS_STATUS_NEEDS_YOU
                                                          : AGS_STATUS_WORKING;
}

gboolean
ags_acp_run_is_idle (AgsAcpRun *self)
{
  return self->turn.reader == NULL && self->sending == NULL
         && ags_json_length (self->background) == 0;
}

char *
ags_acp_run_send (AgsAcpRun *run, const AgsPromptRecord *prompt, AgsFuture *answer, GError **error)
{
  g_autoptr (AgsAcpRun) self = g_object_ref (run);
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  gboolean is_v2 = ags_acp_peer_is_v2 (self->peer);
  g_autoptr (JsonObject) accepted = NULL;
  g_autoptr (GError) failure = NULL;
  const char *id;
  char *receipt;

  self->sending = prompt;
  if (is_v2 || ags_acp_peer_has_ended (self->peer))
    accepted = ags_acp_peer_await (self->peer, answer, AGS_ACP_PATIENCE, &failure);

  id = ags_json_string (accepted, "messageId");
  if (self->sending != NULL && failure != NULL)
    {
      self->sending = NULL;
      g_propagate_error (error, g_steal_pointer (&failure));
      return NULL;
    }

  if (self->sending != NULL)
    begin_turn (self, id, batch);
  /* A request of the agent's came before the id under which a replay will have this turn. */
  else if (id != NULL && !g_str_equal (id, self->receipt))
    g_array_append_vals (self->ledger->keys, &(guint32){ ags_acp_make_key (id) }, 1);

  receipt = g_steal_pointer (&self->receipt);
  if (!is_v2)
    ags_fiber_start (NULL, await_end, &(Awaiting){ self, answer });
  emit (self, batch);

  if (self->turn.reader != NULL && ags_error_get_body (failure) != NULL)
    {
      g_autoptr (JsonObject) outcome = ags_acp_outcome_new_for_error (failure);

      conclude (self, outcome);
    }

  return receipt;
}

void
ags_acp_run_stop (AgsAcpRun *self)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  if (self->turn.is_stopping)
    return;

  self->turn.is_stopping = TRUE;
  ags_acp_link_set_deadline (ags_acp_peer_get_link (self->peer), STOP_PATIENCE);
  cancel_session (self, self->session.id);
  for (guint i = 0; i < ags_json_length (self->background); i++)
    cancel_session (self, ags_json_string (ags_json_object_at (self->background, i), "sessionId"));
  ags_acp_requests_cancel (self->turn.requests, NULL, batch);
  end_if_answered (self, batch);
  emit (self, batch);
}

gboolean
ags_acp_run_answer (AgsAcpRun *self, const AgsAnswer *answer, GError **error)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  if (!ags_acp_requests_answer (self->turn.requests, answer, batch, error))
    return FALSE;

  end_if_answered (self, batch);
  emit (self, batch);
  return TRUE;
}

void
ags_acp_run_save (AgsAcpRun *self, GVariantDict *memo)
{
  g_autoptr (JsonObject) heard = json_object_new ();

  json_object_set_array_member (heard, "notices", json_array_ref (self->early_notices));
  if (self->background != NULL)
    json_object_set_array_member (heard, "background", json_array_ref (self->background));
  ags_acp_memo_set_object (memo, "heard", heard);
  g_variant_dict_insert (memo, "run", "(sud)", self->seed, self->n_own_turns, self->reported_cost);
}

void
ags_acp_run_load (AgsAcpRun *self, GVariantDict *memo)
{
  g_autoptr (JsonObject) heard = ags_acp_memo_dup_object (memo, "heard") ?: json_object_new ();
  g_autofree char *seed = NULL;

  json_array_unref (self->early_notices);
  self->early_notices = json_array_ref (ags_json_ensure_array (heard, "notices"));
  self->background = json_array_ref (ags_json_ensure_array (heard, "background"));
  if (g_variant_dict_lookup (memo, "run", "(sud)", &seed, &self->n_own_turns, &self->reported_cost))
    ags_set_string (&self->seed, seed);
}

void
ags_acp_run_note_answer (AgsAcpRun *self, JsonObject *answer)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  ags_acp_requests_note_answer (self->turn.requests, answer, batch);
  end_if_answered (self, batch);
  emit (self, batch);
}

void
ags_acp_run_rejoin (AgsAcpRun *self, const char *id, AgsFuture *answer)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);

  /* Some of those may have been in the gap. */
  self->n_own_turns = g_random_int_range (G_MAXINT32 / 2, G_MAXINT32);
  if (self->turn.reader != NULL)
    return;

  begin_turn (self, id, batch);
  if (answer != NULL)
    ags_fiber_start (NULL, await_end, &(Awaiting){ self, answer });
  emit (self, batch);
}

AgsAcpTurn *
ags_acp_run_get_reader (AgsAcpRun *self)
{
  return self->turn.reader;
}
