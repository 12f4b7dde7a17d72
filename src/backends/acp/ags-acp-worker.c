/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-worker.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-memo.h"
#include "base/ags-property.h"
#include "base/ags-util.h"
#include "net/ags-error.h"

#define IDLE_SECONDS 300
#define UNWATCHED_IDLE_SECONDS 30
/* Between looks at whether a turn's end is on our disk. */
#define SAVING_SECONDS 3
#define SETUP_LASTS_US (10 * G_USEC_PER_SEC)
#define PROBE_PATIENCE 20
#define TROUBLE_ID "journal-trouble"

struct _AgsAcpWorker
{
  GObject parent_instance;

  AgsAcpDesk *desk; /* NULL once it is closed */
  AgsAcpOpening opening;
  AgsAcpRun *run;
  gboolean was_trusted;
  gboolean answers_probes;
  guint idle_id;

  GVariant *confirmed; /* options */
  gint64 confirmed_at; /* or 0 */

  gboolean has_memo;
  gboolean is_in_past;
  gboolean has_news; /* since the memo */
  guint saving_id;
  char *cursor; /* the ledger's, as the turn began */
};

G_DEFINE_FINAL_TYPE (AgsAcpWorker, ags_acp_worker, G_TYPE_OBJECT)

static guint batch_signal;

static AgsKeptProcess *
get_kept (AgsAcpWorker *self)
{
  return ags_acp_peer_get_kept (self->opening.peer);
}

static AgsAcpLink *
get_link (AgsAcpWorker *self)
{
  return ags_acp_peer_get_link (self->opening.peer);
}

static gboolean
is_in_turn (AgsAcpWorker *self)
{
  return self->run != NULL && ags_acp_run_get_turn (self->run) != NULL;
}

/* Whether somebody is at it, or we cannot know what it does. */
static gboolean
is_out_of_hand (AgsAcpWorker *self)
{
  return self->desk->lock != NULL || ags_acp_feed_is_held (self->desk->feed)
         || (ags_acp_worker_is_open (self) && !ags_acp_link_is_up (get_link (self)));
}

static gboolean
is_saved (AgsAcpDesk *desk)
{
  if (desk->unsaved != NULL && desk->unsaved->is_saved)
    g_clear_pointer (&desk->unsaved, ags_batch_unref);
  return desk->unsaved == NULL;
}

/* @prompt is the one that is written next, or NULL. */
static void
add_memo (AgsAcpWorker *self, AgsAcpPrompt *prompt)
{
  g_autoptr (GVariantDict) memo = ags_acp_memo_new ();
  g_autofree char *cursor = ags_acp_ledger_dup_cursor (self->desk->ledger);
  g_autoptr (GBytes) bytes = NULL;

  ags_acp_memo_set_string (memo, "session", self->desk->topic.id);
  ags_acp_memo_set_string (memo, "folder", self->desk->topic.folder);
  ags_acp_memo_set_string (memo, "ledger", cursor);
  ags_acp_memo_set_string (memo, "rules", self->opening.rules);
  ags_acp_memo_set_object (memo, "greeting", ags_acp_peer_get_greeting (self->opening.peer));
  g_variant_dict_insert (memo, "was-trusted", "b", self->was_trusted);
  g_variant_dict_insert (memo, "last-id", "u",
                         ags_rpc_get_last_id (ags_acp_peer_get_rpc (self->opening.peer)));
  ags_acp_settings_save (self->opening.settings, memo);
  ags_acp_run_save (self->run, memo);
  ags_acp_receipts_save (&self->desk->receipts, memo);
  if (prompt != NULL)
    ags_acp_prompt_save (prompt, memo);

  bytes = ags_acp_memo_pack (memo);
  ags_kept_process_add_memo (get_kept (self), bytes);
  self->has_memo = TRUE;
  self->has_news = prompt != NULL;
}

static gboolean
idle_cb (gpointer data)
{
  AgsAcpWorker *self = data;

  if (is_out_of_hand (self) || !ags_acp_run_is_idle (self->run))
    return G_SOURCE_CONTINUE;

  self->idle_id = 0;
  ags_acp_peer_end (self->opening.peer, NULL);
  return G_SOURCE_REMOVE;
}

