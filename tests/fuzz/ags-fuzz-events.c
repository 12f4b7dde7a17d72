/* SPDX-License-Identifier: GPL-3.0-or-later */

#include "config.h"

#include "ags-fuzz.h"

#include "backends/acp/ags-acp-replay.h"
#include "backends/acp/ags-acp-settings.h"
#include "backends/acp/ags-acp-turn.h"
#include "backends/opencode/v1/ags-opencode1-tracker.h"
#include "backends/opencode/v2/ags-opencode2-tracker.h"
#include "backends/qwen/ags-qwen-translator.h"
#include "backends/stigmer/ags-stigmer-log.h"
#include "backends/stigmer/ags-stigmer-turn.h"
#include "backends/t3/ags-t3-event.h"
#include "backends/t3/ags-t3-snapshot.h"
#include "model/ags-transcript.h"
#include "net/ags-json.h"

static GPtrArray *
read_events (const char *bytes, gsize length)
{
  GPtrArray *events = g_ptr_array_new_with_free_func ((GDestroyNotify) json_object_unref);
  g_autofree char *text = g_strndup (bytes, length);
  g_auto (GStrv) lines = g_strsplit (text, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    {
      JsonObject *event = ags_json_parse_object (*line, -1, NULL);

      if (event != NULL)
        g_ptr_array_add (events, event);
    }

  return events;
}

/* Takes @batch, which may be NULL. */
static void
apply (AgsTranscript *transcript, AgsBatch *batch)
{
  if (batch == NULL)
    return;

  ags_transcript_apply (transcript, batch);
  ags_batch_unref (batch);
}

/* Takes @transcript. */
static void
check (AgsTranscript *transcript)
{
  AgsKeyedList *executions = ags_transcript_get_executions (transcript);

  for (guint i = 0; i < ags_keyed_list_get_size (executions); i++)
    {
      AgsKeyedList *parts = ags_execution_get_parts (ags_keyed_list_get (executions, i));

      for (guint j = 0; j < ags_keyed_list_get_size (parts); j++)
        {
          const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, j));

          g_assert_true (g_utf8_validate (part->text, -1, NULL));
          g_assert_true (part->title == NULL || g_utf8_validate (part->title, -1, NULL));
        }
    }

  g_object_unref (transcript);
}

static void
read_acp_request (AgsAcpTurn *turn, JsonObject *request, AgsBatch *batch)
{
  g_autofree char *id = g_strdup_printf ("%p", request);

  ags_acp_turn_open_request (turn, id, request, batch);
  ags_acp_turn_close_request (turn, id, request, AGS_PART_STATE_FAILED, batch);
}

/* The same messages as a live turn, and then as a replay. */
void
ags_fuzz_acp (const char *bytes, gsize length)
{
  const AgsAcpProfile *profile = ags_acp_profile_find ("gemini-cli");
  g_autoptr (GPtrArray) messages = read_events (bytes, length);
  g_autoptr (AgsAcpTurn) turn = ags_acp_turn_new ("T", "/work", NULL, TRUE);
  g_autoptr (AgsAcpSettings) settings = ags_acp_settings_new ();
  g_autoptr (AgsAcpLedger) ledger = ags_acp_ledger_new (NULL);
  g_autoptr (AgsAcpReplay) replay = ags_acp_replay_new (profile, ledger, length % 2 == 0, "/work");
  AgsTranscript *transcript = ags_transcript_new ();
  AgsBatch *batch = ags_batch_new (AGS_BATCH_LIVE);

  ags_transcript_set_is_record (transcript, TRUE);
  ags_batch_put_execution (batch, &(AgsExecutionRecord){ .id = "T", .phase = AGS_PHASE_RUNNING });
  for (guint i = 0; i < messages->len; i++)
    {
      JsonObject *message = messages->pdata[i];
      JsonObject *update = ags_json_object (message, "params.update");

      if (ags_json_has (message, "result"))
        ags_acp_settings_read (settings, ags_json_object (message, "result"));
      else if (update == NULL)
        read_acp_request (turn, message, batch);
      else if (!ags_acp_settings_read (settings, update))
        {
          ags_acp_turn_read (turn, update, batch);
          ags_acp_replay_read (replay, update);
        }
    }

  apply (transcript, batch);
  apply (transcript, ags_acp_replay_finish (replay));
  ags_setup_free (ags_acp_settings_describe (settings, profile, NULL));
  check (transcript);
}

