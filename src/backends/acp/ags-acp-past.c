/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "backends/acp/ags-acp-past.h"

#include <glib/gi18n.h>

#include "backends/acp/ags-acp-digest.h"
#include "backends/acp/ags-acp-memo.h"
#include "backends/acp/ags-acp-prompt.h"
#include "net/ags-json.h"

/* So long at a stretch, and then the window has its turn. */
#define SLICE_US 6000
#define PAUSE_MS 1
#define MAX_CALLS_IN_GAP (1 << 20)

typedef struct
{
  const AgsAcpPast *past;
  AgsAcpPeer *peer;
  AgsRpc *rpc;
  GVariantDict *memo; /* a later one may have come just before the adoption */
  AgsAcpDigest *digest;
  AgsFiberGroup *calls;
  guint64 position; /* the number after that of the last entry */

  /* After a gap, no turn can be told whole. So what our store holds is heard, and not told. */
  gboolean is_muted;
  gboolean is_at_gap;
  gboolean has_lost;
  guint64 stored_position;
} Reading;

/* It lasts only until the first wait. */
typedef struct
{
  Reading *reading;
  JsonObject *params;
  AgsAcpPrompt *prompt;
  AgsFuture *answer;
} Call;

static void
batch_cb (Reading *self, AgsBatch *batch)
{
  if (!self->is_muted)
    ags_acp_digest_add (self->digest, batch);
}

static guint
get_last_id (GVariantDict *memo)
{
  guint id = 0;

  g_variant_dict_lookup (memo, "last-id", "u", &id);
  return id;
}

static gboolean
follow_prompt (gpointer data, GError **error)
{
  const AgsAcpPast *past = ((Call *) data)->reading->past;
  g_autoptr (AgsAcpPrompt) prompt = ags_acp_prompt_ref (((Call *) data)->prompt);
  g_autoptr (AgsFuture) answer = ags_future_ref (((Call *) data)->answer);
  g_autoptr (GError) failure = NULL;

  ags_acp_receipts_note_leaving (past->receipts, prompt->record.id);
  prompt->receipt = ags_acp_run_send (past->run, &prompt->record, answer, &failure);
  ags_acp_receipts_note_outcome (past->receipts, failure);
  return TRUE;
}

static gboolean
follow_change (gpointer data, GError **error)
{
  AgsAcpOpening *opening = ((Call *) data)->reading->past->opening;
  g_autoptr (JsonObject) params = json_object_ref (((Call *) data)->params);
  g_autoptr (JsonObject) answer =
      ags_acp_peer_await (opening->peer, ((Call *) data)->answer, AGS_ACP_PATIENCE, NULL);

  if (answer != NULL)
    ags_acp_settings_read_change (opening->settings, params, answer);
  return TRUE;
}

static void
read_call (Reading *self, const char *method, guint id, JsonObject *params)
{
  g_autoptr (AgsAcpPrompt) prompt = g_str_equal (method, AGS_ACP_PROMPT_METHOD)
                                        ? ags_acp_prompt_new_from_memo (self->memo, params)
                                        : NULL;
  g_autoptr (AgsFuture) answer = NULL;

  ags_rpc_skip_ids (self->rpc, id);
  if (params == NULL || (prompt == NULL && !g_str_has_prefix (method, "session/set_")))
    return;

  answer = ags_rpc_expect (self->rpc, id);
  ags_fiber_group_spawn (self->calls, prompt != NULL ? follow_prompt : follow_change,
                         &(Call){ self, params, prompt, answer });
}