static gboolean
saved_cb (gpointer data)
{
  AgsAcpWorker *self = data;
  gboolean has_backlog = ags_acp_feed_has_backlog (self->desk->feed);

  if (is_out_of_hand (self) || (!has_backlog && !is_saved (self->desk)))
    return G_SOURCE_CONTINUE;

  self->saving_id = 0;
  if (has_backlog)
    return G_SOURCE_REMOVE;

  if (ags_acp_worker_is_open (self))
    add_memo (self, NULL);
  else
    g_signal_emit_by_name (self, "spent");
  return G_SOURCE_REMOVE;
}

static void
plan (AgsAcpWorker *self)
{
  g_clear_handle_id (&self->idle_id, g_source_remove);
  g_clear_handle_id (&self->saving_id, g_source_remove);
  if (self->desk == NULL || is_in_turn (self))
    return;

  if (ags_acp_worker_is_open (self))
    self->idle_id = g_timeout_add_seconds (
        ags_acp_feed_is_watched (self->desk->feed) || self->desk->is_spare ? IDLE_SECONDS
                                                                           : UNWATCHED_IDLE_SECONDS,
        idle_cb, self);
  if (get_kept (self) != NULL && (self->has_news || ags_acp_peer_has_ended (self->opening.peer)))
    self->saving_id = g_timeout_add_seconds (SAVING_SECONDS, saved_cb, self);
}

/* For a turn whose start drops out of the journal. */
static void
mark_place (AgsAcpWorker *self, AgsBatch *batch)
{
  if (batch->cursor != NULL)
    ags_set_string (&self->cursor, batch->cursor);
  else if (self->cursor == NULL)
    self->cursor = ags_acp_ledger_dup_cursor (self->desk->ledger);

  g_free (batch->cursor);
  batch->cursor = ags_acp_cursor_add_place (
      self->cursor, ags_kept_process_get_name (get_kept (self)),
      ags_kept_process_get_position (get_kept (self)), ags_acp_run_get_turn (self->run));
  if (is_in_turn (self))
    return;

  g_clear_pointer (&self->cursor, g_free);
  g_clear_pointer (&self->desk->unsaved, ags_batch_unref);
  batch->wants_receipt = TRUE;
  self->desk->unsaved = ags_batch_ref (batch);
}

static void
batch_cb (AgsAcpWorker *worker, AgsBatch *batch)
{
  g_autoptr (AgsAcpWorker) self = g_object_ref (worker);

  if (self->desk == NULL || self->is_in_past)
    return;

  if (is_in_turn (self) || batch->cursor != NULL)
    {
      self->confirmed_at = 0;
      self->has_news = self->has_memo;
      if (get_kept (self) != NULL)
        mark_place (self, batch);
      plan (self);
    }
  g_signal_emit (self, batch_signal, 0, batch);
}

static void
signed_out_cb (AgsAcpWorker *self, const GError *error)
{
  g_signal_emit_by_name (self, "signed-out", error);
}

/* The turn only stands still, and goes on once that is mended. */
static void
trouble_cb (AgsAcpWorker *self)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  AgsPartRecord notice = { TROUBLE_ID, ags_acp_run_get_turn (self->run), AGS_PART_NOTICE,
                           AGS_PART_STATE_DONE,
                           .text = ags_kept_process_get_trouble (get_kept (self)) };

  if (notice.text != NULL)
    ags_batch_put_part (batch, &notice);
  else
    ags_batch_remove_part (batch, notice.execution_id, TROUBLE_ID);
  batch_cb (self, batch);
}

static void
begin_run (AgsAcpWorker *self)
{
  self->run = ags_acp_run_new (self->opening.peer, self->opening.profile, &self->desk->topic,
                               self->desk->ledger, self->opening.settings);
  AGS_WATCH (self, self->run, "batch", batch_cb);
  AGS_WATCH (self, self->run, "signed-out", signed_out_cb);
  if (get_kept (self) != NULL)
    AGS_WATCH (self, get_kept (self), "notify::trouble", trouble_cb);
}