void
ags_fuzz_opencode (const char *bytes, gsize length)
{
  g_autoptr (GPtrArray) events = read_events (bytes, length);
  g_autoptr (GPtrArray) history = g_ptr_array_new ();
  g_autoptr (JsonObject) session =
      ags_json_parse_object ("{\"id\":\"S\",\"directory\":\"/work\"}", -1, NULL);
  g_autoptr (AgsOpencodeActivity) activity = ags_opencode_activity_new ();
  g_autoptr (AgsOpencode1Tracker) tracker = ags_opencode1_tracker_new (session, activity);
  g_autoptr (GError) error = NULL;
  AgsTranscript *transcript = ags_transcript_new ();
  AgsBatch *snapshot = ags_batch_new (AGS_BATCH_SNAPSHOT);

  ags_opencode1_tracker_read_history (tracker, history, FALSE, snapshot);
  apply (transcript, snapshot);
  for (guint i = 0; error == NULL && i < events->len; i++)
    apply (transcript, ags_opencode1_tracker_apply (tracker, events->pdata[i], &error));
  check (transcript);
}

/* Lines that have no “data” are messages of the history. */
void
ags_fuzz_opencode2 (const char *bytes, gsize length)
{
  g_autoptr (GPtrArray) lines = read_events (bytes, length);
  g_auto (AgsOpencode2Reading) reading = {
    .session =
        ags_json_parse_object ("{\"id\":\"S\",\"location\":{\"directory\":\"/work\"}}", -1, NULL),
    .activity = ags_opencode_activity_new (),
    .messages = g_ptr_array_new (),
  };
  g_autoptr (GHashTable) rejected = g_hash_table_new (g_str_hash, g_str_equal);
  g_autoptr (AgsOpencode2Tracker) tracker = ags_opencode2_tracker_new (&reading, rejected);
  g_autoptr (GError) error = NULL;
  AgsTranscript *transcript = ags_transcript_new ();
  AgsBatch *snapshot = ags_batch_new (AGS_BATCH_SNAPSHOT);

  for (guint i = 0; i < lines->len; i++)
    if (!ags_json_has (lines->pdata[i], "data"))
      g_ptr_array_add (reading.messages, lines->pdata[i]);

  ags_opencode2_tracker_read_history (tracker, &reading, snapshot);
  apply (transcript, snapshot);
  for (guint i = 0; error == NULL && i < lines->len; i++)
    apply (transcript, ags_opencode2_tracker_apply (tracker, lines->pdata[i], &error));

  check (transcript);
}

/* Each event is read by a translator that has only the cursor of the one before. */
void
ags_fuzz_qwen (const char *bytes, gsize length)
{
  static const AgsSessionRecord session = { .id = "S", .folder = "/work" };
  g_autoptr (GPtrArray) events = read_events (bytes, length);
  g_autoptr (AgsQwenTranslator) translator = ags_qwen_translator_new (&session, "epoch", 0);
  AgsTranscript *transcript = ags_transcript_new ();

  for (guint i = 0; i < events->len; i++)
    {
      g_autofree char *cursor = NULL;

      apply (transcript, ags_qwen_translator_follow (translator, i + 1, events->pdata[i]));
      cursor = ags_qwen_translator_dup_cursor (translator);
      ags_qwen_translator_free (translator);
      translator = ags_qwen_translator_new_from_cursor (&session, cursor);
      g_assert_nonnull (translator);
    }

  check (transcript);
}

void
ags_fuzz_stigmer (const char *bytes, gsize length)
{
  g_autoptr (GPtrArray) events = read_events (bytes, length);
  g_autoptr (AgsStigmerLog) log = ags_stigmer_log_new ("W", NULL);
  AgsTranscript *turns = ags_transcript_new ();
  AgsTranscript *workflow = ags_transcript_new ();

  for (guint i = 0; i < events->len; i++)
    {
      AgsBatch *batch = ags_batch_new (AGS_BATCH_LIVE);

      ags_stigmer_put_turn (batch, events->pdata[i]);
      apply (turns, batch);
      apply (workflow, ags_stigmer_log_read_event (log, events->pdata[i]));
    }

  check (turns);
  check (workflow);
}

void
ags_fuzz_t3 (const char *bytes, gsize length)
{
  g_autoptr (GPtrArray) events = read_events (bytes, length);
  g_autofree char *cursor = NULL;
  AgsTranscript *transcript = ags_transcript_new ();

  for (guint i = 0; i < events->len; i++)
    {
      gboolean is_snapshot = ags_json_has (events->pdata[i], "thread");
      AgsBatch *batch = ags_batch_new (is_snapshot ? AGS_BATCH_SNAPSHOT : AGS_BATCH_LIVE);
      g_autoptr (AgsT3Turns) turns =
          is_snapshot ? ags_t3_read_snapshot (events->pdata[i], batch) : ags_t3_turns_new (cursor);

      ags_t3_take_event (turns, events->pdata[i], batch);
      apply (transcript, batch);
      g_free (cursor);
      cursor = ags_t3_turns_to_cursor (turns);
    }

  check (transcript);
}