static void
read_message (Reading *self, JsonObject *message)
{
  const char *method = ags_json_string (message, "method");
  JsonNode *id = ags_json_node (message, "id");
  AgsAcpRun *run = self->past->run;

  if (method != NULL && id != NULL)
    read_call (self, method, ags_json_int (message, "id", 0), ags_json_object (message, "params"));
  else if (g_strcmp0 (method, "session/cancel") == 0 && ags_acp_run_get_turn (run) != NULL)
    ags_acp_run_stop (run);
  /* One that the run has not given by itself is the user's. */
  else if (id != NULL && !ags_rpc_drop_answer (self->rpc, id) && ags_acp_run_get_turn (run) != NULL)
    {
      ags_acp_run_note_answer (run, message);
      ags_rpc_drop_answer (self->rpc, id);
    }
}

static void
read_input (Reading *self, GBytes *bytes)
{
  gsize size;
  const char *text = g_bytes_get_data (bytes, &size);

  for (gsize start = 0; start < size;)
    {
      const char *end = memchr (text + start, '\n', size - start) ?: text + size;
      g_autoptr (GBytes) line = g_bytes_new_from_bytes (bytes, start, end - text - start);
      g_autoptr (JsonNode) message =
          ags_json_parse_finish (AGS_AWAIT (ags_json_parse_async, line), NULL);

      read_message (self, ags_json_as_object (message));
      start = end - text + 1;
    }
}

static void
read_memo (Reading *self, GBytes *bytes)
{
  GVariantDict *memo = ags_acp_memo_unpack (bytes);

  if (memo == NULL)
    return;

  g_variant_dict_unref (self->memo);
  self->memo = memo;
}

/* The keys of the turns in the gap are only in the store. Their cost is in the agent's next sum. */
static void
load_ledger (AgsAcpLedger *ledger, const char *cursor)
{
  AgsUsage usage = ledger->usage;

  ags_acp_ledger_load (ledger, cursor);
  ledger->usage = usage;
}

static void
enter_gap (Reading *self)
{
  const AgsAcpPast *past = self->past;
  const char *cursor = past->await_cursor (past->data);
  g_autofree char *prompt_id = ags_acp_prompt_dup_saved_id (self->memo);
  g_autofree char *turn = NULL;
  g_autoptr (AgsFuture) answer = NULL;

  self->stored_position = ags_acp_cursor_get_place (
      cursor, ags_kept_process_get_name (ags_acp_peer_get_kept (self->peer)), &turn);
  self->is_muted = self->is_at_gap = TRUE;
  ags_rpc_note_gap (self->rpc);
  ags_rpc_skip_ids (self->rpc, ags_rpc_get_last_id (self->rpc) + MAX_CALLS_IN_GAP);
  /* The journal is damaged further on than the store has come, so we still have the whole. */
  if (self->stored_position <= self->position && ags_acp_run_get_turn (past->run) != NULL)
    return;

  ags_acp_digest_free (self->digest);
  self->digest = ags_acp_digest_new (AGS_BATCH_LIVE);
  if (self->stored_position > 0)
    load_ledger (past->ledger, cursor);
  else if (turn == NULL)
    turn = g_strdup (prompt_id);

  if (prompt_id != NULL && ags_acp_run_get_turn (past->run) == NULL)
    {
      ags_acp_receipts_note_leaving (past->receipts, prompt_id);
      ags_acp_receipts_note_outcome (past->receipts, NULL);
      if (!ags_acp_peer_is_v2 (self->peer))
        answer = ags_rpc_expect (self->rpc, get_last_id (self->memo) + 1);
    }
  if (turn != NULL)
    ags_acp_run_rejoin (past->run, turn, answer);
}

static void
unmute (Reading *self)
{
  g_autoptr (AgsBatch) batch = ags_batch_new (AGS_BATCH_LIVE);
  AgsAcpTurn *turn = ags_acp_run_get_reader (self->past->run);
  g_autofree char *prompt_id = ags_acp_prompt_dup_saved_id (self->memo);

  self->is_muted = FALSE;
  if (turn == NULL)
    return;

  ags_acp_turn_skip (turn);
  ags_batch_put_execution (
      batch, &(AgsExecutionRecord){ .id = ags_acp_turn_get_id (turn),
                                    .prompt_id = self->stored_position == 0 ? prompt_id : NULL,
                                    .phase = AGS_PHASE_RUNNING });
  if (self->has_lost)
    ags_acp_turn_put_remark (turn, AGS_PART_NOTICE,
                             _ ("Something is missing here: not all that the agent said while "
                                "Agent Shell was away could be kept."),
                             NULL, batch);
  ags_acp_digest_add (self->digest, batch);
}