static void
ags_acp_worker_dispose (GObject *object)
{
  AgsAcpWorker *self = AGS_ACP_WORKER (object);

  self->desk = NULL;
  plan (self);
  g_clear_object (&self->run);
  ags_acp_opening_clear (&self->opening);
  g_clear_pointer (&self->confirmed, g_variant_unref);
  g_clear_pointer (&self->cursor, g_free);

  G_OBJECT_CLASS (ags_acp_worker_parent_class)->dispose (object);
}

static void
ags_acp_worker_class_init (AgsAcpWorkerClass *klass)
{
  G_OBJECT_CLASS (klass)->dispose = ags_acp_worker_dispose;

  batch_signal = AGS_SIGNAL (klass, "batch", 1, AGS_TYPE_BATCH | G_SIGNAL_TYPE_STATIC_SCOPE);
  AGS_SIGNAL (klass, "signed-out", 1, G_TYPE_ERROR);
  AGS_SIGNAL (klass, "spent", 0);
}

static void
ags_acp_worker_init (AgsAcpWorker *self)
{
}

/* Takes @peer and @settings. */
static AgsAcpWorker *
new_worker (AgsAcpDesk *desk, AgsAcpPeer *peer, const char *rules, AgsAcpSettings *settings)
{
  AgsAcpWorker *self = g_object_new (AGS_TYPE_ACP_WORKER, NULL);

  self->desk = desk;
  self->opening = (AgsAcpOpening){ peer, ags_acp_agent_get_profile (desk->agent), rules, settings };
  self->answers_probes = self->opening.profile->agent_name != NULL;
  AGS_WATCH (self, peer, "ended", plan);
  AGS_WATCH (self, desk->feed, "watched", plan);
  return self;
}

AgsAcpWorker *
ags_acp_worker_start (AgsAcpDesk *desk, const AgsAcpLevel *level, GError **error)
{
  const char *rules = level != NULL ? level->rules : NULL;
  AgsAcpPeer *peer = ags_acp_agent_start_kept (desk->agent, desk->topic.folder, rules, error);
  AgsAcpWorker *self;

  if (peer == NULL)
    return NULL;

  self = new_worker (desk, peer, rules, ags_acp_settings_new ());
  self->was_trusted = ags_acp_agent_is_trusted (desk->agent, desk->topic.folder);
  return self;
}

gboolean
ags_acp_worker_open (AgsAcpWorker *self, AgsAcpReplay **replay, GError **error)
{
  AgsAcpDesk *desk = self->desk;
  AgsTopic topic = { desk->is_spare ? NULL : desk->topic.id, desk->topic.folder };
  char *id;

  if (!ags_acp_agent_check_sign_in (desk->agent, self->opening.peer, error))
    return FALSE;

  if (topic.id != NULL)
    *replay = ags_acp_replay_new (self->opening.profile, desk->ledger,
                                  ags_acp_peer_is_v2 (self->opening.peer), topic.folder);
  id = ags_acp_opening_open (&self->opening, &topic, *replay, error);
  if (id == NULL)
    return FALSE;

  g_free ((char *) desk->topic.id);
  desk->topic.id = id;
  begin_run (self);
  plan (self);
  return TRUE;
}

AgsTopic
ags_acp_worker_read_topic (GVariantDict *memo)
{
  g_autoptr (JsonObject) greeting = ags_acp_memo_dup_object (memo, "greeting");
  char *folder = ags_acp_memo_dup_string (memo, "folder");

  return (AgsTopic){ greeting != NULL && folder != NULL ? ags_acp_memo_dup_string (memo, "session")
                                                        : NULL,
                     folder };
}

/* Rules are told apart by their address. An earlier version's may be those of no level. */
static const char *
find_rules (const AgsAcpProfile *profile, const char *text)
{
  for (const AgsAcpLevel *level = profile->levels; level != NULL && level->value != NULL; level++)
    if (g_strcmp0 (level->rules, text) == 0)
      return level->rules;

  return g_intern_string (text);
}

