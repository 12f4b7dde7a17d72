/* SPDX-License-Identifier: GPL-3.0-or-later */

/* A replay adds what happened elsewhere, and never rewrites what we saw. */

#include "config.h"

#include "backends/acp/ags-acp-replay.h"
#include "model/ags-transcript.h"
#include "net/ags-json.h"

/* A conversation is written as words: “>prompt”, or a piece of a reply. */
typedef struct
{
  const char *name;
  const char *seen; /* its last turn is interrupted if it ends in “…” */
  guint n_vague;
  const char *told;
  const char *kept;
} Case;

static const Case cases[] = {
  { "all-new", "", 0, ">a A >b B", ">a A >b B" },
  { "relabelled", ">a A", 0, ">a Other", ">a A" },
  { "dropped", ">a A >b B", 0, ">b B", ">a A >b B" },
  { "nothing-told", ">a A", 0, "", ">a A" },
  { "invented-before", ">a A", 0, ">x X >a A", ">a A" },
  { "invented-pattern", ">a A", 0, ">a A ><session_context>", ">a A" },
  { "elsewhere", ">a A", 0, ">a A >b B", ">a A >b B" },
  { "same-prompt-again", ">a A", 0, ">a A >a B", ">a A >a B" },
  { "rewritten-command", ">a A >/c C", 1, ">a A >expanded C >b B", ">a A >/c C >b B" },
  { "longer-tail", ">a Ha …", 0, ">a Half", ">a Half" },
  { "shorter-tail", ">a Half …", 0, ">a Ha", ">a Half" },
  { "other-tail", ">a Half …", 0, ">a Something", ">a Half" },
};

static void
replay (AgsTranscript *transcript, AgsAcpLedger *ledger, const char *conversation)
{
  g_autoptr (AgsAcpReplay) told =
      ags_acp_replay_new (ags_acp_profile_find ("gemini-cli"), ledger, FALSE, "/work");
  g_auto (GStrv) words = g_strsplit (conversation, " ", -1);
  g_autoptr (AgsBatch) batch = NULL;

  for (char **word = words; *word != NULL && !g_str_equal (*word, "…"); word++)
    {
      g_autoptr (JsonObject) update = json_object_new ();

      ags_json_set_string (update, "sessionUpdate",
                           **word == '>' ? "user_message_chunk" : "agent_message_chunk");
      ags_json_set_string (update, "content.type", "text");
      ags_json_set_string (update, "content.text", *word + (**word == '>'));
      ags_acp_replay_read (told, update);
    }

  batch = ags_acp_replay_finish (told);
  ags_acp_replay_enter (told, ledger);
  ags_transcript_apply (transcript, batch);
}

static char *
outline (AgsTranscript *transcript)
{
  AgsKeyedList *turns = ags_transcript_get_executions (transcript);
  GString *words = g_string_new (NULL);

  for (guint i = 0; i < ags_keyed_list_get_size (turns); i++)
    {
      AgsKeyedList *parts = ags_execution_get_parts (ags_keyed_list_get (turns, i));

      for (guint j = 0; j < ags_keyed_list_get_size (parts); j++)
        {
          const AgsPartRecord *part = ags_part_get_record (ags_keyed_list_get (parts, j));

          g_string_append_printf (words, " %s%s", part->kind == AGS_PART_PROMPT ? ">" : "",
                                  part->text);
        }
    }

  return g_strchug (g_string_free (words, FALSE));
}

static void
test_case (gconstpointer data)
{
  const Case *example = data;
  g_autoptr (AgsTranscript) transcript = ags_transcript_new ();
  g_autoptr (AgsAcpLedger) ledger = ags_acp_ledger_new (NULL);

  ags_transcript_set_is_record (transcript, TRUE);
  replay (transcript, ledger, example->seen);
  ledger->n_vague = example->n_vague;
  if (!g_str_has_suffix (example->seen, "…"))
    ags_acp_ledger_set_tail (ledger, NULL, 0, FALSE, g_get_real_time () / 1000);

  /* Once after each relaunch. */
  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *cursor = ags_acp_ledger_dup_cursor (ledger);
      g_autofree char *kept = NULL;

      ags_acp_ledger_free (ledger);
      ledger = ags_acp_ledger_new (cursor);
      replay (transcript, ledger, example->told);
      kept = outline (transcript);
      g_assert_cmpstr (kept, ==, example->kept);
    }
}

int
main (int argc, char **argv)
{
  g_test_init (&argc, &argv, NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/acp-replay/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  return g_test_run ();
}