static void
read_entry (Reading *self, const AgsEntry *entry)
{
  if (entry->kind == AGS_ENTRY_GAP)
    {
      enter_gap (self);
      return;
    }

  self->position = entry->number + 1;
  ags_acp_peer_set_past_time (self->peer, entry->time);
  if (self->is_at_gap)
    self->has_lost = entry->number > self->stored_position;
  self->is_at_gap = FALSE;
  if (self->is_muted && entry->number >= self->stored_position)
    unmute (self);

  if (entry->kind == AGS_ENTRY_OUTPUT)
    ags_rpc_feed (self->rpc, entry->bytes);
  else if (entry->kind == AGS_ENTRY_INPUT)
    read_input (self, entry->bytes);
  else
    read_memo (self, entry->bytes);
}

static void
read_entries (Reading *self)
{
  gint64 pause_at = g_get_monotonic_time () + SLICE_US;

  while (!ags_acp_peer_has_ended (self->peer))
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (AgsEntry) entry =
          ags_kept_process_read_past (ags_acp_peer_get_kept (self->peer), &error);

      if (entry == NULL)
        break;

      read_entry (self, entry);
      if (g_get_monotonic_time () < pause_at)
        continue;

      ags_fiber_sleep (PAUSE_MS, NULL);
      pause_at = g_get_monotonic_time () + SLICE_US;
    }

  self->has_lost |= self->is_at_gap;
  if (self->is_muted)
    unmute (self);
}

static void
ended_cb (AgsFuture *end)
{
  ags_future_settle (end, NULL, NULL);
}

static void
await_end (AgsAcpPeer *peer)
{
  g_autoptr (AgsFuture) end = ags_future_new (NULL, NULL);
  gulong handler = g_signal_connect_swapped (peer, "ended", G_CALLBACK (ended_cb), end);

  if (!ags_acp_peer_has_ended (peer))
    ags_future_await (end, NULL, NULL);
  g_signal_handler_disconnect (peer, handler);
}

AgsBatch *
ags_acp_past_read (const AgsAcpPast *past)
{
  AgsAcpPeer *peer = past->opening->peer;
  Reading self = { past,
                   peer,
                   ags_acp_peer_get_rpc (peer),
                   g_variant_dict_ref (past->memo),
                   ags_acp_digest_new (AGS_BATCH_SNAPSHOT),
                   ags_fiber_group_new () };
  gulong handler = g_signal_connect_swapped (past->run, "batch", G_CALLBACK (batch_cb), &self);
  AgsBatch *batch;

  ags_rpc_skip_ids (self.rpc, get_last_id (past->memo));
  ags_acp_peer_set_past_time (peer, ags_acp_memo_get_time (past->memo));
  ags_acp_link_set_paused (ags_acp_peer_get_link (peer), TRUE);
  read_entries (&self);
  ags_acp_link_set_paused (ags_acp_peer_get_link (peer), FALSE);

  ags_rpc_go_on (self.rpc);
  if (!past->is_running)
    await_end (peer);
  ags_acp_peer_set_past_time (peer, 0);
  /* A prompt may have yet to be accepted, or a level to be confirmed. */
  ags_fiber_group_join (self.calls, NULL);

  g_signal_handler_disconnect (past->run, handler);
  batch = ags_acp_digest_finish (self.digest);
  ags_acp_digest_free (self.digest);
  g_variant_dict_unref (self.memo);
  return batch;
}