AgsAcpWorker *
ags_acp_worker_adopt (AgsAcpDesk *desk, const AgsKept *kept, GVariantDict *memo)
{
  g_autoptr (JsonObject) greeting = ags_acp_memo_dup_object (memo, "greeting");
  g_autofree char *rules = ags_acp_memo_dup_string (memo, "rules");
  g_autofree char *cursor = ags_acp_memo_dup_string (memo, "ledger");
  AgsAcpPeer *peer = ags_acp_agent_adopt (desk->agent, kept, greeting);
  AgsAcpWorker *self =
      new_worker (desk, peer, find_rules (ags_acp_agent_get_profile (desk->agent), rules),
                  ags_acp_settings_new_from_memo (memo));

  ags_topic_clear (&desk->topic);
  desk->topic = ags_acp_worker_read_topic (memo);
  ags_acp_ledger_load (desk->ledger, cursor);
  ags_acp_receipts_load (&desk->receipts, memo);
  g_variant_dict_lookup (memo, "was-trusted", "b", &self->was_trusted);
  self->has_memo = self->is_in_past = TRUE;
  begin_run (self);
  ags_acp_run_load (self->run, memo);
  return self;
}

void
ags_acp_worker_read_past (AgsAcpWorker *self, AgsAcpPast past)
{
  g_autoptr (AgsBatch) batch = NULL;

  past.opening = &self->opening;
  past.run = self->run;
  past.ledger = self->desk->ledger;
  past.receipts = &self->desk->receipts;
  batch = ags_acp_past_read (&past);

  self->is_in_past = FALSE;
  batch->changes_setup = TRUE;
  if (batch->changes->len > 0)
    batch->cursor = ags_acp_ledger_dup_cursor (past.ledger);
  plan (self);
  batch_cb (self, batch);
}

AgsAcpOpening *
ags_acp_worker_get_opening (AgsAcpWorker *self)
{
  return &self->opening;
}

AgsAcpRun *
ags_acp_worker_get_run (AgsAcpWorker *self)
{
  return self->run;
}

gboolean
ags_acp_worker_is_open (AgsAcpWorker *self)
{
  return self->run != NULL && !ags_acp_peer_has_ended (self->opening.peer);
}

gboolean
ags_acp_worker_serves (AgsAcpWorker *self, const AgsAcpLevel *level)
{
  return ags_acp_worker_is_open (self)
         && self->opening.rules == (level != NULL ? level->rules : NULL)
         && (level == NULL || !level->needs_trust || self->was_trusted);
}

gboolean
ags_acp_worker_is_needed (AgsAcpWorker *self)
{
  return self->desk != NULL && self->has_memo && !is_saved (self->desk);
}

gboolean
ags_acp_worker_set_up (AgsAcpWorker *self, GVariant *options, GError **refusal, GError **error)
{
  AgsAcpDesk *desk = self->desk;

  self->confirmed_at = 0;
  plan (self);
  ags_acp_opening_apply (&self->opening, desk->topic.id, options, refusal);
  /* Last, since a change of anything may change the mode. */
  if (!ags_acp_opening_apply_level (&self->opening, desk->topic.id, options, error))
    return FALSE;

  /* A journal that has this, and lacks the prompt that follows, proves that it did not run. But
   * the next launch would read it in place of the last process's. */
  if (get_kept (self) != NULL && ags_acp_worker_is_open (self) && !self->has_memo && !desk->is_spare
      && !is_in_turn (self) && is_saved (desk))
    {
      add_memo (self, NULL);
      ags_acp_link_flush (get_link (self));
    }

  g_clear_pointer (&self->confirmed, g_variant_unref);
  self->confirmed = options != NULL ? g_variant_ref (options) : NULL;
  self->confirmed_at = *refusal == NULL && !desk->is_spare ? g_get_monotonic_time () : 0;
  return TRUE;
}

gboolean
ags_acp_worker_is_set_up (AgsAcpWorker *self, GVariant *options)
{
  return ags_acp_worker_is_open (self) && self->confirmed_at != 0
         && g_get_monotonic_time () - self->confirmed_at < SETUP_LASTS_US
         && (options != NULL && self->confirmed != NULL ? g_variant_equal (options, self->confirmed)
                                                        : options == self->confirmed)
         && ags_acp_opening_is_at_level (&self->opening, options);
}

typedef struct
{
  AgsAcpWorker *self;
  AgsAcpPrompt *prompt;
  JsonObject *params;
} Sending;

static gboolean
write_prompt (gpointer data, GError **error)
{
  AgsAcpWorker *self = ((Sending *) data)->self;
  AgsAcpPrompt *prompt = ((Sending *) data)->prompt;
  AgsAcpDesk *desk = self->desk;
  g_autoptr (AgsFuture) answer = NULL;

  if (get_kept (self) != NULL)
    add_memo (self, prompt);
  prompt->has_left = TRUE;
  self->confirmed_at = 0;
  ags_acp_receipts_note_leaving (&desk->receipts, prompt->record.id);
  answer = ags_rpc_start (ags_acp_peer_get_rpc (self->opening.peer), AGS_ACP_PROMPT_METHOD,
                          ((Sending *) data)->params, prompt->record.attachments != NULL);

  ags_acp_worker_hold_feed (self);
  prompt->receipt = ags_acp_run_send (self->run, &prompt->record, answer, error);
  ags_acp_feed_await_release (desk->feed, NULL);
  ags_acp_receipts_note_outcome (&desk->receipts, *error);
  if (g_error_matches (*error, AGS_ERROR, AGS_ERROR_AUTH))
    ags_acp_peer_end (self->opening.peer, NULL);
  return *error == NULL;
}

gboolean
ags_acp_worker_send (AgsAcpWorker *self, AgsAcpPrompt *prompt, GError **error)
{
  g_autoptr (JsonObject) params =
      ags_acp_prompt_new_params (prompt, self->opening.peer, self->desk->topic.id);

  if (g_cancellable_set_error_if_cancelled (ags_fiber_get_cancellable (), error))
    return FALSE;

  /* A second prompt would interrupt some agents. */
  if (is_in_turn (self))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BUSY, _ ("The agent is still working."));
  else if (prompt->is_abandoned || !ags_acp_worker_is_open (self))
    g_set_error_literal (error, AGS_ERROR, AGS_ERROR_BUSY,
                         ags_acp_peer_get_problem (self->opening.peer)
                             ?: _ ("The agent was ended."));

  /* Once it has left it runs, whether or not anybody still waits for that. */
  return *error == NULL
         && ags_fiber_run_to_end (write_prompt, &(Sending){ self, prompt, params }, error);
}

void
ags_acp_worker_hold_feed (AgsAcpWorker *self)
{
  if (self->desk != NULL && get_kept (self) != NULL)
    ags_acp_feed_hold (self->desk->feed, get_link (self));
}

void
ags_acp_worker_probe (AgsAcpWorker *worker)
{
  g_autoptr (AgsAcpWorker) self = g_object_ref (worker);
  AgsAcpPeer *peer = self->opening.peer;
  g_autoptr (AgsFuture) answer = ags_rpc_start (ags_acp_peer_get_rpc (peer), "_ping", NULL, FALSE);
  g_autoptr (GError) error = NULL;
  /* Its refusal is the sign of life. A simple agent reads nothing until its turn is over. */
  g_autoptr (JsonObject) result =
      ags_acp_peer_await (peer, answer, self->answers_probes ? PROBE_PATIENCE : 0, &error);

  self->answers_probes |=
      is_in_turn (self) && (result != NULL || ags_error_get_body (error) != NULL);
}

void
ags_acp_worker_close (AgsAcpWorker *self, gboolean may_go_on)
{
  gboolean has_work, is_needed;

  if (self->desk == NULL)
    return;

  /* What the user once let finish is not ended before they could be asked again. */
  may_go_on |= self->is_in_past;
  has_work =
      ags_acp_worker_is_open (self) && (is_out_of_hand (self) || !ags_acp_run_is_idle (self->run));
  /* Our store may hold a prompt as in doubt that has not left yet. */
  is_needed = self->is_in_past || ags_acp_worker_is_needed (self)
              || ags_acp_feed_has_backlog (self->desk->feed)
              || ags_acp_worker_is_set_up (self, self->confirmed);
  self->desk = NULL;
  plan (self);

  if (self->has_memo && !(may_go_on && has_work))
    ags_process_end (AGS_PROCESS (get_kept (self)));
  if (self->has_memo && ((may_go_on && has_work) || is_needed))
    ags_kept_process_leave (get_kept (self));
  ags_acp_peer_end (self->opening.peer, NULL);
}
